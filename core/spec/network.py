"""The tables of a route study: the model file's [network]."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BeforeValidator

from core.spec.base import ONE_OR_MORE, Frozen, Reading

Role = Literal["links", "paths", "turns", "nodes"]
_MAP: tuple[Role, ...] = ("links", "turns", "nodes")


class NetworkColumns(Frozen):
    """What the tables call their columns. Every other column of the links and the turns is an attribute."""

    link: str = "link"
    from_node: str = "from_node"
    to_node: str = "to_node"
    trip: str = "trip"
    path_link: str = "link"
    order: str = ""  # of a trip's links; by default that of the rows
    person: str = ""
    count: str = ""  # how many trips took the path
    from_link: str = "from_link"
    to_link: str = "to_link"
    node: str = "node"
    x: str = "x"
    y: str = "y"


KEYS: dict[Role, tuple[str, ...]] = {
    "links": ("link", "from_node", "to_node"),
    "paths": ("trip", "path_link", "order", "person", "count"),
    "turns": ("from_link", "to_link"),
    "nodes": ("node", "x", "y"),
}
OPTIONAL = ("order", "person", "count")


class Network(Frozen):
    links: str = ""
    turns: str = ""  # without it, every turn is permitted
    nodes: str = ""
    columns: NetworkColumns = NetworkColumns()
    read: dict[Role, Reading] = {}
    leave_out: Annotated[tuple[Annotated[str, BeforeValidator(str)], ...], ONE_OR_MORE] = ()  # trips

    @property
    def held(self) -> dict[Role, str]:
        """The name that each table has in the study. Several may be sheets of one workbook."""
        names = {role: (getattr(self, role), self.reading(role).sheet) for role in _MAP}
        return {role: f"{file}#{sheet}" if sheet else file for role, (file, sheet) in names.items() if file}

    @property
    def files(self) -> tuple[str, ...]:
        """All but the paths, which are the study's survey."""
        return tuple(self.held.values())

    def reading(self, role: Role) -> Reading:
        return self.read.get(role, Reading())

    def with_reading(self, role: Role, reading: Reading) -> "Network":
        return self.but(read={key: each for key, each in {**self.read, role: reading}.items() if each != Reading()})

    def with_paths(self, convert: Callable[[str], str]) -> "Network":
        return self.but(**{role: convert(getattr(self, role)) for role in self.held})

    def essence(self) -> tuple[object, ...]:
        return tuple(self.held), self.columns, self.leave_out
