"""Which column of a network's table is which."""

import re

from core.data.survey import Survey
from core.results import Problem
from core.results.problem import Problems
from core.results.words import listing
from core.spec.network import KEYS, OPTIONAL, NetworkColumns, Role

_LINK = "link linkid linkno edge edgeid arc arcid segment segmentid"
_USUAL = {  # the likeliest first
    "link": f"{_LINK} id",
    "from_node": "fromnode fromnodeid fromnodeno from anode nodea a source u startnode start tail initnode",
    "to_node": "tonode tonodeid tonodeno to bnode nodeb b target v endnode end head termnode",
    "trip": "trip tripid tripno path pathid route routeid journey obs id",
    "path_link": _LINK,
    "order": "order seq sequence step position",
    "person": "person personid respondent driver driverid user userid",
    "count": "count",
    "from_link": "fromlink fromlinkid fromlinkno iblinkid inlink fromedge from",
    "to_link": "tolink tolinkid tolinkno oblinkid outlink toedge to",
    "node": "node nodeid nodeno id n osmid",
    "x": "x xcoord lon lng long longitude east easting",
    "y": "y ycoord lat latitude north northing",
}


def guess_columns(table: Survey, role: Role) -> dict[str, str]:
    """By their names alone. Empty where none is plain."""
    plain = {_plain(name): name for name in reversed(table.columns)}
    return {key: next((plain[name] for name in _USUAL[key].split() if name in plain), "") for key in KEYS[role]}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _as_spelled(name: str, table: Survey) -> str:
    alike = [each for each in table.columns if name and _plain(each) == _plain(name)]
    return alike[0] if len(alike) == 1 else name


def checked_columns(table: Survey, role: Role, columns: NetworkColumns) -> NetworkColumns:
    """As the table spells them: from_node finds From Node. Raises InputError if it lacks any."""
    problems, guesses = Problems(), guess_columns(table, role)
    names = {key: _as_spelled(getattr(columns, key), table) for key in KEYS[role]}
    for key, name in names.items():
        if name not in table.columns and (name or key not in OPTIONAL):
            unpicked = f"No column of {table.name} is picked as its {key.replace('_', ' ')}."
            cause = f"{table.name} has no column called {name}." if name else unpicked
            remedy = f'Pick it on the Network tab, or write {key} = "{guesses[key] or "…"}" under [network.columns].'
            problems.append(Problem(cause, f"{remedy} Its columns are {listing(table.columns)}."))
        elif name and len(same := [each for each in names if names[each] == name]) > 1:
            problems.append(Problem(f"In {table.name}, {name} is given as {listing(same)}.", "Pick a column for each."))
    if not len(table):
        problems.append(Problem(f"{table.name} has no rows.", "Choose another file."))
    problems.stop_on_errors()
    return columns.but(**names)
