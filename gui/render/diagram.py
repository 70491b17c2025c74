"""Boxes joined by links, such as a tree of nests."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from core.results import Boxes, Chart, Links
from gui.render.sheet import Sheet, blend, pen
from gui.render.text import Block

_WIDEST = 170
_PADDING = 6


def _texts(sheet: Sheet, mark: Boxes, width: float) -> list[Block]:
    return [sheet.small.block(text, width - 2 * _PADDING) for text in mark.texts]


def place_diagram(sheet: Sheet, chart: Chart, top: float) -> float:
    """Make the plot small enough for the outermost boxes to fit. Returns the width that a box may take."""
    marks = [mark for mark in chart.marks if isinstance(mark, Boxes)]
    x, y = np.concatenate([mark.x for mark in marks]), np.concatenate([mark.y for mark in marks])
    levels = np.unique(y)
    gaps = np.concatenate([np.diff(np.unique(sheet.x_span.fraction(x[y == level]))) for level in levels])
    across = 1 / gaps.min(initial=1) + 1  # boxes that would fit side by side
    slot = min(sheet.bounds.width() / across, _WIDEST)
    width = max(slot - 6, 3 * _PADDING + sheet.small.line)
    tallest = max(text.height for mark in marks for text in _texts(sheet, mark, width)) + 2 * _PADDING
    sheet.plot.setSize(QSizeF(slot * (across - 1), (len(levels) - 1) * (tallest + 48)))
    sheet.plot.moveTo((sheet.bounds.width() - sheet.plot.width()) / 2, top + tallest / 2 + 2)
    sheet.bounds.setHeight(sheet.plot.bottom() + tallest / 2 + 4)
    return width


def draw_boxes(sheet: Sheet, mark: Boxes, width: float) -> None:
    colour = sheet.colour(mark.colour)
    for x, y, text in zip(sheet.x(mark.x), sheet.y(mark.y), _texts(sheet, mark, width), strict=True):
        box = QRectF(0, 0, min(text.width + 4 * _PADDING, width), text.height + 2 * _PADDING)
        box.moveCenter(QPointF(x, y))
        sheet.box(box, blend(sheet.colours.surface, colour, 0.16), pen(colour, 1.2), radius=6)
        sheet.words.add(text, x, y, sheet.colours.text, (0.5, 0.5))


def draw_links(sheet: Sheet, mark: Links) -> None:
    ends = [(*sheet.x((x0, x1)), *sheet.y((y0, y1))) for x0, y0, x1, y1 in mark.ends]
    for x0, x1, y0, y1 in ends:
        sheet.scene.addLine(x0, y0, x1, y1, pen(sheet.colours.disabled, 1.2)).setZValue(-1)
    for (x0, x1, y0, y1), words in zip(ends, mark.texts, strict=False):
        if words:
            text, middle = sheet.small.block(words, _WIDEST), QPointF((x0 + x1) / 2, (y0 + y1) / 2)
            backing = QRectF(0, 0, text.width + 6, text.height)
            backing.moveCenter(middle)
            sheet.box(backing, sheet.colours.surface)
            sheet.words.add(text, middle.x(), middle.y(), sheet.colours.muted, (0.5, 0.5))
