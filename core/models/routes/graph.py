"""The part of a network that some journeys can use, numbered so that its matrix has sparse factors."""

from __future__ import annotations  # so that scipy loads its sparse solvers only when they are used

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from core.data.network import Roads
from core.formula import Array
from core.models.routes.soft import Pattern


@dataclass(frozen=True, eq=False)
class Graph:
    number: Array  # of each of the network's links
    turns: Array  # the network's turns that are kept, in this graph's order
    before: Array  # ascending
    after: Array
    head: Array  # each link's last node

    @classmethod
    def of(cls, roads: Roads, origins: Array, destinations: Array) -> Graph:
        """A loop that no journey can enter and leave has no bearing on whether the values exist."""
        size, before, after = len(roads.head), roads.before, roads.after
        entered = reached(matrix(before, after, 1.0, size), origins)
        left = reached(matrix(after, before, 1.0, size), np.flatnonzero(np.isin(roads.head, destinations)))
        turns = np.flatnonzero(np.isin(before, entered) & np.isin(after, left))
        small = matrix(before[turns], after[turns], 1 / (1 + np.bincount(before).max(initial=0)), size)
        number = factorise(small, "MMD_AT_PLUS_A").perm_c.astype(np.int64)
        turns = turns[np.argsort(number[before[turns]], kind="stable")]
        return cls(number, turns, number[before[turns]], number[after[turns]], roads.head[np.argsort(number)])

    def __len__(self) -> int:
        return len(self.head)

    def matrix(self, entries: Array | float) -> scipy.sparse.csr_array:
        return scipy.sparse.csr_array(
            (np.broadcast_to(entries, len(self.after)), self.after, self.starts), (len(self),) * 2
        )

    @cached_property
    def starts(self) -> Array:
        """Where each link's turns begin."""
        return np.searchsorted(self.before, np.arange(len(self) + 1))

    def connects(self, links: Array, nodes: Array) -> Array:
        """Whether there is a route from each link to its node."""
        backwards, found = matrix(self.after, self.before, 1.0, len(self)), np.zeros(len(links), dtype=bool)
        for node in np.unique(nodes):
            found[nodes == node] = np.isin(links[nodes == node], reached(backwards, np.flatnonzero(self.head == node)))
        return found

    def by_link(self, entries: Array) -> scipy.sparse.csr_array:
        """(links, turns): it sums over the turns that leave each link."""
        return scipy.sparse.csr_array((entries, np.arange(len(entries)), self.starts), (len(self), len(entries)))

    @cached_property
    def entering(self) -> tuple[Array, Array]:
        """The turns in the order of the links that they enter, and before that where each link's begin."""
        turns = np.argsort(self.after, kind="stable")
        return np.searchsorted(self.after[turns], np.arange(len(self) + 1)), turns

    @cached_property
    def pattern(self) -> Pattern:
        """Where the factors have entries, from those of a random walk, in which none is too small to see."""
        factors = triangles(factorise(self.matrix(0.999 / np.diff(self.starts)[self.before])))
        filled = (abs(factors[0]) + abs(factors[1])).tocsr().sorted_indices()
        diagonal = np.flatnonzero(filled.indices == np.repeat(np.arange(len(self)), np.diff(filled.indptr)))
        return filled.indptr.astype(np.int64), diagonal, filled.indices.astype(np.uint32)


def matrix(rows: Array, columns: Array, entries: Array | float, size: int) -> scipy.sparse.csr_array:
    return scipy.sparse.csr_array((np.broadcast_to(entries, len(rows)), (rows, columns)), (size, size))


def reached(steps: scipy.sparse.csr_array, sources: Array) -> Array:
    """The sources and all that lies beyond them."""
    size, ends = steps.shape[0], np.append(steps.indices, sources)
    rooted = scipy.sparse.csr_array(
        (np.ones(len(ends)), ends, np.append(steps.indptr, len(ends))), (size + 1, size + 1)
    )
    return scipy.sparse.csgraph.breadth_first_order(rooted, size, return_predecessors=False)[1:].astype(np.int64)


def factorise(steps: scipy.sparse.csr_array, ordering: str = "NATURAL") -> scipy.sparse.linalg.SuperLU:
    """Of I - steps, with its pivots on the diagonal. Raises RuntimeError if it is singular."""
    system = (scipy.sparse.eye_array(steps.shape[0]) - steps).tocsc()
    return scipy.sparse.linalg.splu(
        system, ordering, diag_pivot_thresh=0, relax=1, panel_size=1, options={"SymmetricMode": True}
    )


def triangles(factors: scipy.sparse.linalg.SuperLU) -> tuple[scipy.sparse.csc_array, scipy.sparse.csc_array]:
    """L and U in the matrix's own order, since SuperLU may shuffle rows that are independent."""
    back = factors.perm_c
    if (np.diff(back) == 1).all():
        return factors.L, factors.U
    return factors.L[back][:, back], factors.U[back][:, back]
