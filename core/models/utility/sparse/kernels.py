"""The compiled loops of the lasso."""

import numpy as np

from core.estimation.compiled import add_multiple, copy, dot, inner, kernel
from core.formula import Array
from core.models.utility.kernels.logit import softmax

_MOST_SWEEPS = 5000
_CHUNK = 512  # situations whose utilities stay in the processor's cache


@kernel
def predicted(entries: Array, rows: Array, values: Array, offset: Array, chosen: Array) -> tuple[Array, Array]:
    """Minus the log-probability of each choice, and every probability. An entry is (alternative, parameter, row)."""
    alternatives, situations = offset.shape
    losses, shares = np.empty(situations), np.empty(offset.shape)
    for first in range(0, situations, _CHUNK):
        last = min(first + _CHUNK, situations)
        utilities, logsums = np.empty((alternatives, last - first)), np.empty(last - first)
        for j in range(alternatives):
            copy(offset[j, first:last], utilities[j])
        for entry in range(len(entries)):
            alternative, parameter, row = entries[entry]
            if values[parameter] != 0:
                add_multiple(utilities[alternative], values[parameter], rows[row, first:last])
        own, choices = losses[first:last], chosen[first:last]
        for i in range(len(own)):
            own[i] = -utilities[choices[i], i]
        softmax(utilities, logsums)
        add_multiple(own, 1.0, logsums)
        for j in range(alternatives):
            copy(utilities[j], shares[j, first:last])
    return losses, shares


@kernel
def residuals_of(shares: Array, chosen: Array, weight: Array) -> Array:
    out = np.empty_like(shares)
    for j in range(len(shares)):
        target, share = out[j], shares[j]
        for i in range(len(weight)):
            target[i] = weight[i] * ((1.0 if chosen[i] == j else 0.0) - share[i])
    return out


@kernel
def products(entries: Array, rows: Array, cells: Array, parameters: int) -> Array:
    """For each parameter, the sum over alternatives and situations of its variable times these cells."""
    out = np.zeros(parameters)
    for entry in range(len(entries)):
        out[entries[entry, 1]] += dot(cells[entries[entry, 0]], rows[entries[entry, 2]])
    return out


@kernel
def descended(
    curvature: Array, pull: Array, start: Array, edges: Array, prices: Array, bounds: Array, tolerance: float
) -> Array:
    """Minimises -pull·d + d·curvature·d / 2 + Σ price × ‖group of z‖ over z = start + d, one group at a time.

    `edges` are where groups begin and end, and `bounds` is (2, parameters).
    """
    z, pull, target, stiffness = start.copy(), pull.copy(), np.empty(len(start)), np.full(len(prices), 1e-12)
    for group in range(len(prices)):  # Gershgorin's bound on the group's curvature
        for k in range(edges[group], edges[group + 1]):
            total = 0.0
            for other in range(edges[group], edges[group + 1]):
                total += abs(curvature[k, other])
            stiffness[group] = max(stiffness[group], total)
    for _ in range(_MOST_SWEEPS):
        moved = 0.0
        for group in range(len(prices)):
            first, last = edges[group], edges[group + 1]
            for k in range(first, last):
                target[k] = z[k] + pull[k] / stiffness[group]
            factor = _shrinkage(target, bounds, first, last, prices[group] / stiffness[group])
            for k in range(first, last):
                new = min(max(factor * target[k], bounds[0, k]), bounds[1, k])
                change, z[k] = new - z[k], new
                if change != 0:
                    moved += stiffness[group] * change * change
                    add_multiple(pull, -change, curvature[k])
        if moved <= tolerance:
            break
    return z


@inner
def _shrinkage(target: Array, bounds: Array, first: int, last: int, price: float) -> float:
    """The t for which t × target, clipped to the bounds, minimises ‖z − target‖² / 2 + price × ‖z‖."""
    factor = 1.0
    for _ in range(100):  # t = 1 − price × t / ‖z‖, which one turn solves unless a bound other than 0 is met
        squares, clipped = 0.0, False
        for k in range(first, last):
            z = min(max(factor * target[k], bounds[0, k]), bounds[1, k])
            squares += z * z
            clipped |= z != 0 and z != factor * target[k]
        length = np.sqrt(squares)
        if price == 0 or not clipped:
            return 1.0 if price == 0 else max(1 - price * factor / length, 0.0) if length > 0 else 0.0
        factor = length / (length + price)
    return factor


def load_lasso() -> None:
    entries, cells, ones, numbers = np.zeros((1, 3), dtype=np.int64), np.ones((2, 1)), np.ones(1), np.arange(2)
    products(entries, cells, residuals_of(predicted(entries, cells, ones, cells, numbers[:1])[1], numbers, ones), 1)
    descended(cells[:1], ones, ones, numbers, ones, cells, 1.0)
