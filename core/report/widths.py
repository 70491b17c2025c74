"""Fits a table to a width, on a page or on screen: texts wrap, numbers never do, and what is left goes on below."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile

from core.results import Column, Table

Measure = Callable[[str], float]  # a text's width in ems

_PADDING = 1.0  # ems, of a cell
_LONGEST_WORD = 14  # ems; a longer one is broken
_SHORT = 5  # ems; such a text is never wrapped
_BOLD = 1.1  # how much wider a heading is
_HEAD_LINES, _CELL_LINES = 3, 3  # roughly the most that wrapping should give
_WORD = re.compile(r"[^\s\u200b\u2e80-\uffff]+|\S")  # Japanese breaks between any two characters
_INTERVAL = re.compile(r"\d+%.* from$|.* to$")
_MOST_NAMING = 3  # columns


@dataclass(frozen=True)
class Need:
    """A column's width in ems: with everything wrapped, with its cells on one line, and with its heading too."""

    least: float
    roomy: float
    most: float
    column: Column


def rough_width(text: str) -> float:
    """In a font that is not known, so on the wide side."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text) if not text.isascii() else 0
    narrow, capitals = sum(map(text.count, " .,:;()il")), sum(map(str.isupper, text)) + text.count("%")
    return 0.58 * len(text) + 0.45 * wide - 0.25 * narrow + 0.14 * capitals


def needs_of(table: Table, rows: Sequence[Sequence[str]], measure: Measure) -> list[Need]:
    """`rows` are the table's as text, or a sample of them."""
    needs = []
    for at, column in enumerate(table.columns):
        cells = {line for row in rows for line in row[at].splitlines()}
        body = whole = max(map(measure, cells), default=0)
        if column.style == "text":
            words = {word for cell in cells for word in _WORD.findall(cell)}
            body = max(min(whole, _SHORT), whole / _CELL_LINES, *map(measure, words))
        head = _BOLD * max([measure(column.label) / _HEAD_LINES, *map(measure, _WORD.findall(column.label))])
        least = min(max(body, head), _LONGEST_WORD)
        most = max(least, whole, _BOLD * measure(column.label))
        needs.append(Need(least + _PADDING, max(least, whole) + _PADDING, most + _PADDING, column))
    return needs


def fitted(needs: Sequence[Need], room: float) -> list[dict[int, float]]:
    """Panels, one under another: each has some columns, and their shares of `room` ems. All name the rows."""
    return [dict(zip(group, _shares([needs[at] for at in group], room), strict=True)) for group in _groups(needs, room)]


def _groups(needs: Sequence[Need], room: float) -> list[list[int]]:
    texts = len(list(takewhile(lambda need: need.column.style == "text", needs[1:-1])))
    naming = list(range(min(1 + texts, _MOST_NAMING, len(needs))))
    runs: list[list[int]] = []  # an interval stays beside its figure
    for at in range(len(naming), len(needs)):
        runs.append([*runs.pop(), at] if runs and _INTERVAL.match(needs[at].column.label) else [at])
    for number in range(1, len(runs) + 1):  # the fewest panels, of about equal size
        size = math.ceil(len(runs) / number)
        groups = [list(chain(naming, *runs[start : start + size])) for start in range(0, len(runs), size)]
        if size == 1 or all(sum(needs[at].least for at in group) <= room for group in groups):
            return groups
    return [naming] if needs else []


def _shares(needs: Sequence[Need], room: float) -> list[float]:
    """Room to spare goes to cells before headings, and to small wants before large ones."""
    widths = [need.least for need in needs]
    for goals in ([need.roomy for need in needs], [need.most for need in needs]):
        wants = [goal - width for goal, width in zip(goals, widths, strict=True)]
        for turn, at in enumerate(sorted(range(len(needs)), key=wants.__getitem__)):
            widths[at] += max(min(wants[at], (room - sum(widths)) / (len(needs) - turn)), 0)
    return [width / sum(widths) for width in widths]
