"""The values that an input is set to."""

from dataclasses import dataclass

import numpy as np

from core.analyses.explain.inputs import Input
from core.analyses.groups import quantiles
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Axis, InputError, Rug, floats
from core.results.numbers import amount, with_unit

_MOST_CATEGORIES = 15
_TAIL = 0.01  # of the data, left off each end
_TICKS = 200


def rounded(value: float) -> str:
    return amount(float(f"{value:.3g}") if abs(value) < 100 else round(value))


@dataclass(frozen=True, eq=False)
class Grid:
    source: Input
    points: Array
    shares: Array  # of the data, nearest to each point
    categorical: bool
    ticks: Array  # evenly spaced quantiles
    deviation: float

    @property
    def title(self) -> str:
        return self.source.label + f", {self.source.unit}" * bool(self.source.unit and not self.categorical)

    @property
    def positions(self) -> tuple[float, ...]:
        return floats(range(len(self.points)) if self.categorical else self.points)

    @property
    def cells(self) -> list[str | float]:
        return [self.source.text(point) if self.categorical else float(point) for point in self.points]

    @property
    def axis(self) -> Axis:
        if not self.categorical:
            return Axis(self.title)
        names = (f"{name} ({share:.0%} of the data)" for name, share in zip(self.cells, self.shares, strict=True))
        return Axis(self.title, tuple(names))

    @property
    def rug(self) -> tuple[Rug, ...]:
        return () if self.categorical else (Rug(floats(np.unique(self.ticks))),)

    def words(self, value: float) -> str:
        if self.categorical:
            return f"“{self.source.text(value)}”"
        return with_unit(rounded(value), self.source.unit)


def grid_of(source: Input, data: ChoiceData, among: Array, size: int) -> Grid:
    """Values that occur in these situations, spread half by the data and half evenly."""
    among = among[np.isfinite(source.values(data)[among])]
    if not len(among):
        raise InputError.of(f"{source.label} is blank wherever it is read.", "Choose another input.")
    values, weight = source.values(data)[among], data.weight[among]
    points, place = np.unique(values, return_inverse=True)
    shares = np.bincount(place, weight) / weight.sum()
    deviation = float(np.sqrt((points - points @ shares) ** 2 @ shares))
    if source.categorical or len(points) <= 2:
        kept = np.sort(np.argsort(-shares, kind="stable")[:_MOST_CATEGORIES])
        return Grid(source, points[kept], shares[kept], True, np.zeros(0), deviation)
    ticks = quantiles(points, shares, np.linspace(_TAIL, 1 - _TAIL, _TICKS))
    kept = (points >= ticks[0]) & (points <= ticks[-1]) | (len(np.unique(ticks)) < 3)
    points, shares = points[kept], shares[kept]
    grid = points
    if len(points) > size:
        along = np.cumsum(shares) + (points - points[0]) / np.ptp(points)
        grid = np.unique(points[np.searchsorted(along, np.linspace(along[0], along[-1], size))])
    nearest = np.searchsorted((grid[1:] + grid[:-1]) / 2, points)
    return Grid(source, grid, np.bincount(nearest, shares, len(grid)), False, ticks, deviation)
