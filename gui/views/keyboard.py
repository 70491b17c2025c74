"""The order of the Tab key. Qt's own is that in which widgets were made, so those that a page adds later come last."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget


def order_as_laid_out(root: QWidget | None) -> None:
    """A page may hold the focus without being a stop. It is given its place too, so that Tab goes on from there."""
    if root and (focused := root.focusWidget()):
        policy = focused.focusPolicy()
        focused.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for before, after in pairwise(tab_stops(root)):
            QWidget.setTabOrder(before, after)
        focused.setFocusPolicy(policy)


def tab_stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    """All that is shown within it and takes the focus, in reading order."""
    inner: list[QWidget | QLayout | None] = []
    if isinstance(part, QLayout):
        inner = [part.menuBar(), *_members(part)]
    elif part is not None and not part.isHidden():
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        if isinstance(part, QSplitter):
            inner = [part.widget(at) for at in range(part.count())]
        else:
            inner = [part.widget() if isinstance(part, QScrollArea) else part.layout()]
    for each in inner:
        yield from tab_stops(each)


def _members(layout: QLayout) -> list[QWidget | QLayout]:
    """Not by `itemAt`: PySide keeps its wrapper after Qt has freed the item, and may hand it out for something else."""
    owner = layout.parentWidget()
    children = [*layout.children(), *(owner.children() if owner else ())]
    places = {layout.indexOf(each): each for each in children if isinstance(each, QWidget | QLayout)}
    return [places[at] for at in sorted(places) if at >= 0]
