"""The report's pages, as the PDF has them."""

from functools import partial
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from core.report.blocks import blocks_by_item
from core.results import Chart, Progress
from core.study.report import Look
from core.study.study import Study
from gui import theme
from gui.render.export import Picture
from gui.render.pages import Pages
from gui.render.press import Steps, press

_GAP = 12
_LARGEST = 1.15
_KEPT = 8  # painted pages


class Preview(QAbstractScrollArea):
    chosen = Signal(int)  # an item, by a click

    def __init__(self) -> None:
        super().__init__()
        self.pages: Pages | None = None
        self._starts: list[float] = []  # of each item, in pages from the top
        self._pictures: dict[tuple[int, Look], tuple[Chart, Picture]] = {}  # the chart is held, to keep its id
        self._painted: dict[int, QImage | None] = {}  # None while it is being painted
        self._stale: dict[int, QImage | None] = {}
        self._work = {"laying": Progress(), "painting": Progress()}
        self.destroyed.connect(partial(_cancel, self._work))
        self._wanted: int | None = None
        self.is_complete = True
        self.setAccessibleName("Preview")
        self.setFrameShape(self.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)

    def show_report(self, study: Study) -> None:
        self.stop()
        self.is_complete = False
        self._start(self._laid_out(study), self._work["laying"])

    def stop(self) -> None:
        self._restart("laying")

    def _restart(self, work: str) -> None:
        self._work[work].cancel()
        self._work[work] = Progress()

    def scroll_to(self, item: int) -> None:
        self._wanted = None if self.is_complete else item
        if self.is_complete and 0 <= item < len(self._starts):
            self.verticalScrollBar().setValue(round(self._starts[item] * self._step) - 2 * _GAP if item else 0)

    def _start(self, steps: Steps[None], progress: Progress) -> None:
        # A fault is raised from the event loop, where the window reports it.
        press().start(steps, progress).add_done_callback(lambda outcome: QTimer.singleShot(0, outcome.result))

    def _laid_out(self, study: Study) -> Steps[None]:
        earlier, pictures = self._pictures, {}

        def pictured(chart: Chart, look: Look) -> Picture:
            key = id(chart), look
            pictures[key] = earlier[key] = earlier.get(key) or (chart, Picture(chart, look, alone=False))
            return pictures[key][1]

        groups, pages = blocks_by_item(study), Pages(study.report.paper, study.report.look, pictured)
        yield from pages.lay_out([block for group in groups for block in group])
        places = [pages.places[min(at, len(pages.places) - 1)] for at in accumulate(map(len, groups[:-1]))]
        self._starts = [page + y / pages.size.height() for page, y in places]
        self.pages, self._pictures, self.is_complete = pages, pictures, True
        self._fit()
        if self._wanted is not None:
            self.scroll_to(self._wanted)

    @property
    def _scale(self) -> float:
        return min((self.viewport().width() - 2) / self.pages.size.width(), _LARGEST) if self.pages else 1

    @property
    def _step(self) -> int:
        """From the top of one page to the top of the next."""
        return round(self.pages.size.height() * self._scale) + _GAP if self.pages else 1

    def _fit(self) -> None:
        self._restart("painting")
        self._stale, self._painted = self._painted, {}
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setPageStep(height)
        bar.setMaximum(max(len(self.pages.pages) * self._step - height - _GAP, 0) if self.pages else 0)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = (self.verticalScrollBar().value() + event.position().y()) / self._step
        if above := sum(start <= place for start in self._starts):
            self.chosen.emit(above - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.pages:
            return
        top, size = self.verticalScrollBar().value(), self.pages.size * self._scale
        last = min((top + self.viewport().height()) // self._step, len(self.pages.pages) - 1)
        with QPainter(self.viewport()) as painter:
            painter.setPen(theme.colour("border"))
            for page in range(top // self._step, last + 1):
                place = QRectF(QPointF((self.viewport().width() - size.width()) // 2, page * self._step - top), size)
                painter.fillRect(place, Qt.GlobalColor.white)
                if page not in self._painted:
                    self._painted[page] = None
                    self._start(self._paint(self.pages, page), self._work["painting"])
                if image := self._painted[page] or self._stale.get(page):  # the earlier one, so that nothing flickers
                    painter.drawImage(place.topLeft(), image)
                painter.drawRect(place.adjusted(0, 0, -1, -1))

    def _paint(self, pages: Pages, page: int) -> Steps[None]:
        ratio = self.devicePixelRatioF()
        image = QImage((pages.size * self._scale * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.scale(self._scale * ratio, self._scale * ratio)
            yield from pages.paint(painter, page)
        image.setDevicePixelRatio(ratio)
        near = {other: each for other, each in self._painted.items() if abs(other - page) <= _KEPT // 2}
        self._painted = near | {page: image}
        self.viewport().update()


def _cancel(work: dict[str, Progress]) -> None:
    for progress in work.values():
        progress.cancel()
