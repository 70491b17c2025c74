"""Where the trips go when links are closed or slowed."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.routes import maps
from core.analyses.routes.shared import LINK, amounts, found, link_cells, listed, route_model
from core.data.network import Roads, Trips
from core.data.network.ids import named
from core.formula import Array, numeric
from core.models.routes.kernels import load_route_kernels
from core.models.routes.prediction import load
from core.results import Axis, Bars, Chart, Column, Finding, InputError, Problem, Progress, Table, floats
from core.results.words import count, listing
from core.spec.base import Frozen
from core.study.routes import route_data
from core.study.study import Study

_NOTICEABLE = 0.005  # trips
_MOST_BARS = 16


class Change(Frozen):
    links: str = Field("", title="Links", description="Their names, with commas between; by default, the busiest.")
    both_ways: bool = Field(False, title="Both ways", description="Change the opposite direction of each link too.")
    action: Literal["close", "slow"] = Field("close", title="Change", description="Close the links, or slow them.")
    attribute: str = Field("", title="If slowed, raise", description="The attribute that slowing a link adds to.")
    percent: float = Field(
        50, ge=-100, le=10_000, title="by %", description="How much it rises: 100 doubles it, and below 0 it falls."
    )


def _attributes(study: Study, name: str) -> dict[str, str]:
    names = amounts(route_model(study, name), route_data(study)[0])
    return {each: each for each in sorted(names, key=lambda each: "time" not in each.casefold())}


def _links(roads: Roads, trips: Trips, options: Change) -> Array:
    names = listed(options.links)
    links = found(roads.links, names, "link") if names else np.argmax(trips.flows(len(roads.links)), keepdims=True)
    forward, backward = (a * len(roads.nodes) + b for a, b in ((roads.tail, roads.head), (roads.head, roads.tail)))
    return np.union1d(links, np.flatnonzero(np.isin(backward, forward[links]) & options.both_ways))


def _slowed(roads: Roads, links: Array, options: Change, offered: dict[str, str]) -> tuple[Roads, str]:
    attribute = options.attribute or next(iter(offered), "")
    if attribute not in offered:
        cause = f"The utility has no {attribute or 'attribute of links'} to raise."
        raise InputError.of(cause, f"Choose from {listing(list(offered))}." if offered else "Add one, such as time.")
    values = numeric(roads.of_links[attribute]).copy()
    values[links] *= 1 + options.percent / 100
    verb = f"{'Raising' if options.percent >= 0 else 'Lowering'} {attribute} by {abs(options.percent):g}% on"
    return replace(roads, of_links={**roads.of_links, attribute: values}), verb


def _scenario(study: Study, name: str, options: Change, progress: Progress) -> Finding:
    model, (roads, trips) = route_model(study, name), route_data(study)
    links, closing = _links(roads, trips, options), options.action == "close"
    changed, verb = (roads, "Closing") if closing else _slowed(roads, links, options, _attributes(study, name))
    loading = load(model, changed, trips, progress, links if closing else None)
    today, after, lost = load(model, roads, trips, progress).flows, loading.flows, loading.stranded
    shift = after - today
    moved = np.argsort(-np.abs(shift), kind="stable")[: np.count_nonzero(np.abs(shift) >= _NOTICEABLE)]
    moved = np.append(links, moved[~np.isin(moved, links)])

    lines = [
        f"{verb} {named('link', roads.links.names[links])} takes the flow there from {today[links].sum():,.1f} "
        f"trips to {after[links].sum():,.1f}."
    ]
    if shift.max() >= 0.05:
        lines[0] += f" Link {roads.links.names[shift.argmax()]} gains most: {shift.max():,.1f} trips."
    problems, comparable = [], today
    if lost.any():
        cause = f"No route is left for {named('trip', trips.names[lost])}."
        problems.append(
            Problem(cause, "They are missing from the new flows, and from both sides of the totals.", "advice")
        )
        comparable = load(model, roads, replace(trips, weight=trips.weight * ~lost), progress).flows
    totals = _totals((amounts(model, roads), amounts(model, changed)), comparable, after)
    for measure, before, later, _ in totals.rows[:1]:
        if isinstance(before, float) and isinstance(later, float) and before > 0:
            lines.append(f"{measure} over all trips changes by {later - before:+z,.1f}, or {later / before - 1:+z.2%}.")
    chart = _bars(roads, shift, moved) if roads.places is None else _map(roads, shift, links, closing)
    method = f"The {count(trips.weight.sum(), 'observed trip')} keep their destinations and their first links, and "
    method += "choose their routes afresh, with no congestion."
    method += " One whose first link is closed sets out from that link's first node." * closing
    method += f" {maps.NO_MAP}" * (roads.places is None)
    parts = chart, totals, _changes(roads, today, after, moved)
    return Finding("Scenario", "\n".join(lines), parts, method, tuple(problems))


def _totals(attributes: tuple[dict[str, Array], dict[str, Array]], today: Array, after: Array) -> Table:
    sums = {f"Total {name}": (today @ each, after @ attributes[1][name]) for name, each in attributes[0].items()}
    sums["The number of links taken"] = today.sum(), after.sum()
    rows = tuple((name, float(old), float(new), float(new - old)) for name, (old, new) in sums.items())
    return Table("totals", "All trips together", (Column("measure", "Measure", "text"), *_COMPARED), rows)


def _changes(roads: Roads, today: Array, after: Array, links: Array) -> Table:
    flows = map(floats, (today[links], after[links], (after - today)[links]))
    rows = tuple(zip(*link_cells(roads, links), *flows, strict=True))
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
    "Close or slow a link",
    "Where would the trips go instead?",
    Change,
    _scenario,
    common.unconverged,
    {"attribute": _attributes},
    reads="routes",
    load=load_route_kernels,
)
