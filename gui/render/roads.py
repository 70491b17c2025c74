"""A map: thousands of segments, on equal and hidden axes."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPen

from core.results import Segments
from gui.render.marks import line_pen
from gui.render.sheet import Sheet

_TALLER = 1.6  # than a chart's plot
_EDGE = 6


def place_map(sheet: Sheet, top: float, height: float) -> None:
    across, down = (span.high - span.low for span in (sheet.x_span, sheet.y_span))
    scale = min((sheet.bounds.width() - 2 * _EDGE) / across, min(_TALLER * height, sheet.tallest - top - 20) / down)
    sheet.plot.setRect((sheet.bounds.width() - scale * across) / 2, top + _EDGE, scale * across, scale * down)
    sheet.bounds.setHeight(sheet.plot.bottom() + _EDGE)


def _paint(stroke: QPen, ends: NDArray, painter: QPainter, area: QRectF) -> None:
    """A bitmap gets separate lines, which are far quicker; a file gets one path, which is far smaller."""
    if painter.paintEngine().type() == QPaintEngine.Type.Raster:
        lines = pg.Qt.internals.PrimitiveArray(QLineF, 4)
        lines.resize(len(ends))
        lines.ndarray()[:] = ends
        painter.setPen(stroke)
        painter.drawLines(*lines.drawargs())
    else:
        painter.strokePath(pg.arrayToQPath(ends[:, ::2].ravel(), ends[:, 1::2].ravel(), "pairs"), stroke)


def draw_segments(sheet: Sheet, mark: Segments) -> None:
    ends = np.column_stack([sheet.x(mark.x0), sheet.y(mark.y0), sheet.x(mark.x1), sheet.y(mark.y1)])
    widths, known = np.array(mark.widths or np.ones(len(ends))), np.isfinite(ends).all(axis=1)
    for width in np.unique(widths[known & (widths > 0)]).tolist():
        stroke = line_pen(sheet, mark)
        stroke.setWidthF(width)
        if stroke.style() == Qt.PenStyle.SolidLine:  # caps would close the gaps between dashes
            stroke.setCapStyle(Qt.PenCapStyle.RoundCap if width > 1.5 else Qt.PenCapStyle.SquareCap)
        sheet.layers.append(partial(_paint, stroke, _distinct(ends[known & (widths == width)])))
    if mark.rows:
        sheet.targets.append(partial(_distances, ends[known], np.reshape(mark.rows, (-1, len(ends)))[:, known]))


def _distinct(ends: NDArray) -> NDArray:
    """To a quarter of a pixel, and a two-way road once."""
    points = (4 * ends).round().astype(np.int16).view(np.int32)
    return np.unique(np.sort(points, axis=1).view(np.int64)).view(np.int16).reshape(-1, 4) / 4


def _distances(ends: NDArray, rows: NDArray, x: float, y: float) -> tuple[NDArray, NDArray]:
    """To each road, with the row of its nearer end."""
    along, offset = ends[:, 2:] - ends[:, :2], (x, y) - ends[:, :2]
    share = ((offset * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-12)).clip(0, 1)
    return np.hypot(*(offset - share[:, None] * along).T), np.where(share < 0.5, rows[0], rows[-1])
