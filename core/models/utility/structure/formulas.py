"""A list of formulas of the parameters alone, with their derivatives."""

from collections.abc import Sequence

import numpy as np

from core.formula import ZERO, Array, Evaluator, Node, Number, derivative, names


class Formulas:
    def __init__(self, nodes: Sequence[Node], parameters: Sequence[str]) -> None:
        self._parameters = parameters
        self._numbers = np.array([node.value if isinstance(node, Number) else np.nan for node in nodes], dtype=float)
        self._others = {i: node for i, node in enumerate(nodes) if not isinstance(node, Number)}
        read = frozenset().union(*map(names, nodes))
        self.used = [number for number, name in enumerate(parameters) if name in read]
        row = {parameters[number]: position for position, number in enumerate(self.used)}
        slopes = {(row[name], i): derivative(node, name) for i, node in enumerate(nodes) for name in names(node)}
        self._slopes = {cell: slope for cell, slope in slopes.items() if slope != ZERO}
        self._latest: tuple[bytes, Array, Array] | None = None  # every block asks for the same values

    def values(self, at: Array) -> Array:
        return self._evaluated(at)[0]

    def slopes(self, at: Array) -> Array:
        """(used parameters, formulas)"""
        return self._evaluated(at)[1]

    def jacobian(self, at: Array) -> Array:
        """(formulas, parameters)"""
        full = np.zeros((len(self._numbers), len(at)))
        full[:, self.used] = self.slopes(at).T
        return full

    def _evaluated(self, at: Array) -> tuple[Array, Array]:
        latest = self._latest
        if latest is None or latest[0] != at.tobytes():
            evaluator = Evaluator(dict(zip(self._parameters, at.tolist(), strict=True)).__getitem__)
            values, slopes = self._numbers.copy(), np.zeros((len(self.used), len(self._numbers)))
            for place, node in self._others.items():
                values[place] = evaluator.numbers(node)
            for cell, slope in self._slopes.items():
                slopes[cell] = evaluator.numbers(slope)
            latest = self._latest = at.tobytes(), values, slopes
        return latest[1:]
