"""The names over the grid of terms, which slant where the columns are too narrow for them."""

import math

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from gui import theme

_ANGLE = 55  # degrees
_LONGEST = 130  # of a slanted name
_ROOMY = 90  # a column this wide tells a name from its neighbours, even cut short
_PADDING = 8


class GridHeader(QHeaderView):
    def __init__(self, view: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._view = view
        self.slanted = 0  # the length of the longest name, or 0 while they lie flat
        self.setMinimumSectionSize(1)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # alternative 1, alternative 2
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def set_widths(self, first: int, each: int) -> None:
        longest = max(
            (self.fontMetrics().horizontalAdvance(self._name(at)) for at in range(1, self.count())), default=0
        )
        self.slanted = min(longest + 1, _LONGEST) if each < min(longest + 2 * _PADDING, _ROOMY) else 0
        self.setDefaultSectionSize(each)
        self.resizeSection(0, first)
        self.geometriesChanged.emit()

    def sizeHint(self) -> QSize:
        rise = self.slanted * math.sin(math.radians(_ANGLE)) + self.fontMetrics().height() + _PADDING
        return super().sizeHint().expandedTo(QSize(0, round(rise) if self.slanted else 0))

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
                painter.resetTransform()
                painter.translate(self.sectionViewportPosition(at) + self.sectionSize(at) / 2, area.bottom() - _PADDING)
                painter.rotate(_ANGLE)
                painter.setPen(theme.colour("accent" if at == self._view.currentIndex().column() else "text"))
                name = self.fontMetrics().elidedText(self._name(at), self.textElideMode(), self.slanted)
                painter.drawText(
                    QRect(-self.slanted, -line // 2, self.slanted, line), Qt.AlignmentFlag.AlignRight, name
                )

    def _name(self, section: int) -> str:
        return str(self.model().headerData(section, Qt.Orientation.Horizontal))
