"""Reads formulas as the grid's utilities see them."""

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array, Call, Labels, Node, numeric, to_text
from core.spec.terms import Grid


class Cells:
    """A utility is named by its column in the grid, and may serve many alternatives."""

    def __init__(self, grid: Grid, data: ChoiceData) -> None:
        self.grid, self.data = grid, data
        place = {name: position for position, name in enumerate(data.alternatives)}
        self._positions = {key: [place[name] for name in served] for key, served in grid.columns.items()}
        self._meanings: dict[tuple[Node, str], dict[Node, list[int]]] = {}

    def positions(self, *keys: str) -> list[int]:
        return [position for key in keys for position in self._positions[key]]

    def meanings(self, node: Node, key: str) -> dict[Node, list[int]]:
        """The formula in the file's columns, with the alternatives for which it reads so."""
        if (node, key) not in self._meanings:
            words, found = self.grid.words, dict[Node, list[int]]()
            alike: dict[int, Node] = {}  # zones share one set of attributes
            for name, position in zip(self.grid.columns[key], self._positions[key], strict=True):
                if (definition := id(words.setup.alternative(name))) not in alike:
                    alike[definition] = words.scope.resolve(to_text(node), "a term", name, self.grid.model.parameters)
                found.setdefault(alike[definition], []).append(position)
            self._meanings[node, key] = found
        return self._meanings[node, key]

    def meaning(self, node: Node, key: str) -> Node:
        """For the first of the utility's alternatives."""
        return next(iter(self.meanings(node, key)))

    def numbers(self, node: Node, key: str) -> Array:
        """(the utility's alternatives, situations), and 0 where one is unavailable."""
        own = self._positions[key]
        found = np.zeros((len(own), len(self.data)))
        for meaning, positions in self.meanings(node, key).items():
            found[np.searchsorted(own, positions)] = self.data.evaluator(np.array(positions)).numbers(meaning)
        np.copyto(found, 0, where=~self.data.available[own])
        return found

    def offered(self, node: Node, key: str) -> Array | Labels:
        """Its values in the cells of available alternatives."""
        own = self._positions[key]
        available, value = self.data.available[own], self.data.evaluator(np.array(own)).value(self.meaning(node, key))
        if isinstance(value, Labels) and (value.values or np.isnan(numeric(value)).mean() > 0.5):
            return Labels(np.broadcast_to(value.codes, available.shape)[available], value.labels, value.values)
        return self.numbers(node, key)[available]

    def product(self, key: str, *nodes: Node) -> frozenset[Node]:
        """The same for any way of writing one product."""
        return frozenset(each for node in nodes for each in _multiplied(self.meaning(node, key)))


def _multiplied(node: Node) -> list[Node]:
    if isinstance(node, Call) and node.op == "*":
        return [each for arg in node.args for each in _multiplied(arg)]
    return [node]
