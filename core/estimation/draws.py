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
    def __init__(self, shapes: tuple[Shape, ...], count: int, kind: str, seed: int, units: int = 0) -> None:
        """With no `units`, everyone has the same draws, so that a row's prediction depends on that row alone."""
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
        self._shifts = shifts_seed.integers(_LEVELS, size=(max(units, 1), len(shapes)), dtype=np.uint16).T.copy()
        self._separate = bool(units)

    def of(self, first_unit: int, units: int) -> Array:
        """(dimensions, units, draws), or (dimensions, 1, draws) where they are shared."""
        shifts = self._shifts[:, first_unit : first_unit + units] if self._separate else self._shifts
        out = aligned(len(shifts), shifts.shape[1], self.count)
        for dimension, table in enumerate(self._tables):
            _look_up(table, self._points[dimension], shifts[dimension].copy(), self._digital, out[dimension])
        return out


@kernel
def _look_up(table: Array, points: Array, shifts: Array, digital: bool, out: Array) -> None:
    for unit in range(len(shifts)):
        shift, row = shifts[unit], out[unit]
        for draw in range(len(points)):
            row[draw] = table[np.uint16(points[draw] ^ shift if digital else points[draw] + shift)]
