"""Values by soft value iteration, with Newton's steps. It works in logs, so it can discount and never underflows."""

from dataclasses import dataclass

import numpy as np

from core.formula import Array
from core.models.routes import soft
from core.models.routes.graph import Graph
from core.results import Progress

_MOST_ROUNDS = 100
_SETTLED = 1e-13


@dataclass(frozen=True, eq=False)
class Policy:
    """Arrays have a lane for each of a few destinations."""

    graph: Graph
    value: Array  # of each link: the expected utility of the rest of the trip; -inf if it can't be finished
    chances: Array  # of each turn, given the link before it
    _factors: Array

    @classmethod
    def of(cls, graph: Graph, utility: Array, discount: float, nodes: Array, progress: Progress) -> "Policy":
        stops = graph.head[:, None] == np.resize(nodes, soft.LANES)
        value, gap, chances = np.empty(stops.shape), np.empty(stops.shape), np.empty((len(utility), soft.LANES))
        factors = np.empty((len(graph.pattern[2]), soft.LANES))
        soft.first_guess(*graph.entering, graph.before, utility, discount, stops, value)
        size = np.abs(value[value > -np.inf]).max(initial=1)
        for _ in range(_MOST_ROUNDS):
            progress.check()
            soft.improve(graph.starts, graph.after, utility, discount, stops, value, chances, gap)
            soft.eliminate(graph.pattern, graph.starts, graph.after, chances, discount, factors)
            if not max(gap.max(), -gap.min()) > _SETTLED * size:
                break
            soft.solve(graph.pattern, factors, False, gap)
            value += gap
        return cls(graph, value, chances, factors)

    def at(self, links: Array, lanes: Array) -> Array:
        return self.value[links, lanes]

    def slopes(self, attribute: Array, links: Array, lanes: Array) -> Array:
        """How the values change as this attribute of the turns is added to their utility."""
        change = self.graph.by_link(attribute) @ self.chances
        soft.solve(self.graph.pattern, self._factors, False, change)
        return change[links, lanes]

    def flows(self, links: Array, lanes: Array, trips: Array) -> Array:
        """How often each turn is made by so many trips from these links. No later step counts for less here."""
        graph, factors, visits = self.graph, np.empty(self._factors.shape), np.zeros(self.value.shape)
        soft.eliminate(graph.pattern, graph.starts, graph.after, self.chances, 1.0, factors)
        np.add.at(visits, (links, lanes), trips)
        soft.solve(graph.pattern, factors, True, visits)
        return np.einsum("tl,tl->t", visits[graph.before], self.chances)
