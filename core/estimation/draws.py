"""Quasi-random draws: one scrambled point set, shifted at random for each person.

A coordinate is a 16-bit integer that indexes a table of quantiles, so no draw is ever stored.
"""

import functools
import math
from typing import Literal

import numpy as np

from core.estimation.compiled import aligned, kernel
from core.formula import Array

Shape = Literal["normal", "log_uniform", "uniform", "triangular", "rayleigh"]
_LEVELS = 1 << 16


@functools.cache
def quantiles(shape: Shape) -> Array:
    from scipy.special import ndtri

    u = (np.arange(_LEVELS) + 0.5) / _LEVELS
    match shape:
        case "normal":
            return ndtri(u)
        case "uniform":
            return 2 * u - 1
        case "triangular":
            return np.where(u < 0.5, np.sqrt(2 * u) - 1, 1 - np.sqrt(2 - 2 * u))
        case "rayleigh":
            return np.sqrt(-2 * np.log1p(-u))
    return np.log(u)


class Draws:
    def __init__(self, shapes: tuple[Shape, ...], count: int, kind: str, seed: int, units: Array | None = None) -> None:
        """`units` are numbers that pick their draws. With none, all share: a row's prediction depends on it alone."""
        from scipy.stats import qmc

        self.count = count
        self._tables = [quantiles(shape) for shape in shapes]
        self._digital = kind == "sobol"  # the kind of shift that keeps each point set evenly spread
        points_seed, shifts_seed = np.random.default_rng(seed).spawn(2)
        if self._digital:
            points = qmc.Sobol(len(shapes), rng=points_seed).random_base2(math.ceil(math.log2(count)))
        else:
            points = qmc.Halton(len(shapes), rng=points_seed).random(count)
        self._points = np.ascontiguousarray(points[:count].T * _LEVELS, dtype=np.uint16)
        numbers = np.zeros(1, dtype=int) if units is None else units
        shifts = shifts_seed.integers(_LEVELS, size=(numbers.max() + 1, len(shapes)), dtype=np.uint16)
        self._shifts, self._separate = shifts[numbers].T.copy(), units is not None

    def of(self, first_unit: int, units: int) -> Array:
        """(dimensions, units, draws), or (dimensions, 1, draws) where they are shared."""
        shifts = self._shifts[:, first_unit : first_unit + units] if self._separate else self._shifts
        out = aligned(len(shifts), shifts.shape[1], self.count)
        for dimension, table in enumerate(self._tables):
            _look_up(table, self._points[dimension], shifts[dimension].copy(), self._digital, out[dimension])
        return out


def shared_draws(shapes: tuple[Shape, ...], count: int, seed: int, kind: str = "sobol") -> Array:
    """(dimensions, draws): those that every row of a prediction shares."""
    return Draws(shapes, count, kind, seed).of(0, 1)[:, 0] if shapes else np.empty((0, count))


def in_proportion(weights: Array, count: int, offset: float = 0.5) -> Array:
    """Positions in each row, as often as their weights say, which sum to 1. One search serves rows laid end to end."""
    rows = np.arange(len(weights))[:, None]
    return np.searchsorted(np.cumsum(weights), rows + (np.arange(count) + offset) / count) - rows * weights.shape[1]


def telling(weights: Array, count: int) -> tuple[Array, Array] | None:
    """So many of each row's draws, and the log of a factor for each, so that they average what all of them do.

    Half are the heaviest. The others are a sample of the rest, by the roots of their weights so as to serve nearby too.
    None where the rest weigh so much that the sample would be noisier than all the draws are.
    """
    half, order = count // 2, np.argsort(weights)  # in their own order, every nth draw would be alike
    rest = np.take_along_axis(weights, order[:, :-half], axis=1)
    if not np.mean(rest.sum(axis=1) ** 2) / half < np.mean(np.vecdot(weights, weights)) / 20:
        return None
    chances = np.sqrt(rest) + 1e-100
    chances /= chances.sum(axis=1, keepdims=True)
    sampled = in_proportion(chances, half)
    stands_for = np.hstack([np.ones(sampled.shape), 1 / (half * np.take_along_axis(chances, sampled, axis=1))])
    kept = np.hstack([order[:, -half:], np.take_along_axis(order, sampled, axis=1)])
    return kept, np.log(stands_for * 2 * half / weights.shape[1])


@kernel
def _look_up(table: Array, points: Array, shifts: Array, digital: bool, out: Array) -> None:
    for unit in range(len(shifts)):
        shift, row = shifts[unit], out[unit]
        for draw in range(len(points)):
            row[draw] = table[np.uint16(points[draw] ^ shift if digital else points[draw] + shift)]
