"""The row of a tab's pages."""

import re
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QLabel, QSizePolicy, QTabBar

from gui import theme
from gui.views.widgets import tip


class PageBar(QTabBar):
    def __init__(self, name: str, pages: Iterable[tuple[str, str, str]]) -> None:
        """Each page is a title, an icon or "", and a tooltip."""
        super().__init__(expanding=False, usesScrollButtons=False)
        self.setAccessibleName(name)
        for title, icon, about in pages:
            self.setTabToolTip(self.addTab(theme.icon(icon) if icon else QIcon(), title), tip(about))
        for keys, step in (("Ctrl+PgDown", 1), ("Ctrl+PgUp", -1)):
            QShortcut(QKeySequence(keys), self, partial(self._turn, step))

    def _turn(self, step: int) -> None:
        shown = [at for at in range(self.count()) if self.isTabVisible(at)]
        self.setFocus()  # so that a field being edited commits first
        self.setCurrentIndex(shown[(shown.index(self.currentIndex()) + step) % len(shown)])


class Aside(QLabel):
    """A remark at the right of the row. In a narrow window it gives way to the pages' names."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def shown(self) -> str:
        """Its first part alone is better than half a number."""
        text, metrics = self.text(), self.fontMetrics()
        if metrics.horizontalAdvance(text) > self.width():
            text = re.split(r" +· |(?<=\.) ", text)[0]
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.colour("muted"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, self.shown())
