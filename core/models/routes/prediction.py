"""What a fitted recursive logit expects on a network: flows on its links, and the likeliest routes."""

import heapq
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy

from core.data.network import Roads, Trips
from core.formula import Array
from core.models.routes.fitted import RouteModel
from core.models.routes.graph import Graph, matrix
from core.models.routes.solution import Journeys
from core.models.routes.utility import Utility
from core.models.routes.values import Values
from core.results import InputError, Progress
from core.results.problem import Problems

_LOADING = "Sending the trips through"
_LONGEST = 10  # times as many links as the observed trips took


@dataclass(frozen=True, eq=False)
class Loading:
    flows: Array  # of each link
    stranded: Array  # whether each trip has no route


@dataclass(frozen=True, eq=False)
class Route:
    links: Array
    probability: float


def _values(model: RouteModel, roads: Roads, origins: Array, destinations: Array, progress: Progress) -> Values:
    utility, graph = Utility(model.spec.model, roads), Graph.of(roads, origins, destinations, progress)
    estimates, discount = model.values_of(utility.names), model.spec.model.options.discount
    Problems(utility.faults(roads, graph.turns, estimates)).stop_on_errors()
    if values := Values.of(graph, utility.on(roads, graph.turns).at(estimates), discount, progress):
        return values
    cause = "At these estimates such a trip would never end, since a loop of links costs too little."
    raise InputError.of(cause, "Add a link constant and a U-turn term, or make a smaller change.")


def load(model: RouteModel, roads: Roads, trips: Trips, progress: Progress, closed: Array | None = None) -> Loading:
    """Each trip sets out on its own first link or, if that is closed, from the node where it starts."""
    links, origins = len(roads.links), trips.origin.copy()
    if closed is not None:
        moved = np.isin(origins, closed)
        nodes, entry = np.unique(roads.tail[origins[moved]], return_inverse=True)
        origins[moved], roads = links + entry, roads.with_entries(nodes)
        roads = roads.with_turns(~np.isin(roads.after, closed))
    progress.report(_LOADING)
    values = _values(model, roads, origins, trips.destination, progress)
    graph, discount = values.policy.graph, values.policy.discount
    journeys = Journeys(graph.number[origins], trips.destination, trips.weight)
    value, turned = values.flows(journeys, partial(progress.report, _LOADING))
    if discount < 1 and not np.abs(turned).sum() < _LONGEST * trips.weight[trips.trip].sum():
        cause = f"With a discount of {discount:g}, travellers who are far from their destinations lose sight "
        raise InputError.of(cause + "of them and wander, so there are no flows to give.", "Raise it towards 1.")
    stranded = ~np.isfinite(value)
    first = np.bincount(origins, trips.weight * ~stranded, links)[:links]
    return Loading(first + np.bincount(roads.after[graph.turns], turned, links), stranded)


def likeliest(
    model: RouteModel, roads: Roads, origin: int, destination: int, most: int, progress: Progress
) -> list[Route]:
    """The likeliest first. Each is the best way on from where it leaves an earlier one."""
    entry, roads = len(roads.links), roads.with_entries(np.array([origin]))
    values = _values(model, roads, np.array([entry]), np.array([destination]), progress)
    graph, utility, discount = values.policy.graph, values.policy.utility, values.policy.discount
    value = values.toward(destination, start := int(graph.number[entry]))
    end, stops = len(graph), np.flatnonzero(graph.head == destination)
    turns = np.flatnonzero(np.isfinite(value[graph.before] + value[graph.after]))
    # A step costs minus its log-probability. Stopping is a step to one more link, `end`.
    before, after = np.append(graph.before[turns], stops), np.append(graph.after[turns], np.full(len(stops), end))
    onward = np.append(utility[turns] + discount * value[graph.after[turns]], np.zeros(len(stops)))
    costs = np.maximum(value[before] - onward, 1e-300)
    steps = matrix(before, after, costs, end + 1)
    rest, following = scipy.sparse.csgraph.dijkstra(steps.T, indices=end, return_predecessors=True)
    links, routes = np.argsort(graph.number), list[Route]()
    waiting: list[tuple[float, list[int], int, int]] = [(rest[start], [], 0, start)] * bool(rest[start] < np.inf)
    while waiting and len(routes) < most:
        cost, earlier, shared, link = heapq.heappop(waiting)
        path = earlier[:shared]
        while link != end:
            path.append(link)
            for at in range(steps.indptr[link], steps.indptr[link + 1]):
                if (other := int(steps.indices[at])) != following[link] and rest[other] < np.inf:
                    heapq.heappush(waiting, (cost + steps.data[at] + rest[other] - rest[link], path, len(path), other))
            link = int(following[link])
        routes.append(Route(links[path[1:]], float(np.exp(-cost))))
    return routes
