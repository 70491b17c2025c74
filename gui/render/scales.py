"""What range an axis covers, and where its ticks go."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.results import Axis, Bars, Boxes, Chart, Dots, Line, Points, Segments, Strands, Surface
from core.results.extent import extent


@dataclass(frozen=True)
class Span:
    low: float
    high: float

    def fraction(self, values: ArrayLike) -> NDArray[np.float64]:
        return (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)


def span(chart: Chart, horizontal: bool) -> Span:
    axis = chart.x if horizontal else chart.y
    if axis.categories:
        return Span(-0.5, len(axis.categories) - 0.5)
    low, high = extent(chart, horizontal) or (0.0, 1.0)
    if high - low <= 1e-12 * abs(high):
        return Span(low - (abs(low) * 0.05 or 1), high + (abs(low) * 0.05 or 1))
    kinds = {type(mark) for mark in chart.marks}
    dotted = bool(kinds & {Points, Dots})
    if kinds & {Boxes, Segments, Surface} or (horizontal and kinds & {Line, Strands} and not dotted):
        return Span(low, high)
    room = 0.05 * (high - low)
    # Shares and counts end at zero, so their axis does too.
    floor = 0 <= low < (5 * room if axis.percent else room) and (axis.percent or not dotted)
    return Span(0 if floor else low - room, 0 if high == 0 and Bars in kinds else high + room)


def ticks(axis: Axis, span: Span, most: float) -> list[tuple[float, str]]:
    """Round values within the span, with their labels."""
    rough = (span.high - span.low) / max(most, 3)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    values = [n * step for n in range(math.ceil(span.low / step), math.floor(span.high / step + 1e-9) + 1)]
    if len(values) < 3:  # fewer give no sense of the scale
        return ticks(axis, span, max(most, 3) + 1)
    unit, suffix = (100, "%") if axis.percent else (1, "")
    decimals = max(0, -math.floor(math.log10(step * unit) + 1e-9))
    style = "z.4g" if decimals > 6 or step >= 1e9 else f"z,.{decimals}f"
    return [(value, f"{value * unit:{style}}{suffix}") for value in values]
