"""Which situations are held out. A cluster, or else a person, stays on one side; the order of rows plays no part."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.choices import ChoiceData
from core.data.keys import distinct, group_numbers
from core.formula import Array, Labels
from core.results import InputError
from core.results.words import count


def held_out(data: ChoiceData, share: float, seed: int, by_row: bool = False) -> Array:
    """A mask of the situations of `share` of the units, leaving at least one unit on each side."""
    places, size = _shuffled(data, seed, by_row, 2)
    return places < np.clip(round(share * size), 1, size - 1)


def folds(data: ChoiceData, k: int, seed: int, by_row: bool = False) -> list[Array]:
    """`k` masks that between them hold out every situation once."""
    places, _ = _shuffled(data, seed, by_row, k)
    return [places % k == fold for fold in range(k)]


def part(data: ChoiceData, mask: Array) -> ChoiceData:
    """These situations as data that can be fitted: people and clusters are numbered afresh."""
    kept = data.take(np.flatnonzero(mask))
    person, cluster = (None if each is None else group_numbers([each]) for each in (kept.person, kept.cluster))
    return replace(kept, person=person, cluster=cluster)


def _shuffled(data: ChoiceData, seed: int, by_row: bool, fewest: int) -> tuple[Array, int]:
    """The place of each situation's unit in a random order, and the number of units."""
    cluster = None if by_row else data.cluster
    units = _ranks_by_content(data) if cluster is None else group_numbers([cluster])
    size = int(units.max()) + 1
    if size < fewest:
        few = count(size, "situation") if cluster is None else count(size, "person or cluster", "people or clusters")
        raise InputError.of(f"The data has {few}: too few to split in {fewest}.", "Check what identifies a person.")
    return np.random.default_rng(seed).permutation(size)[units], size


def _ranks_by_content(data: ChoiceData) -> Array:
    key = data.chosen.astype(np.uint64)
    for values in data.columns.values():
        for cells in _lines(values):
            key = pd.util.hash_array(key ^ pd.util.hash_array(np.ascontiguousarray(cells, dtype=float)))
    return np.argsort(np.argsort(key, kind="stable"))


def _lines(values: Array | Labels) -> list[Array]:
    """Words become their sorted positions, which the order of rows does not change."""
    if not isinstance(values, Labels):
        return list(np.atleast_2d(values))
    return list(distinct(replace(values, codes=values.codes.ravel()))[0].reshape(-1, values.codes.shape[-1]))
