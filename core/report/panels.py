"""A table as a report prints it: abridged, as text, and in panels that fit the page."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import zip_longest

from core.report.widths import Measure, fitted, needs_of, rough_width
from core.results import Column, Table

_MOST_ROWS, _MOST_POINTS, _FIRST_ROWS = 500, 100, 40
_LONGEST_CELL = 1200  # characters
_KEPT_WHOLE = 12  # rows
_NUMBER = re.compile(r"\(?-[\d.,]+")


@dataclass(frozen=True)
class Panel:
    """Some of a table's columns, as text."""

    columns: tuple[Column, ...]
    rows: tuple[tuple[str, ...], ...]
    widths: tuple[float, ...]  # shares of the page's width

    @property
    def heads(self) -> tuple[str, ...]:
        return tuple(column.label for column in self.columns)

    @property
    def numeric(self) -> tuple[bool, ...]:
        return tuple(column.style != "text" for column in self.columns)

    def holds_next(self, number: int) -> bool:
        """Whether no page may end after this row: an error stays under its estimate, and no row stands alone."""
        is_tied = len(self.rows) <= _KEPT_WHOLE or number in (0, 1, len(self.rows) - 2)
        return number + 1 < len(self.rows) and (is_tied or not self.rows[number + 1][0])


def abridged(table: Table) -> Table:
    """For reading: not thousands of rows, and no column's name beside a meaning that says the same."""
    keys = [column.key for column in table.columns]
    names = {row[:2] for row in table.rows}
    if keys[:2] == ["variable", "label"] and len(names) == len({label for _, label in names}):
        columns = (replace(table.columns[1], label="Variable"), *table.columns[2:])
        table = replace(table, columns=columns, rows=tuple(row[1:] for row in table.rows))
    has_names = any(column.style == "text" for column in table.columns)  # or else it is the grid behind a chart
    if len(table.rows) <= (_FIRST_ROWS if "row" in keys else _MOST_ROWS if has_names else _MOST_POINTS):
        return table
    note = f"These are the first {_FIRST_ROWS} of {len(table.rows):,} rows. The report's Excel file has them all."
    return replace(table, rows=table.rows[:_FIRST_ROWS], note=f"{table.note} {note}".strip())


def _texts(table: Table) -> list[list[str]]:
    """With true minus signs, which no line breaks after."""
    numeric = [column.style != "text" for column in table.columns]
    return [
        [
            text.replace("-", "−", 1) if (is_number or not isinstance(value, str)) and _NUMBER.match(text) else text
            for text, value, is_number in zip(line, row, numeric, strict=True)
        ]
        for line, row in zip(table.texts(), table.rows, strict=True)
    ]


def panels(table: Table, room: float, measure: Measure = rough_width) -> list[Panel]:
    """`room` is in ems."""
    table = abridged(table)
    rows = _texts(table)
    return [
        Panel(
            tuple(table.columns[at] for at in shares),
            tuple(piece for row in rows for piece in _pieces([row[at] for at in shares])),
            tuple(shares.values()),
        )
        for shares in fitted(needs_of(table, rows, measure), room)
    ]


def _pieces(row: list[str]) -> Iterable[tuple[str, ...]]:
    """No row is ever split, so one that could outgrow a page goes on in the next."""
    cells = (textwrap.wrap(cell, _LONGEST_CELL) if len(cell) > _LONGEST_CELL else [cell] for cell in row)
    return zip_longest(*cells, fillvalue="")
