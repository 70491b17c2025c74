"""Finds the column names below a file's titles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from core.data.files.grid import Unclear
from core.data.files.numbers import is_number, is_word
from core.results.words import count

Row = Sequence[str]
TOP_ROWS = 200  # enough to hold the titles and some data
_LABEL_ROWS = 3  # online survey tools put up to this many rows of questions or units below the names


@dataclass(frozen=True)
class Header:
    names: list[str]
    row: int  # counted from 1; 0 if the file has no names
    end: int  # how many rows come before the data
    labels: dict[int, str]
    notes: list[str]


def find_header(name: str, top: Sequence[Row], row: int | None) -> Header:
    """`top` is the file's first rows, and `row` is where the user says that the names are."""
    top = [[cell.strip() for cell in cells] for cells in top]
    if not any(map(any, top)):
        raise Unclear.of(f"{name} is empty.", "Export it again from the program that made it.")
    if row == 0:
        return Header([""] * max(map(len, top)), 0, 0, {}, [])
    if row is None:
        row = _names_row(name, top) + 1
    elif not 0 < row <= len(top):
        raise Unclear.of(f"{name} has no row {row} to take names from.", "Choose another header row.")
    names, above, below = list(top[row - 1]), top[: row - 1], top[row:]
    notes, labels = [], dict[int, str]()
    if titles := sum(map(any, above)):
        notes.append(f"Left out {count(titles, 'row')} above the column names.")
        names, labels = _with_groups(names, above[-1])
    units = next((n for n in range(_LABEL_ROWS) if not _describes(below[n:])), _LABEL_ROWS)
    if units:
        notes.append(f"Read {count(units, 'row')} below the column names as labels.")
        # A short text is a unit, which is no label without the name.
        labels |= {
            at: text if len(text) > 12 else f"{labels.get(at, each)} ({text.strip('()[]')})"
            for at, (each, text) in enumerate(zip(names, below[0], strict=False))
            if text.strip("-=_") and text != each
        }
    return Header(names, row, row + units, labels, notes)


def _names_row(name: str, top: Sequence[Row]) -> int:
    """Of the rows down to the first data, the one with most different words."""
    filled = [sum(map(bool, cells)) for cells in top]
    numbers = [sum(map(is_number, cells)) for cells in top]
    half = max(filled) / 2
    first_data = next((at for at, n in enumerate(numbers) if n > 1 and filled[at] > half), len(top))
    words = [[cell for cell in cells if is_word(cell)] for cells in top[: first_data + 1]]
    scores = [len(each) + len(set(each)) for each in words]
    enough = 0.8 * max(scores)
    at = next(at for at, score in enumerate(scores) if score >= enough and filled[at])
    if numbers[at] >= len(words[at]):
        value = next(filter(is_number, top[at]), "")
        raise Unclear.of(
            f"Row {at + 1} of {name} has values such as {value} where the column names should be.",
            "Choose the header row, or 0 if there are no names.",
            "header_row = 0",
        )
    if _describes(top[at + 1 :]):  # headings that span several columns have the names below them
        below = top[at + 1]
        spans = sum(bool(cell) and not name for cell, name in zip_longest(below, top[at])) > 1
        return at + (spans and len(set(filter(None, below))) < sum(map(bool, below)))
    return at


def _with_groups(names: list[str], above: Row) -> tuple[list[str], dict[int, str]]:
    """Repeated names are told apart by a heading over each group of columns: Car time, Bus time.

    The other columns of such a group have the heading in their label.
    """
    starts = [at for at, cell in enumerate(above) if cell]
    repeated = {name for name, times in Counter(names).items() if name and times > 1}
    if len(starts) < 2 or not repeated:
        return names, {}
    names = names + [""] * (starts[-1] + 1 - len(names))
    named, labels = list(names), {}
    widest = max(end - start for start, end in pairwise(starts))  # nothing else shows where the last group ends
    for start, end in pairwise([*starts, len(names)]):
        named[start] = names[start] or above[start]  # a cell merged over both rows
        for at in range(start, end):
            if names[at] in repeated:
                named[at] = f"{above[start]} {names[at]}"
            elif names[at] and at < start + widest and repeated.intersection(names[start:end]):
                labels[at] = f"{above[start]} {names[at]}"
    return named, labels


def _describes(rows: Sequence[Row]) -> bool:
    """Whether the first row has no number, and its words are mostly over numbers, or over all of them."""
    if len(rows) < 2 or any(map(is_number, rows[0])):
        return False
    first, rest = rows[0], rows[1:30]
    below = [[cells[at] for cells in rest if at < len(cells)] for at in range(len(first))]
    words = [at for at, cell in enumerate(first) if is_word(cell)]
    numeric = {at for at, cells in enumerate(below) if 2 * sum(map(is_number, cells)) > len(rest)}
    over = len(numeric.intersection(words))
    return (2 * over > len(words) or over == len(numeric) > 1) and not any(first[at] in below[at] for at in words)
