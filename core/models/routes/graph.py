"""The part of a network that some journeys can use, numbered so that its matrix has sparse factors."""

from __future__ import annotations  # so that scipy loads its sparse solvers only when they are used

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from core.data.network import Roads
from core.formula import Array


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

    @cached_property
    def backwards(self) -> scipy.sparse.csr_array:
        return matrix(self.after, self.before, 1.0, len(self))

    def leading_to(self, node: int) -> Array:
        """The links from which a node can be reached, the nearest first."""
        return reached(self.backwards, np.flatnonzero(self.head == node))


def matrix(rows: Array, columns: Array, entries: Array | float, size: int) -> scipy.sparse.csr_array:
    return scipy.sparse.csr_array((np.broadcast_to(entries, len(rows)), (rows, columns)), (size, size))


def reached(steps: scipy.sparse.csr_array, sources: Array) -> Array:
    """The sources and all that lies beyond them, the nearest first."""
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
