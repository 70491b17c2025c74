"""Widens a posterior for what its likelihood ignores: survey weights, and choices that come in clusters."""

from dataclasses import replace

import numpy as np

from core.estimation.likelihood import Likelihood
from core.models.utility.variational.family import Posterior


def for_design(posterior: Posterior, likelihood: Likelihood) -> Posterior:
    """The posterior itself where the likelihood's units are independent and equally weighted.

    Otherwise the scores vary more than the likelihood expects, and the excess is added to the covariance as in a
    sandwich. No direction is ever narrowed.
    """
    centre, log_slopes, _ = posterior.bend(posterior.mean)
    expected = Likelihood(likelihood.parts, likelihood.progress)(centre, informed=True).information
    axes = np.exp(log_slopes)[:, None] * posterior.root
    excess = axes.T @ np.nan_to_num(likelihood.score_spread(centre) - expected) @ axes  # NaN for a single cluster
    extra, turns = np.linalg.eigh(excess)
    if extra[-1] < 1e-6:
        return posterior
    return replace(posterior, root=posterior.root @ (turns * np.sqrt(1 + np.maximum(extra, 0))) @ turns.T)
