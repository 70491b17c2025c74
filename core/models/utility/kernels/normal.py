"""The normal distribution in logs, as polynomials that a loop can vectorise."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from core.estimation.compiled import exp, inlined, log
from core.formula import Array

_DEGREE = 23
_BEND = 4.0  # maps 0 … ∞ onto 1 … -1 so that Mills' ratio is nearly straight
_NEAREST, _FURTHEST = math.log(2 * math.log(2)), math.log(1e4)  # of log(-2 log p), over which quantiles are fitted
_ROOT_TWO_PI = math.sqrt(2 * math.pi)


class Normal(NamedTuple):
    """Coefficients, highest power first."""

    tail: tuple[float, ...]
    quantile: tuple[float, ...]


@functools.cache
def fitted_normal() -> Normal:
    from scipy.special import erfcx, ndtri_exp

    def tail(t: Array) -> Array:
        x = _BEND * (1 - t) / (1 + t)
        return erfcx(x / math.sqrt(2)) / 2 * (x + _BEND)

    def quantile(t: Array) -> Array:
        square = np.exp(_NEAREST + (t + 1) / 2 * (_FURTHEST - _NEAREST))
        return np.sqrt(square) + ndtri_exp(-square / 2)

    def fitted(function: Callable[[Any], Any]) -> tuple[float, ...]:
        return tuple(chebyshev.cheb2poly(chebyshev.chebinterpolate(function, _DEGREE))[::-1].tolist())

    return Normal(fitted(tail), fitted(quantile))


@inlined
def _polynomial(coefficients: tuple[float, ...], t: float) -> float:
    odd = even = 0.0
    for i in range(0, _DEGREE + 1, 2):
        odd, even = odd * (t * t) + coefficients[i], even * (t * t) + coefficients[i + 1]
    return even + t * odd


@inlined
def log_cdf(normal: Normal, x: float) -> tuple[float, float]:
    """log Φ(x) and its slope."""
    inverse = 1 / (_BEND + abs(x))
    scaled_tail = _polynomial(normal.tail, 2 * _BEND * inverse - 1) * inverse
    bell = exp(-x * x / 2)
    rest = scaled_tail if x < 0 else 1 - bell * scaled_tail
    return log(rest) - (x * x / 2 if x < 0 else 0.0), (1.0 if x < 0 else bell) / (rest * _ROOT_TWO_PI)


@inlined
def quantile_of_log(normal: Normal, log_p: float) -> float:
    p = exp(log_p)
    square = -2 * (log_p if p < 0.5 else log(1 - p))
    t = 2 * (log(square) - _NEAREST) / (_FURTHEST - _NEAREST) - 1
    distance = np.sqrt(square) - _polynomial(normal.quantile, t if t < 1 else 1.0)
    return -distance if p < 0.5 else distance
