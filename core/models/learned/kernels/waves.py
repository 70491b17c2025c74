"""A trained Gaussian process's waves, added up as they are made."""

import math

import numpy as np

from core.estimation.compiled import aligned, inlined, kernel
from core.formula import Array

_LANES = 128  # situations side by side
_SINE_SERIES = tuple((-1) ** (n // 2) * math.tau**n / math.factorial(n) for n in range(21, 0, -2))


@kernel
def summed_waves(x: Array, frequencies: Array, phases: Array, weights: Array) -> Array:
    """(alternatives, situations), from x of (alternatives, inputs, situations). The rest start (owners, waves)."""
    alternatives, inputs, situations = x.shape
    out, room = np.zeros((alternatives, situations)), aligned(1, inputs + 2, _LANES)[0]
    angles, total = room[inputs], room[inputs + 1]
    room[:] = 0
    for j in range(alternatives):
        owner = j % len(weights)
        for first in range(0, situations, _LANES):
            some = min(_LANES, situations - first)
            for i in range(inputs):
                for lane in range(some):
                    room[i, lane] = x[j, i, first + lane]
            total[:] = 0
            for wave in range(weights.shape[1]):
                angles[:] = phases[owner, wave]
                for i in range(inputs):
                    frequency, row = frequencies[owner, wave, i], room[i]
                    for lane in range(len(row)):
                        angles[lane] += frequency * row[lane]
                weight = weights[owner, wave]
                for lane in range(len(angles)):
                    total[lane] += weight * _cos(angles[lane])
            for lane in range(some):
                out[j, first + lane] = total[lane]
    return out


@inlined
def _cos(angle: float) -> float:
    """numba's own would stop a loop from vectorising."""
    turns = angle * (1 / math.tau)
    rest, total = 0.25 - abs(turns - np.floor(turns + 0.5)), 0.0
    for coefficient in _SINE_SERIES:
        total = total * (rest * rest) + coefficient
    return total * rest
