"""Finds parameters at which the values exist. At zero they don't: loops are free, so routes are endless."""

import numpy as np
import scipy

from core.estimation.limits import Limits
from core.estimation.optimiser import Quadratic
from core.formula import Array
from core.models.routes.likelihood import RouteLikelihood
from core.models.routes.shared import Shared
from core.models.routes.utility import Utility
from core.results import InputError

_MOST_STEPS, _MOST_HALVINGS = 40, 30
_MARGIN = 0.2  # of utility at every turn, to keep clear of the edge, where the likelihood is at its steepest


def given_start(utility: Utility) -> Array:
    starts = [unknown.start or 0.0 for unknown in utility.unknowns.values()]
    return np.clip(starts, utility.limits.lower, utility.limits.upper)


def feasible_start(likelihood: RouteLikelihood, utility: Utility) -> Array:
    """From the user's start, or else from zero."""
    given, limits = given_start(utility), utility.limits
    origins = [given, np.clip(given * 0, limits.lower, limits.upper)][: 1 + bool(given.any())]
    found = [_downhill(likelihood, origin, limits) for origin in origins]
    if feasible := [values for values in found if likelihood.values(values)]:
        return feasible[0] if len(feasible) == 1 else max(feasible, key=lambda values: likelihood(values).value)
    cause = "No values of the parameters were found at which trips end: some loop of links costs too little."
    remedy = "Add a link constant and a U-turn term, loosen any that are fixed or bounded, or use a discount."
    raise InputError.of(cause, remedy)


def _downhill(likelihood: RouteLikelihood, values: Array, limits: Limits) -> Array:
    """Newton steps on Σ exp(utility). Each takes about 1 from the most attractive turns, whatever the units."""
    utility = likelihood.utility
    for _ in range(_MOST_STEPS):
        likelihood.progress.check()
        here, slopes = utility.at(values), utility.slopes(values)
        if not (len(values) and np.isfinite(here.sum() + slopes.sum())) or Shared.of(likelihood.graph, here + _MARGIN):
            break
        size = scipy.special.logsumexp(here)
        weights = np.exp(here - size)
        step = Quadratic((slopes.T * weights) @ slopes).step(values, -weights @ slopes, limits)
        trials = (values + step / 2**halvings for halvings in range(_MOST_HALVINGS))
        if (lower := next((each for each in trials if scipy.special.logsumexp(utility.at(each)) < size), None)) is None:
            break
        values = lower
    return values
