"""Cuts choice data into blocks that fit in a processor's cache, without splitting anyone's choices."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.compiled import kernel
from core.formula import Array


@dataclass(frozen=True)
class Block:
    """A unit is what has one likelihood: a person in a panel model, otherwise a situation."""

    data: ChoiceData
    starts: Array  # each unit's first situation, and then the end
    first_unit: int
    weight: Array  # of each unit
    repeats: Array  # how often each situation counts within its unit

    @property
    def units(self) -> int:
        return len(self.weight)

    @cached_property
    def available(self) -> Array:
        return np.array(self.data.available, order="C")

    @cached_property
    def chosen(self) -> Array:
        return np.array(self.data.chosen, dtype=np.int64)

    def by_unit(self, values: Array) -> Array:
        """Sums values of situations, on the last axis, within units."""
        if self.units == len(self.data):
            return values
        rows = np.array(values, order="C", ndmin=2, copy=None)
        return _sums(rows, self.starts).reshape(*values.shape[:-1], self.units)

    def repeated(self, values: Array) -> Array:
        """The same, with each situation counted as often as it is repeated."""
        return self.by_unit(values * self.repeats if self.data.counts else values)


@kernel
def _sums(rows: Array, starts: Array) -> Array:
    out = np.empty((len(rows), len(starts) - 1))
    for row in range(len(rows)):
        for unit in range(len(starts) - 1):
            total = 0.0
            for t in range(starts[unit], starts[unit + 1]):
                total += rows[row, np.uint64(t)]
            out[row, unit] = total
    return out


def cut(data: ChoiceData, panel: bool, rows: int, units: int | None = None) -> list[Block]:
    """Blocks of about equal size, with no more than about so many rows and units each."""
    weight, repeats = data.fit_weight, np.ones(len(data))
    starts = np.arange(len(data) + 1)
    if panel and data.person is not None:
        order = np.argsort(data.person, kind="stable")
        starts = np.append(np.flatnonzero(np.diff(data.person[order], prepend=-1)), len(data))
        data, weight = data.take(order), weight[order]
        weight, repeats = (np.ones(len(starts) - 1), weight) if data.counts else (weight[starts[:-1]], repeats)
    pieces = math.ceil(max(len(data) / rows, len(weight) / (units or rows)))
    pieces += pieces > 1 and pieces % 2  # an odd one would leave a core idle
    edges = np.unique(np.searchsorted(starts, np.linspace(0, len(data), pieces + 1))).tolist()
    return [
        Block(
            data.take(slice(starts[low], starts[high])),
            starts[low : high + 1] - starts[low],
            low,
            weight[low:high],
            repeats[starts[low] : starts[high]],
        )
        for low, high in pairwise(edges)
    ]
