"""A logit on features that a network has found, for which there are exact slopes and curvatures."""

import numpy as np
from torch import Tensor

from core.formula import Array
from core.models.learned.plan import Examples
from core.models.learned.scores import log_shares


def spread_out(features: Tensor, owners: int) -> Array:
    """Gives each owner's (alternatives, situations, features) coefficients of their own."""
    own = features.numpy()
    return own if owners == 1 else (np.eye(owners)[:, None, :, None] * own[:, :, None]).reshape(*own.shape[:2], -1)


def slopes(terms: Array, utilities: Array, examples: Examples, rows: slice) -> tuple[Array, Array]:
    """In a batch: each situation's unweighted score (situations, coefficients), and the information."""
    shares = np.exp(log_shares(utilities, examples.features.available[:, rows]))
    centred = terms - np.einsum("jn,jnk->nk", shares, terms)
    root = (centred * np.sqrt(shares * examples.data.fit_weight[rows])[..., None]).reshape(-1, terms.shape[-1])
    return centred[examples.chosen[rows], np.arange(terms.shape[1])], root.T @ root
