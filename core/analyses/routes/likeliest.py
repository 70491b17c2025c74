"""The likeliest routes between two nodes."""

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.routes import maps
from core.analyses.routes.shared import amounts, found
from core.data.network import Roads, Trips
from core.models.routes.kernels import load_route_kernels
from core.models.routes.prediction import Route, likeliest
from core.results import Axis, Bars, Chart, Column, Finding, InputError, Progress, Table, floats
from core.results.table import Style
from core.results.words import count
from core.spec.base import Frozen
from core.study.routes import route_data, route_model
from core.study.study import Study

_MOST_DRAWN = 5
_SMALL = 0.001  # as a percentage with one decimal, it would look like nothing
_TINY = 1e-5  # as on a large grid, with its countless routes; the table has the figure


class Ends(Frozen):
    origin: str = Field("", title="From node", description="Where the route starts; by default, where most trips do.")
    destination: str = Field("", title="To node", description="Where it ends; by default, where most from there do.")
    routes: int = Field(5, ge=1, le=50, title="Routes", description="How many to list.")


def _ends(roads: Roads, trips: Trips, options: Ends) -> tuple[int, int]:
    """What is not given comes from the commonest journey that fits."""
    journeys, weight = np.column_stack([roads.tail[trips.origin], trips.destination]), trips.weight
    for side, text in enumerate((options.origin.strip(), options.destination.strip())):
        if text:
            node = found(roads.nodes, [text], "node")[0]
            fitting = journeys[:, side] == node
            if fitting.any():
                journeys, weight = journeys[fitting], weight[fitting]
            journeys[:, side] = node
    if not (apart := journeys[:, 0] != journeys[:, 1]).any():
        raise InputError.of("The route would start and end at the same node.", "Choose two nodes.")
    pairs, which = np.unique(journeys[apart], axis=0, return_inverse=True)
    origin, destination = pairs[np.argmax(np.bincount(which, weight[apart]))].tolist()
    return origin, destination


def _likeliest(study: Study, name: str, options: Ends, progress: Progress) -> Finding:
    model, (roads, trips) = route_model(study, name), route_data(study)
    origin, destination = _ends(roads, trips, options)
    progress.report("Looking for routes")
    between = f"from node {roads.nodes.names[origin]} to node {roads.nodes.names[destination]}"
    if not (routes := likeliest(model, roads, origin, destination, options.routes, progress)):
        raise InputError.of(
            f"There is no route {between}.", "Choose other nodes, or check the one-way links and turns."
        )
    totals, chances = amounts(model, roads), [route.probability for route in routes]
    style: Style = "percent" if min(chances) >= _SMALL else "number"
    columns = (
        Column("route", "Route", "count"),
        Column("probability", "Probability", style, "The share of travellers who would take exactly this route."),
        *(Column(f"total_{each}", each, tip=f"The sum of {each} along the route.") for each in totals),
        Column("links", "Links", "count", "How many links it has."),
        Column("path", "By way of links", "text", "Its links, in order."),
    )
    sums = (floats(each[route.links].sum() for route in routes) for each in totals.values())
    lengths = [len(each.links) for each in routes]
    paths = [" → ".join(roads.links.names[each.links]) for each in routes]
    rows = tuple(zip(range(1, len(routes) + 1), chances, *sums, lengths, paths, strict=True))
    summary = f"The likeliest route {between} has {count(lengths[0], 'link')}, and {_share(chances[0])} take it."
    if len(routes) > 1:
        summary += f" These {len(routes)} routes together carry {_share(sum(chances))}."
    method = "Each probability is among all possible routes, loops included. The first link is chosen without a turn."
    chart = _bars(chances) if roads.places is None else _map(roads, routes[:_MOST_DRAWN], origin, destination)
    parts = chart, Table("routes", f"Routes {between}", columns, rows)
    return Finding("Likeliest routes", summary, parts, method + f" {maps.NO_MAP}" * (roads.places is None))


def _share(chance: float) -> str:
    if chance < _TINY:
        return f"under {_TINY:.3%}"
    return f"{chance:.1%}" if chance >= _SMALL else f"{100 * chance:.2g}%"


def _bars(chances: list[float]) -> Chart:
    names = Axis(categories=tuple(f"Route {rank + 1}" for rank in range(len(chances))))
    bars = Bars(floats(range(len(chances))), floats(chances), horizontal=True)
    return Chart("How likely each route is", Axis("Probability", percent=True), names, (bars,))


def _map(roads: Roads, routes: list[Route], origin: int, destination: int) -> Chart:
    """A route shows where it leaves those that are likelier."""
    layers, taken = [], np.zeros(0, dtype=int)
    for at, route in enumerate(routes):
        own, taken = np.setdiff1d(route.links, taken), np.append(taken, route.links)
        layers.append(maps.drawn(roads, own, 3 if at else 5, f"Route {at + 1}: {_share(route.probability)}", at))
    ends = maps.node(roads, origin, "", "ink"), maps.node(roads, destination, "", "ink")
    return maps.road_map("The likeliest route, and where the next ones leave it", roads, *layers, *ends, picks="node")


LIKELIEST = Analysis(
    "routes",
    "Likeliest routes",
    "Which way do people go between two nodes?",
    Ends,
    _likeliest,
    common.unconverged,
    reads="routes",
    load=load_route_kernels,
)
