"""Utilities on a block of data, and their derivatives in the parameters.

What is linear in a parameter is evaluated once, only for the alternatives that it enters. The rest is
evaluated again at each set of values, with the formula's own derivatives.
"""

from collections.abc import Sequence

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.compiled import kernel
from core.formula import ONE, ZERO, Array, Name, Node, add, derivative, multiply, names, separate
from core.models.utility.structure.utilities import Group


class Plan:
    """Which rows a design has. A layer is one set of utilities; a mixed logit has one for each way draws enter."""

    def __init__(self, layers: Sequence[Sequence[Group]], parameters: Sequence[str], alternatives: int) -> None:
        self.parameters = parameters
        self.shape = (len(layers), alternatives)
        self.sources: dict[tuple[tuple[int, ...], Node], slice] = {}  # the rows that hold each formula
        self.height = 0
        number = {name: position for position, name in enumerate(parameters)}
        values: list[tuple[int, int, int]] = []
        slopes: list[tuple[int, int, int]] = []
        for layer, groups in enumerate(layers):
            for group in groups:
                terms, rest = separate(group.formula, number.keys())
                for factor, data in terms.items():
                    if isinstance(factor, Name):
                        entries = self._entries(layer, group, number[factor.name], data)
                        values += entries
                        slopes += entries
                    elif factor == ONE:
                        values += self._entries(layer, group, len(number), data)
                    else:
                        rest = add(rest, multiply(factor, data))
                values += self._entries(layer, group, len(number), rest)
                for name in sorted(names(rest) & number.keys()):
                    slopes += self._entries(layer, group, number[name], derivative(rest, name))
        # Each entry is (layer × alternatives + alternative, parameter, row); one past the last parameter is 1.
        self.values = np.array(values, dtype=np.int64).reshape(-1, 3)
        self.slopes = np.array(sorted(slopes), dtype=np.int64).reshape(-1, 3)
        self.steady = [source for source in self.sources if names(source[1]).isdisjoint(number)]
        self.changing = [source for source in self.sources if not names(source[1]).isdisjoint(number)]
        self.curved = [name for name in parameters if any(name in names(formula) for _, formula in self.changing)]
        self.has_offset = bool((self.values[:, 1] == len(number)).any())

    def _entries(self, layer: int, group: Group, parameter: int, formula: Node) -> list[tuple[int, int, int]]:
        if formula == ZERO:
            return []
        key = (group.positions, formula)
        if key not in self.sources:
            self.sources[key] = slice(self.height, self.height + len(group.positions))
            self.height += len(group.positions)
        first, offset = self.sources[key].start, layer * self.shape[1]
        return [(offset + position, parameter, first + i) for i, position in enumerate(group.positions)]


class Design:
    def __init__(self, plan: Plan, data: ChoiceData) -> None:
        self.plan, self._data = plan, data
        self._rows = np.zeros((plan.height, len(data)))
        self._fill(plan.steady, {})

    def _fill(self, sources: list[tuple[tuple[int, ...], Node]], given: dict[str, float]) -> None:
        current = None
        for positions, formula in sources:
            if positions is not current:
                current, index = positions, Group.index_of(positions)
                evaluator, available = self._data.evaluator(index, given), self._data.available[index]
            np.copyto(self._rows[self.plan.sources[positions, formula]], evaluator.numbers(formula), where=available)

    def utilities(self, values: Array) -> Array:
        """(layers, alternatives, situations), 0 where unavailable. The methods below then hold at `values`."""
        if self.plan.changing:
            self._fill(self.plan.changing, dict(zip(self.plan.parameters, values.tolist(), strict=True)))
        out = np.zeros((*self.plan.shape, len(self._data)))
        _combine(self.plan.values, self._rows, np.append(values, 1.0), out.reshape(-1, len(self._data)))
        return out

    def scores(self, slopes: Array) -> Array:
        """From derivatives in the utilities to derivatives in the parameters, (parameters, situations)."""
        out = np.zeros((len(self.plan.parameters), len(self._data)))
        _pull_back(self.plan.slopes, self._rows, slopes.reshape(-1, len(self._data)), out)
        return out

    def changes(self, step: Array) -> Array:
        """How the utilities move with a step in the parameters, to first order."""
        out = np.zeros((self.plan.shape[1], len(self._data)))
        _combine(self.plan.slopes, self._rows, step, out)
        return out

    def moments(self, weight: Array) -> Array:
        """Σ weight × (∂V/∂θ)(∂V/∂θ)ᵀ over alternatives and situations."""
        out = np.zeros((len(self.plan.parameters),) * 2)
        _cross_products(self.plan.slopes, self._rows, weight, out)
        return out + out.T


@kernel
def _combine(entries: Array, rows: Array, coefficients: Array, out: Array) -> None:
    for entry in range(len(entries)):
        target, coefficient, row = out[entries[entry, 0]], coefficients[entries[entry, 1]], rows[entries[entry, 2]]
        for i in range(len(row)):
            target[i] += coefficient * row[i]


@kernel
def _pull_back(entries: Array, rows: Array, slopes: Array, out: Array) -> None:
    for entry in range(len(entries)):
        slope, target, row = slopes[entries[entry, 0]], out[entries[entry, 1]], rows[entries[entry, 2]]
        for i in range(len(row)):
            target[i] += slope[i] * row[i]


@kernel
def _cross_products(entries: Array, rows: Array, weights: Array, out: Array) -> None:
    """Half of a symmetric matrix. The entries are sorted by alternative."""
    for a in range(len(entries)):
        weight, first = weights[entries[a, 0]], rows[entries[a, 2]]
        b = a
        while b < len(entries) and entries[b, 0] == entries[a, 0]:
            second, total = rows[entries[b, 2]], 0.0
            for i in range(len(first)):
                total += weight[i] * first[i] * second[i]
            out[entries[a, 1], entries[b, 1]] += total / 2 if a == b else total
            b += 1
