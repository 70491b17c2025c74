"""A network as arrays. Links, nodes and turns are numbered from 0."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.data.network.ids import Ids
from core.formula import Array, Labels
from core.results import Problem

ANGLE, REVERSES = "angle", "reverses"  # attributes of turns that are worked out where no table gives them


@dataclass(frozen=True, eq=False)
class Roads:
    links: Ids  # in the order of their table
    nodes: Ids
    tail: Array  # each link's first node
    head: Array  # and its last
    before: Array  # each turn's two links, in ascending order
    after: Array
    of_links: Mapping[str, Array | Labels]
    of_turns: Mapping[str, Array | Labels]
    places: Array | None = None  # (nodes, 2), with equal units both ways; NaN where unknown
    problems: tuple[Problem, ...] = ()  # advice

    @property
    def attributes(self) -> tuple[str, ...]:
        return *self.of_links, *self.of_turns

    def at_turns(self, name: str) -> Array | Labels:
        """An attribute of each turn, or of the link that it leads to."""
        return self.of_links[name][self.after] if name in self.of_links else self.of_turns[name]

    def turns(self, before: Array, after: Array) -> Array:
        """The numbers of the turns between these links; -1 where there is none."""
        keys, wanted = self.before * len(self.tail) + self.after, before * len(self.tail) + after
        found = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, -1)[found] == wanted, found, -1)

    def names(self, links: Array | slice) -> tuple[Array, Array, Array]:
        """Of these links, of their first nodes and of their last."""
        return self.links.names[links], self.nodes.names[self.tail[links]], self.nodes.names[self.head[links]]

    def describe(self, turn: int) -> str:
        return f"{self.links.names[self.before[turn]]} → {self.links.names[self.after[turn]]}"

    def with_entries(self, nodes: Array) -> "Roads":
        """With a further link into each of these nodes, from which any street is reached without turning."""
        entries, after = leaving(self.tail, nodes)

        def straight_on(values: Array | Labels) -> Array | Labels:
            if not isinstance(values, Labels):
                return np.append(values, np.zeros(len(after)))
            return Labels(np.append(values.codes, np.full(len(after), len(values.labels))), (*values.labels, "0"))

        return replace(
            self,
            tail=np.append(self.tail, nodes),
            head=np.append(self.head, nodes),
            before=np.append(self.before, len(self.tail) + entries),
            after=np.append(self.after, after),
            of_turns={name: straight_on(values) for name, values in self.of_turns.items()},
        )

    def with_turns(self, kept: Array) -> "Roads":
        of_turns = {name: values[kept] for name, values in self.of_turns.items()}
        return replace(self, before=self.before[kept], after=self.after[kept], of_turns=of_turns)


def leaving(tail: Array, nodes: Array) -> tuple[Array, Array]:
    """Every pair of a position in `nodes` and a link that leaves that node, in ascending order."""
    order = np.argsort(tail, kind="stable")
    first, last = np.searchsorted(tail[order], nodes), np.searchsorted(tail[order], nodes, "right")
    positions = np.repeat(np.arange(len(nodes)), last - first)
    return positions, order[first[positions] + np.arange(len(positions)) - np.searchsorted(positions, positions)]
