"""Averages over some of the situations, with errors that respect people."""

import numpy as np
from scipy.special import stdtrit

from core.data.choices import ChoiceData
from core.formula import Array

_RARE = 20  # events


class Averages:
    """Weighted means over some situations. Errors allow for one person's choices being alike."""

    def __init__(self, data: ChoiceData, where: Array) -> None:
        self.where = np.flatnonzero(where & (data.weight > 0))
        weight = data.weight[self.where]
        self._weight = weight / (weight.sum() or 1)
        self._times = weight if data.counts else np.ones(len(weight))  # how many choices a row stands for
        self._units = None if data.cluster is None else np.unique(data.cluster[self.where], return_inverse=True)[1]
        self.choices = float(self._times.sum())
        self.people = self.choices if self._units is None else float(self._units.max(initial=-1) + 1)

    def mean(self, values: Array) -> float:
        return float(values[self.where] @ self._weight) if len(self.where) else np.nan

    def error(self, values: Array) -> float:
        if self.people < 2:
            return np.nan
        parts = (values[self.where] - self.mean(values)) * self._weight
        squares = parts**2 / self._times if self._units is None else np.bincount(self._units, parts) ** 2
        return float(np.sqrt(squares.sum() * self.people / (self.people - 1)))

    def multiple(self, chance: float = 0.05) -> float:
        """How many standard errors an interval spans each way."""
        return float(stdtrit(self.people - 1, 1 - chance / 2)) if self.people > 1 else np.nan

    def interval(self, values: Array, least_error: float = 0) -> tuple[float, float, float]:
        mean, reach = self.mean(values), self.multiple() * max(self.error(values), least_error)
        return mean, mean - reach, mean + reach

    def luck(self, happened: Array, chance: Array) -> float:
        """The error that the chances imply for a rare event, else 0: a group in which nobody cycles shows none."""
        times = happened[self.where] @ self._times
        if min(times, self.choices - times) >= _RARE:
            return 0
        return float(np.sqrt((chance * (1 - chance)).clip(0)[self.where] @ (self._weight**2 / self._times)))
