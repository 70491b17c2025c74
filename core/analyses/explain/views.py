"""How the contributions of inputs are shown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from core.analyses.explain.inputs import Input
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Bars, Column, Points, floats

MOST_INPUTS = 15  # in a chart
NOTHING = 1e-12  # but rounding

SHAP_VALUE = Column("value", "SHAP value", tip="How far this input moves the prediction from the base value.")
SAMPLING_ERROR = Column("std_err", "S.e.", tip="The uncertainty that comes from sampling.")
ROW = Column("row", "Row", "count", "The row of the data, counted from 1 as in the preview.")
VARIABLE = Column("variable", "Column", "text", "The file's own column.")
MEANING = Column("label", "Meaning", "text")


def by_size(sizes: Array) -> list[int]:
    return np.argsort(-sizes, kind="stable").tolist()


def ranked(sizes: Array) -> tuple[list[int], list[int]]:
    """The inputs that a chart shows, largest first, and those that it lumps together. It omits any that do nothing."""
    order = by_size(sizes)[: int((sizes > NOTHING).sum()) or 1]
    return order[:MOST_INPUTS], order[MOST_INPUTS:]


def lumped(values: Array, top: list[int], rest: list[int]) -> Array:
    """The last axis in the chart's order, with the rest summed."""
    return np.concatenate([values[..., top], *[values[..., rest].sum(axis=-1, keepdims=True)] * bool(rest)], axis=-1)


def with_other(names: Sequence[str], top: list[int], rest: list[int], other: str = "other") -> tuple[str, ...]:
    return (*(names[number] for number in top), *[f"{len(rest)} {other}"] * bool(rest))


def signed_bars(sizes: Array, starts: Array | None = None, texts: Sequence[str] = ()) -> Iterator[Bars]:
    """One colour for what raises the prediction, and another for what lowers it."""
    for word, colour, side in (("Raises", 1, sizes >= 0), ("Lowers", 0, sizes < 0)):
        if len(places := np.flatnonzero(side)):
            bars = Bars(floats(places), floats(sizes[places]), horizontal=True, name=f"{word} it", colour=colour)
            yield (
                bars
                if starts is None
                else replace(bars, starts=floats(starts[places]), texts=tuple(compress(texts, side)))
            )


def ranges(sizes: Array, kind: str) -> list[Points]:
    """The median and the extremes of (members or trainings, bars), if there are any."""
    if not len(sizes):
        return []
    middle, low, high = map(floats, np.quantile(sizes, [0.5, 0, 1], axis=0))
    return [Points(middle, floats(range(len(middle))), low, high, name=f"Range of {kind}s", colour="ink")]


def stated(source: Input, one: ChoiceData) -> str:
    """Its value in one situation."""
    if not source.situations(one)[0]:
        return "not applicable" if one.available[list(source.readers)].any() else "not available"
    return source.words(source.values(one)[0])
