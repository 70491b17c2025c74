"""Marks with something for each of many rows: dots, thin lines and a rug."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen

from core.results import Axis, Dots, Rug, Strands
from core.results.swarm import swarm
from gui.render.heat import draw_key
from gui.render.scales import Span, ticks
from gui.render.sheet import NO_PEN, Sheet, blend, pen

Pixels = NDArray[np.float64]

_LOW, _MIDDLE, _HIGH = "#1e88e5", "#9a6fb5", "#f2700f"  # all three stand out from a light or a dark page
_SHADES = 24
_FEW_DOTS = 300
_LAYER = 1000  # dots that are drawn shade by shade
_SWARM_REACH = 0.42  # of a row, each way
_RUG_HEIGHT = 7


class _Cloud:
    """Thousands of dots. A screen gets stamps, which are several times quicker; a file gets circles."""

    def __init__(self, centres: Pixels, shades: NDArray, palette: list[QColor]) -> None:
        order = np.random.default_rng(0).permutation(len(centres))  # so that no colour always lies on top
        self._size = 6 if len(centres) <= _FEW_DOTS else 4
        self._palette = palette
        self._corners, self._shades = centres[order] - self._size / 2, shades[order]

    def paint(self, painter: QPainter, area: QRectF) -> None:
        seen = (self._corners[:, 1] > area.top() - self._size - 1) & (self._corners[:, 1] < area.bottom() + 1)
        corners, shades = self._corners[seen], self._shades[seen]
        if painter.paintEngine().type() == QPaintEngine.Type.Raster and not painter.worldTransform().isScaling():
            stamps = [self._stamp(colour, painter.device().devicePixelRatioF()) for colour in self._palette]
            for (x, y), shade in zip(corners.round().astype(int).tolist(), shades.tolist(), strict=True):
                painter.drawImage(x, y, stamps[shade])
            return
        x, y = (corners + self._size / 2).round(1).T
        for layer in np.array_split(np.arange(len(x)), 1 + len(x) // _LAYER):  # a call for each dot would be slow
            for shade in np.random.default_rng(layer[:1]).permutation(np.unique(shades[layer])).tolist():
                own = layer[shades[layer] == shade]
                painter.setPen(QPen(self._palette[shade], self._size, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
                painter.drawPointsNp(x[own], y[own])

    def _stamp(self, colour: QColor, ratio: float) -> QImage:
        side = int(np.ceil(self._size * ratio))
        stamp = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
        stamp.setDevicePixelRatio(ratio)
        stamp.fill(Qt.GlobalColor.transparent)
        with QPainter(stamp) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(NO_PEN)
            painter.setBrush(colour)
            painter.drawEllipse(0, 0, self._size, self._size)
        return stamp


def draw_dots(sheet: Sheet, mark: Dots) -> None:
    x, y = sheet.x(mark.x), sheet.y(mark.y)
    known = np.isfinite(x + y)
    x, y = x[known], y[known]
    if mark.swarm:
        y = y + swarm(x, y, _SWARM_REACH * sheet.plot.height() / (sheet.y_span.high - sheet.y_span.low))
    values = np.array(mark.shades)[known] if mark.shades else np.full(len(x), np.nan)
    shaded, shades = np.isfinite(values), np.full(len(x), -1)
    ramp = partial(blend, "#c8c8c8", "#000000") if sheet.is_grey else _shade
    if shaded.any():
        low, high = (0, 1) if mark.key_ends else (values[shaded].min(), values[shaded].max())
        scale = Span(low, high if high > low else low + 1)
        shades[shaded] = (scale.fraction(values[shaded]).clip(0, 1) * (_SHADES - 1)).round()
        labels = zip(np.linspace(0, 1, len(mark.key_ends)).tolist(), mark.key_ends, strict=True)
        draw_key(sheet, scale, ramp, list(labels) or ticks(Axis(), scale, 5), mark.key)
    plain = QColor(sheet.colour("muted" if mark.shades else "ink" if sheet.is_grey else mark.colour))
    palette = [*map(ramp, np.linspace(0, 1, _SHADES)), plain]
    for colour in palette:
        colour.setAlphaF(0.8)
    sheet.layers.append(_Cloud(np.column_stack([x, y]), shades, palette).paint)
    if mark.rows:
        rows = np.array(mark.rows)[known]
        sheet.targets.append(lambda at_x, at_y: (np.hypot(x - at_x, y - at_y), rows))


def _shade(fraction: float) -> QColor:
    return blend(_LOW, _MIDDLE, 2 * fraction) if fraction < 0.5 else blend(_MIDDLE, _HIGH, 2 * fraction - 1)


def draw_strands(sheet: Sheet, mark: Strands) -> None:
    if not mark.ys:
        return
    x, ys, stroke = sheet.x(mark.x), sheet.y(mark.ys), _faint(sheet.colour(mark.colour), 0.3)
    for y in ys:
        sheet.path(pg.arrayToQPath(x, y, connect="finite"), stroke)
    if mark.rows:
        sheet.targets.append(partial(_from_strands, x, ys, np.array(mark.rows)))


def _from_strands(x: Pixels, ys: Pixels, rows: NDArray, at_x: float, at_y: float) -> tuple[Pixels, NDArray]:
    return np.abs([np.interp(at_x, x, y, left=np.inf, right=np.inf) - at_y for y in ys]), rows


def draw_rug(sheet: Sheet, mark: Rug) -> None:
    x = sheet.x(mark.x)
    places, counts = np.unique(x[np.isfinite(x)].round(), return_counts=True)
    strokes = [_faint(sheet.colours.muted, strength) for strength in (0.55, 0.7, 0.85, 1)]
    for place, count in zip(places.tolist(), counts.tolist(), strict=True):
        foot = sheet.plot.bottom()
        sheet.line(place, foot - _RUG_HEIGHT, place, foot, strokes[min(count, len(strokes)) - 1])


def _faint(colour: str, strength: float) -> QPen:
    stroke, ink = pen(colour), QColor(colour)
    ink.setAlphaF(strength)
    stroke.setColor(ink)
    return stroke
