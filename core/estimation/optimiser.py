"""Climbs a likelihood by Newton or BFGS steps in a trust region. No step depends on the parameters' units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.estimation.likelihood import Evaluation, Likelihood
from core.estimation.limits import Limits
from core.formula import Array

MOST_STEPS = 400
_OUTER_PRODUCT_STEPS = 3  # far from the top, the scores say more about curvature than BFGS can yet
_FLATTEST = 1e-13


@dataclass(frozen=True)
class Climb:
    values: Array
    at: Evaluation
    curvature: Array  # the optimiser's idea of minus the Hessian: never for standard errors
    step: Array  # the step that it would take next

    @property
    def gap(self) -> float:
        """The scaled gradient: the squared distance to the top, in standard errors."""
        return float(self.at.gradient @ self.step)


class Quadratic:
    """The likelihood near a point, with any direction that curves the wrong way turned round."""

    def __init__(self, curvature: Array, scale: Array | None = None) -> None:
        diagonal = np.abs(np.diag(curvature)) if scale is None else scale
        self.scale = np.sqrt(np.where(diagonal > 0, diagonal, 1))
        steepness, self._axes = np.linalg.eigh(np.nan_to_num(curvature / np.outer(self.scale, self.scale)))
        self._steepness = np.maximum(np.abs(steepness), _FLATTEST)

    def root(self, damping: float = 0) -> Array:
        """Its columns are steps of one standard error; root @ root.T is the inverse of the curvature."""
        return self._axes / np.sqrt(self._steepness + damping) / self.scale[:, None]

    def step(self, values: Array, gradient: Array, limits: Limits, damping: float = 0) -> Array:
        root = self.root(damping)
        return limits.nearest(values + root @ (root.T @ gradient), root) - values

    def gain(self, gradient: Array, step: Array) -> float:
        return float(gradient @ step - self._steepness @ (self._axes.T @ (step * self.scale)) ** 2 / 2)


@np.errstate(all="ignore")  # values may run away until they overflow
def climb(
    likelihood: Likelihood,
    start: Array,
    limits: Limits,
    tolerance: float,
    curvature: Array | None = None,
    report: Callable[[float], None] = lambda value: None,
    strides: Array | float = np.inf,
) -> Climb:
    """Stops when the scaled gradient is under `tolerance`, or no step helps.

    No step moves a parameter by more than its stride.
    """
    fresh = 0 if curvature is not None else _OUTER_PRODUCT_STEPS
    values, at = start, likelihood(start, likelihood.newton or fresh > 0)
    if not at.is_finite:
        return Climb(values, Evaluation(-np.inf, np.ones(len(start))), np.eye(len(start)), np.ones(len(start)))
    curvature = _informed(likelihood, at) if curvature is None else curvature
    steepest, radius = np.ones(len(start)) / strides**2, np.inf
    for _ in range(MOST_STEPS):
        report(at.value)
        steepest = np.maximum(steepest, np.abs(np.diag(curvature)))
        model = Quadratic(curvature, steepest)
        here = Climb(values, at, curvature, model.step(values, at.gradient, limits))
        if not here.gap >= max(tolerance, 1e-13 * abs(at.value)) or radius < 1e-9:
            break
        reach, damping = limits.within_reach(values), 1e-9
        step = model.step(values, at.gradient, reach)
        while (length := np.linalg.norm(step * model.scale)) > radius or (np.abs(step) > strides).any():
            step, damping = model.step(values, at.gradient, reach, damping), damping * 3
        if not (gain := model.gain(at.gradient, step)):  # values that have run away swallow so short a step
            break
        trial = likelihood(values + step, likelihood.newton or fresh > 1)
        noise = 1e-14 * abs(at.value)
        kept = (trial.value - at.value + noise) / gain if trial.is_finite else -np.inf
        radius = max(radius, 3 * length) if kept > 0.6 else length / 3 if kept < 0.1 else radius
        if kept > 0 and trial.information is not None:
            curvature, fresh = _informed(likelihood, trial), fresh - 1
        elif kept > -10 and not likelihood.newton:  # a step that fails mildly still shows the curvature
            curvature = _updated(curvature, step, at.gradient - trial.gradient)
        if kept > 0:
            values, at = values + step, trial
        if not np.isfinite(curvature).all():
            break
    return here


def _informed(likelihood: Likelihood, at: Evaluation) -> Array:
    assert at.information is not None
    if likelihood.newton or likelihood.units > 10 * len(at.gradient):
        return at.information
    return at.information + np.diag(np.diag(at.information)) / 10  # few units give it too low a rank


def _updated(curvature: Array, step: Array, change: Array) -> Array:
    """BFGS, with Powell's damping to keep the curvature positive."""
    expected = curvature @ step
    along = step @ expected
    if not along > 0:
        return curvature
    if step @ change < 0.2 * along:
        share = 0.8 * along / (along - step @ change)
        change = share * change + (1 - share) * expected
    return curvature + np.outer(change, change) / (step @ change) - np.outer(expected, expected) / along
