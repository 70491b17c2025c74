"""Where the trips go when links are closed or changed."""

from dataclasses import replace

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.routes import maps
from core.analyses.routes.change import ACTIONS, Change, altered, attributes, chosen_links
from core.analyses.routes.shared import LINK, amounts
from core.data.network import Roads
from core.data.network.ids import named
from core.formula import Array
from core.models.routes.kernels import load_route_kernels
from core.models.routes.prediction import load
from core.results import Axis, Bars, Chart, Column, Finding, Problem, Progress, Table, floats
from core.results.words import count
from core.study.routes import route_data, route_model
from core.study.study import Study

_Total = tuple[str, float, float, float]
_NOTICEABLE = 0.005  # trips
_MOST_BARS = 12


def _scenario(study: Study, name: str, options: Change, progress: Progress) -> Finding:
    model, (roads, trips) = route_model(study, name), route_data(study)
    links, closing = chosen_links(roads, trips, options), options.action == "close"
    changed, verb, problems = (roads, "Closing", []) if closing else altered(study, name, links, options)
    loading = load(model, changed, trips, progress, links if closing else None)
    today, after, lost = load(model, roads, trips, progress).flows, loading.flows, loading.stranded
    shift = after - today
    moved = np.argsort(-np.abs(shift), kind="stable")[: np.count_nonzero(np.abs(shift) >= _NOTICEABLE)]
    moved = np.append(links, moved[~np.isin(moved, links)])

    lines = [
        f"{verb} {named('link', roads.links.names[links])} takes the flow there from {today[links].sum():,.1f} "
        f"trips to {after[links].sum():,.1f}."
    ]
    if (elsewhere := np.where(np.isin(np.arange(len(shift)), links), 0, shift)).max() >= 0.05:
        lines[0] += f" Link {roads.links.names[elsewhere.argmax()]} gains most: {elsewhere.max():,.1f} trips."
    comparable = today
    if lost.any():
        cause = f"No route is left for {named('trip', trips.names[lost])}."
        problems.append(
            Problem(cause, "They are missing from the new flows, and from both sides of the totals.", "advice")
        )
        comparable = load(model, roads, replace(trips, weight=trips.weight * ~lost), progress).flows
    totals = _totals(amounts(model, roads), amounts(model, changed), comparable, after)
    measure, before, _, change = totals[0]
    if before > 0:
        lines.append(f"{measure} over all trips changes by {change:+z,.1f}, or {change / before:+z.2%}.")
    chart = _bars(roads, shift, moved) if roads.places is None else _map(roads, shift, links, closing)
    method = f"The {count(trips.weight.sum(), 'observed trip')} keep their destinations and their first links, and "
    method += "choose their routes afresh, with no congestion."
    method += " One whose first link is closed sets out from that link's first node." * closing
    method += f" {maps.NO_MAP}" * (roads.places is None)
    together = Table("totals", "All trips together", (Column("measure", "Measure", "text"), *_COMPARED), totals)
    parts = chart, together, _changes(roads, today, after, moved)
    return Finding("Scenario", "\n".join(lines), parts, method, tuple(problems))


def _totals(old: dict[str, Array], new: dict[str, Array], today: Array, after: Array) -> tuple[_Total, ...]:
    """Of each attribute, from its old and new values and the flows."""
    sums = {f"Total {name}": (today @ old[name], after @ new[name]) for name in old}
    sums["The number of links taken"] = today.sum(), after.sum()
    return tuple((name, float(was), float(now), float(now - was)) for name, (was, now) in sums.items())


def _changes(roads: Roads, today: Array, after: Array, links: Array) -> Table:
    flows = map(floats, (today[links], after[links], (after - today)[links]))
    rows = tuple(zip(*roads.names(links), *flows, strict=True))
    note = "The changed links come first, then every link whose flow changes, by how much."
    return Table("flows", "Predicted flows", (*LINK, *_COMPARED), rows, note)


def _bars(roads: Roads, shift: Array, moved: Array) -> Chart:
    ranked = moved[np.argsort(-shift[moved], kind="stable")]
    shown = ranked if len(ranked) <= _MOST_BARS else ranked[np.r_[: _MOST_BARS // 2, -_MOST_BARS // 2 : 0]]
    names = Axis(categories=tuple(f"Link {name}" for name in roads.links.names[shown]))
    bars = Bars(floats(range(len(shown))), floats(shift[shown]), horizontal=True)
    return Chart("The largest gains and losses", Axis("Change in trips"), names, (bars,))


def _map(roads: Roads, shift: Array, links: Array, closing: bool) -> Chart:
    most = np.abs(shift).max()
    return maps.road_map(
        f"Change in flow: the widest is {most:,.1f} trips",
        roads,
        maps.band(roads, -shift, most, "Fewer trips", 0),
        maps.band(roads, shift, most, "More trips", 1),
        maps.drawn(roads, links, 4, "Closed" if closing else "Changed", "ink"),
    )


_COMPARED = (
    Column("today", "Today", "fixed", "What the model predicts on the network as it is."),
    Column("scenario", "Scenario", "fixed", "What it predicts after the change."),
    Column("change", "Change", "fixed"),
)
SCENARIO = Analysis(
    "link_scenario",
    "Close or change a link",
    "Where would the trips go instead?",
    Change,
    _scenario,
    common.unconverged,
    {"action": lambda study, name: ACTIONS, "attribute": attributes},
    reads="routes",
    load=load_route_kernels,
)
