"""A sample of situations that stands for all of them in some weighted sums.

An even sample would miss a rare alternative, a small group, the few whom a change reaches, or those who weigh most.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array

Sums = tuple[Array, Array]  # weights and values, each (…, situations): every row of one, times every row of the other
FOR_EACH = 500  # situations that each sum rests on


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Array
    factors: Array  # how many situations each stands for

    def of(self, data: ChoiceData) -> ChoiceData:
        if len(self.rows) == len(data):
            return data
        return replace(data.take(self.rows), weight=data.weight[self.rows] * self.factors)

    def error(self, data: ChoiceData, values: Array) -> Array:
        """How far chance moves the weighted mean of `values`, (…, rows), where that mean is 0. `data` is all of it."""
        parts = values * self.of(data).weight / data.weight.sum()
        return np.sqrt(parts**2 @ (1 - 1 / self.factors))


def sample_for(data: ChoiceData, sums: Iterable[Sums], size: int, seed: int, for_each: int = FOR_EACH) -> Sample:
    """About so many are drawn by their weight, and more by their largest part in any of the sums."""
    if len(data) <= size:
        return Sample(np.arange(len(data)), np.ones(len(data)))
    chances = size * data.weight / data.weight.sum()
    for weights, values in sums:
        sizes = np.abs(np.nan_to_num(np.atleast_2d(values)))
        for weight in np.atleast_2d(weights):
            own = np.flatnonzero(weight)
            parts = sizes[:, own] / np.maximum(sizes @ weight, 1e-300)[:, None]
            chances[own] = np.maximum(chances[own], for_each * weight[own] * parts.max(axis=0))
    # At even steps, with those who would stand for as much weight side by side, so that each kind has its due part.
    random, chances = np.random.default_rng(seed), np.minimum(chances, 1)
    order = np.lexsort((random.random(len(data)), (data.weight / np.maximum(chances, 1e-30)).astype(np.float32)))
    passed = np.floor(random.random() + np.cumsum(chances[order]))
    rows = np.sort(order[np.diff(passed, prepend=0) > 0])
    return Sample(rows, 1 / chances[rows])
