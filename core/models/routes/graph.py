"""The part of a network that some journeys can use, numbered so that its matrix has sparse factors."""

from __future__ import annotations  # so that scipy loads its sparse solvers only when they are used

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from core.data.network import Roads
from core.formula import Array
from core.models.routes.kernels import Pattern
from core.results import Progress

_UNPIVOTED = {"diag_pivot_thresh": 0, "relax": 1, "panel_size": 1, "options": {"SymmetricMode": True}}
_STAGE = 2e7  # products, between one look for Cancel and the next


@dataclass(frozen=True, eq=False)
class Graph:
    number: Array  # of each of the network's links
    turns: Array  # the network's turns that are kept, in this graph's order
    before: Array  # ascending
    after: Array
    head: Array  # each link's last node

    @classmethod
    def of(cls, roads: Roads, origins: Array, destinations: Array, progress: Progress) -> Graph:
        """A loop that no journey can enter and leave has no bearing on whether the values exist."""
        size, before, after = len(roads.head), roads.before, roads.after
        entered = reached(matrix(before, after, 1.0, size), origins)
        left = reached(matrix(after, before, 1.0, size), np.flatnonzero(np.isin(roads.head, destinations)))
        turns = np.flatnonzero(np.isin(before, entered) & np.isin(after, left))
        small = matrix(before[turns], after[turns], 1 / (1 + np.bincount(before).max(initial=0)), size)
        progress.check()
        number = _ordering(small)
        turns = turns[np.argsort(number[before[turns]], kind="stable")]
        return cls(number, turns, number[before[turns]], number[after[turns]], roads.head[np.argsort(number)])

    def __len__(self) -> int:
        return len(self.head)

    def matrix(self, entries: Array | float) -> scipy.sparse.csr_array:
        return matrix(self.before, self.after, entries, len(self))

    @cached_property
    def leaving(self) -> Pattern:
        """Where each link's turns begin, and the links that they enter."""
        return np.searchsorted(self.before, np.arange(len(self) + 1)).astype(np.uint32), self.after.astype(np.uint32)

    @cached_property
    def entering(self) -> Pattern:
        """The turns, grouped by the link that they enter."""
        turns = np.argsort(self.after, kind="stable")
        return np.searchsorted(self.after[turns], np.arange(len(self) + 1)).astype(np.uint32), turns.astype(np.uint32)

    def ending(self, nodes: Array) -> tuple[Array, Array]:
        """The links that end at these nodes, and the position of each one's node among them."""
        links = np.flatnonzero(np.isin(self.head, nodes))
        found, positions = np.nonzero(self.head[links, None] == nodes)
        return links[found], positions

    def connects(self, links: Array, nodes: Array, progress: Progress) -> Array:
        """Whether there is a route from each link to its node."""
        found, backwards = np.zeros(len(links), dtype=bool), matrix(self.after, self.before, 1.0, len(self))
        for node in np.unique(nodes):
            progress.check()
            found[nodes == node] = np.isin(links[nodes == node], reached(backwards, np.flatnonzero(self.head == node)))
        return found

    @cached_property
    def fill(self) -> tuple[Pattern, Pattern]:
        """Where the factors have entries off the diagonal, by row: from a random walk's, where none is tiny."""
        lower, upper = triangles(factorise(self.matrix(0.999 / np.bincount(self.before)[self.before])))
        return pattern_of(scipy.sparse.tril(lower, -1, "csr")), pattern_of(scipy.sparse.triu(upper, 1, "csr"))

    @cached_property
    def stages(self) -> list[int]:
        """Links that cut the work of filling in the factors into short spells."""
        work = np.cumsum(np.diff(self.fill[0][0]).astype(float) ** 2)
        return [*np.flatnonzero(np.diff(work // _STAGE, prepend=-1)).tolist(), len(self)]


def pattern_of(sparse: scipy.sparse.csr_array | scipy.sparse.csc_array) -> Pattern:
    """Unsigned, which spares a kernel the test for a negative index."""
    return sparse.indptr.astype(np.uint32), sparse.indices.astype(np.uint32)


def matrix(rows: Array, columns: Array, entries: Array | float, size: int) -> scipy.sparse.csr_array:
    return scipy.sparse.csr_array((np.broadcast_to(entries, len(rows)), (rows, columns)), (size, size))


def reached(steps: scipy.sparse.csr_array, sources: Array) -> Array:
    """The sources and all that lies beyond them."""
    size, ends = steps.shape[0], np.append(steps.indices, sources)
    rooted = scipy.sparse.csr_array(
        (np.ones(len(ends)), ends, np.append(steps.indptr, len(ends))), (size + 1, size + 1)
    )
    return scipy.sparse.csgraph.breadth_first_order(rooted, size, return_predecessors=False)[1:].astype(np.int64)


def factorise(steps: scipy.sparse.csr_array) -> scipy.sparse.linalg.SuperLU:
    """Of I - steps, with its pivots on the diagonal. Raises RuntimeError if it is singular."""
    return scipy.sparse.linalg.splu(_system(steps), "NATURAL", **_UNPIVOTED)


def _ordering(steps: scipy.sparse.csr_array) -> Array:
    """By minimum degree. SuperLU gives that only with factors, so it is asked for the roughest."""
    rough = scipy.sparse.linalg.spilu(_system(steps), 1, 1, permc_spec="MMD_AT_PLUS_A", **_UNPIVOTED)
    return rough.perm_c.astype(np.int64)


def _system(steps: scipy.sparse.csr_array) -> scipy.sparse.csc_array:
    return (scipy.sparse.eye_array(steps.shape[0]) - steps).tocsc()


def triangles(factors: scipy.sparse.linalg.SuperLU) -> tuple[scipy.sparse.csc_array, scipy.sparse.csc_array]:
    """L and U in the matrix's own order, since SuperLU may shuffle rows that are independent."""
    back = factors.perm_c
    if (np.diff(back) == 1).all():
        return factors.L, factors.U
    return factors.L[back][:, back], factors.U[back][:, back]
