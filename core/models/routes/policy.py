"""One destination's values by soft value iteration. It works in logs, so it can discount and never underflows."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from core.formula import Array
from core.models.routes import kernels
from core.models.routes.graph import Graph, factorise

_MOST_ROUNDS = 200
_SETTLED = 1e-13
_ROUGH = 1e-2


@dataclass(frozen=True, eq=False)
class Policy:
    graph: Graph
    discount: float
    value: Array  # of each link: the expected utility of the rest of the trip; -inf if it can't be finished
    chances: Array  # of each turn, given the link before it
    order: Array  # the links that have a value, the best first

    @classmethod
    def of(cls, graph: Graph, utility: Array, discount: float, node: int) -> "Policy":
        """Between sweeps, the current choices are followed to their end, which saves most of the logarithms."""
        order, stops, value = graph.leading_to(node), graph.head == node, np.full(len(graph), -np.inf)
        sweep = partial(kernels.improve, graph.starts, graph.after, utility, stops, discount)
        sweep(order, value, value)
        better, gap = value.copy(), np.zeros((len(graph), 1))
        for _ in range(_MOST_ROUNDS):
            order = order[np.argsort(-value[order], kind="stable")]
            chances = sweep(order, value, better)
            gap[order, 0] = better[order] - value[order]
            if not np.abs(gap).max() > _SETTLED * np.abs(value[order]).max(initial=1):
                break
            value += kernels.accumulate(graph.starts, graph.after, discount * chances, gap, order, _ROUGH)[:, 0]
        return cls(graph, discount, value, chances, order)

    def slopes(self, attributes: Array) -> Array:
        """(links, kinds): how the values change as each attribute of (turns, kinds) is added to the utility."""
        graph = self.graph
        gains = np.zeros((len(graph), attributes.shape[1]))
        for kind, attribute in enumerate(attributes.T):
            gains[:, kind] = np.bincount(graph.before, self.chances * attribute, len(graph))
        return kernels.accumulate(graph.starts, graph.after, self.discount * self.chances, gains, self.order, 0.0)

    def flows(self, links: Array, trips: Array) -> Array:
        """How often each turn is made by so many trips from these links. NaN if they would wander for ever."""
        try:
            factors = factorise(self.graph.matrix(self.chances))
        except RuntimeError:
            return np.full(len(self.chances), np.nan)
        return factors.solve(np.bincount(links, trips, len(self.graph)), "T")[self.graph.before] * self.chances
