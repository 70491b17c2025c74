"""Checks the tables of links, turns and nodes, and makes a network of them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.network.columns import checked_columns
from core.data.network.ids import Ids, ids_in, named, rows, unique_ids
from core.data.network.roads import ANGLE, REVERSES, Roads, leaving
from core.data.survey import Survey
from core.formula import Array, Labels, numeric
from core.results import InputError, Problem
from core.results.problem import Problems
from core.spec.network import KEYS, Network, NetworkColumns, Role

_LONGEST_IN_DEGREES = 0.05  # a typical link is shorter than this only where places are longitudes and latitudes


def roads_of(network: Network, tables: Mapping[str, Survey]) -> Roads:
    """Raises InputError with what is wrong with the tables."""
    if not network.links:
        raise InputError.of("No table of links is named.", 'Choose one, or add links = "…" under [network].')
    held, columns, problems = {role: tables[name] for role, name in network.held.items()}, network.columns, Problems()
    for role, table in held.items():
        with problems.gathering():
            columns = checked_columns(table, role, columns)
    problems.stop_on_errors()
    roads = _with_every_turn(held["links"], columns)
    with problems.gathering():
        roads = _with_permitted_turns(roads, held["turns"], columns) if "turns" in held else roads
    with problems.gathering():
        roads = _with_places(roads, held["nodes"], columns) if "nodes" in held else roads
    problems.stop_on_errors()
    worked_out = {name: values for name, values in _geometry(roads).items() if name not in roads.attributes}
    return replace(roads, of_turns={**roads.of_turns, **worked_out})


def _attributes(table: Survey, role: Role, columns: NetworkColumns) -> dict[str, Array | Labels]:
    keys = {getattr(columns, key) for key in KEYS[role]}
    return {name: table.values(name) for name in table.columns if name not in keys}


def _with_every_turn(table: Survey, columns: NetworkColumns) -> Roads:
    links = unique_ids(table, columns.link, "link")
    (tail, starts), (head, ends) = ids_in(table, columns.from_node), ids_in(table, columns.to_node)
    known = starts.find(ends.names)
    if table.is_text(columns.from_node) == table.is_text(columns.to_node):  # then a and A are two nodes
        known = np.where(starts.names[known] == ends.names, known, -1)
    nodes = Ids(np.append(starts.names, ends.names[known < 0]))
    head = np.where(known < 0, len(starts) + np.cumsum(known < 0) - 1, known)[head]
    return Roads(links, nodes, tail, head, *leaving(tail, head), _attributes(table, "links", columns), {})


def _with_permitted_turns(roads: Roads, table: Survey, columns: NetworkColumns) -> Roads:
    ends = []
    for column in (columns.from_link, columns.to_link):
        positions, ids = ids_in(table, column)
        if ((found := roads.links.find(ids.names)) < 0).any():
            cause = f"{table.name} has turns for {named('link', ids.names[found < 0])} that the links do not include."
            raise InputError.of(cause, f"Add what is missing to the links, or delete {rows(found[positions] < 0)}.")
        ends.append(found[positions])
    turns = roads.turns(*ends)
    if (turns < 0).any():
        cause = f"In {rows(turns < 0)} of {table.name}, the second link does not start where the first ends."
        raise InputError.of(cause, "Check the links' nodes, and which column is the link turned from.")
    repeated = table.frame.duplicated().to_numpy()
    if (unlike := pd.Series(turns).duplicated().to_numpy() & ~repeated).any():
        raise InputError.of(f"In {table.name}, an earlier turn comes again in {rows(unlike)}.", "Give each one row.")
    kept, order = np.unique(turns, return_index=True)
    of_turns = {
        "turn_" * (name in roads.of_links) + name: values[order]
        for name, values in _attributes(table, "turns", columns).items()
    }
    return replace(roads.with_turns(kept), of_turns=of_turns)


def _with_places(roads: Roads, table: Survey, columns: NetworkColumns) -> Roads:
    found = unique_ids(table, columns.node, "node").find(roads.nodes.names)
    places = np.column_stack([numeric(table.values(name)) for name in (columns.x, columns.y)])
    places = np.where(found[:, None] < 0, np.nan, places[found])
    unknown = ~np.isfinite(places).all(axis=1)
    lengths = np.linalg.norm(places[roads.head] - places[roads.tail], axis=1)
    if np.isnan(lengths).all():
        cause = f"{table.name} has coordinates for both ends of no link."
        raise InputError.of(cause, "Check which column names the node, and that x and y are numbers.")
    if (np.nanmax(np.abs(places), axis=0) <= (360, 90)).all() and np.nanmedian(lengths) < _LONGEST_IN_DEGREES:
        places[:, 0] *= np.cos(np.radians(np.nanmean(places[:, 1])))
    if not unknown.any():
        return replace(roads, places=places)
    cause = f"{table.name} has no coordinates for {named('node', roads.nodes.names[unknown])}."
    remedy = "The links there are missing from maps, and no angle is worked out for their turns."
    return replace(roads, places=places, problems=(Problem(cause, remedy, "advice"),))


def _geometry(roads: Roads) -> dict[str, Array]:
    reverses = roads.head[roads.after] == roads.tail[roads.before]
    if roads.places is None:
        return {REVERSES: reverses.astype(float)}
    heading = (roads.places[roads.head] - roads.places[roads.tail]) @ (1, 1j)
    clockwise = np.angle(heading[roads.before] * heading[roads.after].conj())
    return {ANGLE: np.where(reverses, np.pi, clockwise), REVERSES: reverses.astype(float)}
