"""The log-likelihood of the observed paths."""

from copy import copy

import numpy as np

from core.data.network import Roads, Trips
from core.estimation.likelihood import Evaluation, Likelihood
from core.formula import Array
from core.models.routes.graph import Graph
from core.models.routes.policy import Memory
from core.models.routes.solution import Journeys
from core.models.routes.utility import Utility
from core.models.routes.values import Values
from core.results import Progress


class RouteLikelihood(Likelihood):
    """A path's log-probability is its utility, less the value of its first link and (1 - discount) of the others'.

    It is -inf where the values do not exist, and the optimiser steps back from there.
    """

    def __init__(self, roads: Roads, trips: Trips, utility: Utility, discount: float, progress: Progress) -> None:
        self.progress, self.units, self.discount = progress, len(trips), discount
        self.graph = graph = Graph.of(roads, trips.origin, trips.destination, progress)
        self.utility = utility.on(roads, graph.turns)
        self.newton = self.exact = self.utility.is_linear  # then it is concave, and its Hessian is known
        self._position = np.zeros(len(roads.before), dtype=int)
        self._position[graph.turns] = np.arange(len(graph.turns))
        self._memory = Memory(graph, trips.destination)
        self._observe(trips)

    def of_trips(self, trips: Trips) -> "RouteLikelihood":
        """For the same trips with other weights."""
        other = copy(self)
        other._observe(trips)
        return other

    def _observe(self, trips: Trips) -> None:
        self._trips, self.weight = trips, float(trips.weight.sum())
        first, counted = trips.turn < 0, trips.weight[trips.trip] > 0
        # The turns that were made, as the graph numbers them, and the trip that made each.
        self.made, self._maker = self._position[trips.turn[counted & ~first]], trips.trip[counted & ~first]
        self._times_made = np.bincount(self.made, trips.weight[self._maker], len(self.graph.turns))
        # The steps whose values count, each with its trip and the share of its value.
        steps = counted & (first | (self.discount < 1))
        self._owner, self._share = trips.trip[steps], np.where(first, 1, 1 - self.discount)[steps]
        link, weight = self.graph.number[trips.link[steps]], self._share * trips.weight[self._owner]
        self._journeys = Journeys(link, trips.destination[self._owner], weight)
        self._latest: dict[bytes, tuple[Evaluation, Array | None]] = {}

    def values(self, values: Array) -> Values | None:
        return Values.of(self.graph, self.utility.at(values), self.discount, self.progress, self._memory)

    def __call__(self, values: Array, informed: bool = False) -> Evaluation:
        return self._recalled(values, informed)[0]

    def scores(self, values: Array) -> Array:
        """(trips, parameters): the gradient of each trip's log-probability."""
        scores = self._recalled(values, True)[1]
        return np.full((self.units, len(values)), np.nan) if scores is None else scores

    def score_products(self, values: Array) -> Array:
        scores = self.scores(values)
        return (scores.T * self._trips.weight) @ scores

    def score_spread(self, values: Array) -> Array:
        if (person := self._trips.person) is None:
            return self.score_products(values)
        sums = _summed(np.unique(person, return_inverse=True)[1], self.scores(values) * self._trips.weight[:, None])
        return sums.T @ sums if len(sums) > 1 else np.full((len(values),) * 2, np.nan)

    def _recalled(self, values: Array, informed: bool) -> tuple[Evaluation, Array | None]:
        """The checks and the errors ask where the search has just been."""
        if (found := self._latest.get(key := values.tobytes())) is None or (informed and found[1] is None):
            found = self._evaluated(values, informed)
            self._latest = dict([*self._latest.items()][-1:]) | {key: found}
        return found

    def _evaluated(self, values: Array, informed: bool) -> tuple[Evaluation, Array | None]:
        """With the scores, if `informed`."""
        if not (solved := self.values(values)):
            return Evaluation(-np.inf, np.zeros(len(values))), None
        attributes, journeys, weight = self.utility.slopes(values), self._journeys, self._trips.weight
        utility = self._times_made @ solved.policy.utility
        if not informed:
            value, expected = solved.gradient(journeys, attributes)
            return Evaluation(float(utility - journeys.weight @ value), self._times_made @ attributes - expected), None
        value, hessian, slopes = solved.derivatives(journeys, attributes)
        expected = _summed(self._owner, slopes * self._share[:, None], self.units)
        scores = _summed(self._maker, attributes[self.made], self.units) - expected
        information = hessian if self.exact else (scores.T * weight) @ scores
        return Evaluation(float(utility - journeys.weight @ value), weight @ scores, information), scores


def _summed(groups: Array, rows: Array, size: int = 0) -> Array:
    size = max(size, groups.max(initial=-1) + 1)
    return np.array([np.bincount(groups, column, size) for column in rows.T]).reshape(-1, size).T


def null_log_likelihood(roads: Roads, trips: Trips) -> float:
    """If every permitted next link were equally likely, and so were stopping at the destination."""
    ways = np.bincount(roads.before, minlength=len(roads.head))[trips.link]
    return float(-np.log(ways + (roads.head[trips.link] == trips.destination[trips.trip])) @ trips.weight[trips.trip])
