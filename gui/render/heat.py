"""A heat map around zero, with its values and a colour key."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from core.results import Axis, Cells
from gui.render.scales import Span, ticks
from gui.render.sheet import Sheet, blend, pen
from gui.render.text import Type

KEY_WIDTH = 84
_NEGATIVE, _POSITIVE = "#c4500a", "#0b66a8"  # orange and blue differ for every kind of colour blindness
_KEY_STEPS = 41


def draw_cells(sheet: Sheet, mark: Cells) -> None:
    values = np.array(mark.values, dtype=float, ndmin=2)
    rows, columns = np.nonzero(np.isfinite(values))
    if not len(rows):
        return
    known = values[rows, columns]
    reach = float(np.abs(known).max()) or 1.0
    x, y = sheet.x(columns), sheet.y(rows)
    width, height = sheet.plot.width() / values.shape[1], sheet.plot.height() / values.shape[0]
    shades = [_shade(sheet, value / reach) for value in known]
    # Not one pyqtgraph bar item: with several brushes it replays a picture, which a PDF scales wrongly.
    for at_x, at_y, shade in zip(x, y, shades, strict=True):
        sheet.box(QRectF(at_x - width / 2 + 1, at_y - height / 2 + 1, width - 2, height - 2), shade)
    style = "z,.0f" if reach >= 100 else "z.2f" if reach >= 0.1 else "z.2g"
    for lettering in (sheet.small, Type(9)):
        texts = [lettering.block(f"{value:{style}}".replace("-", "−")) for value in known]
        if max(text.width for text in texts) <= width - 2:
            for text, at_x, at_y, shade in zip(texts, x, y, shades, strict=True):
                sheet.words.add(text, at_x, at_y, _ink(shade), (0.5, 0.5))
            break
    _draw_key(sheet, reach)


def _shade(sheet: Sheet, fraction: float) -> QColor:
    return blend(sheet.colours.stripe, _POSITIVE if fraction > 0 else _NEGATIVE, abs(fraction))


def _ink(shade: QColor) -> str:
    brightness = 0.299 * shade.redF() + 0.587 * shade.greenF() + 0.114 * shade.blueF()
    return "#111111" if brightness > 0.52 else "#ffffff"


def _draw_key(sheet: Sheet, reach: float) -> None:
    key = QRectF(sheet.plot.right() + 16, sheet.plot.top() + 1, 12, min(sheet.plot.height() - 2, 200))
    for number, fraction in enumerate(np.linspace(1, -1, _KEY_STEPS)):
        # Each step runs on under the next, so that no viewer shows seams.
        sheet.box(key.adjusted(0, number * key.height() / _KEY_STEPS, 0, 0), _shade(sheet, fraction))
    for value, text in ticks(Axis(), Span(-reach, reach), key.height() / 26):
        y = key.center().y() - value / reach * key.height() / 2
        sheet.line(key.right(), y, key.right() + 3, y, pen(sheet.colours.muted))
        sheet.words.add(sheet.small.block(text), key.right() + 6, y, sheet.colours.muted, (0, 0.5))
