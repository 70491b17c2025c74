"""What a scenario does to a network: which links, and what becomes of them."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from core.analyses.routes.shared import amounts, found, listed
from core.data.network import Roads, Trips
from core.data.network.ids import named
from core.formula import Array, Labels, identity, numeric
from core.models.routes.fitted import RouteModel
from core.models.routes.utility import Utility
from core.results import InputError, Problem
from core.results.words import listing
from core.spec.base import Frozen
from core.study.routes import route_data, route_model
from core.study.study import Study

ACTIONS = {"close": "Close", "slow": "Raise an attribute", "set": "Set an attribute"}
USED_BY = {"attribute": ("slow", "set"), "percent": ("slow",), "value": ("set",)}  # the actions that read an option


class Change(Frozen):
    links: str = Field("", title="Links", description="Their names, with commas between; by default, the busiest.")
    both_ways: bool = Field(False, title="Both ways", description="Change the opposite direction of each link too.")
    action: Literal["close", "slow", "set"] = Field(
        "close", title="Change", description="Close the links, or change one of their attributes, such as time."
    )
    attribute: str = Field("", title="Attribute", description="One that the utility reads.")
    percent: float = Field(
        50, ge=-100, le=10_000, title="by %", description="How much it rises: 100 doubles it, and below 0 it falls."
    )
    value: str = Field("0", title="to", description="Its new value: a number, or one of its categories.")


def attributes(study: Study, name: str) -> dict[str, str]:
    """Those of links that the utility reads: a time first, and categories last."""
    model, roads = route_model(study, name), route_data(study)[0]
    first = sorted(amounts(model, roads), key=lambda each: "time" not in each.casefold())
    return {each: each for each in (*first, *Utility(model.spec.model, roads).columns) if each in roads.of_links}


def chosen_links(roads: Roads, trips: Trips, change: Change) -> Array:
    names = listed(change.links)
    links = found(roads.links, names, "link") if names else np.argmax(trips.flows(len(roads.links)), keepdims=True)
    forward, backward = (a * len(roads.nodes) + b for a, b in ((roads.tail, roads.head), (roads.head, roads.tail)))
    return np.union1d(links, np.flatnonzero(np.isin(backward, forward[links]) & change.both_ways))


def altered(study: Study, name: str, links: Array, change: Change) -> tuple[Roads, str, list[Problem]]:
    """The network with an attribute of these links changed, the start of a sentence that says how, and any advice."""
    roads, offered = route_data(study)[0], list(attributes(study, name))
    attribute = change.attribute or next(iter(offered), "")
    if attribute not in offered:
        deed = "set" if change.action == "set" else "raise"
        cause = f"The utility has no {attribute or 'attribute of links'} to {deed}."
        raise InputError.of(cause, f"Choose from {listing(offered)}." if offered else "Add one, such as time.")
    advice = list[Problem]()
    if change.action == "set":
        values = _set(route_model(study, name), roads, attribute, links, change.value)
        verb = f"Setting {attribute} to {change.value} on"
    else:
        values, advice = _raised(roads, attribute, links, change.percent)
        verb = f"{'Raising' if change.percent >= 0 else 'Lowering'} {attribute} by {abs(change.percent):g}% on"
    return replace(roads, of_links={**roads.of_links, attribute: values}), verb, advice


def _raised(roads: Roads, attribute: str, links: Array, percent: float) -> tuple[Array, list[Problem]]:
    values = numeric(roads.of_links[attribute]).copy()
    where = f"on {named('link', roads.links.names[links])}, so a percentage changes nothing."
    remedy = f"Choose “{ACTIONS['set']}”, or write action=set, and give its new value."
    if np.isnan(values).all():
        raise InputError.of(f"{attribute} is not a number {where}", remedy)
    advice = [] if values[links].any() else [Problem(f"{attribute} is 0 {where}", remedy, "advice")]
    values[links] *= 1 + percent / 100
    return values, advice


def _set(model: RouteModel, roads: Roads, attribute: str, links: Array, text: str) -> Array | Labels:
    old, value = roads.of_links[attribute], identity(text)
    changed = np.isin(np.arange(len(roads.links)), links)
    if isinstance(old, Labels) and value in (known := list(map(identity, old.labels))):
        return replace(old, codes=np.where(changed, known.index(value), old.codes))
    if isinstance(old, Labels) and attribute not in amounts(model, roads):
        raise InputError.of(f"No link's {attribute} is {text}.", f"Choose from {listing(old.labels)}.")
    if isinstance(value, str):
        raise InputError.of(f"{attribute} can't be set to {text}.", "Give a number, such as 2.5.")
    return np.where(changed, value, numeric(old))
