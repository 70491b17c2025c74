"""The average over many draws in one dimension, from a few weighted points.

The draws' range is cut into panels, and Gauss's rule stands in for the draws in each. That is exact for polynomials
of degree 63, and within 10⁻⁹ for a probability that changes slowly enough across a panel.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.formula import Array

_POINTS = 32  # in a panel
_WIDEST = 18.0  # the most that a difference in utility may change across a panel
_SHORTER = 5  # rules, of 1, 2, 4, … panels


class Rule(NamedTuple):
    points: Array  # (dimensions, points)
    weights: Array


def reaches(draws: Array) -> Array:
    """The steepness up to which each of the rules for (dimensions, draws) serves. The last is all of the draws.

    Steepness is how fast a difference in utility can change with the first dimension; infinite if it reads another.
    """
    return np.append(_WIDEST / (np.ptp(draws[0]) or 1) * 2.0 ** np.arange(_SHORTER), np.inf)


def widest_gaps(slopes: Array, available: Array) -> Array:
    """A logit's steepness in each situation: the widest gap in slope between two available alternatives."""
    return np.where(available, slopes, -np.inf).max(axis=0) - np.where(available, slopes, np.inf).min(axis=0)


def rule(draws: Array, number: int = _SHORTER) -> Rule:
    if number < _SHORTER and np.isfinite(draws).all():
        return _composite(draws[0].tobytes(), 1 << number)
    return Rule(draws, np.full(draws.shape[1], 1 / draws.shape[1]))


def rules_for(draws: Array, steepness: Array) -> Iterator[tuple[Array, Rule]]:
    """Situations, each lot with the shortest rule that serves it. The rule depends on the situation alone."""
    numbers = np.searchsorted(reaches(draws)[:-1], steepness)
    for number in np.flatnonzero(np.bincount(numbers)).tolist():
        yield np.flatnonzero(numbers == number), rule(draws, number)


@functools.lru_cache(1024)  # every block asks for the same ones
def _composite(packed: bytes, panels: int) -> Rule:
    draws = np.sort(np.frombuffer(packed))
    edges = np.searchsorted(draws, np.linspace(draws[0], draws[-1], panels + 1)[1:-1])
    points, counts = np.hstack([_gauss(panel) for panel in np.split(draws, edges)])
    spare = -len(points) % _POINTS  # points of no weight, since a loop over whole vectors is faster
    return Rule(np.pad(points, (0, spare), "edge")[None], np.pad(counts, (0, spare)) / len(draws))


def _gauss(draws: Array) -> Array:
    """Points, over how many draws each stands for (Golub and Welsch)."""
    if len(draws) <= _POINTS:
        return np.array([draws, np.ones(len(draws))])
    scaled = 2 * (draws - draws[0]) / (np.ptp(draws) or 1) - 1
    polynomials = np.linalg.qr(np.polynomial.chebyshev.chebvander(scaled, _POINTS - 1))[0]
    points, vectors = np.linalg.eigh(polynomials.T * draws @ polynomials)
    return np.array([points, len(draws) * vectors[0] ** 2])
