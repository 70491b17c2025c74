"""Values by soft value iteration, with Newton's steps. It works in logs, so it can discount and never underflows."""

from dataclasses import dataclass, replace

import numpy as np

from core.formula import Array
from core.models.routes import soft
from core.models.routes.graph import Graph
from core.results import Progress

_MOST_ROUNDS = 100
_SETTLED = 1e-13
_NEAR = 2  # of utility at one link; from further off, earlier values might send trips round a loop for ever
_REMEMBERED = 1 << 25  # values


class Memory:
    """The latest values toward some destinations. A search moves little, so they save most of Newton's steps."""

    def __init__(self, graph: Graph, nodes: Array) -> None:
        self._values: dict[int, Array | None] = dict.fromkeys(np.unique(nodes)[: _REMEMBERED // len(graph)].tolist())

    def recall(self, nodes: Array) -> Array | None:
        found = [each for node in nodes if (each := self._values.get(node)) is not None]
        return np.stack(found, axis=1).astype(float) if len(found) == len(nodes) else None

    def keep(self, nodes: Array, value: Array) -> None:
        columns = zip(nodes, value.T, strict=True)
        self._values.update((node, column.astype(np.float32)) for node, column in columns if node in self._values)


@dataclass(frozen=True, eq=False)
class Policy:
    """Arrays have a lane for each of a few destinations."""

    graph: Graph
    value: Array  # of each link: the expected utility of the rest of the trip; -inf if it can't be finished
    chances: Array  # of each turn, given the link before it
    _factors: Array

    @classmethod
    def of(
        cls, graph: Graph, utility: Array, discount: float, nodes: Array, progress: Progress, memory: Memory | None
    ) -> "Policy":
        nodes = np.resize(nodes, soft.LANES)
        stops = graph.head[:, None] == nodes
        gap, chances = np.empty(stops.shape), np.empty((len(utility), soft.LANES))
        factors = np.empty((len(graph.pattern[2]), soft.LANES))

        def distance(value: Array) -> float:
            progress.check()
            soft.improve(graph.starts, graph.after, utility, discount, stops, value, chances, gap)
            return float(max(gap.max(), -gap.min()))

        value = memory.recall(nodes) if memory else None
        if value is None or not (left := distance(value)) < _NEAR:
            value = np.empty(stops.shape)
            soft.first_guess(*graph.entering, graph.before, utility, discount, stops, value)
            left = distance(value)
        size = np.abs(value[value > -np.inf]).max(initial=1)
        for _ in range(_MOST_ROUNDS):
            soft.eliminate(graph.pattern, graph.starts, graph.after, chances, discount, factors)
            if not left > _SETTLED * size:
                break
            soft.solve(graph.pattern, factors, False, gap)
            value += gap
            left = distance(value)
        if memory:
            memory.keep(nodes, value)
        return cls(graph, value, chances, factors)

    def undiscounted(self) -> "Policy":
        """The same chances, for `flows` in which no later step counts for less."""
        graph, factors = self.graph, np.empty(self._factors.shape)
        soft.eliminate(graph.pattern, graph.starts, graph.after, self.chances, 1.0, factors)
        return replace(self, _factors=factors)

    def at(self, links: Array, lanes: Array) -> Array:
        return self.value[links, lanes]

    def slopes(self, attribute: Array, links: Array, lanes: Array) -> Array:
        """How the values change as this attribute of the turns is added to their utility."""
        change = self.graph.by_link(attribute) @ self.chances
        soft.solve(self.graph.pattern, self._factors, False, change)
        return change[links, lanes]

    def flows(self, links: Array, lanes: Array, trips: Array) -> Array:
        """How often each turn is made by so many trips from these links, each later step counting for less."""
        visits = np.zeros(self.value.shape)
        np.add.at(visits, (links, lanes), trips)
        soft.solve(self.graph.pattern, self._factors, True, visits)
        return np.einsum("tl,tl->t", visits[self.graph.before], self.chances)
