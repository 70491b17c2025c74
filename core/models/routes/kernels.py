"""The compiled loops for destinations that share one factorisation."""

import numpy as np

from core.estimation.compiled import kernel
from core.formula import Array
from core.models.routes import soft

LANES = 32  # destinations that are solved side by side


@kernel
def substitute(starts: Array, columns: Array, entries: Array, is_upper: bool, x: Array) -> None:
    """Solves a triangular system, given by rows, in place for every lane of x (links, LANES)."""
    total = np.empty(LANES)
    for step in range(len(x)):
        row, scale = len(x) - 1 - step if is_upper else step, 1.0
        for lane in range(LANES):
            total[lane] = x[row, lane]
        for at in range(starts[row], starts[row + 1]):
            other, entry = x[columns[at]], entries[at]
            if columns[at] == row:
                scale = 1 / entry
                continue
            for lane in range(LANES):
                total[lane] -= entry * other[lane]
        for lane in range(LANES):
            x[row, lane] = total[lane] * scale


@kernel
def onward(before: Array, after: Array, entries: Array, x: Array, out: Array) -> None:
    """Adds the product of the turns' matrix and x."""
    for turn in range(len(entries)):
        source, target, entry = x[after[turn]], out[before[turn]], entries[turn]
        for lane in range(LANES):
            target[lane] += entry * source[lane]


@kernel
def paired(before: Array, after: Array, left: Array, right: Array) -> Array:
    """For each turn, `left` at its first link times `right` at its second, summed over the lanes."""
    out = np.empty(len(before))
    for turn in range(len(before)):
        first, second, total = left[before[turn]], right[after[turn]], 0.0
        for lane in range(LANES):
            total += first[lane] * second[lane]
        out[turn] = total
    return out


def load_route_kernels() -> None:
    """On a network with no links, so that compiling or loading them is not timed as part of a fit."""
    import scipy.sparse.csgraph
    import scipy.special  # noqa: F401

    turns, numbers, lanes, places = np.zeros(0, np.int64), np.zeros(0), np.zeros((0, LANES)), np.zeros(0, np.uint32)
    stops, pattern = lanes > 0, (turns, turns, places)
    substitute(places, places, numbers, True, lanes)
    onward(turns, turns, numbers, lanes, lanes)
    paired(turns, turns, lanes, lanes)
    soft.first_guess(turns, turns, turns, numbers, 1.0, stops, lanes)
    soft.improve(turns, turns, numbers, 1.0, stops, lanes, lanes, lanes)
    soft.eliminate(pattern, turns, turns, lanes, 1.0, lanes)
    soft.solve(pattern, lanes, True, lanes)
