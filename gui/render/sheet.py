"""What a figure is drawn on.

Items are placed in pixels, not in the data's units. Lines then have true widths, which scale in a PNG and
need no non-scaling strokes in an SVG.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem

from gui.render import greys
from gui.render.scales import Span
from gui.render.text import Type, Words
from gui.theme import Colours

Colour = int | Literal["accent", "muted", "ink"]
Layer = Callable[[QPainter, QRectF], object]  # paints what it has within an area

NO_PEN, _NO_BRUSH = QPen(Qt.PenStyle.NoPen), QBrush()


def pen(colour: str, width: float = 1, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


def blend(start: str, end: str, fraction: float) -> QColor:
    first, last = np.array(QColor(start).getRgb()), np.array(QColor(end).getRgb())
    return QColor(*(round(part) for part in (first + (last - first) * fraction).tolist()))


class Sheet:
    def __init__(
        self, width: float, colours: Colours, x_span: Span, y_span: Span, downward: bool, tallest: float
    ) -> None:
        self.colours, self.is_grey, self.tallest = colours, colours is greys.GREY, tallest
        self.small, self.normal = Type(12), Type(13)
        self.x_span, self.y_span, self._downward = x_span, y_span, downward
        self.bounds = QRectF(0, 0, width, 0)
        self.crowding = 1.0  # how many times wider it would have to be for no word to be broken
        self.plot = QRectF()  # where the marks go
        # Each gives, for a place, the distances to the things there that stand for rows, and those rows.
        self.targets: list[Callable[[float, float], tuple[NDArray, NDArray]]] = []
        self.layers: list[Layer] = []  # from the bottom up
        self.words = Words()  # on top of them all

    def x(self, values: ArrayLike) -> NDArray[np.float64]:
        return self.plot.left() + self.x_span.fraction(values) * self.plot.width()

    def y(self, values: ArrayLike) -> NDArray[np.float64]:
        fraction = self.y_span.fraction(values)
        return self.plot.top() + (fraction if self._downward else 1 - fraction) * self.plot.height()

    def colour(self, series: Colour) -> str:
        if isinstance(series, int):
            return self.colours.of_series(series)
        return {"accent": self.colours.series[0], "muted": self.colours.disabled, "ink": self.colours.text}[series]

    def pattern(self, series: Colour) -> int:
        """What tells a series apart where colour can't; 0 is plain."""
        return series if self.is_grey and isinstance(series, int) else 0

    def patterned(self, rect: QRectF, series: Colour) -> None:
        """A bar in black and white."""
        fill = greys.FILLS[series % len(greys.FILLS)] if isinstance(series, int) else self.colour(series)
        self.box(rect, fill, pen(self.colours.text, 0.5))
        ink = self.colours.surface if QColor(fill).lightness() < 160 else self.colours.text
        self.path(greys.hatching(rect, self.pattern(series)), pen(ink, 0.9))

    def line(self, x0: float, y0: float, x1: float, y1: float, stroke: QPen, under: bool = False) -> None:
        path = QPainterPath(QPointF(x0, y0))
        path.lineTo(x1, y1)
        self.path(path, stroke, under=under)

    def box(self, rect: QRectF, fill: QColor | str, stroke: QPen = NO_PEN, radius: float = 0) -> None:
        path = QPainterPath()
        path.addRoundedRect(rect, radius, radius)
        self.path(path, stroke, fill)

    def path(self, path: QPainterPath, stroke: QPen = NO_PEN, fill: QColor | str = "", under: bool = False) -> None:
        brush = QBrush(QColor(fill)) if fill else _NO_BRUSH
        layer = partial(_paint_path, path, path.controlPointRect().adjusted(-2, -2, 2, 2), stroke, brush)
        self.layers.insert(0 if under else len(self.layers), layer)

    def item(self, item: QGraphicsItem) -> None:
        """One of pyqtgraph's. It needs no scene, which would share its ownership with Python."""

        def paint(painter: QPainter, area: QRectF) -> None:
            painter.setBrush(_NO_BRUSH)
            item.paint(painter, QStyleOptionGraphicsItem(), None)

        self.layers.append(paint)


def _paint_path(path: QPainterPath, box: QRectF, stroke: QPen, brush: QBrush, painter: QPainter, area: QRectF) -> None:
    if box.intersects(area):
        painter.setPen(stroke)
        painter.setBrush(brush)
        painter.drawPath(path)
