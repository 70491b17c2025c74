"""Codes for no answer act only on a column of the file. Under any other name, they would be read as amounts."""

from collections.abc import Iterator

from core.data.table import TableReader, among
from core.formula import Name, Node, names
from core.results import Problem, Repair
from core.results.words import listing, nearest


def idle_codes(reader: TableReader) -> Iterator[Problem]:
    """Only those that are in the data: the rest change nothing."""
    for name, note in reader.setup.columns.items():
        if not note.missing or name in reader.columns:
            continue
        meant = _meanings(reader, name)
        holding = dict.fromkeys(
            column
            for node in meant or _misspelt(reader, name)
            for part in (*map(Name, sorted(names(node))), node)
            if among(reader.evaluate(part), note.missing).any()
            for column in sorted(names(part))
        )
        if holding:
            named = listing(list(holding))
            remedy = f"Give them to the columns that it is made from: {named}." if meant else f"Did you mean {named}?"
            repair = Repair("Remove these codes", "set_note", {"name": name, "missing": None})
            yield Problem(
                f"{name} has codes for no answer, but is not a column of the file.", remedy, repairs=(repair,)
            )


def _meanings(reader: TableReader, name: str) -> list[Node]:
    """Of an attribute or a derived column."""
    owners = [each for each in (None, *reader.setup.alternatives) if name in reader.scope.known(each)]
    return [reader.scope.column(name, name, owner) for owner in owners]


def _misspelt(reader: TableReader, name: str) -> list[Node]:
    unmarked = (each for each in reader.survey.columns if reader.setup.note(each).missing is None)
    return [Name(each)] if (each := nearest(name, unmarked)) else []
