"""Why a route model has no estimates, or what about them deserves a second look."""

from collections.abc import Iterator

import numpy as np

from core.data.network import Trips
from core.estimation.identification import dependent_sets, main_parts
from core.estimation.summit import Summit
from core.formula import Array
from core.models.routes.likelihood import RouteLikelihood
from core.models.routes.terms import NEVER_TAKEN
from core.models.routes.utility import Utility
from core.models.utility.diagnosis.identification import holding
from core.models.utility.diagnosis.outcome import few_clusters, on_bound, stopped_short
from core.results import Problem
from core.results.words import listing

_CANCELLED = 1e-18  # of a term's squares: the rest is rounding
_STILL_MOVING = 0.01  # of a turn's utility, in one more step


def unidentified(utility: Utility, likelihood: RouteLikelihood, start: Array) -> Iterator[Problem]:
    """What can be told at the start. A curved term may be flat only there, so it is judged after the search."""
    slopes, limits = likelihood.utility.slopes(start), utility.limits
    if likelihood.utility.is_linear and np.isfinite(information := likelihood.score_products(start)).all():
        varies = np.diag(information) > _CANCELLED * (slopes[likelihood.made] ** 2).sum(axis=0)
        for members in dependent_sets(information * np.outer(varies, varies)):
            yield _flat([utility.names[at] for at in members])
    for at, (name, slope) in enumerate(zip(utility.names, slopes.T, strict=True)):
        free = ((slope >= 0).all() and limits.lower[at] == -np.inf) or (
            (slope <= 0).all() and limits.upper[at] == np.inf
        )
        if free and slope.any() and not slope[likelihood.made].any():
            cause = f"No trip takes a link or a turn that {name} applies to, so its estimate would be infinite."
            value = NEVER_TAKEN / float(slope[np.argmax(np.abs(slope))])
            yield Problem(cause, "Fix it at a value that rules them out.", repairs=(holding(name, value),))


def failures(utility: Utility, likelihood: RouteLikelihood, summit: Summit) -> Iterator[Problem]:
    for members in dict.fromkeys(map(tuple, summit.flat)):
        yield _flat([utility.names[at] for at in members])
    if not summit.converged:
        yield from stopped_short(summit)
        return
    step, slopes = summit.covariance @ likelihood(summit.values).gradient, likelihood.utility.slopes(summit.values)
    if np.abs(slopes @ step).max(initial=0) > _STILL_MOVING:
        names = [utility.names[at] for at in main_parts(step, np.abs(slopes).max(axis=0))]
        cause = f"No trip goes against {listing(names)}, so the estimate grows without end."
        repair = holding(names[-1], float(f"{summit.values[utility.names.index(names[-1])]:.2g}"))
        yield Problem(cause, "Fix it at a value, or add trips that vary more.", repairs=(repair,))


def cautions(utility: Utility, trips: Trips, summit: Summit) -> Iterator[Problem]:
    for at in np.flatnonzero(utility.limits.binding(summit.values).any(axis=0)):
        yield on_bound(utility.names[at], float(summit.values[at]))
    yield from few_clusters(trips.person)


def _flat(names: list[str]) -> Problem:
    reason = "its term makes no difference between routes" if len(names) == 1 else "their terms rise and fall together"
    cause = f"The trips can't pin down {listing(names, 30)}: {reason}."
    return Problem(cause, "Remove one, or fix it.", repairs=(holding(names[-1]),))
