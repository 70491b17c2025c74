"""How much a result varies as the parameters do.

A stack holds a result at the estimates first, and then at each other point. Arithmetic on stacks gives stacks.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain

import numpy as np

from core.analyses import common
from core.analyses.uncertainty.few import Few
from core.analyses.uncertainty.sampling import FOR_EACH, Sums, sample_for
from core.analyses.uncertainty.targets import Targets
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Array
from core.models.contract import Bayesian, Learned, Parametric
from core.results import Progress
from core.results.words import count
from core.study.scenarios.world import World

_NUDGE = 1e-2  # standard errors
_POSTERIOR_DRAWS = 200
_WORK = 6e7  # in logit probabilities
_FEWEST = 800  # situations


class Intervals:
    """By the delta method: the points lie just beside the estimates."""

    is_posterior = False  # whether they are draws from a posterior instead

    def __init__(self, today: World, predictions: int, progress: Progress, of: Estimates | None = None) -> None:
        """So many `predictions` share the work that intervals may take. A hybrid gives the estimates that it has."""
        self._today, self._model, self._predictions, self.progress = today, today.model, predictions, progress
        self._estimates = self._model.estimates if isinstance(self._model, Parametric) else of
        self.name = "95% credible interval" if isinstance(self._model, Bayesian) else "95% interval"
        self._fewest = len(today.data)  # situations that any interval so far has rested on

    @cached_property
    def points(self) -> Array:
        if not self._estimates:
            return np.zeros((1, 0))
        return np.vstack([self._estimates.values, self._estimates.neighbours(_NUDGE)])

    @property
    def _is_calibrated(self) -> bool:
        return bool(self._model.offsets) and isinstance(self._model, Parametric) and len(self.points) > 1

    def over(self, data: ChoiceData, sums: Iterable[Sums], for_each: int = FOR_EACH) -> Few:
        """The situations to work out at every point, for the intervals of these sums."""
        model, today, targets = self._model, self._today.data, None
        if self._is_calibrated and len(data) == len(today):
            sums = chain(sums, [(today.weight, self._today.probabilities(self.progress))])
        size = common.affordable(model, data, self._predictions * len(self.points), _WORK, _FEWEST)
        size = size if len(self.points) > 1 else len(data)  # with no errors, there is no work to save
        sample = sample_for(data, sums, size, model.spec.model.options.seed, for_each)
        self._fewest = min(self._fewest, len(sample.rows))
        if self._is_calibrated and len(data) == len(today):  # on the same sample, so that today's shares do not move
            assert isinstance(model, Parametric)
            targets = Targets(model, sample.of(today), self.points, self.progress)
        elif self._is_calibrated:
            targets = self.over(today, (), for_each).targets
        return Few(sample, self.points, targets, self.progress)

    def error(self, stack: Array) -> Array:
        return np.linalg.norm(stack[1:] - stack[0], axis=0) / _NUDGE if len(stack) > 1 else stack[0] * np.nan

    def of(self, stack: Array) -> Array:
        """(3, …): a result, and the ends of its 95% interval."""
        reach = common.Z * self.error(stack)
        return np.array([stack[0], stack[0] - reach, stack[0] + reach])

    def method(self, whole: ChoiceData | None = None) -> str:
        """`whole` is all the data, where today's is only a sample of it."""
        if len(self.points) == 1:
            reason = "a learned model" if isinstance(self._model, Learned) else "fixed parameters"
            return f"There are no intervals for {reason}."
        total = len(whole or self._today.data)
        rows = "all" if self._fewest == total else f"a weighted sample of at least {self._fewest:,} of the"
        known = " The target shares are taken as known, since the model is calibrated." * self._is_calibrated
        return f"{self._source()}, over {rows} {count(total, 'situation')}.{known}"

    def _source(self) -> str:
        if isinstance(self._model, Bayesian):
            return "95% credible intervals are from the posterior's covariance"
        return "95% intervals are for the parameters' uncertainty, by the delta method with robust errors"


class PosteriorIntervals(Intervals):
    """A result is its posterior mean, between two quantiles."""

    is_posterior = True

    @cached_property
    def points(self) -> Array:
        assert isinstance(self._model, Bayesian)
        return np.vstack([self._model.estimates.values, self._model.posterior_points(_POSTERIOR_DRAWS)])

    def error(self, stack: Array) -> Array:
        return stack[1:].std(axis=0)

    def of(self, stack: Array) -> Array:
        centre = np.where(np.isnan(stack[1]), stack[0], stack[1:].mean(axis=0))
        return np.array([centre, *np.quantile(stack[1:], (0.025, 0.975), axis=0)])

    def _source(self) -> str:
        return f"Results and 95% credible intervals are from {_POSTERIOR_DRAWS} posterior draws"


def forecast_intervals(today: World, predictions: int, progress: Progress, of: Estimates | None = None) -> Intervals:
    """From the posterior's own draws, where there is one."""
    return (PosteriorIntervals if isinstance(today.model, Bayesian) else Intervals)(today, predictions, progress, of)


def stacked(exact: Array, rough: Array) -> Array:
    """`rough` is at every point but on few situations, so only its movements count."""
    return np.concatenate([exact[None], exact + rough[1:] - rough[0]])
