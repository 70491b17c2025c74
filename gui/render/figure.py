"""A whole chart laid out at one width. Its height follows from what it holds."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, cycle
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPainterPath

from core.results import Bars, Boxes, Cells, Chart, Dots, Line, Points, Rug, Rule, Segments, Strands, Surface
from core.results.chart import Series
from gui.render import clouds, greys, heat, marks, roads
from gui.render.axes import draw_axes
from gui.render.diagram import draw_diagram
from gui.render.scales import span
from gui.render.sheet import Sheet
from gui.render.text import Type
from gui.theme import Colours

PLOT_HEIGHT = 280
_SWATCH, _GREY_SWATCH = 18, 30  # dashes and hatching need room
_BETWEEN = 16  # entries of the legend
_NEAR = 6  # pixels, for a click
_DRAW: dict[type, Callable[[Sheet, Any], None]] = {
    Line: marks.draw_line,
    Bars: marks.draw_bars,
    Points: marks.draw_points,
    Rule: marks.draw_rule,
    Dots: clouds.draw_dots,
    Strands: clouds.draw_strands,
    Rug: clouds.draw_rug,
    Surface: heat.draw_surface,
    Cells: heat.draw_cells,
    Segments: roads.draw_segments,
}


class Figure:
    def __init__(
        self,
        chart: Chart,
        width: int,
        colours: Colours,
        titled: bool = False,
        plot_height: int = PLOT_HEIGHT,
        tallest: float = math.inf,
    ) -> None:
        """It tightens its rows to be no more than `tallest`, as far as their names allow."""
        chart = _told_apart(chart, len(colours.series))
        sheet = Sheet(width, colours, span(chart, True), span(chart, False), bool(chart.y.categories), tallest)
        self.sheet = sheet
        title = Type(15, bold=True).block(chart.title if titled else "", width)
        sheet.words.add(title, 0, 0, colours.text, (0, 0))
        top = self._draw_legend(chart, title.height + 8 if title.lines else 0)
        if any(isinstance(mark, Boxes) and mark.texts for mark in chart.marks):
            draw_diagram(sheet, chart, top)
        elif any(isinstance(mark, Segments) for mark in chart.marks):
            roads.place_map(sheet, top, plot_height)
        else:
            draw_axes(sheet, chart, top, plot_height)
        for mark in chart.marks:
            if draw := _DRAW.get(type(mark)):
                draw(sheet, mark)
        self.size = QSize(width, math.ceil(sheet.bounds.height()))

    def paint(self, painter: QPainter, area: QRectF | None = None) -> None:
        area = area or self.sheet.bounds.adjusted(-2, -2, 2, 2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for layer in (*self.sheet.layers, self.sheet.words.paint):
            layer(painter, area)

    def row_at(self, place: QPointF) -> int:
        """The table's row, from 1, of the dot or line nearest to a place; 0 if none is near."""
        found = [target(place.x(), place.y()) for target in self.sheet.targets]
        distances, rows = (np.concatenate(each) for each in zip(([_NEAR], [0]), *found, strict=True))
        return int(rows[np.nanargmin(distances)])

    def _draw_legend(self, chart: Chart, top: float) -> float:
        """In rows above the plot, so that it covers no data. Returns where it ends."""
        sheet, width = self.sheet, self.sheet.bounds.width()
        entries = {mark.name: mark for mark in chart.marks if isinstance(mark, Series) and mark.name}
        swatch, bottom = _GREY_SWATCH if sheet.is_grey else _SWATCH, top
        texts = [sheet.small.block(name, width - swatch - 6) for name in entries]
        starts = _columns([swatch + 6 + text.width for text in texts], width)
        for x, mark, text in zip(cycle(starts), entries.values(), texts):
            top = top if x else bottom
            self._draw_swatch(mark, QRectF(x, top + sheet.small.line / 2 - 5, swatch, 10))
            sheet.words.add(text, x + swatch + 6, top, sheet.colours.text, (0, 0))
            bottom = max(bottom, top + text.height + 3)
        return bottom

    def _draw_swatch(self, mark: Series, place: QRectF) -> None:
        sheet, y = self.sheet, place.center().y()
        if isinstance(mark, Line | Strands | Segments):
            sheet.line(place.left(), y, place.right(), y, marks.line_pen(sheet, mark))
        elif isinstance(mark, Points | Dots):
            shape = sheet.pattern(mark.colour) * isinstance(mark, Points)
            greys.add_marker(path := QPainterPath(), QPointF(place.right() - 6, y), 5, shape)
            sheet.path(path, fill=sheet.colour(mark.colour))
        elif sheet.is_grey:
            sheet.patterned(place.adjusted(8, -1, 0, 1), mark.colour)
        else:
            sheet.box(place.adjusted(7, 0, -1, 0), sheet.colour(mark.colour), radius=2)


def _told_apart(chart: Chart, size: int) -> Chart:
    """Among more alternatives than the palette has colours, one whose colour the legend has already takes a spare."""
    named = {mark.colour for mark in chart.marks if isinstance(mark, Series) and mark.name}
    wanted = sorted(colour for colour in named if isinstance(colour, int))
    owners = {colour % size: colour for colour in reversed(wanted)}
    spare = (at for at in range(size) if at not in owners and (at or "accent" not in named))
    moved: dict[object, int] = dict(zip((each for each in wanted if each not in owners.values()), spare, strict=False))
    recoloured = (
        replace(mark, colour=moved[mark.colour]) if isinstance(mark, Series) and mark.colour in moved else mark
        for mark in chart.marks
    )
    return replace(chart, marks=tuple(recoloured))


def _columns(widths: list[float], room: float) -> list[float]:
    """Where the columns of a legend start: as many as fit."""
    for number in range(len(widths), 1, -1):
        aligned = widths[:-1] if len(widths) % number == 1 else widths  # the last may have a row to itself
        *starts, end = accumulate((max(aligned[at::number]) + _BETWEEN for at in range(number)), initial=0.0)
        if end - _BETWEEN <= room:
            return starts
    return [0]
