"""Without discounting, exp(value) solves (I - M) z = b, so one factorisation serves every destination.

M holds exp(utility) of each turn, and b marks the links that end at the destination.
"""

from dataclasses import dataclass

import numpy as np

from core.formula import Array
from core.models.routes import lanes
from core.models.routes.graph import Graph, factorise, pattern_of, triangles
from core.models.routes.solution import SAFE, Factors, Solution


@dataclass(frozen=True, eq=False)
class Shared:
    graph: Graph
    odds: Array  # exp(utility) of each turn
    factors: Factors

    @classmethod
    def of(cls, graph: Graph, utility: Array) -> "Shared | None":
        """None where the values do not exist: then loops are so attractive that a trip would never end.

        They exist just where M's spectral radius is under 1, which is where every pivot is positive.
        """
        with np.errstate(over="ignore"):
            odds = np.exp(utility)
        try:
            found = factorise(graph.matrix(odds)) if np.isfinite(odds).all() else None
        except RuntimeError:
            return None
        if found is None or (found.perm_r != found.perm_c).any():
            return None
        lower, upper = triangles(found)
        if not ((pivots := upper.diagonal()) > 0).all():
            return None
        patterns = pattern_of(lower), pattern_of(upper)
        return cls(graph, odds, Factors(patterns, lower.data, upper.data, 1 / pivots, by_column=True))

    def toward(self, nodes: Array) -> Solution:
        z = lanes.full(len(self.graph), 0)
        z[self.graph.ending(nodes)] = 1
        if not self.factors.solved(z).max() < SAFE:
            z[:, ~(z.max(axis=0) < SAFE)] = 0
        return Solution(self.graph, self.odds, z, np.broadcast_to(0.0, z.shape), 1.0, self.factors)
