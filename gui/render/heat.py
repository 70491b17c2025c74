"""Heat maps, and the key to any scale of colours."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from core.results import Axis, Cells, Surface
from gui.render.scales import Span, ticks
from gui.render.sheet import Sheet, blend, pen
from gui.render.text import Block, Type

KEY_WIDTH = 84
_NEGATIVE, _POSITIVE = "#c4500a", "#0b66a8"  # orange and blue differ for every kind of colour blindness
_DEPTHS = ("#f5f9d0", "#a1dab4", "#41b6c4", "#2c7fb8", "#253494")  # ever darker, so they read in grey too
_KEY_STEPS, _KEY_HEIGHT = 41, 200


def draw_cells(sheet: Sheet, mark: Cells) -> None:
    values = np.array(mark.values, dtype=float, ndmin=2)
    rows, columns = np.nonzero(np.isfinite(values))
    if not len(rows):
        return
    known = values[rows, columns]
    reach = float(np.abs([*known, *mark.covers]).max()) or 1.0
    x, y = sheet.x(columns), sheet.y(rows)
    width, height = sheet.plot.width() / values.shape[1], sheet.plot.height() / values.shape[0]
    shades = [_shade(sheet, value / reach) for value in known]
    # Not one pyqtgraph bar item: with several brushes it replays a picture, which a PDF scales wrongly.
    for at_x, at_y, shade in zip(x, y, shades, strict=True):
        sheet.box(QRectF(at_x - width / 2 + 1, at_y - height / 2 + 1, width - 2, height - 2), shade)
    style = "z,.0f" if reach >= 100 else "z.2f" if reach >= 0.1 else "z.3f" if reach >= 0.01 else "z.2g"
    whole = [f"{value:{style}}" for value in known]
    short = [text.replace("0.", ".") for text in whole] if reach < 1 else whole
    for lettering, numbers in ((sheet.small, whole), (Type(9), whole), (Type(9), short)):
        texts = list(map(lettering.block, numbers))
        if max(text.width for text in texts) <= width - 2:
            for text, at_x, at_y, shade in zip(texts, x, y, shades, strict=True):
                sheet.words.add(text, at_x, at_y, _ink(shade), (0.5, 0.5))
            break
    else:
        for at_x, at_y, shade, value in zip(x, y, shades, known, strict=True):
            if sheet.is_grey and value < 0:  # grey has no sign
                sheet.words.add(sheet.small.block("−"), at_x, at_y, _ink(shade), (0.5, 0.5))
    scale = Span(-reach if min([*known, *mark.covers]) < 0 else 0, reach)
    labels = ticks(Axis(), scale, min(sheet.plot.height(), _KEY_HEIGHT) / 26)
    draw_key(sheet, scale, lambda fraction: _shade(sheet, fraction + (1 - fraction) * scale.low / reach), labels)


def _shade(sheet: Sheet, fraction: float) -> QColor:
    end = sheet.colours.series[0] if sheet.is_grey else _POSITIVE if fraction > 0 else _NEGATIVE
    return blend(sheet.colours.stripe, end, abs(fraction))


def _ink(shade: QColor) -> str:
    brightness = 0.299 * shade.redF() + 0.587 * shade.greenF() + 0.114 * shade.blueF()
    return "#111111" if brightness > 0.52 else "#ffffff"


def draw_surface(sheet: Sheet, mark: Surface) -> None:
    values = np.array(mark.values, dtype=float, ndmin=2)
    known = np.concatenate([values[np.isfinite(values)], mark.covers])
    if not len(known):
        return
    scale = Span(known.min(), known.max() if np.ptp(known) > 1e-12 else known.min() + 0.01)
    x, y = (
        np.concatenate([at[:1], (at[1:] + at[:-1]) / 2, at[-1:]]).tolist() for at in (sheet.x(mark.x), sheet.y(mark.y))
    )
    depth = partial(blend, "#f4f4f4", "#606060") if sheet.is_grey else _depth  # black dots may lie on it
    for row, column in zip(*np.nonzero(np.isfinite(values)), strict=True):
        # Each cell runs on under the next, so that no viewer shows seams.
        cell = QRectF(QPointF(x[column], y[row + 1] - 1), QPointF(x[column + 1] + 1, y[row]))
        sheet.box(cell & sheet.plot, depth(float(scale.fraction(values[row, column]))))
    draw_key(sheet, scale, depth, ticks(Axis(percent=mark.percent), scale, 6), mark.key)


def _depth(fraction: float) -> QColor:
    step = min(int(fraction * (len(_DEPTHS) - 1)), len(_DEPTHS) - 2)
    return blend(_DEPTHS[step], _DEPTHS[step + 1], fraction * (len(_DEPTHS) - 1) - step)


def draw_key(
    sheet: Sheet, scale: Span, shade: Callable[[float], QColor], labels: list[tuple[float, str]], title: str = ""
) -> None:
    """`shade` takes a fraction of the scale."""
    key = QRectF(sheet.plot.right() + 16, sheet.plot.top() + 1, 12, min(sheet.plot.height() - 2, _KEY_HEIGHT))
    for number, fraction in enumerate(np.linspace(1, 0, _KEY_STEPS)):
        # Each step runs on under the next, so that no viewer shows seams.
        sheet.box(key.adjusted(0, number * key.height() / _KEY_STEPS, 0, 0), shade(fraction))
    texts = [(value, sheet.small.block(text, KEY_WIDTH - 34)) for value, text in labels]
    for value, text in texts:
        y = key.bottom() - float(scale.fraction(value)) * key.height()
        sheet.line(key.right(), y, key.right() + 3, y, pen(sheet.colours.muted))
        sheet.words.add(text, key.right() + 6, y, sheet.colours.muted, (0, 0.5))
    left, name = key.right() + 10 + max((text.width for _, text in texts), default=0), key_title(sheet, title)
    middle = key.top() + max(key.height(), name.width) / 2
    sheet.words.add(name, left, middle, sheet.colours.text, (0, 0.5), upright=False)


def key_title(sheet: Sheet, title: str) -> Block:
    return sheet.small.block(title, _KEY_HEIGHT)
