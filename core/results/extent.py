"""How far a chart's marks reach along a number axis."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from core.results import Bars, Boxes, Chart, Dots, Line, Links, Mark, Points, Rule, Segments, Strands, Surface
from core.results.chart import Floats


def extent(chart: Chart, horizontal: bool) -> Floats:
    """The lowest and the highest value, or nothing if there is none. A rug may run off the ends."""
    axis = chart.x if horizontal else chart.y
    values = np.concatenate([axis.covers, *(each for mark in chart.marks for each in _values(mark, horizontal))])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else ()


def _values(mark: Mark, horizontal: bool) -> Iterator[ArrayLike]:
    match mark:
        case Line() | Points():
            yield mark.x if horizontal else mark.y
            if isinstance(mark, Points) == horizontal:
                yield mark.low + mark.high
        case Boxes() | Dots() | Surface():
            yield mark.x if horizontal else mark.y
        case Strands():
            yield mark.x if horizontal else np.ravel(mark.ys)
        case Bars() if mark.horizontal == horizontal:
            yield mark.starts or (0.0,)
            yield np.add(mark.starts or 0, mark.values)
        case Bars():
            yield np.add.outer(mark.positions, (-mark.width / 2, mark.width / 2)).ravel()
        case Rule() if mark.vertical == horizontal:
            yield (mark.at,)
        case Segments():
            yield mark.x0 + mark.x1 if horizontal else mark.y0 + mark.y1
        case Links():
            yield np.reshape(mark.ends, (-1, 2))[:, 0 if horizontal else 1]
