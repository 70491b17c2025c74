"""The value function at one set of utilities, for many journeys. Destinations go a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.estimation.pool import each
from core.formula import Array
from core.models.routes import kernels, soft
from core.models.routes.graph import Graph
from core.models.routes.policy import Memory, Policy
from core.models.routes.shared import Factors, Sums
from core.results import Progress

Solution = Sums | Policy
_Solver = Callable[[Array], Solution]  # given some destinations
_Work = Callable[[Solution, Array, Array], Array]  # given some journeys, and their lanes
_WELL_IN_RANGE = -450  # of the shared factors, with room for long detours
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
    memory: Memory | None

    @classmethod
    def of(cls, graph: Graph, utility: Array, discount: float, memory: Memory | None = None) -> "Values | None":
        """None where they do not exist. With discounting they always do."""
        if not np.isfinite(utility).all():
            return None
        if discount < 1:
            return cls(graph, utility, discount, None, memory)
        factors = Factors.of(graph, utility)
        return cls(graph, utility, discount, factors, memory) if factors else None

    def toward(self, node: int, start: int, progress: Progress) -> Array:
        """Every link's value, as far as it matters to a trip from `start` to this node."""
        nodes, links = np.array([node]), np.arange(len(self.graph))
        with np.errstate(divide="ignore"):
            if self.factors and (value := self.factors.sums(nodes).at(links, links * 0))[start] > _WELL_IN_RANGE:
                return value
        return Policy.of(self.graph, self.utility, self.discount, nodes, progress, self.memory).at(links, links * 0)

    def flows(self, journeys: Journeys, progress: Progress) -> Outlook:
        def work(solution: Solution, which: Array, lanes: Array) -> Array:
            if isinstance(solution, Policy) and self.discount < 1:
                solution = solution.undiscounted()
            return solution.flows(journeys.link[which], lanes, journeys.weight[which])

        return Outlook(*self._summed(journeys, work, len(self.utility), progress, "Sending the trips through"))

    def gradient(self, journeys: Journeys, attributes: Array, singly: bool, progress: Progress) -> Outlook:
        """`attributes` is (turns, kinds). Each journey's own slopes are given only if asked for `singly`."""
        slopes = np.zeros((len(journeys.link), attributes.shape[1]))

        def work(solution: Solution, which: Array, lanes: Array) -> Array:
            links, weight = journeys.link[which], journeys.weight[which]
            if not singly:  # one solve, however many parameters
                return solution.flows(links, lanes, weight) @ attributes
            for kind, attribute in enumerate(attributes.T):
                slopes[which, kind] = solution.slopes(attribute, links, lanes)
            return weight @ slopes[which]

        return Outlook(*self._summed(journeys, work, attributes.shape[1], progress), slopes if singly else None)

    def _summed(
        self, journeys: Journeys, work: _Work, size: int, progress: Progress, message: str = ""
    ) -> tuple[Array, Array]:
        """The journeys' values, and the sum of the work. What the shared factors can't hold is solved in logs."""
        value, total = np.full(len(journeys.link), -np.inf), np.zeros(size)
        in_logs = partial(Policy.of, self.graph, self.utility, self.discount, progress=progress, memory=self.memory)
        solvers: list[tuple[_Solver, int]] = [(self.factors.sums, kernels.LANES)] if self.factors else []
        solvers.append((in_logs, soft.LANES))
        for solve, width in solvers:

            def block(which: Array, solve: _Solver = solve) -> Array:
                nodes, lanes = np.unique(journeys.node[which], return_inverse=True)
                solution = solve(nodes)
                value[which] = solution.at(journeys.link[which], lanes)
                known = np.isfinite(value[which])
                return work(solution, which[known], lanes[known])

            waiting = np.flatnonzero(~np.isfinite(value))
            if self.factors and solve is in_logs and len(waiting):  # z is 0 where there is no route, too
                waiting = waiting[self.graph.connects(journeys.link[waiting], journeys.node[waiting])]
            number = np.unique(journeys.node[waiting], return_inverse=True)[1] // width
            blocks = [waiting[number == at] for at in range(number.max(initial=-1) + 1)]
            for start in range(0, len(blocks), _AT_ONCE):
                if message:
                    progress.report(message, start / len(blocks))
                total += sum(each(block, blocks[start : start + _AT_ONCE], progress))
        return value, total
