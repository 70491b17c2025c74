"""Checks and estimates a recursive logit."""

import time
from collections.abc import Iterator

import numpy as np

from core.data.network import Roads, Trips
from core.estimation.estimates import Estimates, Fit
from core.estimation.identification import dependent_sets
from core.estimation.optimiser import climb
from core.estimation.summit import Summit, confirm
from core.formula import Array
from core.models.routes.fitted import RouteModel
from core.models.routes.kernels import load_route_kernels
from core.models.routes.likelihood import RouteLikelihood, null_log_likelihood
from core.models.routes.start import feasible_start, given_start
from core.models.routes.utility import Utility, unused
from core.models.utility.diagnosis.identification import holding
from core.models.utility.diagnosis.outcome import FEWEST_CLUSTERS
from core.models.utility.structure.formulas import Formulas
from core.results import Problem, Progress
from core.results.problem import Problems
from core.results.words import count, listing
from core.spec import Model, Spec

_TOLERANCE = 1e-5
_NEVER = -20.0  # the utility of what nobody does


def check_routes(model: Model, roads: Roads, trips: Trips, progress: Progress) -> list[Problem]:
    """Every problem that can be known without fitting."""
    problems = Problems()
    with problems.gathering():
        problems += _prepared(model, roads, trips, progress)[-1]
    return problems


def fit_routes(spec: Spec, roads: Roads, trips: Trips, progress: Progress) -> RouteModel:
    progress.report("Loading the route routines, which are compiled on first use")
    load_route_kernels()
    began = time.perf_counter()
    utility, likelihood, start, advice = _prepared(spec.model, roads, trips, progress)

    def report(value: float) -> None:
        progress.report("Searching", value=value)

    reached = climb(likelihood, start, utility.limits, _TOLERANCE, report=report)
    progress.report("Working out the standard errors")
    summit = confirm(likelihood, reached, utility.limits, _TOLERANCE, None, report)
    spread = likelihood.score_spread(summit.values)
    runaways = list(_runaways(utility, likelihood, summit.values))
    converged = summit.converged and not runaways
    covariance = summit.covariance if converged else np.full_like(summit.covariance, np.nan)
    fit = Fit(
        observations=float(trips.weight.sum()),
        log_likelihood=summit.value,
        null_log_likelihood=null_log_likelihood(roads, trips),
        converged=converged,
        scaled_gradient=summit.gap,
        seconds=time.perf_counter() - began,
        left_out={"trips that were set aside": trips.left_out} if trips.left_out else {},
        problems=(*(runaways or _outcome(utility, trips, summit)), *advice),
    )
    estimates = Estimates(utility.names, summit.values, covariance, covariance @ spread @ covariance)
    table = Formulas(list(utility.reported.values()), utility.names)
    reported = estimates.transformed(
        tuple(utility.reported), table.values(summit.values), table.jacobian(summit.values)
    )
    return RouteModel(spec, reported, fit)


def _prepared(
    model: Model, roads: Roads, trips: Trips, progress: Progress
) -> tuple[Utility, RouteLikelihood, Array, Problems]:
    progress.report("Checking the model")
    utility = Utility(model, roads)
    likelihood = RouteLikelihood(roads, trips, utility, model.options.discount, progress)
    problems = Problems([*unused(model, utility), *roads.problems, *trips.problems])
    generic = np.clip(
        given_start(utility) + 1e-6 * (1 + np.arange(len(utility.names))), utility.limits.lower, utility.limits.upper
    )
    problems += utility.faults(roads, likelihood.graph.turns, generic)  # away from 0, which would hide a blank
    problems.stop_on_errors()
    progress.report("Finding a start")
    start = feasible_start(likelihood, utility)
    slopes = likelihood.utility.slopes(start if likelihood.utility.is_linear else start + generic)
    problems += [_flat([utility.names[at] for at in members]) for members in dependent_sets(slopes.T @ slopes)]
    problems += _runaways(utility, likelihood, start) if likelihood.utility.is_linear else ()
    problems.stop_on_errors()
    return utility, likelihood, start, problems


def _runaways(utility: Utility, likelihood: RouteLikelihood, values: Array) -> Iterator[Problem]:
    """A cost that no trip ever pays has no finite estimate."""
    limits = utility.limits
    for at, (name, slope) in enumerate(zip(utility.names, likelihood.utility.slopes(values).T, strict=True)):
        free = ((slope >= 0).all() and limits.lower[at] == -np.inf) or (
            (slope <= 0).all() and limits.upper[at] == np.inf
        )
        if free and slope.any() and not slope[likelihood.made].any():
            cause = f"No trip takes a link or a turn that {name} applies to, so its estimate would be infinite."
            value = _NEVER / float(slope[np.argmax(np.abs(slope))])
            yield Problem(cause, "Fix it at a value that rules them out.", repairs=(holding(name, value),))


def _flat(names: list[str]) -> Problem:
    cause = f"The trips can't pin down {listing(names, 30)}: "
    cause += (
        "its term makes no difference between routes." if len(names) == 1 else "their terms rise and fall together."
    )
    return Problem(cause, "Remove one, or fix it.", repairs=(holding(names[-1], 0.0),))


def _outcome(utility: Utility, trips: Trips, summit: Summit) -> Iterator[Problem]:
    for members in dict.fromkeys(map(tuple, summit.flat)):
        yield _flat([utility.names[at] for at in members])
    if not summit.converged and not summit.flat:
        cause = f"The search stopped short of an optimum (scaled gradient {summit.gap:.2g}), so no errors are shown."
        yield Problem(cause, "Simplify the model, or give starting values.")
    for at in np.flatnonzero(utility.limits.binding(summit.values).any(axis=0)):
        name, value = utility.names[at], float(summit.values[at])
        cause = f"{name} ended on its bound, {value:.4g}, so it has no standard error."
        yield Problem(cause, "Check the term, or the bound.", "advice", (holding(name, value),))
    if trips.person is not None and (people := len(np.unique(trips.person))) < FEWEST_CLUSTERS:
        cause = f"Robust errors rest on only {count(people, 'person', 'people')}, so they come out too small."
        yield Problem(cause, "Check that the person column identifies people, or read the classical errors.", "advice")
