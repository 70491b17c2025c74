"""The values toward a few destinations, and what follows from them: flows and derivatives."""

from dataclasses import dataclass

import numpy as np

from core.formula import Array
from core.models.routes import kernels, lanes
from core.models.routes.graph import Graph

SAFE = 1e250  # beyond this either way, exp(value) may have lost its digits


@dataclass(frozen=True, eq=False)
class Journeys:
    link: Array  # where each is, as the graph numbers links
    goal: Array  # the node that it is going to or, within a solution, that node's lane
    weight: Array


@dataclass(frozen=True, eq=False)
class Factors:
    """Of I - discount × steps. The entries are one column where all destinations share them."""

    patterns: tuple[kernels.Pattern, kernels.Pattern]
    lower: Array
    upper: Array
    pivots: Array  # 1 over each
    by_column: bool

    def solved(self, x: Array, transposed: bool = False) -> Array:
        """In place."""
        triangles = (self.patterns[0], self.lower, self.pivots[:0]), (self.patterns[1], self.upper, self.pivots)
        for backward in (False, True):
            kernels.substitute(*triangles[backward != transposed], self.by_column != transposed, backward, x)
        return x


@dataclass(frozen=True, eq=False)
class Solution:
    """A link's value is offset + log(z), and a turn's chance is step × z after it / z before it.

    So steps may be exp(utility), with no offset, or the chances themselves, with z = 1.
    """

    graph: Graph
    steps: Array
    z: Array
    offset: Array
    discount: float
    factors: Factors

    def values(self, links: Array, goals: Array) -> Array:
        """-inf where there is no route, or z is out of range."""
        z = self.z[links, goals]
        return self.offset[links, goals] + np.log(z, out=np.full(len(z), -np.inf), where=z > 1 / SAFE)

    def flows(self, journeys: Journeys) -> Array:
        """How often each turn is made, each later step counting for less by the discount."""
        return kernels.paired(self.graph.leaving, self.steps, self._visits(journeys), self.z)

    def derivatives(self, journeys: Journeys, attributes: Array) -> tuple[Array, Array]:
        """As these attributes (turns, kinds) are added to utility: each value's slopes, and their sum's Hessian."""
        turns, visits, places = self.graph.leaving, self._visits(journeys), (journeys.link, journeys.goal)
        kinds, discount = attributes.shape[1], self.discount
        flows = kernels.paired(turns, self.steps, visits, self.z)
        slopes, half, changes = np.empty((len(journeys.link), kinds)), np.empty((kinds, kinds)), []
        for kind, attribute in enumerate(attributes.T):
            kernels.onward(turns, self.steps, attribute, self.z, change := lanes.empty(len(self.z)))
            slopes[:, kind] = self.factors.solved(change)[places] / self.z[places]
            later = kernels.paired(turns, self.steps, visits, change)
            half[kind] = (flows * attribute / 2 + discount * later) @ attributes
            changes += [change.ravel()] * (discount < 1)
        # It is the covariance of attribute + discount × slope among the ways on from each link, summed over visits.
        hessian = half + half.T - discount * (slopes.T * journeys.weight) @ slopes
        for kind, change in enumerate(changes):
            weighted = change * visits.ravel()
            hessian[kind] -= [(1 - discount) * (weighted @ other) for other in changes]
        return slopes, hessian

    def _visits(self, journeys: Journeys) -> Array:
        """To each link, over z."""
        places, visits = (journeys.link, journeys.goal), lanes.full(len(self.z), 0)
        np.add.at(visits, places, journeys.weight / self.z[places])
        return self.factors.solved(visits, transposed=True)
