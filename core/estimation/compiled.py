"""How kernels are compiled, and the arithmetic that lets their loops use vector instructions."""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from core.estimation.cache import LOCATORS
from core.formula import Array

numba.config.CACHE_LOCATOR_CLASSES = LOCATORS  # type: ignore[attr-defined]

F = TypeVar("F", bound=Callable[..., object])

# Sums may be reordered, but NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {"fastmath": {"contract", "reassoc", "nsz", "arcp"}, "error_model": "numpy", "cache": True}
_UNWRAPPED: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}  # quicker to compile
_LN2, _LN2_REST = math.log(2), 2.3190468138462996e-17  # and what rounding took from it
_EXP_SERIES = tuple((1 / math.factorial(n), 1 / math.factorial(n - 1)) for n in range(12, 1, -2))
_LOG_SERIES = tuple(2 / n for n in range(19, 0, -2))
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))


def kernel(function: F) -> F:
    """Serial and without the interpreter's lock, so that our own threads can run it side by side."""
    return cast(F, numba.njit(**_OPTIONS, nogil=True)(function))


def inner(function: F) -> F:
    """For kernels to call, never Python. It allocates nothing, and so need not count references to arrays."""
    return cast(F, numba.njit(**_OPTIONS, **_UNWRAPPED, _nrt=False)(function))  # type: ignore[call-overload]


def inlined(function: F) -> F:
    return cast(F, numba.njit(fastmath={"contract"}, error_model="numpy", forceinline=True)(function))


@inlined
def exp(x: float) -> float:
    """For x up to 709, and exactly 0 below -700. numba's own exp would stop a loop from vectorising."""
    safe = -700.0 if x < -700.0 else x
    twos = np.floor(safe * (1 / _LN2) + 0.5)
    rest = safe - twos * _LN2 - twos * _LN2_REST
    even, odd = _EXP_SERIES[0]
    for next_even, next_odd in _EXP_SERIES[1:]:  # two short chains run side by side
        even, odd = even * (rest * rest) + next_even, odd * (rest * rest) + next_odd
    total = 1 + rest * (odd + rest * even)
    power = np.int64((np.int64(np.int32(twos)) + 1023) << 52).view(np.float64)
    return 0.0 if x < -700.0 else total * power


@inlined
def log(x: float) -> float:
    """For positive finite x."""
    bits = np.float64(x).view(np.int64)
    twos = (bits - _ROOT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (twos << 52)).view(np.float64)
    ratio = (mantissa - 1) / (mantissa + 1)
    total = 0.0
    for coefficient in _LOG_SERIES:
        total = total * (ratio * ratio) + coefficient
    return np.int32(twos) * _LN2 + ratio * total


@inner
def copy(source: Array, target: Array) -> None:
    """Several times faster than numba's assignment of slices."""
    for i in range(len(source)):
        target[i] = source[i]


@inner
def dot(first: Array, second: Array) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@inner
def add_multiple(target: Array, factor: float, source: Array) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inner
def multiply(target: Array, factors: Array) -> None:
    for i in range(len(target)):
        target[i] *= factors[i]


@inner
def sum_of(values: Array) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@numba.njit(fastmath=True)
def _largest(values: Array) -> float:
    top = values[0]
    for i in range(len(values)):
        top = values[i] if values[i] > top else top
    return top


@inner
def to_weights(logs: Array) -> float:
    """Turns each draw's log-likelihood into its weight, and returns the log of their average."""
    top, total = _largest(logs), 0.0
    for r in range(len(logs)):
        logs[r] = exp(logs[r] - top)
        total += logs[r]
    for r in range(len(logs)):
        logs[r] /= total
    return top + np.log(total / len(logs))


@kernel
def aligned(layers: int, rows: int, lanes: int) -> Array:
    """An empty array that starts on a cache line, so that no vector load straddles two."""
    spare = np.empty(layers * rows * lanes + 7)
    skip = -np.int64(spare.ctypes.data) % 64 // 8
    return spare[skip : skip + layers * rows * lanes].reshape(layers, rows, lanes)
