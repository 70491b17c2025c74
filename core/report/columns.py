"""Fits a table to the width of a page: texts wrap, numbers never do, and what is still too wide goes on below."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import zip_longest

from core.report.blocks import abridged
from core.results import Table

Measure = Callable[[str], float]  # a text's width in ems

_PADDING = 1.0  # ems, of a cell
_LONGEST_WORD = 14  # ems; a longer one is broken
_LONGEST_CELL = 1200  # characters
_KEPT_WHOLE = 12  # rows
_READABLE = 9  # ems, for a column of wrapped text
_WORD = re.compile(r"[^\s\u2e80-\uffff]+|\S")  # Japanese breaks between any two characters
_NUMBER = re.compile(r"\(?-[\d.,]+")


@dataclass(frozen=True)
class Panel:
    """Some of a table's columns, as text."""

    heads: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    widths: tuple[float, ...]  # shares of the page's width
    numeric: tuple[bool, ...]

    def holds_next(self, number: int) -> bool:
        """Whether no page may end after this row: an error stays under its estimate, and no row stands alone."""
        is_tied = len(self.rows) <= _KEPT_WHOLE or number in (0, 1, len(self.rows) - 2)
        return number + 1 < len(self.rows) and (is_tied or not self.rows[number + 1][0])


def rough_width(text: str) -> float:
    """In a font that is not known, so on the wide side."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text) if not text.isascii() else 0
    narrow, capitals = sum(map(text.count, " .,:;()il")), sum(map(str.isupper, text)) + text.count("%")
    return 0.58 * len(text) + 0.45 * wide - 0.25 * narrow + 0.14 * capitals


def texts(table: Table) -> list[list[str]]:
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
    """`room` is in ems. Every panel starts with the columns that name the rows."""
    table = abridged(table)
    rows, least, most = texts(table), [], []
    for at, column in enumerate(table.columns):
        cells = {line for row in rows for line in row[at].splitlines()}
        whole = max(map(measure, cells), default=0)
        words = (word for text in (cells if column.style == "text" else ()) for word in _WORD.findall(text))
        body = max(min(whole, _READABLE), *map(measure, words), 0) if column.style == "text" else whole
        head = 1.1 * max(map(measure, _WORD.findall(column.label)), default=0)  # in bold
        head = max(head, 1.1 * measure(column.label) / 3)
        least.append(min(max(body, head), _LONGEST_WORD) + _PADDING)
        most.append(max(least[-1], whole + _PADDING, 1.1 * measure(column.label) + _PADDING))
    return [
        Panel(
            tuple(table.columns[at].label for at in group),
            tuple(piece for row in rows for piece in _pieces([row[at] for at in group])),
            _shares([least[at] for at in group], [most[at] for at in group], room),
            tuple(table.columns[at].style != "text" for at in group),
        )
        for group in _groups(table, least, room)
    ]


def _pieces(row: list[str]) -> Iterable[tuple[str, ...]]:
    """No row is ever split, so one that could outgrow a page goes on in the next."""
    cells = (textwrap.wrap(cell, _LONGEST_CELL) if len(cell) > _LONGEST_CELL else [cell] for cell in row)
    return zip_longest(*cells, fillvalue="")


def _groups(table: Table, least: list[float], room: float) -> list[list[int]]:
    naming = list(range(1 + (len(least) > 2 and table.columns[1].style == "text")))
    spare, rest = room - sum(least[at] for at in naming), range(len(naming), len(least))
    for number in range(1, len(rest) + 1):  # the fewest panels, of about equal size
        size = -(-len(rest) // number)
        groups = [rest[start : start + size] for start in range(0, len(rest), size)]
        if size == 1 or all(sum(least[at] for at in group) <= spare for group in groups):
            return [[*naming, *group] for group in groups]
    return [naming] if least else []


def _shares(least: list[float], most: list[float], room: float) -> tuple[float, ...]:
    if sum(most) <= room:
        return tuple(width / sum(most) for width in most)
    widths = list(least)
    for turn, at in enumerate(sorted(range(len(most)), key=lambda at: most[at] - least[at])):  # small needs first
        widths[at] += max(min(most[at] - least[at], (room - sum(widths)) / (len(most) - turn)), 0)
    return tuple(width / sum(widths) for width in widths)
