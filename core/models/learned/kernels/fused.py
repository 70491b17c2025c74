"""Runs trained layers on a few situations at a time, so that hidden units never leave the processor's cache.

Layers this narrow spend most of torch's time on moving their units to and from memory.
"""

from typing import Any, NamedTuple

import numpy as np

from core.estimation.compiled import aligned, inner, kernel
from core.formula import Array

_TILE = 4  # so many outputs take in so many inputs at once
_LANES, _FEWEST_LANES = 128, 32  # situations side by side


class Part(NamedTuple):
    """Rows of the workspace: an input for each owner and member, or a sum for those whose turn it is."""

    first: int
    owners: int
    by_owner: int = 0  # how many rows further on the next one's are
    by_member: int = 0


# A step adds the product of some weights and a part to a sum.
_FIELDS = "weights owners members outputs inputs source source_owners by_owner by_member target turns opens rectifies"
_STEP = np.dtype([(name, np.int64) for name in _FIELDS.split()])


def tiled(weights: Array, bias: Array | float = 0) -> Array:
    """(owners, members, outputs, inputs), padded to whole tiles, with the bias as a last input."""
    *sets, outputs, inputs = weights.shape
    padded = np.zeros((*sets, _whole(outputs), _whole(inputs) + 1))
    padded[..., :outputs, :inputs], padded[..., :outputs, -1] = weights, bias
    return padded


def _whole(rows: int) -> int:
    return rows + -rows % _TILE


class Program:
    """A workspace with a row for each input and unit, and the steps that fill it."""

    def __init__(self) -> None:
        self._height = 0
        self._inputs: dict[int, tuple[Part, Array]] = {}
        self._weights: list[Array] = []
        self._steps: list[tuple[int, ...]] = []

    def read(self, key: int, values: Array) -> Part:
        """Takes in (owners or 1, members or 1, features, situations), once for each key."""
        if key not in self._inputs:
            owners, members, rows = *values.shape[:2], _whole(values.shape[2])
            self._inputs[key] = Part(self._height, owners, (owners > 1) * members * rows, (members > 1) * rows), values
            self._height += owners * members * rows
        return self._inputs[key][0]

    def add(self, products: list[tuple[Array, Part]], rectified: bool) -> Part:
        """The sum of some tiled weights, each times a part."""
        total = Part(self._height, max(max(len(weights), part.owners) for weights, part in products))
        for number, (weights, part) in enumerate(products):
            start, opens, closes = sum(map(len, self._weights)), number == 0, number == len(products) - 1
            self._steps.append((start, *weights.shape, *part, total.first, total.owners, opens, closes and rectified))
            self._weights.append(weights.ravel())
        self._height += products[0][0].shape[2]
        return total

    def run(self, total: Part, outputs: int) -> Array:
        """The last sum that was added: (owners, members, outputs, situations)."""
        rows, inputs = [], []
        for part, values in self._inputs.values():
            owner, member, feature = np.ix_(*map(np.arange, values.shape[:3]))
            rows.append((part.first + owner * part.by_owner + member * part.by_member + feature).ravel())
            inputs.append(values.reshape(len(rows[-1]), values.shape[3]))
        steps, whole = np.array(self._steps, _STEP), np.concatenate(inputs) if inputs[1:] else inputs[0]
        out = np.empty((total.owners, steps["members"][0], outputs, whole.shape[1]))
        _run(steps, np.concatenate(self._weights), np.ascontiguousarray(whole), np.concatenate(rows), self._height, out)
        return out


@kernel
def _run(steps: Array, weights: Array, inputs: Array, rows: Array, height: int, out: Array) -> None:
    owners, members, outputs, situations = out.shape
    lanes = min(_LANES, situations + -situations % _FEWEST_LANES)
    space, is_live = aligned(1, height, lanes)[0], np.zeros(height, np.bool_)
    space[:] = 0
    for step in steps:
        is_live[step.target : step.target + step.outputs] = True
    for first in range(0, situations, _LANES):
        some = min(lanes, situations - first)
        for number, row in enumerate(rows):
            is_live[row] = _copy(inputs[number, first : first + some], space[row])
        for member in range(members):
            for owner in range(owners):
                for step in steps:
                    if owner < step.turns:  # what all alternatives share stays from the first one's turn
                        own = step.weights + (owner % step.owners * members + member) * step.outputs * step.inputs
                        source = step.source + owner * step.by_owner + member * step.by_member
                        _multiply(step, weights[own:], space[source:], is_live[source:], space[step.target :])
                for unit in range(outputs):
                    _copy(space[steps[-1].target + unit, :some], out[owner, member, unit, first : first + some])


@inner
def _copy(source: Array, target: Array) -> bool:
    """False if all are 0, as the features of an attribute are for an alternative that lacks it."""
    is_live = False
    for lane in range(len(source)):
        target[lane] = source[lane]
        is_live |= source[lane] != 0
    return is_live


@inner
def _multiply(step: Any, weights: Array, x: Array, is_live: Array, y: Array) -> None:
    """A tile's 16 weights stay in registers while the lanes go by."""
    size = step.inputs
    for unit in range(0, step.outputs, _TILE):
        y0, y1, y2, y3 = y[unit], y[unit + 1], y[unit + 2], y[unit + 3]
        for row in range(unit, unit + _TILE):
            bias, total = weights[(row + 1) * size - 1], y[row]
            for lane in range(len(total)):
                total[lane] = bias if step.opens else bias + total[lane]
        for i in range(0, size - 1, _TILE):
            if not (is_live[i] or is_live[i + 1] or is_live[i + 2] or is_live[i + 3]):
                continue
            at = unit * size + i
            a, b = _four(weights, at), _four(weights, at + size)
            c, d = _four(weights, at + 2 * size), _four(weights, at + 3 * size)
            x0, x1, x2, x3 = x[i], x[i + 1], x[i + 2], x[i + 3]
            for lane in range(len(y0)):
                p, q, r, s = x0[lane], x1[lane], x2[lane], x3[lane]
                y0[lane] += a[0] * p + a[1] * q + a[2] * r + a[3] * s
                y1[lane] += b[0] * p + b[1] * q + b[2] * r + b[3] * s
                y2[lane] += c[0] * p + c[1] * q + c[2] * r + c[3] * s
                y3[lane] += d[0] * p + d[1] * q + d[2] * r + d[3] * s
        for row in range(unit, unit + _TILE * step.rectifies):
            total = y[row]
            for lane in range(len(total)):
                total[lane] = 0.0 if total[lane] < 0 else total[lane]


@inner
def _four(values: Array, first: int) -> tuple[float, float, float, float]:
    return values[first], values[first + 1], values[first + 2], values[first + 3]
