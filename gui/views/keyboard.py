"""The order of the Tab key. Qt's own is that in which widgets were made, so those that a page adds later come last."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget


def order_as_laid_out(root: QWidget) -> None:
    for before, after in pairwise(tab_stops(root)):
        QWidget.setTabOrder(before, after)


def tab_stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    """All that is shown within it and takes the focus, in reading order."""
    inner: list[QWidget | QLayout | None] = []
    if isinstance(part, QLayout):
        items = filter(None, map(part.itemAt, range(part.count())))
        inner = [part.menuBar(), *(item.widget() or item.layout() for item in items)]
    elif part is not None and not part.isHidden():
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        if isinstance(part, QSplitter):
            inner = [part.widget(at) for at in range(part.count())]
        else:
            inner = [part.widget() if isinstance(part, QScrollArea) else part.layout()]
    for each in inner:
        yield from tab_stops(each)
