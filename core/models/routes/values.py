"""The value function at one set of utilities, for many journeys. Destinations go a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.estimation.pool import each
from core.formula import Array
from core.models.routes.graph import Graph
from core.models.routes.lanes import LANES
from core.models.routes.policy import Memory, Policy
from core.models.routes.shared import Shared
from core.models.routes.solution import Journeys, Solution
from core.results import Progress

_Work = Callable[[Solution, Journeys, Array], Array]  # given some journeys, and their places among all
_WELL_IN_RANGE = -450  # of the shared factors, with room for long detours
_AT_ONCE = 16  # blocks whose results are held before they are added up


@dataclass(frozen=True, eq=False)
class Values:
    """Each method also gives the journeys' values, which are -inf for any that can't be made."""

    policy: Policy
    shared: Shared | None  # none with discounting

    @classmethod
    def of(
        cls, graph: Graph, utility: Array, discount: float, progress: Progress, memory: Memory | None = None
    ) -> "Values | None":
        """None where they do not exist. With discounting they always do."""
        progress.check()
        if not np.isfinite(utility).all():
            return None
        policy = Policy(graph, utility, float(discount), memory, progress)
        if discount < 1:
            return cls(policy, None)
        return cls(policy, shared) if (shared := Shared.of(graph, utility)) else None

    def toward(self, node: int, start: int) -> Array:
        """Every link's value, as far as it matters to a trip from `start` to this node."""
        nodes, links = np.array([node]), np.arange(len(self.policy.graph))
        if self.shared and (value := self.shared.toward(nodes).values(links, links * 0))[start] > _WELL_IN_RANGE:
            return value
        return self.policy.toward(nodes).values(links, links * 0)

    def flows(self, journeys: Journeys, report: Callable[[float], None]) -> tuple[Array, Array]:
        """How often the journeys make each turn."""
        return self._summed(journeys, lambda solution, some, _: solution.flows(some), True, report)

    def gradient(self, journeys: Journeys, attributes: Array) -> tuple[Array, Array]:
        """Of the sum of the values, in attributes of (turns, kinds). It takes one solve, however many kinds."""
        return self._summed(journeys, lambda solution, some, _: solution.flows(some) @ attributes)

    def derivatives(self, journeys: Journeys, attributes: Array) -> tuple[Array, Array, Array]:
        """The Hessian of the sum of the values, and each one's own slopes. It takes a solve for each kind."""
        slopes = np.zeros((len(journeys.link), attributes.shape[1]))

        def work(solution: Solution, some: Journeys, places: Array) -> Array:
            slopes[places], hessian = solution.derivatives(some, attributes)
            return hessian

        return *self._summed(journeys, work), slopes

    def _summed(
        self, journeys: Journeys, work: _Work, whole_trips: bool = False, report: Callable[[float], None] | None = None
    ) -> tuple[Array, Array]:
        """The values, and the sum of the work. What the shared factors can't hold is solved in logs."""
        value, total, waiting = np.full(len(journeys.link), -np.inf), np.zeros(1), np.arange(len(journeys.link))

        def block(solve: Callable[[Array], Solution], places: Array) -> Array:
            nodes, goals = np.unique(journeys.goal[places], return_inverse=True)
            solution = solve(nodes)
            value[places] = solution.values(journeys.link[places], goals)
            known = np.isfinite(value[places])
            places = places[known]
            return work(solution, Journeys(journeys.link[places], goals[known], journeys.weight[places]), places)

        def run(solve: Callable[[Array], Solution], places: Array) -> Array:
            blocks, found = _blocks(journeys.goal, places), np.zeros(1)
            for start in range(0, len(blocks), _AT_ONCE):
                if report:
                    report(start / len(blocks))
                found = sum(each(partial(block, solve), blocks[start : start + _AT_ONCE], self.policy.progress), found)
            return found

        if self.shared:
            total = run(self.shared.toward, waiting)
            waiting = np.flatnonzero(~np.isfinite(value))  # z is 0 where there is no route, too
            graph, progress = self.policy.graph, self.policy.progress
            waiting = waiting[graph.connects(journeys.link[waiting], journeys.goal[waiting], progress)]
        return value, total + run(partial(self.policy.toward, whole_trips=whole_trips), waiting)


def _blocks(goals: Array, places: Array) -> list[Array]:
    """The places, in groups that have a goal for each lane."""
    places = places[np.argsort(goals[places], kind="stable")]
    firsts = np.flatnonzero(np.diff(goals[places], prepend=-1))
    return np.split(places, firsts[::LANES])[1:]
