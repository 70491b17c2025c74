"""The names over the grid of terms, which slant where the columns are too narrow for them."""

import math

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from gui import theme

_ANGLE = 55  # degrees
_RISE = math.sin(math.radians(_ANGLE))
_SHORTEST, _LONGEST = 50, 18  # of a slanted name: in pixels, and in letters
_ROOMY = 90  # a column this wide tells a name from its neighbours, even cut short
_PADDING = 8
_AT_THE_FOOT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class GridHeader(QHeaderView):
    def __init__(self, view: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._view = view
        self.slanted = 0  # the length of the longest name, or 0 while they lie flat
        self.setMinimumSectionSize(1)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # alternative 1, alternative 2
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def set_sizes(self, first: int, each: int, tallest: int) -> None:
        metrics, names = self.fontMetrics(), [self._name(at) for at in range(1, self.count())]
        longest = max(map(metrics.horizontalAdvance, names), default=0)
        room = min(max(int((tallest - self._margin) / _RISE), _SHORTEST), metrics.horizontalAdvance("n" * _LONGEST))
        self.slanted = min(longest + 1, room) if each < min(longest + 2 * _PADDING, _ROOMY) else 0
        self.setDefaultSectionSize(each)
        self.resizeSection(0, first)
        self.geometriesChanged.emit()

    @property
    def _margin(self) -> int:
        return self.fontMetrics().height() + _PADDING

    def sizeHint(self) -> QSize:
        rise = round(self.slanted * _RISE) + self._margin
        return super().sizeHint().expandedTo(QSize(0, rise if self.slanted else 0))

    def lines_of(self, section: int) -> list[str]:
        """A slanted name, on two lines if it needs them and the column has room."""
        metrics, name = self.fontMetrics(), self._name(section)
        ways = [[name]]
        if (
            metrics.horizontalAdvance(name) >= self.slanted
            and self.sectionSize(section) * _RISE > 2.3 * metrics.height()
        ):
            ways += [[name[:at], name[at + 1 :]] for at, letter in enumerate(name) if letter == " "]
        lines = min(ways, key=lambda way: max(map(metrics.horizontalAdvance, way)))
        return [metrics.elidedText(line, self.textElideMode(), self.slanted) for line in lines]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.slanted:
            super().paintEvent(event)
            return
        area, line = self.viewport().rect(), self.fontMetrics().height()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, theme.colour("border"))
            painter.fillRect(area.adjusted(0, 0, 0, -1), theme.colour("stripe"))
            painter.setPen(theme.colour("muted"))
            painter.drawText(self.sectionViewportPosition(0) + _PADDING, area.bottom() - _PADDING, self._name(0))
            for at in range(1, self.count()):
                lines = self.lines_of(at)
                foot = area.bottom() - _PADDING - (len(lines) - 1) * line // 4
                painter.resetTransform()
                painter.translate(self.sectionViewportPosition(at) + self.sectionSize(at) / 2, foot)
                painter.rotate(_ANGLE)
                painter.setPen(theme.colour("accent" if at == self._view.currentIndex().column() else "text"))
                place = QRect(-self.slanted, -line, self.slanted, 2 * line)
                painter.drawText(place, _AT_THE_FOOT, "\n".join(lines))

    def _name(self, section: int) -> str:
        return str(self.model().headerData(section, Qt.Orientation.Horizontal))
