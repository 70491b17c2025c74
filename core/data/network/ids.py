"""The names of links, nodes and trips, which may be numbers in one table and text in another."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.data.survey import Survey
from core.formula import Array, identity, spelled
from core.results import InputError
from core.results.words import count, listing


@dataclass(frozen=True, eq=False)
class Ids:
    names: Array  # of distinct texts

    def __len__(self) -> int:
        return len(self.names)

    def find(self, names: Iterable[str]) -> Array:
        """Their positions, or -1. 7 finds 007, and a finds A, unless that could be either of two."""
        wanted = np.array(list(names), dtype=object)
        found = pd.Index(self.names, dtype=object).get_indexer(pd.Index(wanted, dtype=object))
        for at in np.flatnonzero(found < 0):
            found[at] = self._loosely.get(_plain(wanted[at]), -1)
        return found

    @cached_property
    def _loosely(self) -> dict[float | str, int]:
        keys = list(map(_plain, self.names))
        uses = Counter(keys)
        return {key: at for at, key in enumerate(keys) if uses[key] == 1}


def _plain(name: str) -> float | str:
    return name.lstrip("0") if name.isdigit() else identity(name)  # a long id has more digits than a number keeps


def ids_in(table: Survey, column: str) -> tuple[Array, Ids]:
    """Each row's position among the column's distinct names, which are in order of appearance."""
    positions, found = pd.factorize(table.frame[column])
    if (positions < 0).any():
        cause = f"In {table.name}, {column} is blank in {rows(positions < 0)}."
        raise InputError.of(cause, "Fill those cells, or delete the rows.")
    return positions, Ids(np.array(list(map(spelled, found.tolist())), dtype=object))


def unique_ids(table: Survey, column: str, noun: str) -> Ids:
    positions, ids = ids_in(table, column)
    if len(repeated := ids.names[np.bincount(positions) > 1]):
        cause = f"{table.name} has more than one row for {named(noun, repeated)}."
        remedy = f"Give each {noun} one row" + ": the two directions of a street are two links" * (noun == "link")
        raise InputError.of(cause, f"{remedy}.")
    return ids


def rows(marked: Array) -> str:
    return named("row", np.flatnonzero(marked) + 1)


def named(noun: str, names: Array) -> str:
    """'link 7', or '3 links (7, 8 and 9)'."""
    return f"{noun} {names[0]}" if len(names) == 1 else f"{count(len(names), noun)} ({listing(list(names))})"
