"""Predicts every row mixed with every background row, and each distinct mixture only once."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.analyses.explain.shap.game import AT_ONCE
from core.data.choices import ChoiceData
from core.formula import Array


class Crossing(NamedTuple):
    outputs: Array  # (alternatives, layers, distinct rows, distinct background rows)
    rows: Array  # where each row is among the distinct ones
    background: Array


def crossed(
    predict: Callable[[ChoiceData, Array, Array], Array],
    rows: ChoiceData,
    sides: tuple[Array, Array],
    masks: Array,
    settings: Array,
) -> Iterator[Crossing]:
    """For each mask, its inputs from every row with the others from every background row; repeats are predicted once.

    `sides` are the values of both. `settings` has a column for each row, of all else that its prediction depends on.
    """
    own, other = sides
    own_keys, other_keys = hashes(np.vstack([own, settings])), hashes(other)
    setting = own_keys[len(own) :].sum(axis=0)
    waiting: list[tuple[Array, Array, Array, Array]] = []
    held = 0
    for number, mask in enumerate(masks, 1):
        _, firsts, places = np.unique(own_keys[: len(own)][mask].sum(axis=0) + setting, True, True)
        _, lanes, lane_places = np.unique(other_keys[~mask].sum(axis=0), True, True)
        values = np.where(mask[:, None, None], own[:, firsts, None], other[:, None, lanes])
        waiting.append((values.reshape(len(own), -1), firsts.repeat(len(lanes)), places, lane_places))
        held += len(firsts) * len(lanes)
        if held * len(rows.codes) >= AT_ONCE or number == len(masks):
            values, situations = (np.hstack([each[part] for each in waiting]) for part in range(2))
            found = predict(rows, values, situations)
            for _, copies, places, lane_places in waiting:
                part, found = found[..., : len(copies)], found[..., len(copies) :]
                yield Crossing(part.reshape(*part.shape[:2], places.max() + 1, -1), places, lane_places)
            waiting, held = [], 0


def hashes(values: Array) -> Array:
    """64-bit hashes whose sums over any inputs are equal only where all those values are."""
    once = pd.util.hash_array(values.ravel()).reshape(values.shape) + np.arange(len(values), dtype=np.uint64)[:, None]
    return pd.util.hash_array(once.ravel()).reshape(values.shape)
