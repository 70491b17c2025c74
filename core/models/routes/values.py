"""The value function at one set of utilities, for many journeys. Destinations go a block at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core.estimation.pool import each
from core.formula import Array
from core.models.routes.graph import Graph
from core.models.routes.kernels import LANES
from core.models.routes.policy import Policy
from core.models.routes.shared import Factors
from core.results import Progress

_SAFE = 1e250  # beyond this either way, exp(value) may have lost its digits
_AT_ONCE = 32  # blocks whose results are held before they are added up


@dataclass(frozen=True, eq=False)
class Journeys:
    link: Array  # where each is, as the graph numbers links
    node: Array  # where it is going
    weight: Array


@dataclass(frozen=True, eq=False)
class Outlook:
    value: Array  # of each journey; -inf if it can't be made
    total: Array  # over the journeys, by weight: the flow of each turn, or the slope of the value in each attribute
    slopes: Array | None = None  # (journeys, attributes)


@dataclass(frozen=True, eq=False)
class Values:
    graph: Graph
    utility: Array  # of the graph's turns
    discount: float
    factors: Factors | None  # none with discounting

    @classmethod
    def of(cls, graph: Graph, utility: Array, discount: float) -> "Values | None":
        """None where they do not exist. With discounting they always do."""
        if not np.isfinite(utility).all():
            return None
        if discount < 1:
            return cls(graph, utility, discount, None)
        factors = Factors.of(graph, utility)
        return factors and cls(graph, utility, discount, factors)

    def policy(self, node: int) -> Policy:
        return Policy.of(self.graph, self.utility, self.discount, node)

    def flows(self, journeys: Journeys, progress: Progress) -> Outlook:
        value, total = np.empty(len(journeys.link)), np.zeros(len(self.utility))

        def together(factors: Factors, z: Array, which: Array, lanes: Array) -> Array:
            return factors.flows(z, journeys.link[which], lanes, journeys.weight[which])

        def alone(policy: Policy, which: Array) -> Array:
            which = which[np.isfinite(value[which])]
            return policy.flows(journeys.link[which], journeys.weight[which]) if len(which) else total * 0

        return Outlook(
            value, sum(self._solved(journeys, value, together, alone, progress, "Loading the network"), total)
        )

    def gradient(self, journeys: Journeys, attributes: Array, singly: bool, progress: Progress) -> Outlook:
        """`attributes` is (turns, kinds). Each journey's own slopes are given only if asked for `singly`."""
        value, kinds = np.empty(len(journeys.link)), attributes.shape[1]
        slopes = np.zeros((len(value), kinds))

        def together(factors: Factors, z: Array, which: Array, lanes: Array) -> Array:
            links, weight = journeys.link[which], journeys.weight[which]
            if not singly:
                return factors.flows(z, links, lanes, weight) @ attributes
            for kind in range(kinds):
                slopes[which, kind] = factors.slopes(z, attributes[:, kind])[links, lanes] / z[links, lanes]
            return weight @ slopes[which]

        def alone(policy: Policy, which: Array) -> Array:
            slopes[which] = policy.slopes(attributes)[journeys.link[which]]
            return journeys.weight[which] @ slopes[which]

        total = sum(self._solved(journeys, value, together, alone, progress), np.zeros(kinds))
        return Outlook(value, total, slopes if singly else None)

    def _solved(
        self,
        journeys: Journeys,
        value: Array,
        together: Callable[[Factors, Array, Array, Array], Array],
        alone: Callable[[Policy, Array], Array],
        progress: Progress,
        message: str = "",
    ) -> Iterator[Array]:
        """Fills in `value`, and gives a sum for each block. What the shared factors can't hold is solved alone."""
        nodes, ranks = np.unique(journeys.node, return_inverse=True)
        width = LANES if self.factors else 1

        def block(first: int) -> Array:
            which, sums = np.flatnonzero((ranks >= first) & (ranks < first + width)), []
            if self.factors:
                z, lanes = self.factors.sums(nodes[first : first + width]), ranks[which] - first
                own = z[journeys.link[which], lanes]
                huge = ~(z.max(axis=0) < _SAFE) if not z.max() < _SAFE else np.zeros(LANES, dtype=bool)
                z[:, huge], safe = 0, (own > 1 / _SAFE) & ~huge[lanes]
                value[which[safe]] = np.log(own[safe])
                sums.append(together(self.factors, z, which[safe], lanes[safe]))
                which = which[~safe]
            for rank in np.unique(ranks[which]):
                progress.check()
                policy, bound = self.policy(nodes[rank]), which[ranks[which] == rank]
                value[bound] = policy.value[journeys.link[bound]]
                sums.append(alone(policy, bound))
            return np.sum(sums, axis=0)

        firsts = range(0, len(nodes), width)
        for start in range(0, len(firsts), _AT_ONCE):
            if message:
                progress.report(message, start / len(firsts))
            yield from each(block, firsts[start : start + _AT_ONCE], progress)
