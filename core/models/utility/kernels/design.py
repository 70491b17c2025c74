"""Utilities on a block of data, and their derivatives in the parameters.

What is linear in a parameter is evaluated once, only for the alternatives that it enters. The rest is
evaluated again at each set of values, with the formula's own derivatives.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.compiled import add_multiple, kernel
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


class Terms(NamedTuple):
    """A design at one set of values, as kernels read it."""

    values: Array
    slopes: Array
    rows: Array
    coefficients: Array  # the parameters, and then 1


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

    def at(self, values: Array) -> Terms:
        """It holds until this design is next asked for other values."""
        if self.plan.changing:
            self._fill(self.plan.changing, dict(zip(self.plan.parameters, values.tolist(), strict=True)))
        return Terms(self.plan.values, self.plan.slopes, self._rows, np.array([*values.tolist(), 1.0]))


@kernel
def utilities_of(terms: Terms, slots: int) -> Array:
    """(layers × alternatives, situations), and 0 where an alternative is unavailable."""
    out = np.zeros((slots, terms.rows.shape[1]))
    for entry in range(len(terms.values)):
        slot, parameter, source = terms.values[entry]
        add_multiple(out[slot], terms.coefficients[parameter], terms.rows[source])
    return out


@kernel
def scores_of(terms: Terms, slopes: Array) -> Array:
    """From derivatives in the utilities to derivatives in the parameters, (parameters, situations)."""
    out = np.zeros((len(terms.coefficients) - 1, terms.rows.shape[1]))
    for entry in range(len(terms.slopes)):
        slot, parameter, source = terms.slopes[entry]
        slope, target, row = slopes[slot], out[parameter], terms.rows[source]
        for i in range(len(row)):
            target[i] += slope[i] * row[i]
    return out


@kernel
def moments_of(terms: Terms, weights: Array) -> Array:
    """Σ weight × (∂V/∂θ)(∂V/∂θ)ᵀ over alternatives and situations."""
    entries, out = terms.slopes, np.zeros((len(terms.coefficients) - 1, len(terms.coefficients) - 1))
    for a in range(len(entries)):
        weight, first = weights[entries[a, 0]], terms.rows[entries[a, 2]]
        b = a
        while b < len(entries) and entries[b, 0] == entries[a, 0]:  # they are sorted by alternative
            second, total = terms.rows[entries[b, 2]], 0.0
            for i in range(len(first)):
                total += weight[i] * first[i] * second[i]
            out[entries[a, 1], entries[b, 1]] += total
            out[entries[b, 1], entries[a, 1]] += total if b > a else 0.0
            b += 1
    return out
