"""Nested pseudo-likelihood: estimate with the expectations held, update them, and repeat until nothing moves."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates, Fit
from core.estimation.likelihood import Likelihood
from core.estimation.optimiser import Climb, climb
from core.estimation.summit import confirm
from core.formula import Array
from core.models.utility.diagnosis.outcome import FEWEST_CLUSTERS, outcome_problems
from core.models.utility.endogenous.equilibrium import Correction, Settled, Society, settle
from core.models.utility.endogenous.extended import EXPECTED, bare, written_out
from core.models.utility.endogenous.influenced import Expectations, InfluencedModel, keys_of
from core.models.utility.endogenous.peers import Peers, share_surveyed
from core.models.utility.endogenous.sampling import RegressionCalibration
from core.models.utility.fitted import UtilityModel
from core.models.utility.fitting import MOST_COPIES, fit_utility_model
from core.models.utility.simpler import one_class
from core.results import InputError, Problem, Progress
from core.results.words import count
from core.spec import Spec
from core.spec.endogeneity import INFLUENCE

_MOST_ROUNDS = 400
_EXACT, _SIMULATED = 1e-8, 1e-6  # the most that any expected share may still move
_TOLERANCE = 1e-6  # of each round's scaled gradient
_NUDGE = 1e-2  # in standard errors
_VAGUE = 0.5  # a standard error whose interval spans everything from no influence to a tipping point
_HOPELESS = 10 * _VAGUE
_CLEARLY = 1.5  # in log-likelihood: odds of 4 or 5 to 1, since most surveys are samples
_WHOLE = Problem(
    "Whole groups did fit clearly better, so the data is taken to hold everyone.",
    "If it is a sample all the same, say so, or the influence is understated.",
    "advice",
)
_IDENTIFYING = (
    "Influence shows only where groups differ in something that moves their members' choices, such as traits or "
    "travel times. Add such terms, and give the groups no constants of their own."
)


def fit_influenced(spec: Spec, data: ChoiceData, advice: list[Problem], progress: Progress) -> InfluencedModel:
    assert spec.model.influence
    began, notes = time.perf_counter(), list[Problem]()
    model = _fit(spec, data, share_surveyed(spec, data), advice, progress)
    if spec.model.influence.surveyed == "auto" and model.surveyed < 1:
        whole = _fit(spec, data, 1, advice, progress.part("as whole groups"))
        to_beat = model.fit.log_likelihood + _CLEARLY if model.fit.converged else -np.inf
        if whole.fit.converged and whole.fit.log_likelihood > to_beat:
            model, notes = whole, [_WHOLE]
    fit = replace(model.fit, seconds=time.perf_counter() - began, problems=(*model.fit.problems, *notes))
    return model.restated(spec, fit=fit)


def _fit(spec: Spec, data: ChoiceData, surveyed: float, advice: list[Problem], progress: Progress) -> InfluencedModel:
    data = data.repeated(MOST_COPIES) if data.person is None else data
    peers = Peers(spec, data, surveyed)
    correction = _correction(spec, data, peers, progress)
    inner, start = _first_fit(spec, data, peers, correction, progress)
    society, structure = Society(inner, data, peers, correction, progress), inner.structure()
    if not inner.fit.converged:  # no round would bring back what has run away
        return _model(spec, society, inner.estimates, inner.fit, start, 0)

    reached, found = _fixed_point(society, start, progress)
    progress.report("Computing standard errors")
    likelihood = _likelihood(society, found.expected, progress)
    reached = climb(likelihood, reached.values, structure.limits, _TOLERANCE, _curvature(likelihood, reached))
    summit = confirm(likelihood, reached, structure.limits, _TOLERANCE, None, lambda _: None)
    values, expected, unknown = summit.values, found.expected, np.full_like(summit.covariance, np.nan)
    estimates = Estimates(structure.names, values, unknown, unknown)
    unclustered = replace(society.completed(expected), cluster=None)  # the groups have advice of their own
    problems = list(outcome_problems(structure, unclustered, summit, inner.fit.stability, inner.fit.starts))
    if not found.converged:
        cause = f"After {found.rounds} rounds the estimates had not settled: the influence may not be identified."
        problems = [Problem(cause, _IDENTIFYING)]
    elif not summit.converged:
        problems.insert(0, Problem("The influence may not be identified in this model.", _IDENTIFYING))
    else:
        exact, clusters = society.settled(values, expected).expected, _clusters(data, peers)
        tipping = society.apart(exact, expected)
        expected = np.where(np.isin(peers.group, tipping), expected, exact)
        held = replace(estimates, covariance=summit.covariance)
        estimates = _with_errors(society, held, expected, clusters, progress)
        problems += _doubts(society, estimates, expected, int(clusters.max()) + 1, len(tipping))

    fit = replace(
        inner.fit,
        log_likelihood=summit.value,
        converged=not any(problem.severity == "error" for problem in problems),
        scaled_gradient=summit.gap,
        stability=None,
        problems=tuple(dict.fromkeys([*problems, *advice])),
    )
    return _model(spec, society, estimates, fit, expected, found.rounds)


def _model(
    spec: Spec, society: Society, estimates: Estimates, fit: Fit, expected: Array, rounds: int
) -> InfluencedModel:
    kept = Expectations.of(society, keys_of(spec, society), estimates.values, expected)
    more = {"expectations": kept, "rounds": rounds, "surveyed": society.peers.surveyed}
    return InfluencedModel.around(spec, society.inner, estimates, fit, **more)


def _correction(spec: Spec, data: ChoiceData, peers: Peers, progress: Progress) -> Correction:
    if peers.surveyed == 1:
        return lambda chances: np.zeros((len(chances), len(peers.group)))
    return RegressionCalibration(fit_utility_model(bare(spec), data, progress), data, peers)


def _first_fit(
    spec: Spec, data: ChoiceData, peers: Peers, correction: Correction, progress: Progress
) -> tuple[UtilityModel, Array]:
    """From the choices seen, which picks the equilibrium that each group is in, should it have several."""
    written = written_out(spec, dict.fromkeys(spec.model.utilities, INFLUENCE))
    start = peers.company(data.picked)
    if spec.model.classes:  # their optima rank otherwise under those shares, so search under nearly the final ones
        with contextlib.suppress(InputError):
            pooled, near = _first_fit(spec.but(model=one_class(spec.model)), data, peers, correction, progress)
            start = _fixed_point(Society(pooled, data, peers, correction, progress), near, progress)[1].expected
    with contextlib.suppress(InputError):
        return fit_utility_model(written, data.with_columns({EXPECTED: start[:, peers.member]}), progress), start
    # The others' choices give away one's own where groups always agree, or have constants of their own.
    start = peers.company(fit_utility_model(bare(spec), data, progress).probabilities(data))
    try:
        return fit_utility_model(written, data.with_columns({EXPECTED: start[:, peers.member]}), progress), start
    except InputError as error:
        raise InputError.of("The influence is not identified in this model.", _IDENTIFYING) from error


def _likelihood(society: Society, expected: Array, progress: Progress, clusters: Array | None = None) -> Likelihood:
    data = society.completed(expected)
    return society.inner.assembly(data if clusters is None else replace(data, cluster=clusters)).likelihood(progress)


def _curvature(likelihood: Likelihood, earlier: Climb | None) -> Array | None:
    return None if likelihood.newton or earlier is None else earlier.curvature


def _fixed_point(society: Society, start: Array, progress: Progress) -> tuple[Climb, Settled]:
    inner, limits = society.inner, society.inner.structure().limits
    climbs: list[Climb] = []

    def step(expected: Array) -> Array:
        likelihood, last = _likelihood(society, expected, progress), climbs[-1] if climbs else None
        values = last.values if last else inner.estimates.values
        reached = climb(likelihood, values, limits, _TOLERANCE, _curvature(likelihood, last))
        climbs.append(replace(reached, values=limits.nearest(reached.values + reached.step)))
        progress.report(f"Updating expectations, round {len(climbs)}", value=reached.at.value)
        return society.expecting(society.probabilities(climbs[-1].values, expected))

    found = settle(step, start, _SIMULATED if inner.fit.draws else _EXACT, _MOST_ROUNDS)
    return climbs[-1], found


def _clusters(data: ChoiceData, peers: Peers) -> Array:
    """Each situation's group, where groups that share a person or a cluster count as one."""
    from scipy.sparse import coo_array, csgraph  # slow to import

    own = np.arange(len(data)) if data.cluster is None else data.cluster
    size, linked = int(own.max()) + 1, peers.grouped[peers.member]
    edges = own[linked], size + peers.group[peers.member[linked]]
    graph = coo_array((np.ones(linked.sum(), dtype=bool), edges), shape=(size + len(peers.keys),) * 2)
    return np.unique(csgraph.connected_components(graph, directed=False)[1][own], return_inverse=True)[1]


def _with_errors(society: Society, held: Estimates, expected: Array, clusters: Array, progress: Progress) -> Estimates:
    """A sandwich in which the score's slope includes the move of the equilibrium.

    `held` has the covariance that would be right if the expectations were data.
    """
    values, points = held.values, replace(held, robust_covariance=held.covariance).neighbours(_NUDGE)
    likelihood = _likelihood(society, expected, progress, clusters)
    axes, at, slopes = (points - values).T / _NUDGE, likelihood(values).gradient, np.zeros(points.T.shape)
    for number, point in enumerate(points):
        progress.report("Computing standard errors", number / len(points))
        moved = society.nudged(point, expected)
        slopes[:, number] = (at - _likelihood(society, moved, progress)(values).gradient) / _NUDGE
    root = axes @ np.linalg.inv(np.eye(len(points)) + axes.T @ slopes)
    bread, groups = root @ axes.T, int(clusters.max()) + 1
    robust = bread @ likelihood.score_spread(values) @ bread.T * groups / max(groups - 1, 1)
    if groups < FEWEST_CLUSTERS:  # so few give too low a rank, and often too small an error
        by_person = bread @ _likelihood(society, expected, progress).score_spread(values) @ bread.T
        by_person = by_person if np.isfinite(by_person).all() else root @ root.T
        widening = np.sqrt(np.fmax(np.diag(robust) / np.maximum(np.diag(by_person), 1e-300), 1))
        robust = by_person * np.outer(widening, widening)
    return Estimates(held.names, values, root @ root.T, robust)


def _doubts(society: Society, estimates: Estimates, expected: Array, clusters: int, tipping: int) -> Iterator[Problem]:
    values = estimates.values
    if clusters < FEWEST_CLUSTERS:
        cause = f"There are only {count(clusters, 'separate group')}, too few to cluster by alone."
        remedy = "Each robust error is the larger of that by group and that by person, and may still be too small."
        yield Problem(cause, remedy, "advice")
    error = dict(zip(estimates.names, estimates.errors(), strict=True)).get(INFLUENCE, 0)
    if error > _HOPELESS:
        yield Problem(f"The influence is not identified: its error is {error:,.0f}.", _IDENTIFYING)
        return
    if error > _VAGUE:
        yield Problem(f"The influence is only weakly identified: its error is {error:.2g}.", _IDENTIFYING, "advice")
    if tipping:
        cause = f"The estimates put {count(tipping, 'group')} on a tipping point between two equilibria."
        yield Problem(cause, "The errors take the expectations there as given.", "advice")
    if abs(society.strength(values)) < society.unique_below(values):
        return
    remedy = "Scenarios follow the equilibrium that is reached from today's shares, and a change may tip a group over."
    if rivals := society.rivals(values, expected):
        cause = f"The equilibrium is not unique: {count(rivals, 'group')} could also settle at quite other shares."
    else:
        cause = "The influence is strong enough that the equilibrium may not be unique, though no other was found."
    yield Problem(cause, remedy, "advice")
    if society.peers.surveyed < 1:
        cause = "So strong an influence is still understated in a sample, since it magnifies what the sample misses."
        yield Problem(cause, "Read the influence and the multipliers as being on the low side.", "advice")
