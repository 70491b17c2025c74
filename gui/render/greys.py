"""The style for printing in black and white: series differ in grey, and also in dashes, hatching or shape."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from gui.theme import LIGHT

GREY = replace(
    LIGHT,
    stripe="#fafafa",
    hover="#ececec",
    outline="#c0c0c0",
    text="#000000",
    muted="#555555",
    disabled="#b0b0b0",
    series=("#262626", "#8c8c8c", "#595959") * 4,
)
FILLS = ("#404040", "#d4d4d4", "#8f8f8f")  # further apart than lines can be
_DASHES: tuple[tuple[float, ...], ...] = ((), (4, 2), (1, 1.5), (7, 2, 1.5, 2))  # in widths of the line
_CORNERS = (
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
    ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
)
_HATCH_GAP = 5


def dashes(series: int) -> tuple[float, ...]:
    """Four patterns and three greys make twelve pairs."""
    return _DASHES[series % len(_DASHES)]


def add_marker(path: QPainterPath, centre: QPointF, radius: float, series: int) -> None:
    if shape := series % (len(_CORNERS) + 1):
        path.addPolygon(QPolygonF([centre + QPointF(*corner) * radius for corner in _CORNERS[shape - 1]]))
        path.closeSubpath()
    else:
        path.addEllipse(centre, radius, radius)


def hatching(box: QRectF, series: int) -> QPainterPath:
    """None for the first three series; then rising, falling and crossed. Lines, since Qt's patterns are bitmaps."""
    path, kind, width, height = QPainterPath(), series // len(FILLS) % 4, box.width(), box.height()
    for rising in [True] * (kind & 1) + [False] * (kind >> 1):
        for reach in range(_HATCH_GAP // 2, int(width + height), _HATCH_GAP):
            start, end = (
                QPointF(box.left() + x, box.top() + (reach - x if rising else height - reach + x))
                for x in (max(reach - height, 0), min(reach, width))
            )
            path.moveTo(start)
            path.lineTo(end)
    return path
