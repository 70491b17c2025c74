"""Shuffles sets of inputs among situations, and scores what the model then predicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd

from core.analyses import common
from core.analyses.averages import Averages
from core.analyses.explain.inputs import Inputs
from core.analyses.explain.variations import Variations
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import InputError, Progress
from core.results.words import listing
from core.spec import Setup
from core.study.holdout import losses

Error = Literal["cross_entropy", "rmse", "error_rate"]
CORRELATED = 0.7


@dataclass(frozen=True)
class Importance:
    label: str
    ratio: float
    low: float
    high: float
    members: tuple[float, ...]  # the least and the greatest ratio in an ensemble


def as_names(value: object) -> object:
    return tuple(filter(None, map(str.strip, value.split(",")))) if isinstance(value, str) else value


def sets(inputs: Inputs, setup: Setup, correlated: bool, together: Sequence[str]) -> dict[str, list[int]]:
    """The inputs that are shuffled as one, by label. With many alternatives, so are all the cells of a column."""
    zonal = len(inputs.training.codes) > common.MOST_SHOWN
    names = [setup.label(each.column) if zonal and each.by_cell else each.label for each in inputs]
    owners = [each.column if zonal else each.key for each in inputs]
    links = [[inputs.number(key) for key in together]]
    if correlated:
        links += _correlated(inputs, list({owner: number for number, owner in enumerate(owners)}.values()))
    for link in links:
        merged = {owners[number] for number in link}
        owners = [min(merged) if owner in merged else owner for owner in owners]
    members: dict[str, list[int]] = {}
    for number, owner in enumerate(owners):
        members.setdefault(owner, []).append(number)
    labels = {owner: listing(list(dict.fromkeys(names[n] for n in found)), 4) for owner, found in members.items()}
    uses = Counter(labels.values())
    return {label + f" ({owner})" * (uses[label] > 1): members[owner] for owner, label in labels.items()}


def _correlated(inputs: Inputs, numbers: list[int]) -> list[list[int]]:
    """Pairs, judged where both are in use. A column of categories is as correlated as its closest category."""
    data, columns, owners = common.sampled(inputs.training, 2000, inputs.seed), [], []
    for number in numbers:
        source = inputs[number]
        values = np.where(source.situations(data), source.values(data), np.nan)
        levels = pd.Series(values).value_counts().index[: common.MOST_SHOWN] if source.categorical else []
        found = [np.where(np.isnan(values), np.nan, values == level) for level in levels] or [values]
        columns += found
        owners += [number] * len(found)
    close = pd.DataFrame(np.transpose(columns)).rank().corr(min_periods=20).abs().to_numpy() >= CORRELATED
    return [[owners[a], owners[b]] for a, b in combinations(range(len(owners)), 2) if close[a, b]]


class Shuffler:
    def __init__(
        self, model: FittedModel, inputs: Inputs, data: ChoiceData, error: Error, repeats: int, members: bool = False
    ) -> None:
        self._inputs, self.data, self.error, self.repeats = inputs, data, error, repeats
        self._variations, self._averages = (
            Variations(model, inputs, data, members),
            Averages(data, np.ones(len(data), bool)),
        )
        self._power = 0.5 if error == "rmse" else 1
        self._usual = self._errors(self._variations.usual)
        self.usual = self._averages.mean(self._usual[0]) ** self._power
        if not self.usual:
            raise InputError.of(
                "The model makes no error on these people, so there is no ratio.", "Choose another error."
            )

    def importance(self, label: str, numbers: list[int], progress: Progress) -> Importance:
        """One situation lends all the inputs of a set, so that they stay plausible together."""
        used = np.flatnonzero(np.any([self._inputs[number].situations(self.data) for number in numbers], axis=0))
        random, errors = np.random.default_rng([self._inputs.seed, *numbers]), np.zeros(self._usual.shape)
        own = self._variations.values[numbers]
        fixed = self._fixed(numbers)
        for _ in range(self.repeats):
            progress.check()
            shuffled = own.copy()
            shuffled[:, used] = own[:, self._lenders(used, random)]
            seed = random.integers(1 << 32) if fixed else 0  # the same for each column, so that they move together
            for cells in fixed:
                shuffled[cells] = np.random.default_rng(seed).permuted(own[cells], axis=0)
            errors += self._errors(self._variations.probabilities(numbers, shuffled)) / self.repeats
        after, before = (each @ self.data.weight for each in (errors, self._usual))
        ratio, *members = after / np.where(before > 0, before, np.nan)
        # A ratio of two means varies as the mean of this does.
        reach = self._averages.multiple() * self._averages.error(errors[0] - ratio * self._usual[0])
        reach /= self._averages.mean(self._usual[0])
        ends = np.maximum([ratio, ratio - reach, ratio + reach, *([min(members), max(members)] if members else [])], 0)
        middle, low, high, *extremes = (ends**self._power).round(12).tolist()
        return Importance(label, middle, low, high, tuple(extremes))

    def _fixed(self, numbers: list[int]) -> list[list[int]]:
        """The cells of each column that differs only between alternatives, as zones' jobs do. They swap values."""
        own, columns = self._variations.values[numbers], dict[str, list[int]]()
        for at, number in enumerate(numbers):
            if np.isfinite(own[at]).all():
                columns.setdefault(self._inputs[number].column, []).append(at)
        return [cells for cells in columns.values() if cells[1:] and not np.ptp(own[cells], axis=1).any()]

    def _lenders(self, used: Array, random: np.random.Generator) -> Array:
        """In proportion to weight; with equal weights, exactly a permutation."""
        if not len(used):
            return used
        running = np.cumsum(self.data.weight[used])
        marks = (np.arange(len(used)) + random.uniform(0.01, 0.99)) / len(used) * running[-1]
        return random.permutation(used[np.searchsorted(running, marks)])

    def _errors(self, probabilities: Array) -> Array:
        """(layers, situations)"""
        return np.array([self._error(each) for each in probabilities.swapaxes(0, 1)])

    def _error(self, probabilities: Array) -> Array:
        data = self.data
        if self.error == "cross_entropy":
            return losses(data, probabilities)
        if self.error == "error_rate":
            return 1.0 * (probabilities.argmax(axis=0) != data.chosen)
        return ((probabilities - data.picked) ** 2).mean(axis=0)
