"""A whole chart laid out at one width. Its height follows from what it holds."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from core.results import Bars, Boxes, Cells, Chart, Dots, Line, Links, Points, Rug, Rule, Strands, Surface
from core.results.chart import Series
from gui.render import clouds, diagram, heat, marks
from gui.render.axes import draw_axes
from gui.render.scales import span
from gui.render.sheet import Sheet
from gui.render.text import Type
from gui.theme import Colours

PLOT_HEIGHT = 280
_SWATCH = 18
_NEAR = 6  # pixels, for a click


class Figure:
    def __init__(
        self, chart: Chart, width: int, colours: Colours, titled: bool = False, plot_height: int = PLOT_HEIGHT
    ) -> None:
        sheet = Sheet(width, colours, span(chart, True), span(chart, False), bool(chart.y.categories))
        self.sheet = sheet
        title = Type(15, bold=True).block(chart.title if titled else "", width)
        sheet.words.add(title, 0, 0, colours.text, (0, 0))
        top = self._draw_legend(chart, title.height + 8 if title.lines else 0)
        box_width = 0.0
        if any(isinstance(mark, Boxes) and mark.texts for mark in chart.marks):
            chart, box_width = diagram.place_diagram(sheet, chart, top)
        else:
            draw_axes(sheet, chart, top, plot_height)
        for mark in chart.marks:
            match mark:
                case Line():
                    marks.draw_line(sheet, mark)
                case Bars():
                    marks.draw_bars(sheet, mark)
                case Points():
                    marks.draw_points(sheet, mark)
                case Dots():
                    clouds.draw_dots(sheet, mark)
                case Strands():
                    clouds.draw_strands(sheet, mark)
                case Rug():
                    clouds.draw_rug(sheet, mark)
                case Surface():
                    heat.draw_surface(sheet, mark)
                case Rule():
                    marks.draw_rule(sheet, mark)
                case Cells():
                    heat.draw_cells(sheet, mark)
                case Boxes():
                    diagram.draw_boxes(sheet, mark, box_width)
                case Links():
                    diagram.draw_links(sheet, mark)
        self.size = QSize(width, math.ceil(sheet.bounds.height()))

    def paint(self, painter: QPainter, area: QRectF | None = None) -> None:
        area = area or self.sheet.bounds.adjusted(-2, -2, 2, 2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.sheet.scene.render(painter, area, area)

    def row_at(self, place: QPointF) -> int:
        """The table's row, from 1, of the dot or line nearest to a place; 0 if none is near."""
        found = [target(place.x(), place.y()) for target in self.sheet.targets]
        distances, rows = (np.concatenate(each) for each in zip(([_NEAR], [0]), *found, strict=True))
        return int(rows[np.nanargmin(distances)])

    def _draw_legend(self, chart: Chart, top: float) -> float:
        """In rows above the plot, so that it covers no data. Returns where it ends."""
        sheet, width = self.sheet, self.sheet.bounds.width()
        entries = {mark.name: mark for mark in chart.marks if isinstance(mark, Series) and mark.name}
        x, bottom = 0.0, top
        for name, mark in entries.items():
            text = sheet.small.block(name, width - _SWATCH - 6)
            if x and x + _SWATCH + 6 + text.width > width:
                x, top = 0, bottom
            y, colour = top + sheet.small.line / 2, sheet.colour(mark.colour)
            if isinstance(mark, Line | Strands):
                sheet.line(x, y, x + _SWATCH, y, marks.line_pen(sheet, mark))
            else:
                sheet.box(QRectF(x + 7, y - 5, 10, 10), colour, radius=5 if isinstance(mark, Points | Dots) else 2)
            sheet.words.add(text, x + _SWATCH + 6, top, sheet.colours.text, (0, 0))
            x, bottom = x + _SWATCH + text.width + 22, max(bottom, top + text.height + 3)
        return bottom
