"""Fits a random-utility model by variational Bayes."""

import time
from collections.abc import Iterator

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates, Fit
from core.estimation.optimiser import Quadratic
from core.formula import Array
from core.models.utility.diagnosis.examination import Examination, examine
from core.models.utility.diagnosis.identification import unidentified
from core.models.utility.diagnosis.outcome import too_few_draws, wrong_signs
from core.models.utility.fitted import UtilityModel
from core.models.utility.fitting import sizes_of, with_own_draws
from core.models.utility.starts import Starts
from core.models.utility.structure.structure import Structure
from core.models.utility.variational.ascent import CONVERGED, around_peak, ascend
from core.models.utility.variational.design import for_design
from core.models.utility.variational.family import balanced_draws
from core.models.utility.variational.fitted import SAMPLE, BayesianModel, Inference, summed_up
from core.models.utility.variational.peak import Beliefs, LogPosterior, PeakSearch
from core.models.utility.variational.priors import Prior, priors_of
from core.models.utility.variational.review import prior_problems
from core.models.utility.variational.support import out_of_range, unsupported
from core.models.warm import load_kernels
from core.results import Problem, Progress
from core.results.problem import Problems
from core.spec import Spec

_WORK = 1e8  # cells × simulation draws × parameter draws, in one step
_FEWEST_PAIRS, _MOST_PAIRS = 8, 128


def examine_bayesian(spec: Spec, data: ChoiceData, progress: Progress) -> Examination:
    if refusals := Problems(unsupported(spec.model)):
        return Examination(refusals)
    exam = examine(spec, data, progress)
    if exam.structure:
        exam.problems += out_of_range(exam.structure)
    return exam


def priors_for(spec: Spec, data: ChoiceData, progress: Progress) -> tuple[Examination, Array, dict[str, Prior]]:
    """The priors that a fit would use, with the examination and the plain logit's estimates that led to them."""
    exam = examine_bayesian(spec, data, progress)
    exam.problems.stop_on_errors()
    assert exam.structure and exam.baseline
    plain = exam.baseline.solve(lambda value: progress.report("Starting from the plain logit")).values
    if exam.baseline.curved and not spec.model.random:
        spread = exam.baseline.spread_at(plain)
        Problems(unidentified(exam.baseline, spread, exam.baseline.structure.names)).stop_on_errors()
    return exam, plain, priors_of(exam.structure, exam.baseline, plain, progress)


def fit_bayesian_model(spec: Spec, data: ChoiceData, progress: Progress) -> BayesianModel:
    load_kernels(spec.model, progress)
    balanced_draws(1, 2, 0)  # loads its libraries, which are no part of the fit's time either
    began, seed = time.perf_counter(), spec.model.options.seed
    progress.report("Checking the model")
    exam, plain, priors = priors_for(spec, data, progress)
    assert exam.structure
    structure, beliefs = exam.structure, Beliefs(priors.values())
    search = PeakSearch(structure, with_own_draws(structure, data), beliefs, progress.part("the posterior's peak"))
    found = (search.simulated if structure.draw_shapes else search.closed_form)(_start(exam, plain, beliefs))
    target, peak, covariance = found.likelihood, found.summit.values, found.summit.covariance
    assert isinstance(target, LogPosterior)
    if found.summit.flat:  # the ascent needs only a rough shape
        information = target(peak, informed=True).information
        assert information is not None
        covariance = (root := Quadratic(information).root()) @ root.T

    draws = balanced_draws(len(peak), 2 * _pairs(structure, data, found.draws), seed)
    progress.report("Working out the ELBO")
    top, trace = ascend(target, around_peak(peak, covariance, beliefs), draws, progress)
    progress.report("Summing up the posterior", value=top.elbo)
    posterior, converged = for_design(top.posterior, target.likelihood), top.gap < CONVERGED
    estimates = summed_up(structure.names, posterior.points(SAMPLE, seed), top.posterior.points(SAMPLE, seed))
    advice = (*_advice(structure, data, estimates, priors), *too_few_draws(found.stability))
    fit = Fit(
        observations=data.observations,
        log_likelihood=target.likelihood(estimates.values).value,
        null_log_likelihood=float(-np.log(data.available.sum(axis=0)) @ data.fit_weight),
        converged=converged,
        scaled_gradient=top.gap,
        seconds=time.perf_counter() - began - search.seconds_checking,
        panel=structure.is_panel and data.person is not None,
        draws=found.draws,
        left_out=dict(data.left_out),
        problems=(*(advice if converged else [_UNSETTLED]), *exam.problems),
    )
    inference = Inference(priors, tuple(trace), len(draws), posterior is not top.posterior)
    plain_model = UtilityModel.of(structure, data, exam.idle, estimates, fit)
    return BayesianModel.around(plain_model, posterior, top.posterior, inference)


_UNSETTLED = Problem(
    "The ELBO did not reach a maximum, so there is no posterior to trust.",
    "Narrow the priors, simplify the model, or bound any parameter that is inside a log, a power or a divisor.",
)


def _advice(
    structure: Structure, data: ChoiceData, estimates: Estimates, priors: dict[str, Prior]
) -> Iterator[Problem]:
    yield from prior_problems(structure, estimates, priors)
    yield from wrong_signs(structure, data, estimates.values)


def _start(exam: Examination, plain: Array, beliefs: Beliefs) -> dict[str, float]:
    """From the plain logit; but within the priors' reach, since it may have run away, and off the bounds."""
    assert exam.structure and exam.baseline
    structure, baseline, estimates = exam.structure, exam.baseline, exam.baseline.structure.named(plain)
    starts = Starts(estimates, sizes_of(exam, baseline, plain), estimates.keys() - set(baseline.curved))
    values = structure.start(starts.spread_out(structure, starts.inherited(structure)))
    margin = np.minimum(beliefs.sd, beliefs.upper - beliefs.lower) / 100
    values = np.clip(values, beliefs.mean - 4 * beliefs.sd, beliefs.mean + 4 * beliefs.sd)
    return structure.named(np.clip(values, beliefs.lower + margin, beliefs.upper - margin))


def _pairs(structure: Structure, data: ChoiceData, draws: int) -> int:
    """Of parameter draws. Small samples get the most, and theirs are the posteriors that are far from normal."""
    work = data.observations * len(data.codes) * max(draws, 2 * len(structure.names))
    return max(int(np.clip(_WORK / (2 * work), _FEWEST_PAIRS, _MOST_PAIRS)), len(structure.names) + 2)
