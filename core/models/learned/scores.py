"""From scores to probabilities. Alternatives are on the first axis."""

import numpy as np

from core.formula import Array


def with_mean(scores: Array) -> Array:
    """From (alternatives, members, ...): an ensemble's own scores, and then each member's."""
    return np.concatenate([scores.mean(axis=1, keepdims=True), scores], axis=1) if scores.shape[1] > 1 else scores


def shares(scores: Array, available: Array) -> Array:
    """The logit of (alternatives, layers, situations, ...), in place: 0 where unavailable."""
    np.copyto(scores, -np.inf, where=~available.reshape(len(scores), 1, -1, *[1] * (scores.ndim - 3)))
    np.exp(np.subtract(scores, scores.max(axis=0, initial=np.finfo(float).min), out=scores), out=scores)
    return np.divide(scores, np.maximum(scores.sum(axis=0), 1), out=scores)  # the sum is less only with none on offer


def log_shares(scores: Array, available: Array) -> Array:
    """The log of the logit: -inf where unavailable."""
    offered = np.where(available, scores, -np.inf)
    with np.errstate(all="ignore"):  # where nothing is available
        offered = offered - offered.max(axis=0)
        return np.where(available, offered - np.log(np.exp(offered).sum(axis=0)), -np.inf)
