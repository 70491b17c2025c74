"""Two corrections to the covariance that maximises the ELBO. Neither ever narrows it."""

from dataclasses import replace

import numpy as np

from core.estimation.likelihood import Likelihood
from core.formula import Array
from core.models.utility.variational.ascent import Foothold
from core.models.utility.variational.family import Posterior


def for_shape(top: Foothold) -> Posterior:
    """The best normal is too narrow for a posterior of another shape.

    To second order in the difference, what it lacks is the covariance of the part of the log-posterior's gradient
    that it leaves unexplained. That is zero for a normal posterior.
    """
    return _widened(top.posterior, top.unexplained.T @ top.unexplained / len(top.unexplained))


def for_design(posterior: Posterior, likelihood: Likelihood) -> Posterior:
    """With survey weights or clusters, the scores vary more than the likelihood expects. As in a sandwich, add that."""
    centre, log_slopes, _ = posterior.bend(posterior.mean)
    expected = Likelihood(likelihood.parts, likelihood.progress)(centre, informed=True).information
    axes = np.exp(log_slopes)[:, None] * posterior.root
    return _widened(posterior, axes.T @ np.nan_to_num(likelihood.score_spread(centre) - expected) @ axes)


def _widened(posterior: Posterior, excess: Array) -> Posterior:
    """`excess` is a covariance in the posterior's own axes. With none, it is the very same posterior."""
    extra, turns = np.linalg.eigh(excess)
    if extra[-1] < 1e-6:
        return posterior
    return replace(posterior, root=posterior.root @ (turns * np.sqrt(1 + np.maximum(extra, 0))) @ turns.T)
