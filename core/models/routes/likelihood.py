"""The log-likelihood of the observed paths."""

from copy import copy

import numpy as np

from core.data.network import Roads, Trips
from core.estimation.likelihood import Evaluation, Likelihood
from core.formula import Array
from core.models.routes.graph import Graph
from core.models.routes.policy import Memory
from core.models.routes.utility import Utility
from core.models.routes.values import Journeys, Values
from core.results import Progress


class RouteLikelihood(Likelihood):
    """A path's log-probability is its utility, less the value of its first link and (1 - discount) of the others'.

    It is -inf where the values do not exist, and the optimiser steps back from there.
    """

    def __init__(self, roads: Roads, trips: Trips, utility: Utility, discount: float, progress: Progress) -> None:
        self.progress, self.units, self.discount = progress, len(trips), discount
        self.graph = graph = Graph.of(roads, trips.origin, trips.destination)
        self.utility = utility.on(roads, graph.turns)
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
        graph, discount, self._trips, self.weight = self.graph, self.discount, trips, float(trips.weight.sum())
        first = trips.turn < 0
        later = ~first & (trips.weight[trips.trip] > 0)
        self.made, self._maker = self._position[trips.turn[later]], trips.trip[later]
        self._times_made = np.bincount(self.made, trips.weight[self._maker], len(graph.turns))
        steps = (first | (discount < 1)) & (trips.weight[trips.trip] > 0)
        self._owner, self._share = trips.trip[steps], np.where(first, 1, 1 - discount)[steps]
        link, weight = graph.number[trips.link[steps]], self._share * trips.weight[self._owner]
        self._journeys = Journeys(link, trips.destination[self._owner], weight)
        self._latest: tuple[object, Evaluation] = None, Evaluation(np.nan, np.zeros(0))

    def values(self, values: Array) -> Values | None:
        return Values.of(self.graph, self.utility.at(values), self.discount, self._memory)

    def __call__(self, values: Array, informed: bool = False) -> Evaluation:
        if self._latest[0] != (asked := (values.tobytes(), informed)):  # the checks ask where the search does
            value, gradient, scores = self._evaluated(values, informed)
            information = None if scores is None else (scores.T * self._trips.weight) @ scores
            self._latest = asked, Evaluation(value, gradient, information)
        return self._latest[1]

    def score_spread(self, values: Array) -> Array:
        scores, trips = self._evaluated(values, True)[2], self._trips
        if scores is None:
            return np.full((len(values),) * 2, np.nan)
        if trips.person is None:
            return (scores.T * trips.weight) @ scores
        sums = _summed(np.unique(trips.person, return_inverse=True)[1], scores * trips.weight[:, None])
        return sums.T @ sums if len(sums) > 1 else np.full((len(values),) * 2, np.nan)

    def _evaluated(self, values: Array, singly: bool) -> tuple[float, Array, Array | None]:
        if not (solved := self.values(values)):
            return -np.inf, np.zeros(len(values)), None
        attributes = self.utility.slopes(values)
        outlook = solved.gradient(self._journeys, attributes, singly, self.progress)
        value = float(self._times_made @ solved.utility - self._journeys.weight @ outlook.value)
        gradient = self._times_made @ attributes - outlook.total
        if outlook.slopes is None:
            return value, gradient, None
        expected = _summed(self._owner, outlook.slopes * self._share[:, None], self.units)
        return value, gradient, _summed(self._maker, attributes[self.made], self.units) - expected


def _summed(groups: Array, rows: Array, size: int = 0) -> Array:
    sums = np.zeros((max(size, groups.max(initial=-1) + 1), rows.shape[1]))
    np.add.at(sums, groups, rows)
    return sums


def null_log_likelihood(roads: Roads, trips: Trips) -> float:
    """If every permitted next link were equally likely, and so were stopping at the destination."""
    ways = np.bincount(roads.before, minlength=len(roads.head))[trips.link]
    return float(-np.log(ways + (roads.head[trips.link] == trips.destination[trips.trip])) @ trips.weight[trips.trip])
