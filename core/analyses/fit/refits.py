"""A model's estimates on resamples: fitted again, or on a large survey moved by a Newton step or two."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from core.analyses.fit.steps import Steps
from core.data.choices import ChoiceData
from core.data.resampling import resampled
from core.formula import Array
from core.models.contract import Anchored
from core.models.utility.fitted import UtilityModel
from core.results import Progress

TRIED = 20  # resamples on which the steps are checked
_CHEAP = 3e7  # the work, in logit probabilities, under which every resample is fitted in full
_NOISE = 2.67  # over √resamples: how far chance moves the end of a percentile interval, in standard errors
_ROUGH = 0.2  # standard errors: after such a miss, more steps can't be trusted to close in on every resample


class Refits:
    def __init__(self, model: UtilityModel, data: ChoiceData, repeats: int, progress: Progress) -> None:
        self._model, self._data, self._repeats, self._progress = model, data, repeats, progress
        is_dear = repeats * data.available.size * model.effort > _CHEAP
        can_step = not isinstance(model, Anchored) and not len(model.structure().limits.binding(model.estimates.values))
        self._steps = Steps(model, data, progress) if is_dear and can_step else None
        self.steps, self.miss = self._enough(self._steps) if self._steps else (0, np.inf)

    def __iter__(self) -> Iterator[Array | None]:
        """The reported values, or None where there is no optimum."""
        for resample in self._resamples(self._repeats, "Resample"):
            if self._steps and self.steps:
                yield self._steps.reported(resample, self.steps)
            else:
                yield self._model.refit(resample, self._progress.quiet())

    def _enough(self, steps: Steps) -> tuple[int, float]:
        """How many steps will do, or 0; and how far the next would go, in root mean square for the worst parameter.

        An interval's end, which errs by some four times that, may err no more than it does by chance.
        """
        allowed = _NOISE / np.sqrt(max(self._repeats, 200)) / 4
        trials = zip(*map(steps.moves, self._resamples(TRIED, "Trying resample")), strict=True)
        for number, moves in enumerate(islice(trials, 2), 1):
            if (miss := float(np.sqrt(np.mean(np.square(moves), axis=0)).max())) < allowed:
                return number, miss
            if not miss < _ROUGH:
                break
        return 0, miss

    def _resamples(self, count: int, message: str) -> Iterator[ChoiceData]:
        random = np.random.default_rng(self._model.spec.model.options.seed)
        for number in range(count):
            self._progress.report(f"{message} {number + 1} of {count}", number / count)
            yield resampled(self._data, random)
