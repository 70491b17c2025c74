"""Lines, bars, points and rules."""

from itertools import compress

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF

from core.results import Bars, Line, Points, Rule, Segments, Strands
from gui.render import greys
from gui.render.sheet import NO_PEN, Sheet, pen

RULE_LABEL_WIDTH = 130
_MANY_POINTS = 200


def line_pen(sheet: Sheet, mark: Line | Strands | Segments) -> QPen:
    """Past six colours, hue alone no longer tells lines apart."""
    is_late = isinstance(mark.colour, int) and mark.colour % len(sheet.colours.series) >= 6
    stroke = pen(sheet.colour(mark.colour), 2, dashed=is_late and not sheet.is_grey)
    if dashes := greys.dashes(sheet.pattern(mark.colour)):
        stroke.setDashPattern(dashes)
    return stroke


def draw_line(sheet: Sheet, mark: Line) -> None:
    x = sheet.x(mark.x)
    if mark.low:
        low, high = sheet.y(mark.low), sheet.y(mark.high)
        band, shade = QPainterPath(), QColor(sheet.colour(mark.colour))
        shade.setAlphaF(0.18)
        for run in np.ma.clump_unmasked(np.ma.masked_invalid(x + low + high)):
            outline = zip([*x[run], *x[run][::-1]], [*low[run], *high[run][::-1]], strict=True)
            band.addPolygon(QPolygonF([QPointF(*point) for point in outline]))
        sheet.path(band, fill=shade, under=True)  # so that it dims no line
    curve = pg.PlotCurveItem(x, sheet.y(mark.y), connect="finite", pen=line_pen(sheet, mark), antialias=True)
    curve.setSegmentedLineMode("off")  # one path, with proper joins
    sheet.item(curve)


def draw_bars(sheet: Sheet, mark: Bars) -> None:
    known = np.isfinite(mark.values)
    if not known.any():
        return
    positions, values = np.array(mark.positions)[known], np.array(mark.values)[known]
    across, along = (sheet.y, sheet.x) if mark.horizontal else (sheet.x, sheet.y)
    sides = np.sort([across(positions - mark.width / 2), across(positions + mark.width / 2)], axis=0)
    sides += np.where(sides[1] - sides[0] > 4, 0.5, 0) * [[1], [-1]]  # touching bars stay distinct
    starts = np.array(mark.starts)[known] if mark.starts else values * 0
    ends = np.sort([along(starts), along(starts + values)], axis=0)
    for text, x, y in zip(compress(mark.texts, known), ends[1], across(positions), strict=False):
        words = sheet.small.block(text)
        sheet.words.add(words, x + 5, y, sheet.colours.text, (0, 0.5), backing=sheet.colours.surface)
    (x0, x1), (y0, y1) = (ends, sides) if mark.horizontal else (sides, ends)
    if sheet.is_grey:
        for left, right, top, bottom in np.column_stack([x0, x1, y0, y1]).tolist():
            sheet.patterned(QRectF(left, top, right - left, bottom - top), mark.colour)
    else:
        sheet.item(pg.BarGraphItem(x0=x0, x1=x1, y0=y0, y1=y1, pen=NO_PEN, brush=sheet.colour(mark.colour)))


def draw_points(sheet: Sheet, mark: Points) -> None:
    x, y, colour = sheet.x(mark.x), sheet.y(mark.y), QColor(sheet.colour(mark.colour))
    if mark.low:
        low, high = sheet.x(mark.low), sheet.x(mark.high)
        if (known := np.isfinite(low + high + y)).any():
            reach = (high - low)[known] / 2
            whiskers = {"x": low[known] + reach, "y": y[known], "left": reach, "right": reach}
            sheet.item(pg.ErrorBarItem(**whiskers, beam=7, pen=pen(colour.name(), 1.5)))
    radius = 4 if len(x) <= _MANY_POINTS else 2
    colour.setAlphaF(1 if len(x) <= _MANY_POINTS else 0.6)
    dots = QPainterPath()  # pyqtgraph's scatter item stamps bitmaps, or needs a view
    dots.setFillRule(Qt.FillRule.WindingFill)
    for centre in np.column_stack([x, y])[np.isfinite(x + y)].tolist():
        greys.add_marker(dots, QPointF(*centre), radius, sheet.pattern(mark.colour))
    sheet.path(dots, fill=colour)


def draw_rule(sheet: Sheet, mark: Rule) -> None:
    """Its label goes in the margin, clear of the data."""
    if not np.isfinite(mark.at):
        return
    plot, muted = sheet.plot, sheet.colours.muted
    stroke, text = pen(muted, dashed=bool(mark.label)), sheet.small.block(mark.label, RULE_LABEL_WIDTH)
    if mark.vertical:
        x = float(sheet.x(mark.at))
        sheet.line(x, plot.top(), x, plot.bottom(), stroke)
        left = min(max(x - text.width / 2, 0), sheet.bounds.width() - text.width)
        for other in (placed.rect for placed in sheet.words.placed):  # the label of a rule close by
            if other.intersects(QRectF(left - 6, plot.top() - 4, text.width + 12, 1)):
                before, after = other.left() - text.width - 8, other.right() + 8
                fits = after + text.width <= sheet.bounds.width()
                left = after if before < 0 or (fits and x >= other.center().x()) else before
        sheet.words.add(text, left + text.width / 2, plot.top() - 3, muted, (0.5, 1))
    else:
        y = float(sheet.y(mark.at))
        sheet.line(plot.left(), y, plot.right(), y, stroke)
        sheet.words.add(text, plot.right() + 6, y, muted, (0, 0.5))
