"""A list of formulas of the parameters alone, with their derivatives."""

from collections.abc import Sequence

import numpy as np

from core.formula import ZERO, Array, Evaluator, Node, derivative, names


class Formulas:
    def __init__(self, nodes: Sequence[Node], parameters: Sequence[str]) -> None:
        self._nodes, self._parameters = nodes, parameters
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
        full = np.zeros((len(self._nodes), len(at)))
        full[:, self.used] = self.slopes(at).T
        return full

    def _evaluated(self, at: Array) -> tuple[Array, Array]:
        latest = self._latest
        if latest is None or latest[0] != at.tobytes():
            evaluator = Evaluator(dict(zip(self._parameters, at.tolist(), strict=True)).__getitem__)
            slopes = np.zeros((len(self.used), len(self._nodes)))
            for cell, slope in self._slopes.items():
                slopes[cell] = evaluator.numbers(slope)
            values = np.array([evaluator.numbers(node) for node in self._nodes], dtype=float)
            latest = self._latest = at.tobytes(), values, slopes
        return latest[1:]
