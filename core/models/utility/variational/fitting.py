"""Fits a random-utility model by variational Bayes."""

import time

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Fit
from core.estimation.optimiser import Quadratic
from core.estimation.summit import Summit
from core.formula import Array
from core.models.utility.fitted import UtilityModel
from core.models.utility.fitting import with_own_draws
from core.models.utility.variational.ascent import CONVERGED, around_peak, ascend
from core.models.utility.variational.family import balanced_draws
from core.models.utility.variational.fitted import SAMPLE, BayesianModel, Inference, summed_up
from core.models.utility.variational.peak import Beliefs, LogPosterior, PeakSearch
from core.models.utility.variational.preparation import prepared
from core.models.utility.variational.review import advice, failures
from core.models.utility.variational.widening import for_design, for_shape
from core.models.warm import load_kernels
from core.results import Progress
from core.spec import Spec

_WORK = 1e8  # cells × simulation draws × parameter draws, in one step
_FEWEST_PAIRS, _MOST_PAIRS = 8, 128


def fit_bayesian_model(spec: Spec, data: ChoiceData, progress: Progress) -> BayesianModel:
    load_kernels(spec.model, progress)
    balanced_draws(1, 2, 0)  # loads its libraries, which are no part of the fit's time either
    began, seed = time.perf_counter(), spec.model.options.seed
    progress.report("Checking the model")
    ready = prepared(spec, data, progress)
    structure, beliefs = ready.structure, Beliefs(ready.priors.values())
    search = PeakSearch(structure, with_own_draws(structure, data), beliefs, progress)
    found = (search.simulated if structure.draw_shapes else search.closed_form)(ready.start(beliefs))
    target = found.likelihood
    assert isinstance(target, LogPosterior)

    progress.report("Working out the ELBO")
    start = around_peak(found.summit.values, _rough_covariance(target, found.summit), beliefs)
    draws = balanced_draws(len(structure.names), 2 * _pairs(len(structure.names), data, found.draws), seed)
    top, trace = ascend(target, start, draws, progress)

    progress.report("Summing up the posterior", value=top.elbo)
    narrow = for_shape(top)
    posterior = for_design(narrow, target.likelihood)
    sample = posterior.points(SAMPLE, seed)
    estimates = summed_up(structure.names, sample, narrow.points(SAMPLE, seed))
    failed = list(failures(ready, target, sample, top.gap < CONVERGED))
    fit = Fit(
        observations=data.observations,
        log_likelihood=target.likelihood(estimates.values).value,
        null_log_likelihood=data.null_log_likelihood,
        converged=not failed,
        scaled_gradient=top.gap,
        seconds=time.perf_counter() - began - search.seconds_checking,
        panel=structure.is_panel and data.person is not None,
        draws=found.draws,
        left_out=dict(data.left_out),
        problems=(*(failed or advice(ready, estimates, posterior.bend, found.stability)), *ready.exam.problems),
    )
    inference = Inference(ready.priors, tuple(trace), len(draws), posterior is not narrow)
    plain = UtilityModel.of(structure, data, ready.exam.idle, estimates, fit)
    return BayesianModel.around(plain, posterior, narrow, inference)


def _rough_covariance(target: LogPosterior, summit: Summit) -> Array:
    """From the Hessian; or where that is flat, from the scores, since the ascent needs only somewhere to start."""
    if not summit.flat:
        return summit.covariance
    information = target(summit.values, informed=True).information
    assert information is not None
    root = Quadratic(information).root()
    return root @ root.T


def _pairs(parameters: int, data: ChoiceData, draws: int) -> int:
    """Of parameter draws. Small samples get the most, and theirs are the posteriors that are far from normal."""
    work = data.observations * len(data.codes) * max(draws, 2 * parameters)
    return max(int(np.clip(_WORK / (2 * work), _FEWEST_PAIRS, _MOST_PAIRS)), parameters + 2)
