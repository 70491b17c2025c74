"""Checks and estimates a recursive logit."""

import time
from dataclasses import dataclass, replace

import numpy as np

from core.data.network import Roads, Trips
from core.estimation.estimates import Estimates, Fit
from core.estimation.optimiser import climb
from core.estimation.summit import confirm
from core.formula import Array
from core.models.routes import diagnosis
from core.models.routes.fitted import RouteModel
from core.models.routes.kernels import load_route_kernels
from core.models.routes.likelihood import RouteLikelihood, null_log_likelihood
from core.models.routes.start import feasible_start, given_start
from core.models.routes.utility import Utility, unused
from core.models.utility.structure.formulas import Formulas
from core.results import Problem, Progress
from core.results.problem import Problems
from core.spec import Model, Spec

_TOLERANCE, _ROUGH = 1e-5, 0.5
_SAMPLED, _SAMPLED_IN_LOGS = 64, 16  # destinations


@dataclass(frozen=True)
class _Ready:
    utility: Utility
    likelihood: RouteLikelihood
    start: Array
    advice: list[Problem]
    sample: RouteLikelihood | None = None  # of the trips to a few destinations, which is far quicker


def check_routes(model: Model, roads: Roads, trips: Trips, progress: Progress) -> list[Problem]:
    """Every problem that can be known without fitting."""
    problems = Problems()
    with problems.gathering():
        problems += _prepared(model, roads, trips, progress).advice
    return problems


def fit_routes(spec: Spec, roads: Roads, trips: Trips, progress: Progress) -> RouteModel:
    progress.report("Loading the route routines, which are compiled on first use")
    load_route_kernels()
    began = time.perf_counter()
    ready = _prepared(spec.model, roads, trips, progress)
    utility, likelihood, start, curvature = ready.utility, ready.likelihood, ready.start, None

    def report(value: float) -> None:
        progress.report("Searching", value=value)

    if ready.sample:
        progress.report("Starting from a sample of the trips")
        rough = climb(ready.sample, start, utility.limits, _ROUGH)
        start = rough.values
        curvature = None if likelihood.exact else rough.curvature * likelihood.weight / ready.sample.weight
    reached = climb(likelihood, start, utility.limits, _TOLERANCE, curvature, report)
    progress.report("Working out the standard errors")
    summit = confirm(likelihood, reached, utility.limits, _TOLERANCE, None, report)
    failures = list(diagnosis.failures(utility, likelihood, summit))
    covariance = np.full_like(summit.covariance, np.nan) if failures else summit.covariance
    # Where the search ended at the top, it has the scores already, from the same point as the Hessian.
    spread = likelihood.score_spread(reached.values if likelihood.exact and reached.gap < _TOLERANCE else summit.values)
    fit = Fit(
        observations=float(trips.weight.sum()),
        log_likelihood=summit.value,
        null_log_likelihood=null_log_likelihood(roads, trips),
        converged=not failures,
        scaled_gradient=summit.gap,
        seconds=time.perf_counter() - began,
        left_out={"trips that were set aside": trips.left_out} if trips.left_out else {},
        problems=(*(failures or diagnosis.cautions(utility, trips, summit)), *ready.advice),
    )
    estimates = Estimates(utility.names, summit.values, covariance, covariance @ spread @ covariance)
    table = Formulas(list(utility.reported.values()), utility.names)
    reported = estimates.transformed(
        tuple(utility.reported), table.values(summit.values), table.jacobian(summit.values)
    )
    return RouteModel(spec, reported, fit)


def _prepared(model: Model, roads: Roads, trips: Trips, progress: Progress) -> _Ready:
    progress.report("Checking the model")
    utility = Utility(model, roads)
    likelihood = RouteLikelihood(roads, trips, utility, model.options.discount, progress)
    problems = Problems([*unused(model, utility), *roads.problems, *trips.problems])
    nudged = given_start(utility) + 1e-6 * (1 + np.arange(len(utility.names)))  # a 0 would hide a blank
    problems += utility.faults(roads, likelihood.graph.turns, nudged.clip(utility.limits.lower, utility.limits.upper))
    problems.stop_on_errors()
    progress.report("Finding a start")
    start, nodes = feasible_start(likelihood, utility), np.unique(trips.destination)
    size = _SAMPLED_IN_LOGS if model.options.discount < 1 and len(nodes) <= 3 * _SAMPLED else _SAMPLED
    if len(nodes) > 3 * size:
        few = np.isin(trips.destination, nodes[np.arange(size) * len(nodes) // size])
        sample = likelihood.of_trips(replace(trips, weight=trips.weight * few))
        if not any(diagnosis.unidentified(utility, sample, start)):  # then neither is anything in the whole
            return _Ready(utility, likelihood, start, problems, sample)
    problems += diagnosis.unidentified(utility, likelihood, start)
    problems.stop_on_errors()
    return _Ready(utility, likelihood, start, problems)
