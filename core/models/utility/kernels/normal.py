"""The normal distribution, as polynomials that a loop can vectorise."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from core.estimation.compiled import exp, inlined, inner, log
from core.formula import Array

_TAIL_TERMS, _QUANTILE_TERMS = 16, 20
_BEND = 4.0  # maps 0 … ∞ onto 1 … -1 so that Mills' ratio is nearly straight
_NEAREST, _FURTHEST = (2 * math.log(2)) ** -0.25, 0.1  # of (-2 log p)^(-1/4), over which quantiles are fitted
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

    def shortfall(t: Array) -> Array:
        square = (_NEAREST + (t + 1) / 2 * (_FURTHEST - _NEAREST)) ** -4
        return np.sqrt(square) + ndtri_exp(-square / 2)

    def fitted(function: Callable[[Any], Any], terms: int) -> tuple[float, ...]:
        return tuple(chebyshev.cheb2poly(chebyshev.chebinterpolate(function, terms - 1))[::-1].tolist())

    return Normal(fitted(tail, _TAIL_TERMS), fitted(shortfall, _QUANTILE_TERMS))


@inlined
def _polynomial(coefficients: tuple[float, ...], t: float) -> float:
    odd = even = 0.0
    for i in range(0, len(coefficients), 2):
        odd, even = odd * (t * t) + coefficients[i], even * (t * t) + coefficients[i + 1]
    return even + t * odd


@inlined
def cdf(normal: Normal, x: float) -> tuple[float, float, float]:
    """Φ(x); Φ(x) × e^depth(x), which never underflows; and the slope of log Φ(x)."""
    inverse = 1 / (_BEND + abs(x))
    scaled_tail = _polynomial(normal.tail, 2 * _BEND * inverse - 1) * inverse
    bell = exp(-x * x / 2)
    tail = bell * scaled_tail
    scaled = scaled_tail if x < 0 else 1 - tail
    return tail if x < 0 else scaled, scaled, (1.0 if x < 0 else bell) / (scaled * _ROOT_TWO_PI)


@inlined
def depth(x: float) -> float:
    return x * x / 2 if x < 0 else 0.0


@inner
def cdfs(normal: Normal, limits: Array, shares: Array, scaled: Array, slopes: Array) -> None:
    for r in range(len(limits)):
        shares[r], scaled[r], slopes[r] = cdf(normal, limits[r])


@inner
def quantiles_under(
    normal: Normal, draws: Array, limits: Array, shares: Array, scaled: Array, spare: Array, out: Array
) -> None:
    """Normal errors under each limit, from uniform draws between -1 and 1. `shares` and `scaled` are from `cdf`.

    In three loops, since the processor overlaps the turns of a short one.
    """
    for r in range(len(out)):
        uniform = (draws[r] + 1) / 2
        p, lifted, sunk = uniform * shares[r], uniform * scaled[r], depth(limits[r])
        out[r] = 2 * ((sunk if p < 0.5 else 0.0) - log(lifted if p < 0.5 else 1 - p))
    for r in range(len(out)):
        out[r] = np.sqrt(out[r])
        spare[r] = np.sqrt(1 / out[r])
    for r in range(len(out)):
        t = (spare[r] - _NEAREST) * (2 / (_FURTHEST - _NEAREST)) - 1
        distance = out[r] - _polynomial(normal.quantile, t if t < 1 else 1.0)
        out[r] = -distance if (draws[r] + 1) * shares[r] < 1 else distance
