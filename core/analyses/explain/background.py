"""Which training rows stand in for an input that is left out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.formula import Array

_AMPLE = 100  # rows, from which a plain draw is typical enough
_CANDIDATES = 1000
_CUTS = (0.1, 0.3, 0.5, 0.7, 0.9)  # quantiles


class Background(NamedTuple):
    values: Array  # (inputs, rows)
    weights: Array  # they sum to 1


def background_of(values: Callable[[Array], Array], weight: Array, size: int, seed: int) -> Background:
    """All the rows, or `size` draws in proportion to weight; a row drawn twice counts twice. `values` reads rows."""
    rows = np.flatnonzero(weight)
    if size >= len(rows):
        return Background(values(rows), weight[rows] / weight.sum())
    rows = _drawn(weight, size if size >= _AMPLE else min(_CANDIDATES, len(rows)), seed)
    rows, counts = np.unique(rows if size >= _AMPLE else rows[_typical(values(rows), size)], return_counts=True)
    return Background(values(rows), counts / size)


def _drawn(weight: Array, size: int, seed: int) -> Array:
    random = np.random.default_rng([seed, 1])
    order = random.permutation(len(weight))
    marks = (np.arange(size) + random.random()) / size * weight.sum()
    return order[np.minimum(np.searchsorted(np.cumsum(weight[order]), marks, side="right"), len(order) - 1)]


def _typical(values: Array, size: int) -> list[int]:
    """Herding (Chen and others, 2010): each next row brings every input's mean and quantiles nearest to the whole's."""
    values = np.where(np.isfinite(values), values, 0)
    above = values > np.quantile(values, _CUTS, axis=1)[..., None]
    marks = np.vstack([values / (values.std(axis=1, keepdims=True) + 1e-9), *(2.0 * above)])
    marks -= marks.mean(axis=1, keepdims=True)
    gaps, picked = (marks**2).sum(axis=0) / 2, []
    for _ in range(size):
        picked.append(int(gaps.argmin()))
        gaps += marks[:, picked[-1]] @ marks
        gaps[picked[-1]] = np.inf
    return picked
