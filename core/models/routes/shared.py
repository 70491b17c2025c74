"""Without discounting, exp(value) solves (I - M) z = b, so one factorisation serves every destination.

M holds exp(utility) of each turn, and b marks the links that end at the destination.
"""

from __future__ import annotations  # so that scipy loads its sparse solvers only when they are used

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from core.formula import Array
from core.models.routes import kernels
from core.models.routes.graph import Graph, factorise

_Triangle = tuple[Array, Array, Array, Array, bool]  # as `kernels.substitute` takes it


@dataclass(frozen=True, eq=False)
class Factors:
    graph: Graph
    odds: Array  # exp(utility) of each turn
    lower: scipy.sparse.csc_array
    upper: scipy.sparse.csc_array

    @classmethod
    def of(cls, graph: Graph, utility: Array) -> Factors | None:
        """None where the values do not exist: then loops are so attractive that a trip would never end.

        They exist just where M's spectral radius is under 1, which is where every pivot is positive.
        """
        with np.errstate(over="ignore"):
            odds = np.exp(utility)
        try:
            factors = factorise(graph.matrix(odds)) if np.isfinite(odds).all() else None
        except RuntimeError:
            return None
        if factors is None or (factors.perm_r != factors.perm_c).any() or not (factors.U.diagonal() > 0).all():
            return None
        back = factors.perm_c  # SuperLU may shuffle independent rows
        if (back != np.arange(len(back))).any():
            return cls(graph, odds, factors.L[back][:, back], factors.U[back][:, back])
        return cls(graph, odds, factors.L, factors.U)

    @cached_property
    def _direct(self) -> tuple[_Triangle, _Triangle]:
        return _triangle(self.lower, False), _triangle(self.upper, True)

    @cached_property
    def _transposed(self) -> tuple[_Triangle, _Triangle]:
        return _triangle(self.upper.T, False), _triangle(self.lower.T, True)

    def sums(self, nodes: Array) -> Array:
        """z of (links, LANES): for each of these destinations, exp(utility) summed over all routes to it."""
        z = np.zeros((len(self.graph), kernels.LANES))
        ending = np.flatnonzero(np.isin(self.graph.head, nodes))
        z[ending, np.searchsorted(nodes, self.graph.head[ending])] = 1
        return _solved(self._direct, z)

    def slopes(self, z: Array, attribute: Array) -> Array:
        """How z changes as this attribute of the turns is added to their utility."""
        change = np.zeros(z.shape)
        kernels.onward(self.graph.before, self.graph.after, self.odds * attribute, z, change)
        return _solved(self._direct, change)

    def flows(self, z: Array, links: Array, lanes: Array, trips: Array) -> Array:
        """How often each turn is made by so many trips from these links. One solve, however many parameters."""
        visits = np.zeros(z.shape)
        np.add.at(visits, (links, lanes), trips / z[links, lanes])
        return self.odds * kernels.paired(self.graph.before, self.graph.after, _solved(self._transposed, visits), z)


def _triangle(factor: scipy.sparse.sparray, is_upper: bool) -> _Triangle:
    rest = (scipy.sparse.triu(factor, 1) if is_upper else scipy.sparse.tril(factor, -1)).tocsr()
    return rest.indptr.astype(np.uint32), rest.indices.astype(np.uint32), rest.data, 1 / factor.diagonal(), is_upper


def _solved(triangles: tuple[_Triangle, _Triangle], x: Array) -> Array:
    for triangle in triangles:
        kernels.substitute(*triangle, x)
    return x
