"""What the analyses of routes have in common."""

import numpy as np

from core.data.network import Roads
from core.data.network.ids import Ids
from core.formula import Array, Labels, quantities
from core.models.routes.fitted import RouteModel
from core.models.routes.utility import Utility
from core.results import Column, InputError
from core.results.words import listing

LINK = (
    Column("link", "Link", "text"),
    Column("from_node", "From node", "text"),
    Column("to_node", "To node", "text"),
)


def amounts(model: RouteModel, roads: Roads) -> dict[str, Array]:
    """The attributes of links that the utility reads as amounts. A blank is on a link that no trip can use."""
    read = dict.fromkeys(quantities(Utility(model.spec.model, roads).written))
    columns = {name: roads.of_links[name] for name in read if name in roads.of_links}
    return {name: np.nan_to_num(each.numbers if isinstance(each, Labels) else each) for name, each in columns.items()}


def found(ids: Ids, names: list[str], noun: str) -> Array:
    if ((positions := ids.find(names)) < 0).any():
        unknown = [name for name, at in zip(names, positions, strict=True) if at < 0]
        cause = f"The network has no {noun} called {listing(unknown)}."
        raise InputError.of(cause, f"Its {noun}s are {listing(list(ids.names), 5)}.")
    return positions


def listed(text: str) -> list[str]:
    """Names that are separated by commas; a comma within one is written \\,."""
    names = (each.replace("\0", ",").strip() for each in text.replace("\\,", "\0").split(","))
    return list(dict.fromkeys(filter(None, names)))


def as_list(names: list[str]) -> str:
    return ", ".join(name.replace(",", "\\,") for name in names)
