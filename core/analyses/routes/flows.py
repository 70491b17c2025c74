"""How many trips the model expects on each link, beside how many were seen."""

from functools import partial

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.groups import SMALL
from core.analyses.routes import maps
from core.analyses.routes.shared import LINK
from core.data.network import Roads, Trips
from core.formula import Array
from core.models.routes.kernels import load_route_kernels
from core.models.routes.prediction import load
from core.results import Axis, Chart, Column, Finding, InputError, Line, Points, Problem, Progress, Table, floats
from core.results.words import count
from core.study.routes import route_data, route_model
from core.study.study import Study

_MOST_POINTS, _MOST_BUSY = 3000, 25


def _table(roads: Roads, trips: Trips, predicted: Array, links: Array) -> Table:
    columns = (
        *LINK,
        Column("observed", "Observed", "count", "How many times the trips used the link."),
        Column("predicted", "Predicted", "fixed", "How many times the model expects the same journeys to use it."),
    )
    flows = map(floats, (trips.flows(len(predicted))[links], predicted[links]))
    return Table(
        "flows", "Link flows, the busiest first", columns, tuple(zip(*roads.names(links), *flows, strict=True))
    )


def _flows(study: Study, name: str, options: common.NoOptions, progress: Progress, busiest: bool = False) -> Finding:
    roads, trips = route_data(study)
    predicted, observed = load(route_model(study, name), roads, trips, progress).flows, trips.flows(len(roads.links))
    links = np.argsort(-predicted, kind="stable")
    if busiest and not len(links := links[_users(trips, len(roads.links))[links] >= SMALL]):
        raise InputError.of(f"No link was used by {SMALL} travellers, so a flow could point to one person's trip.")
    parts: list[Table | Chart] = [_table(roads, trips, predicted, links[:_MOST_BUSY] if busiest else links)]
    if roads.places is not None:
        shown = np.where(np.isin(np.arange(len(predicted)), links), predicted, 0)
        layer = maps.band(roads, shown, shown.max(), f"Predicted trips: the widest is {shown.max():,.0f}", 0)
        parts.insert(0, maps.road_map("Predicted flows", roads, layer))
    parts.append(_agreement(observed[links[:_MOST_POINTS]], predicted[links[:_MOST_POINTS]]))

    top, total = links[0], trips.weight.sum()
    lines = [
        f"The most trips are predicted on link {roads.links.names[top]}: {predicted[top]:,.0f}, "
        f"against {observed[top]:,.0f} observed.",
        f"A trip is predicted to take {predicted.sum() / total:,.1f} links, and took {observed.sum() / total:,.1f}.",
    ]
    if observed.var() > 0:
        share = 1 - np.mean((observed - predicted) ** 2) / observed.var()
        lines[-1] += f" The model accounts for {max(share, 0):.1%} of the variation in flow between links."
    method = f"The {count(total, 'observed trip')} are sent from their first links to their destinations over every "
    method += "possible route, with no congestion."
    method += f" Only links that {SMALL} travellers or more used are shown." * busiest
    method += f" The points are the {_MOST_POINTS:,} links with most predicted trips." * (len(links) > _MOST_POINTS)
    method += f" {maps.NO_MAP}" * (roads.places is None)
    cause = "The predicted trips are far longer than the observed ones."
    remedy = "Raise the discount towards 1." if study.models[name].options.discount < 1 else "Estimate a link constant."
    wandering = predicted.sum() > 2 * observed.sum()
    return Finding(
        "Link flows", "\n".join(lines), tuple(parts), method, (Problem(cause, remedy, "advice"),) * int(wandering)
    )


def _users(trips: Trips, links: int) -> Array:
    """How many people used each link, or how many trips where people are not known."""
    who = trips.trip if trips.person is None else trips.person[trips.trip]
    pairs, first = np.unique(who * links + trips.link, return_index=True)
    return np.bincount(pairs % links, trips.weight[trips.trip[first]] if trips.person is None else None, links)


def _agreement(observed: Array, predicted: Array) -> Chart:
    ends = floats((0, max(observed.max(), predicted.max())))
    marks = Line(ends, ends, name="Perfect agreement", colour="muted"), Points(floats(observed), floats(predicted))
    return Chart("Predicted against observed, by link", Axis("Observed trips"), Axis("Predicted trips"), marks)


_analysis = partial(
    Analysis, options=common.NoOptions, obstacle=common.unconverged, reads="routes", load=load_route_kernels
)
FLOWS = _analysis("flows", "Link flows", "Which links do the trips use?", compute=_flows)
BUSIEST = _analysis(
    "busiest_links",
    "Busiest links",
    "Which flows can be shown without revealing anyone's trip?",
    compute=partial(_flows, busiest=True),
)
