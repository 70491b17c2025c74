"""Sample enumeration at the estimates and at points around them, from which intervals follow.

A stack holds a result at the estimates first, and then at each other point. Arithmetic on stacks gives stacks.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from core.analyses import common
from core.analyses.groups import Groups
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Array
from core.models.contract import Bayesian, FittedModel, Parametric
from core.models.learned.fitted import LearnedModel
from core.results import Progress
from core.study.scenarios.world import World

_NUDGE = 1e-2
_POSTERIOR_DRAWS = 200
_WORK = 6e7  # in logit probabilities


class Intervals:
    def __init__(self, model: FittedModel, predictions: int, progress: Progress, of: Estimates | None = None) -> None:
        """So many `predictions` share the work that intervals may take. A hybrid gives the estimates that it has."""
        self._model, self._predictions, self._progress = model, predictions, progress
        self.is_posterior = isinstance(model, Bayesian)
        self.name = "95% credible interval" if self.is_posterior else "95% interval"
        estimates = model.estimates if isinstance(model, Parametric) else of
        self.points = np.zeros((1, 0))
        if isinstance(model, Bayesian):
            self.points = np.vstack([model.estimates.values, model.posterior_points(_POSTERIOR_DRAWS)])
        elif estimates:
            self.points = np.vstack([estimates.values, estimates.neighbours(_NUDGE)])

    def few(self, data: ChoiceData, dearer: float = 1) -> Array:
        """The situations that are worked out at every point."""
        size = common.affordable(self._model, data, self._predictions * len(self.points), _WORK / dearer, 200)
        if size >= len(data):
            return np.arange(len(data))
        return np.sort(np.random.default_rng(self._model.spec.model.options.seed).choice(len(data), size, False))

    def means(self, world: World, weights: csr_array, factors: Sequence[Array | float] = (1.0,)) -> Array:
        """(points, factors, groups, alternatives): weighted means of each probability times each factor."""
        data, model = world.data, world.model

        def averaged(probabilities: Array, rows: Array | slice) -> Array:
            products = (probabilities * (each[:, rows] if np.ndim(each) else each) for each in factors)  # type: ignore[index]
            return np.array([group_means(weights[:, rows], each) for each in products])

        self._progress.check()
        exact = averaged(model.probabilities(data), slice(None))
        if len(self.points) == 1 or not isinstance(model, Parametric):
            return exact[None]
        few, found = self.few(data), []
        for probabilities in model.probabilities_at(data.take(few), self.points):
            self._progress.check()
            found.append(averaged(probabilities, few))
        return stacked(exact, np.array(found))

    def of(self, stack: Array) -> Array:
        """(3, …): a result, and the ends of its 95% interval."""
        if self.is_posterior:
            centre = np.where(np.isnan(stack[1]), stack[0], stack[1:].mean(axis=0))
            return np.array([centre, *np.quantile(stack[1:], (0.025, 0.975), axis=0)])
        reach = common.Z * self.error(stack)
        return np.array([stack[0], stack[0] - reach, stack[0] + reach])

    def error(self, stack: Array) -> Array:
        if len(stack) == 1:
            return stack[0] * np.nan
        return stack[1:].std(axis=0) if self.is_posterior else np.linalg.norm(stack[1:] - stack[0], axis=0) / _NUDGE

    def method(self, data: ChoiceData, dearer: float = 1) -> str:
        if len(self.points) == 1:
            learned = isinstance(self._model, LearnedModel)
            return f"There are no intervals for {'a learned model' if learned else 'fixed parameters'}."
        rows = common.rows_used(data.take(self.few(data, dearer)), data)
        if self.is_posterior:
            return f"Results and 95% credible intervals are from {_POSTERIOR_DRAWS} posterior draws, over {rows}."
        return (
            f"95% intervals are for the parameters' uncertainty, by the delta method with robust errors, over {rows}."
        )


def stacked(exact: Array, rough: Array) -> Array:
    """`rough` is at every point but on few situations, so only its movements count."""
    return np.concatenate([exact[None], exact + rough[1:] - rough[0]])


def weights_by(weight: Array, groups: Groups | None = None) -> csr_array:
    """(1 + groups, situations): everyone, and then each group."""
    places = np.arange(len(weight))
    if groups is None:
        return csr_array((weight, (0 * places, places)), (1, len(weight)))
    cells = np.append(0 * places, groups.of + 1), np.tile(places, 2)
    return csr_array((np.tile(weight, 2), cells), (1 + len(groups.names), len(weight)))


def group_means(weights: csr_array, values: Array) -> Array:
    """(groups, …) from (…, situations); NaN for a group with nobody in it."""
    totals = weights.sum(axis=1)
    return ((weights @ values.T).T / np.where(totals > 0, totals, np.nan)).T
