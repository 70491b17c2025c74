"""The compiled loops of the recursive logit."""

import numpy as np

from core.estimation.compiled import exp, kernel, log
from core.formula import Array

LANES = 32  # destinations that are solved side by side
_MOST_SWEEPS = 100_000
_SETTLED = 1e-13


@kernel
def substitute(starts: Array, rows: Array, entries: Array, scale: Array, backward: bool, x: Array) -> None:
    """Solves a triangular system in place, for every lane of x (links, LANES). `scale` is 1 over its diagonal."""
    total = np.empty(LANES)
    for step in range(len(scale)):
        row = len(scale) - 1 - step if backward else step
        for lane in range(LANES):
            total[lane] = x[row, lane]
        for at in range(starts[row], starts[row + 1]):
            other, entry = x[rows[at]], entries[at]
            for lane in range(LANES):
                total[lane] -= entry * other[lane]
        for lane in range(LANES):
            x[row, lane] = total[lane] * scale[row]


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


@kernel
def improve(
    starts: Array, after: Array, utility: Array, stops: Array, discount: float, order: Array, value: Array, out: Array
) -> Array:
    """One sweep of soft value iteration into `out`, which may be `value` itself. Returns each turn's chance."""
    chances = np.zeros(len(utility))
    for link in order:
        top = 0.0 if stops[link] else -np.inf
        for turn in range(starts[link], starts[link + 1]):
            chances[turn] = utility[turn] + discount * value[after[turn]]
            top = max(top, chances[turn])
        total = exp(-top) if stops[link] else 0.0
        for turn in range(starts[link], starts[link + 1]):
            chances[turn] = exp(chances[turn] - top)
            total += chances[turn]
        for turn in range(starts[link], starts[link + 1]):
            chances[turn] /= total
        out[link] = top + log(total)
    return chances


@kernel
def accumulate(starts: Array, after: Array, chances: Array, gains: Array, order: Array, precision: float) -> Array:
    """What is gathered from each link onwards: x = gains + chances @ x, with gains of (links, kinds)."""
    x, total = np.zeros(gains.shape), np.empty(gains.shape[1])
    for _ in range(_MOST_SWEEPS):
        change, size = np.zeros(len(total)), np.zeros(len(total))
        for link in order:
            for kind in range(len(total)):
                total[kind] = gains[link, kind]
            for turn in range(starts[link], starts[link + 1]):
                for kind in range(len(total)):
                    total[kind] += chances[turn] * x[after[turn], kind]
            for kind in range(len(total)):
                change[kind] += abs(total[kind] - x[link, kind])
                size[kind] += abs(total[kind])
                x[link, kind] = total[kind]
        if not (change > max(precision, _SETTLED) * size).any():
            break
    return x


def load_route_kernels() -> None:
    """On a network with no links, so that compiling or loading them is not timed as part of a fit."""
    import scipy.sparse.csgraph
    import scipy.special  # noqa: F401

    turns, numbers, lanes, places = np.zeros(0, np.int64), np.zeros(0), np.zeros((0, LANES)), np.zeros(0, np.uint32)
    substitute(places, places, numbers, numbers, True, lanes)
    onward(turns, turns, numbers, lanes, lanes)
    paired(turns, turns, lanes, lanes)
    improve(turns, turns, numbers, np.zeros(0, bool), 1.0, turns, numbers, numbers)
    accumulate(turns, turns, numbers, lanes, turns, 0.0)
