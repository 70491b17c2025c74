"""The observed paths, checked against the network. A faulty trip is named, and goes only if the user says so."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.network.columns import checked_columns, guess_columns
from core.data.network.ids import Ids, ids_in, named, rows
from core.data.network.roads import Roads
from core.data.survey import Survey
from core.formula import Array, numeric
from core.results import InputError, Problem, Repair
from core.results.problem import Problems
from core.results.words import count, listing
from core.spec.network import Network, NetworkColumns

_EXAMPLES = 6


@dataclass(frozen=True, eq=False)
class Trips:
    names: Array
    trip: Array  # of each step, in ascending order
    link: Array  # of each step
    turn: Array  # that led to each step; -1 for a trip's first
    destination: Array  # each trip's last node
    weight: Array  # how many took each path
    person: Array | None = None
    left_out: int = 0
    problems: tuple[Problem, ...] = ()  # advice

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def origin(self) -> Array:
        """Each trip's first link."""
        return self.link[self.turn < 0]

    def flows(self, links: int) -> Array:
        return np.bincount(self.link, self.weight[self.trip], links)


def trips_of(table: Survey, network: Network, roads: Roads) -> Trips:
    """Raises InputError with every trip that the network can't carry."""
    columns = checked_columns(table, "paths", network.columns)
    (trip, trips), (step, steps) = ids_in(table, columns.trip), ids_in(table, columns.path_link)
    weight = _numbers(table, columns.count) if columns.count else np.ones(len(table))
    if (weight < 0).any():
        raise InputError.of(f"In {table.name}, {columns.count} is negative in {rows(weight < 0)}.", "Correct it.")
    person = ids_in(table, columns.person)[0] if columns.person else None
    order = _travel_order(table, columns, trip, trips, weight, person)
    unwanted = trips.find(network.leave_out)
    order = order[~np.isin(trip[order], unwanted) & (weight[order] > 0)]
    if not len(order):
        raise InputError.of(f"Every trip of {table.name} is left out.", "Bring some back.")

    first = np.diff(trip[order], prepend=-1) != 0
    names, number = trips.names[trip[order][first]], np.cumsum(first) - 1
    link = roads.links.find(steps.names)[step[order]]
    turn = np.where(first, -1, roads.turns(np.roll(link, 1), link))
    faults = _faults(roads, names[number], link, steps.names[step[order]], first, turn)
    Problems(replace(each, remedy=_layout(table, columns, first) + each.remedy) for each in faults).stop_on_errors()
    advice = []
    if len(short := names[np.bincount(number) == 1]):
        cause = f"There is only one link in {named('trip', short)}."
        remedy = "Such a trip is kept, but all that it shows is the choice to stop."
        advice.append(Problem(cause, remedy, "advice", (_leaving_out(short),)))
    destination, people = roads.head[link[np.roll(first, -1)]], None if person is None else person[order][first]
    left_out = len(np.unique(unwanted[unwanted >= 0]))
    return Trips(names, number, link, turn, destination, weight[order][first], people, left_out, tuple(advice))


def _layout(table: Survey, columns: NetworkColumns, first: Array) -> str:
    """A sentence, where the way that the table is laid out may be the whole fault."""
    if first.all():
        return "Every trip has only one row, but each link of a trip needs a row of its own. "
    order = "" if columns.order else guess_columns(table, "paths")["order"]
    text = f'If {order} is the order of travel, pick it as that, or write order = "{order}" under [network.columns]. '
    return text * bool(order)


def _numbers(table: Survey, column: str) -> Array:
    values = numeric(table.values(column))
    if (bad := ~np.isfinite(values)).any():
        raise InputError.of(f"In {table.name}, {column} is not a number in {rows(bad)}.", "Correct it, or do without.")
    return values


def _travel_order(
    table: Survey, columns: NetworkColumns, trip: Array, trips: Ids, weight: Array, person: Array | None
) -> Array:
    order = np.lexsort((_numbers(table, columns.order) if columns.order else np.arange(len(table)), trip))
    for column, values in ((columns.count, weight), (columns.person, person)):
        if values is not None and (changes := (np.diff(values[order]) != 0) & (np.diff(trip[order]) == 0)).any():
            cause = f"{column} changes along {named('trip', trips.names[np.unique(trip[order][1:][changes])])}."
            raise InputError.of(cause, "It must be the same in all of a trip's rows, and each trip needs its own name.")
    return order


def _faults(roads: Roads, trip: Array, link: Array, written: Array, first: Array, turn: Array) -> Iterator[Problem]:
    """All are by step."""
    previous = np.roll(link, 1)
    stuck = ~first & (link >= 0) & (previous >= 0) & (turn < 0)
    joined = roads.head[previous] == roads.tail[link]

    def fault(steps: Array, what: str, where: Callable[[int], str], remedy: str) -> Iterator[Problem]:
        names, firsts = np.unique(trip[steps], return_index=True)
        if len(names):
            examples = [f"trip {trip[at]} ({where(at)})" for at in np.sort(np.flatnonzero(steps)[firsts])[:_EXAMPLES]]
            cause = f"There is {what} in {count(len(names), 'trip')}: {listing(examples, total=len(names))}."
            yield Problem(cause, remedy, repairs=(_leaving_out(names),))

    def between(at: int) -> str:
        return f"from link {written[at - 1]} to link {written[at]}"

    unknown = "Add it to the links, or correct the trip."
    yield from fault(link < 0, "a link that the network does not have", lambda at: f"link {written[at]}", unknown)
    gap = "Each link must start where the one before ends. Add the missing links, and check the order of the rows."
    yield from fault(stuck & ~joined, "a gap", between, gap)
    forbidden = "Add it to the turns, or correct the trip."
    yield from fault(stuck & joined, "a turn that is not among those permitted", between, forbidden)


def _leaving_out(names: Array) -> Repair:
    return Repair(f"Leave out {count(len(names), 'trip')}", "leave_out_trips", {"trips": names.tolist()})
