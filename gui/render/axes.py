"""Places the plot so that every label fits around it, and draws the axes."""

import math

import numpy as np

from core.results import Axis, Bars, Cells, Chart, Dots, Mark, Points, Rule, Surface
from gui.render.heat import KEY_WIDTH, key_title
from gui.render.marks import RULE_LABEL_WIDTH
from gui.render.scales import ticks
from gui.render.sheet import Sheet, pen
from gui.render.text import Block

Labels = list[tuple[float, Block]]

_GAP = 7
_SHARE = 0.65  # of the greatest height, that rows take unless their names need more
_FOOT = 80  # the usual room for the lower axis
_LINE, _DOT, _TALLEST_ROW = 13, 8, 120
_LEADING = 2  # of a line's height, what its letters leave free
_WIDEST_CELL = 190
_WIDEST_BAR_SLOT = 200


def draw_axes(sheet: Sheet, chart: Chart, top: float, height: float) -> None:
    """`height` is the plot's, unless it has a row for each category."""
    plot, width = sheet.plot, sheet.bounds.width()
    heat = any(isinstance(mark, Cells) for mark in chart.marks)
    above, beside = _rule_labels(sheet, chart)
    if chart.y.categories:
        y_labels = _categories(sheet, chart.y, width * 0.3)
        height, room = _rows_height(chart, y_labels, heat), min(sheet.tallest - top - _FOOT, _SHARE * sheet.tallest)
        if height > room:  # wider names, on rows as tight as they allow
            y_labels = _categories(sheet, chart.y, width * 0.45)
            lettered = [_LINE / mark.width for mark in chart.marks if isinstance(mark, Bars) and mark.texts]
            tightest = max([0, *lettered, *(text.height + 2 * len(text.lines) - 2 for _, text in y_labels)])
            height = min(_rows_height(chart, y_labels, heat), max(room, len(y_labels) * tightest))
    else:
        y_labels = _numbers(sheet, chart.y, False, height / 42)
    y_title = sheet.normal.block("" if chart.y.hidden else chart.y.label, height)
    left = _room(y_title.height) + _room(max((text.width for _, text in y_labels), default=0))
    left = max(left, 20)
    across = max(width - left - max(20, _room(beside), *(_margin(sheet, mark) for mark in chart.marks)), 40)
    if chart.x.categories:
        across = min(across, len(chart.x.categories) * (_WIDEST_CELL if heat else _WIDEST_BAR_SLOT))
    plot.setRect(left, top + max(above + 3, 8), across, height)
    (_draw_headings if heat else _draw_foot)(sheet, chart)

    sheet.words.add(y_title, 0, plot.center().y(), sheet.colours.text, (0, 0.5), upright=False)
    for value, text in y_labels:
        y = float(sheet.y(value))
        sheet.words.add(text, left - _GAP, y, _ink(sheet, chart.y), (1, 0.5))
        if not chart.y.categories or any(isinstance(mark, Points | Dots) for mark in chart.marks):
            sheet.line(left, y, plot.right(), y, pen(sheet.colours.hover), under=True)


def _draw_headings(sheet: Sheet, chart: Chart) -> None:
    """A heat map has its columns' names on top, as a table has. The plot moves down for them."""
    plot, (labels, upright), title = sheet.plot, _x_labels(sheet, chart.x), _x_title(sheet, chart.x)
    sheet.words.add(title, plot.center().x(), plot.top() - 4, sheet.colours.text, (0.5, 0))
    plot.translate(0, title.height + _room(_depth(labels, upright)))
    for value, text in labels:
        sheet.words.add(text, float(sheet.x(value)), plot.top() - 4, sheet.colours.text, (0.5, 1), upright)
    sheet.bounds.setHeight(plot.bottom() + 8)


def _draw_foot(sheet: Sheet, chart: Chart) -> None:
    plot, axis = sheet.plot, chart.x
    (labels, upright), title = _x_labels(sheet, axis), _x_title(sheet, axis)
    for value, text in labels:
        x = float(sheet.x(value))
        centre = min(x, sheet.bounds.width() - text.width / 2) if upright else x
        sheet.words.add(text, centre, plot.bottom() + _GAP, _ink(sheet, axis), (0.5, 0), upright)
        if not axis.categories:
            sheet.line(x, plot.bottom(), x, plot.bottom() + 4, pen(sheet.colours.outline))
            if chart.y.categories:
                sheet.line(x, plot.top(), x, plot.bottom(), pen(sheet.colours.hover), under=True)
    if not axis.hidden:
        sheet.line(plot.left(), plot.bottom(), plot.right(), plot.bottom(), pen(sheet.colours.outline))
    bottom = plot.bottom() + _room(_depth(labels, upright))
    sheet.words.add(title, plot.center().x(), bottom + _GAP, sheet.colours.text, (0.5, 0))
    sheet.bounds.setHeight(bottom + _room(title.height) + 4)


def _x_title(sheet: Sheet, axis: Axis) -> Block:
    return sheet.normal.block("" if axis.hidden else axis.label, sheet.plot.width() + 2 * 16)


def _depth(labels: Labels, upright: bool) -> float:
    return max((text.height if upright else text.width for _, text in labels), default=0)


def _room(size: float) -> float:
    return size + _GAP if size else 0


def _margin(sheet: Sheet, mark: Mark) -> float:
    """The room that it needs at the right of the plot."""
    match mark:
        case Cells():
            return KEY_WIDTH
        case Surface() | Dots() if isinstance(mark, Surface) or mark.shades:
            return KEY_WIDTH + key_title(sheet, mark.key).height + 4
        case Bars():
            return _room(max((sheet.small.block(text).width for text in mark.texts), default=0))
    return 0


def _ink(sheet: Sheet, axis: Axis) -> str:
    return sheet.colours.text if axis.categories else sheet.colours.muted


def _rule_labels(sheet: Sheet, chart: Chart) -> tuple[float, float]:
    """The room that they need above the plot, and beside it."""
    rules = [mark for mark in chart.marks if isinstance(mark, Rule)]
    texts = [(rule.vertical, sheet.small.block(rule.label, RULE_LABEL_WIDTH)) for rule in rules]
    return (
        max((text.height for vertical, text in texts if vertical), default=0),
        max((text.width for vertical, text in texts if not vertical), default=0),
    )


def _categories(sheet: Sheet, axis: Axis, width: float) -> Labels:
    names = () if axis.hidden else axis.categories
    return [(position, sheet.small.block(name, width)) for position, name in enumerate(names)]


def _numbers(sheet: Sheet, axis: Axis, horizontal: bool, most: float) -> Labels:
    marks = [] if axis.hidden else ticks(axis, sheet.x_span if horizontal else sheet.y_span, most)
    return [(value, sheet.small.block(text)) for value, text in marks]


def _rows_height(chart: Chart, labels: Labels, heat: bool) -> float:
    rows = len(chart.y.categories)
    bar = min((mark.width for mark in chart.marks if isinstance(mark, Bars)), default=1)
    places = np.unique(np.round([y for mark in chart.marks if isinstance(mark, Points) for y in mark.y], 3))
    shared = min(max(_LINE / bar, _DOT / np.nanmin([1, *np.diff(places)])), _TALLEST_ROW)  # by several series
    usual = 17 if rows > 60 else 22 if rows > 20 else 36 if heat else 26
    if any(isinstance(mark, Dots) for mark in chart.marks):
        usual = max(32, 210 // rows)  # room for a swarm, and for its key
    row = max(usual, shared, *(text.height + 1 + 6 * (len(text.lines) > 1) for _, text in labels))
    return max(rows * row, 130 if heat else 40)


def _x_labels(sheet: Sheet, axis: Axis) -> tuple[Labels, bool]:
    """With whether they are upright."""
    if axis.categories:
        return _x_categories(sheet, axis)
    room = sheet.plot.width()
    widest = max((text.width for _, text in _numbers(sheet, axis, True, room / 70)), default=0)
    labels = _numbers(sheet, axis, True, room / max(70, widest + 20))
    return labels[:: 1 + (len(labels) * (widest + 4) > room)], True


def _x_categories(sheet: Sheet, axis: Axis) -> tuple[Labels, bool]:
    """Upright while that leaves them readable; else on their side, and thinned where they would collide."""
    slot = sheet.plot.width() / len(axis.categories)
    labels = _categories(sheet, axis, 170)
    if all(text.width <= slot - 6 for _, text in labels):
        return labels, True
    if slot >= 70:
        wrapped = _categories(sheet, axis, slot - 6)
        if all(len(text.lines) <= 4 for _, text in wrapped):
            return wrapped, True
    if max(text.height for _, text in labels) > slot:
        labels = _categories(sheet, axis, 320)
    return labels[:: math.ceil((max(text.height for _, text in labels) - _LEADING) / slot)], False
