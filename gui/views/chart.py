"""A chart on screen, with Copy and Save."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.report.press import Kind
from core.results import Chart, Dots, Progress, Segments, Strands
from gui import theme
from gui.jobs import Jobs
from gui.render.export import Picture
from gui.render.figure import PLOT_HEIGHT, Figure
from gui.render.press import press
from gui.views.look import look_button, saved_look
from gui.views.part import PartView
from gui.views.widgets import label

_FORMATS = {"svg": "SVG drawing", "pdf": "PDF document", "png": "PNG image at 300 dpi"}
_SCROLL_BAR = 12  # pixels, as in the style sheet


class Canvas(QWidget):
    """The bare chart. It takes the width that it is given and sets its own height."""

    row_chosen = Signal(int, str)  # the row, and the alternative if the chart names one

    def __init__(self, plot_height: int = PLOT_HEIGHT) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.figure: Figure | None = None
        self._plot_height = plot_height
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(160)
        self.setMouseTracking(True)
        self.setFixedHeight(plot_height)
        theme.events.changed.connect(self._lay_out)

    def show_chart(self, chart: Chart | None) -> None:
        if chart is not self.chart:
            self.chart = chart
            self.setAccessibleName(chart.title if chart else "")
            self._lay_out()

    def sizeHint(self) -> QSize:
        return QSize(320, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """It forgoes the room that a scroll bar leaves. Were it shorter beside the bar than without it, Qt would
        resize it to and fro until the stack overflowed."""
        if self.figure and not 0 <= self.width() - self.figure.size.width() <= _SCROLL_BAR:
            self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if row else Qt.CursorShape.ArrowCursor)
        is_map = self.chart and any(isinstance(mark, Segments) for mark in self.chart.marks)
        self.setToolTip(("Click to pick this." if is_map else f"Row {row:,}. Click to explain it.") if row else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (row := self._row_at(event)):
            self.row_chosen.emit(row, self.chart.alternative if self.chart else "")

    def _row_at(self, event: QMouseEvent) -> int:
        return self.figure.row_at(event.position()) if self.figure else 0

    def _lay_out(self) -> None:
        self.figure = None
        if self.chart:
            self.figure = Figure(self.chart, self.width(), theme.colours(), plot_height=self._plot_height)
            self.setFixedHeight(self.figure.size.height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.figure:
            with QPainter(self) as painter:
                self.figure.paint(painter, QRectF(event.rect()))


class ChartView(PartView):
    def __init__(self, plot_height: int = PLOT_HEIGHT, jobs: Jobs | None = None) -> None:
        super().__init__(_FORMATS, "Copy as a picture, to paste into a report or slides.", jobs)
        self.tools.addWidget(look_button())
        self.canvas = Canvas(plot_height)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that Ctrl+C finds it
        self.body.addWidget(self.canvas)
        self._hint = label("", "caption")
        self.body.addWidget(self._hint)
        self.body.addStretch()
        self.show_chart(None)

    @property
    def chart(self) -> Chart | None:
        return self.canvas.chart

    def show_chart(self, chart: Chart | None) -> None:
        self.title.setText(chart.title if chart else "")
        self.canvas.show_chart(chart)
        marks = [mark for mark in (chart.marks if chart else ()) if isinstance(mark, Dots | Strands) and mark.rows]
        self._hint.setText(
            f"Click a {'dot' if isinstance(marks[0], Dots) else 'line'} to explain its row." if marks else ""
        )
        self._hint.setVisible(bool(marks))
        self.withhold("" if chart else "There is no chart yet.")

    def copy(self) -> None:
        assert self.chart
        QGuiApplication.clipboard().setImage(Picture(self.chart, saved_look()).image())
        self._confirm()

    def content(self, suffix: str) -> Callable[[Progress], bytes]:
        chart, look, kind, printer = self.chart, saved_look(), cast(Kind, suffix), press()
        assert chart
        return lambda progress: printer.draw(chart, look, [kind], progress, alone=True).files[kind]
