"""Confirms an optimum with the real Hessian, which also gives its covariances."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.estimation.identification import dependent_sets, joined, main_parts
from core.estimation.likelihood import Likelihood
from core.estimation.limits import Limits
from core.estimation.optimiser import Climb, Quadratic, climb
from core.formula import Array

CONVERGED = 1e-3  # the largest scaled gradient that counts as the top
_NUDGE = 1e-5  # in standard errors
_FLAT = 1e-5  # of the curvature that the scores suggested at the start
_WEAK = 1e-2  # of the same: below it, the likelihood is looked at further off
_AWAY, _LEVEL = 2, 0.1  # so many standard errors from a peak, the log-likelihood should fall by 2, and not just this
_STEEP = 2  # one standard error from an ordinary peak, it falls by about 0.5 on either side, and not by this
_RESTARTS = 3


@dataclass(frozen=True)
class Summit:
    values: Array
    value: float
    gap: float  # the scaled gradient, by the real Hessian
    covariance: Array  # with parameters held on the limits that they touch; NaN if anything is flat
    flat: list[list[int]]  # sets of parameters along which the likelihood is level or curves upward

    @property
    def converged(self) -> bool:
        return self.gap < CONVERGED and not self.flat


@np.errstate(all="ignore")  # as in a climb
def confirm(
    likelihood: Likelihood,
    reached: Climb,
    limits: Limits,
    tolerance: float,
    reference: Array | None,
    report: Callable[[float], None],
) -> Summit:
    """Climbs on if the real Hessian disagrees. `reference` is the information where the climb began."""
    for restarts_left in reversed(range(_RESTARTS)):
        free = _free_directions(limits.binding(reached.values))
        axes = free @ Quadratic(free.T @ reached.curvature @ free).root()
        hessian = _curvature_along(likelihood, reached, axes)
        steepness, turns = np.linalg.eigh(hessian)
        directions, slopes = axes @ turns, turns.T @ axes.T @ reached.at.gradient
        gap = float(np.sum(slopes**2 / np.maximum(np.abs(steepness), 1e-12)))
        if not restarts_left or (
            gap < max(10 * tolerance, 1e-12 * abs(reached.at.value)) and (steepness > -1e-3).all()
        ):
            break
        start = reached.values
        if steepness[0] < 0:  # a saddle: slide off it
            start = limits.nearest(start + 0.3 * np.copysign(1, slopes[0]) * directions[:, 0])
        pull = reached.curvature @ directions  # rebuilds the curvature with its free part corrected
        corrected = reached.curvature + (pull * (np.maximum(np.abs(steepness), 1e-6) - 1)) @ pull.T
        further = climb(likelihood, start, limits, tolerance, None if likelihood.newton else corrected, report)
        if further.at.value <= reached.at.value:
            break
        reached = further

    values, value = reached.values, reached.at.value
    if flat := _flat_sets(likelihood, reached, limits, directions, steepness, reference):
        return Summit(values, value, gap, np.full((len(values),) * 2, np.nan), flat)
    if gap < CONVERGED:  # one true Newton step removes what the tolerance left
        polished = limits.nearest(values + directions @ (slopes / steepness))
        if (at := likelihood(polished)).value > value:
            values, value = polished, at.value
    gap = max(gap, reached.gap)  # which also sees a limit that should have been let go
    return Summit(values, value, gap, (directions / steepness) @ directions.T, [])


def _free_directions(binding: Array) -> Array:
    """Columns that span the moves along the binding limits."""
    tied = np.flatnonzero(binding.any(axis=0))
    identity = np.eye(binding.shape[1])
    if not len(tied):
        return identity
    along = np.linalg.svd(binding[:, tied])[2][np.linalg.matrix_rank(binding) :].T
    return np.hstack([np.delete(identity, tied, axis=1), identity[:, tied] @ np.where(np.abs(along) > 1e-12, along, 0)])


def _curvature_along(likelihood: Likelihood, reached: Climb, axes: Array) -> Array:
    """Minus the Hessian in these axes, from differences of the exact gradient."""
    if likelihood.exact:
        return axes.T @ reached.curvature @ axes
    known = likelihood.curvature(reached.values)
    changes = np.array([_fall(likelihood, reached, axis) for axis in axes.T]) if known is None else axes.T @ known
    hessian = changes.reshape(axes.T.shape) @ axes
    return np.where(np.isfinite(hessian + hessian.T), hessian + hessian.T, 0) / 2  # with no value, it counts as flat


def _fall(likelihood: Likelihood, reached: Climb, axis: Array) -> Array:
    for nudge in (_NUDGE, -_NUDGE):  # the other side, where a formula has no value on this one
        if (at := likelihood(reached.values + nudge * axis)).is_finite:
            return (reached.at.gradient - at.gradient) / nudge
    return np.zeros(len(axis))


def _flat_sets(
    likelihood: Likelihood, reached: Climb, limits: Limits, directions: Array, steepness: Array, reference: Array | None
) -> list[list[int]]:
    reference = reached.curvature if reference is None else reference
    enough_units = likelihood.newton or likelihood.units > 10 * len(reference)
    if enough_units and (sets := dependent_sets(reference)):  # a ridge: no unit's likelihood changes along it
        return sets
    root = Quadratic(directions.T @ reference @ directions).root()
    ratios, turns = np.linalg.eigh((root.T * steepness) @ root)
    scale = np.sqrt(np.abs(np.diag(reference)))
    moves = (directions @ root @ turns).T
    flat = list(moves[ratios < _FLAT]) or [
        move
        for move, ratio in zip(moves, ratios, strict=True)
        if ratio < _WEAK and _is_level(likelihood, reached, limits, move / np.sqrt(ratio), scale)
    ]
    return joined(main_parts(move, scale) for move in flat)


def _is_level(likelihood: Likelihood, reached: Climb, limits: Limits, error: Array, scale: Array) -> bool:
    """Whether it is about as high with the chief parameter of this move, one standard error long, held far off.

    A slope that only levels out, as values run away, passes for a very blunt peak wherever the search stops on it.
    Higher ground far off is no such slope but another peak, of which a simulated likelihood has many.
    """
    values, at = reached.values, int(np.argmax(np.abs(error * scale)))
    falls = (reached.at.value - likelihood(limits.nearest(values + side * error)).value for side in (-1, 1))
    if all(_LEVEL < fall < _STEEP for fall in falls):
        return False
    move = _AWAY * error * np.sign(error[at] * (values[at] or 1))
    ends = np.clip([values[at] + move[at], values[at] - move[at]], limits.lower[at], limits.upper[at])
    end = ends[0] if ends[0] == values[at] + move[at] else max(ends, key=lambda each: abs(each - values[at]))
    held, starts = limits.holding({at: end}), (values + move * (end - values[at]) / move[at], values)
    heights = (climb(likelihood, held.nearest(start), held, _LEVEL / 10).at.value for start in starts)
    return any(abs(height - reached.at.value) < _LEVEL for height in heights)
