"""Boxes joined by links, such as a tree of nests."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath, QPolygonF

from core.results import Boxes, Chart, Links, Mark, floats
from gui.render.scales import span
from gui.render.sheet import Sheet, blend, pen
from gui.render.text import Block

_NARROWEST, _WIDEST = 72, 170
_LONG_WORD = 120  # a longer one may be broken
_PADDING = 6


def _texts(sheet: Sheet, mark: Boxes, width: float) -> list[Block]:
    return [sheet.small.block(text, width - 2 * _PADDING) for text in mark.texts]


def draw_diagram(sheet: Sheet, chart: Chart, top: float) -> None:
    """On a plot in which every box fits."""
    boxes = [mark for mark in chart.marks if isinstance(mark, Boxes)]
    x, y = np.concatenate([mark.x for mark in boxes]), np.concatenate([mark.y for mark in boxes])
    levels = np.unique(y)
    places = sheet.x_span.fraction(x)
    gaps = np.concatenate([np.diff(np.unique(places[y == level])) for level in levels])
    across, down = 1 / gaps.min(initial=1) + 1, len(levels)  # room for so many boxes
    between, below = 6, 48
    words = {word for mark in boxes for text in mark.texts for word in text.replace("_", "_ ").split()}
    longest = max(map(sheet.small.metrics.horizontalAdvance, words), default=0) + 2 * _PADDING + 1
    is_crowded = sheet.bounds.width() / across < max(_NARROWEST, min(longest + between, _LONG_WORD))
    if is_crowded:  # the tree grows sideways instead
        chart = replace(chart, marks=tuple(map(_turned, chart.marks)))
        sheet.x_span, sheet.y_span = span(chart, True), span(chart, False)
        across, down, between, below = down, across, 16, between
    slot = min(sheet.bounds.width() / across, _WIDEST * (1.5 if is_crowded else 1) + between)
    width = max(slot - between, 3 * _PADDING + sheet.small.line)
    sheet.crowding = min(longest, _LONG_WORD) / width if is_crowded else 1
    heights = np.array([text.height + 2 * _PADDING for mark in boxes for text in _texts(sheet, mark, width)])
    tallest = float(heights.max())
    height = (down - 1) * (tallest + below)
    if is_crowded:  # only neighbours need to clear each other
        height = max(_clearing(places[y == level], heights[y == level] + below) for level in levels)
    sheet.plot.setSize(QSizeF(slot * (across - 1), height))
    sheet.plot.moveTo((sheet.bounds.width() - sheet.plot.width()) / 2, top + tallest / 2 + 2)
    sheet.bounds.setHeight(sheet.plot.bottom() + tallest / 2 + 4)
    for mark in chart.marks:
        if isinstance(mark, Boxes):
            _draw_boxes(sheet, mark, width)
        elif isinstance(mark, Links):
            _draw_links(sheet, mark, (width / 2 + 2) * is_crowded)


def _clearing(places: NDArray, sizes: NDArray) -> float:
    """The length of a line on which things of these sizes, at these fractions of it, just touch."""
    places, first = np.unique(places, return_index=True)
    return float(((sizes[first][1:] + sizes[first][:-1]) / 2 / np.diff(places)).max(initial=0))


def _turned(mark: Mark) -> Mark:
    if isinstance(mark, Boxes):
        return replace(mark, x=floats(np.negative(mark.y)), y=floats(np.negative(mark.x)))
    if isinstance(mark, Links):
        return replace(mark, ends=tuple((-y0, -x0, -y1, -x1) for x0, y0, x1, y1 in mark.ends))
    return mark


def _draw_boxes(sheet: Sheet, mark: Boxes, width: float) -> None:
    colour = sheet.colour(mark.colour)
    for x, y, text in zip(sheet.x(mark.x), sheet.y(mark.y), _texts(sheet, mark, width), strict=True):
        box = QRectF(0, 0, min(text.width + 4 * _PADDING, width), text.height + 2 * _PADDING)
        box.moveCenter(QPointF(x, y))
        sheet.box(box, blend(sheet.colours.surface, colour, 0.16), pen(colour, 1.2), radius=6)
        sheet.words.add(text, x, y, sheet.colours.text, (0.5, 0.5))


def _draw_links(sheet: Sheet, mark: Links, level: float) -> None:
    """Each runs `level` for its first and last pixels, so that in a sideways tree it passes under no other box."""
    for ends, words in zip(mark.ends, mark.texts or [""] * len(mark.ends), strict=True):
        start, end = (QPointF(x, y) for x, y in zip(sheet.x(ends[::2]), sheet.y(ends[1::2]), strict=True))
        path, run = QPainterPath(), QPointF(level, 0)
        path.addPolygon(QPolygonF([start, start + run, end - run, end]))
        sheet.path(path, pen(sheet.colours.disabled, 1.2), under=True)
        text, middle = sheet.small.block(words, _WIDEST), (start + end) / 2
        sheet.words.add(text, middle.x(), middle.y(), sheet.colours.muted, (0.5, 0.5), backing=sheet.colours.surface)
