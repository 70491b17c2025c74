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
from core.models.routes.graph import Graph, factorise, triangles

_SAFE = 1e250  # beyond this either way, exp(value) may have lost its digits
_Triangle = tuple[Array, Array, Array, bool]  # as `kernels.substitute` takes it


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
        return cls(graph, odds, *triangles(factors))

    @cached_property
    def direct(self) -> tuple[_Triangle, _Triangle]:
        return _triangle(self.lower, False), _triangle(self.upper, True)

    @cached_property
    def transposed(self) -> tuple[_Triangle, _Triangle]:
        return _triangle(self.upper.T, False), _triangle(self.lower.T, True)

    def sums(self, nodes: Array) -> Sums:
        """For these destinations, in ascending order."""
        z = np.zeros((len(self.graph), kernels.LANES))
        ending = np.flatnonzero(np.isin(self.graph.head, nodes))
        z[ending, np.searchsorted(nodes, self.graph.head[ending])] = 1
        if not _solved(self.direct, z).max() < _SAFE:
            z[:, ~(z.max(axis=0) < _SAFE)] = 0
        return Sums(self, z)


@dataclass(frozen=True, eq=False)
class Sums:
    factors: Factors
    z: Array  # (links, LANES): exp(utility) summed over all routes to each destination

    def at(self, links: Array, lanes: Array) -> Array:
        """The values; -inf where z is out of range."""
        return np.log(np.where(self.z[links, lanes] > 1 / _SAFE, self.z[links, lanes], 0))

    def slopes(self, attribute: Array, links: Array, lanes: Array) -> Array:
        """How the values change as this attribute of the turns is added to their utility."""
        factors, change = self.factors, np.zeros(self.z.shape)
        kernels.onward(factors.graph.before, factors.graph.after, factors.odds * attribute, self.z, change)
        return _solved(factors.direct, change)[links, lanes] / self.z[links, lanes]

    def flows(self, links: Array, lanes: Array, trips: Array) -> Array:
        """How often each turn is made by so many trips from these links."""
        factors, visits = self.factors, np.zeros(self.z.shape)
        np.add.at(visits, (links, lanes), trips / self.z[links, lanes])
        _solved(factors.transposed, visits)
        return factors.odds * kernels.paired(factors.graph.before, factors.graph.after, visits, self.z)


def _triangle(factor: scipy.sparse.sparray, is_upper: bool) -> _Triangle:
    rows = factor.tocsr()
    return rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32), rows.data, is_upper


def _solved(triangles: tuple[_Triangle, _Triangle], x: Array) -> Array:
    for triangle in triangles:
        kernels.substitute(*triangle, x)
    return x
