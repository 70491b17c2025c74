"""Values by soft value iteration, with Newton's steps. It works in logs, so it can discount and never underflows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.formula import Array
from core.models.routes import kernels, lanes
from core.models.routes.graph import Graph
from core.models.routes.solution import Factors, Solution
from core.results import Progress

_MOST_ROUNDS = 200
_SETTLED = 1e-13
_NEAR = 2  # of utility at one link; earlier values that are further off might send trips round a loop for ever
_BRISK = 0.1  # while each step leaves only this share of the gap, the last factors will do for the next
_REMEMBERED = 1 << 25  # values


class Memory:
    """The latest values toward some destinations. A search moves little, so they save most of Newton's steps."""

    def __init__(self, graph: Graph, nodes: Array) -> None:
        self._values: dict[int, Array | None] = dict.fromkeys(np.unique(nodes)[: _REMEMBERED // len(graph)].tolist())

    def recall(self, nodes: Array) -> Array | None:
        found = [each for node in nodes if (each := self._values.get(node)) is not None]
        return np.transpose(found) if len(found) == len(nodes) else None

    def keep(self, nodes: Array, value: Array) -> None:
        columns = zip(nodes, value.astype(np.float32).T, strict=True)
        self._values.update((node, column.copy()) for node, column in columns if node in self._values)


@dataclass(frozen=True, eq=False)
class Policy:
    """Each destination has chances of its own, and so a matrix of its own. They share a pattern, and run in lanes."""

    graph: Graph
    utility: Array
    discount: float
    memory: Memory | None
    progress: Progress

    def toward(self, nodes: Array, whole_trips: bool = False) -> Solution:
        """With `whole_trips`, the solution's flows count a trip's later steps in full."""
        graph, nodes = self.graph, np.resize(nodes, lanes.LANES)
        lower, upper = (lanes.empty(len(places)) for _, places in graph.fill)
        factors = Factors(graph.fill, lower, upper, lanes.empty(len(graph)), by_column=False)
        chances = lanes.empty(len(self.utility))
        value = self._settled(nodes, chances, factors)
        if self.memory:
            self.memory.keep(nodes, value)
        discount = 1.0 if whole_trips else self.discount
        self._factorise(chances, discount, factors)
        return Solution(graph, chances, lanes.full(len(graph), 1), value, discount, factors)

    def _settled(self, nodes: Array, chances: Array, factors: Factors) -> Array:
        """The values. It fills in their chances, and uses the factors for its work."""
        graph, value, gap = self.graph, lanes.empty(len(self.graph)), lanes.empty(len(self.graph))
        stop = lanes.full(len(graph), kernels.NEVER)
        stop[graph.ending(nodes)] = 0

        def distance() -> float:
            self.progress.check()
            kernels.improve(graph.leaving, self.utility, self.discount, stop, value, chances, gap)
            return float(max(gap.max(), -gap.min()))

        left = np.inf
        if self.memory and (earlier := self.memory.recall(nodes)) is not None:
            value[:] = earlier
            left = distance()
        if not left < (_NEAR if self.discount == 1 else np.inf):
            kernels.first_guess(graph.entering, graph.before, self.utility, self.discount, stop, value)
            left = distance()
        size, before = np.abs(value).max(initial=1, where=value > -np.inf), 0.0
        for _ in range(_MOST_ROUNDS):
            if not left > _SETTLED * size:
                break
            if not left < _BRISK * min(before, 1):
                self._factorise(chances, self.discount, factors)
            value += factors.solved(gap)
            before, left = left, distance()
        return value

    def _factorise(self, chances: Array, discount: float, factors: Factors) -> None:
        graph, row = self.graph, lanes.full(len(self.graph), 0)
        entries = factors.lower, factors.upper, factors.pivots
        for links in pairwise(graph.stages):
            self.progress.check()
            kernels.eliminate(graph.leaving, chances, discount, graph.fill, entries, links, row)
