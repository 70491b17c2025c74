"""A model's estimates on resamples: fitted again, or on a large survey moved by one Newton step."""

from collections.abc import Iterator

import numpy as np

from core.data.choices import ChoiceData
from core.data.resampling import resampled
from core.estimation.blocks import Block
from core.estimation.pool import each
from core.formula import Array
from core.models.contract import Anchored
from core.models.utility.fitted import UtilityModel
from core.models.utility.structure.formulas import Formulas
from core.results import Progress

TRIED = 20  # resamples on which one step is checked
_CHEAP = 3e7  # the work, in logit probabilities, under which every resample is fitted in full
_NOISE = 2.67  # over √resamples: how far chance moves the end of a percentile interval, in standard errors


class Refits:
    def __init__(self, model: UtilityModel, data: ChoiceData, repeats: int, progress: Progress) -> None:
        self._model, self._data, self._repeats, self._progress = model, data, repeats, progress
        is_dear = repeats * data.available.size * model.effort > _CHEAP
        can_step = not isinstance(model, Anchored) and not len(model.structure().limits.binding(model.estimates.values))
        self._steps = _Steps(model, data, progress) if is_dear and can_step else None
        self.miss = self._steps.miss(self._resamples(TRIED, "Trying resample")) if self._steps else np.inf

    @property
    def by_one_step(self) -> bool:
        """Only where an interval's end, which errs by some four times the usual miss, errs no more than by chance."""
        return bool(4 * self.miss < _NOISE / np.sqrt(max(self._repeats, 200)))

    def __iter__(self) -> Iterator[Array | None]:
        """The reported values, or None where there is no optimum."""
        for resample in self._resamples(self._repeats, "Resample"):
            if self._steps and self.by_one_step:
                yield self._steps.reported(resample)
            else:
                yield self._model.refit(resample, self._progress.quiet())

    def _resamples(self, count: int, message: str) -> Iterator[ChoiceData]:
        random = np.random.default_rng(self._model.spec.model.options.seed)
        for number in range(count):
            self._progress.report(f"{message} {number + 1} of {count}", number / count)
            yield resampled(self._data, random)


class _Steps:
    """A resample only weighs each unit of the likelihood anew, so the slope there is a sum of known scores."""

    def __init__(self, model: UtilityModel, data: ChoiceData, progress: Progress) -> None:
        self._data, self._estimates, self._progress = data, model.estimates, progress
        self._parts, structure = model.assembly(data).likelihood(progress).parts, model.structure()
        self._limits = structure.limits
        self._table = Formulas([formula for _, formula in structure.reported.values()], model.estimates.names)
        self._first = np.concatenate([_heaviest(part.block) for part in self._parts])
        self._scores = self._scores_at(model.estimates.values)

    def reported(self, resample: ChoiceData) -> Array:
        return self._table.values(self._stepped(self._times(resample)))

    def miss(self, resamples: Iterator[ChoiceData]) -> float:
        """How far a second step would go, in robust errors: the root mean square, for the worst parameter."""
        seconds = [
            self._estimates.covariance @ (self._scores_at(self._stepped(times)) @ times)
            for times in map(self._times, resamples)
        ]
        return float(np.max(np.sqrt(np.mean(np.square(seconds), axis=0)) / self._estimates.errors()))

    def _stepped(self, times: Array) -> Array:
        return self._limits.nearest(self._estimates.values + self._estimates.covariance @ (self._scores @ times))

    def _scores_at(self, values: Array) -> Array:
        """(parameters, units), weighted."""
        found = each(lambda part: part.contributions(values)[1] * part.block.weight, self._parts, self._progress)
        return np.hstack(found)

    def _times(self, resample: ChoiceData) -> Array:
        """How often each unit was drawn."""
        weight = self._data.weight
        drawn = np.bincount(_places(resample), resample.weight, len(weight))
        return (drawn / np.where(weight > 0, weight, 1))[self._first]


def _heaviest(block: Block) -> Array:
    """One situation of each unit. Not simply the first, whose count may be 0."""
    units = np.repeat(np.arange(block.units), np.diff(block.starts))
    return _places(block.data)[np.lexsort((-block.data.weight, units))[block.starts[:-1]]]


def _places(data: ChoiceData) -> Array:
    assert data.places is not None
    return data.places
