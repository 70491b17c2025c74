"""How much a result varies as the parameters do.

A stack holds a result at the estimates first, and then at each other point. Arithmetic on stacks gives stacks.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from core.analyses import common
from core.analyses.uncertainty.targets import Targets
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Array
from core.models.contract import Bayesian, Learned, Parametric
from core.results import Progress
from core.study.scenarios.world import World

_NUDGE = 1e-2  # standard errors
_POSTERIOR_DRAWS = 200
_WORK = 6e7  # in logit probabilities
_FEWEST = 800  # situations; on 200, a probit's intervals were up to a quarter too wide


class Intervals:
    """By the delta method: the points lie just beside the estimates."""

    is_posterior = False  # whether they are draws from a posterior instead

    def __init__(self, today: World, predictions: int, progress: Progress, of: Estimates | None = None) -> None:
        """So many `predictions` share the work that intervals may take. A hybrid gives the estimates that it has."""
        self._today, self._model, self._predictions, self.progress = today, today.model, predictions, progress
        self._estimates = self._model.estimates if isinstance(self._model, Parametric) else of
        self.name = "95% credible interval" if isinstance(self._model, Bayesian) else "95% interval"

    @cached_property
    def points(self) -> Array:
        if not self._estimates:
            return np.zeros((1, 0))
        return np.vstack([self._estimates.values, self._estimates.neighbours(_NUDGE)])

    @cached_property
    def targets(self) -> Targets | None:
        """Of a calibrated model."""
        model, data = self._model, self._today.data
        if not (model.offsets and isinstance(model, Parametric) and len(self.points) > 1):
            return None
        return Targets(model, data.take(self.few(data)), self.points, self.progress)

    def few(self, data: ChoiceData) -> Array:
        """The situations that are worked out at every point."""
        size = common.affordable(self._model, data, self._predictions * len(self.points), _WORK, _FEWEST)
        return common.sample_rows(len(data), size, self._model.spec.model.options.seed)

    def probabilities(self, world: World) -> Iterator[Array]:
        """At each point, for a world of a few situations. Nothing, if the model has no errors."""
        if len(self.points) > 1 and isinstance(world.model, Parametric):
            found = world.model.probabilities_at(world.data, self.points)
            for each in self.targets.held(world, found) if self.targets else found:
                self.progress.check()
                yield each

    def shares(self, data: ChoiceData) -> Array:
        """(points, alternatives): a stack for today's model on a few situations."""
        found = [data.shares(each) for each in self.probabilities(World(self._model, data))]
        return np.array(found or [np.zeros(len(data.codes))])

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
        data = self._today.data
        known = " The target shares are taken as known, since the model is calibrated." * bool(self.targets)
        return f"{self._source()}, over {common.rows_used(data.take(self.few(data)), whole or data)}.{known}"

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
