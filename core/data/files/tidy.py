"""The step that every format shares: from raw cells to a survey."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.files.column import tidy_column, trimmed
from core.data.files.grid import Grid, Unclear
from core.data.files.numbers import BLANKS, decimal_marks, is_word
from core.data.survey import Survey
from core.formula import Array
from core.results import Progress
from core.results.words import count, listing
from core.spec import Reading

_FOOTER_ROWS = 30
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|totalt|sum|summe|summa|somme|gesamt|合計|総計):?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Imported:
    survey: Survey
    reading: Reading  # with what was worked out filled in
    notes: tuple[str, ...]  # what was left out or changed


def tidy(name: str, grid: Grid, progress: Progress) -> Imported:
    """It empties the grid as it goes, so that a large file is never held twice."""
    grid.names = trimmed(pa.array(grid.names, pa.string())).to_pylist()
    width = len(grid.names)
    if width == 1 and max(map(grid.names[0].count, ",;|")) > 1:
        raise Unclear.of(
            f"{name} has each row in a single cell: {grid.names[0][:80]}",
            "Check the separator. If a spreadsheet saved it so, open the file that it came from, or split "
            "the column there with Text to Columns.",
        )
    _drop(grid, _rows_of(grid, [("",)] * width), "")
    if width > 1:
        _drop(grid, _rows_of(grid, [BLANKS] * width), "nothing but blanks")
    _drop(grid, _rows_of(grid, [(name,) for name in grid.names]), "the column names again")
    _drop(grid, _footer(grid), "a total or a note below the table")
    marks = decimal_marks(name, grid)

    def convert(at: int) -> tuple[Array | pd.Categorical, str]:
        progress.check()
        cells, grid.columns[at] = grid.columns[at], None
        return tidy_column(cells, marks[at])

    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:
        columns = list(pool.map(convert, range(len(marks))))
    kept = [at for at, (column, _) in enumerate(columns) if grid.names[at] or not pd.isna(column).all()]
    if not kept or not len(grid.lines):
        raise Unclear.of(f"{name} has no rows of data.", "Check the header row, or export the file again.")
    names = _distinct_names(grid, kept)
    labels = {names[at]: text for at, text in grid.column_labels.items() if at in names}
    for at, heading in names.items():
        label, unit = labels.get(heading, heading), columns[at][1]
        if unit and not re.search(rf"[(\[]{re.escape(unit)}", label):  # as a row of units would give it
            labels[heading] = f"{label} ({unit})"
    survey = Survey(
        pd.DataFrame({names[at]: columns[at][0] for at in kept}, copy=False),
        name,
        labels,
        {names[at]: texts for at, texts in grid.value_labels.items() if at in names},
    )
    pa.default_memory_pool().release_unused()
    return Imported(survey, grid.reading.but(decimal=max(".,", key=marks.count)), tuple(grid.notes))


def _rows_of(grid: Grid, allowed: Sequence[tuple[str, ...]]) -> Array:
    """The rows in which each cell is one of its column's texts."""
    rows = np.arange(len(grid.lines))
    for column, texts in zip(grid.columns, allowed, strict=True):
        if not len(rows):
            break
        cells = column if len(rows) == len(column) else column.take(rows)
        if pa.types.is_string(cells.type):
            same = pc.is_in(pc.utf8_trim(cells.fill_null(""), " \t\xa0\u3000\ufeff\x1a"), pa.array(texts))
        else:
            same = pc.and_(cells.is_null(nan_is_null=True), "" in texts)
        rows = rows[same.to_numpy()]
    return rows


def _footer(grid: Grid) -> Array:
    """The last rows, if each is a total or a line of text that the rows above have nothing like."""
    total = len(grid.lines)
    start = max(0, total - 2 * _FOOTER_ROWS)
    columns = [[str(c).strip() if c is not None else "" for c in each[start:].to_pylist()] for each in grid.columns]
    rows = [{at: cell for at, cell in enumerate(row) if cell} for row in zip(*columns, strict=True)]
    usual = np.median([len(row) for row in rows]) if rows else 0
    end = len(rows)
    while end > 1 and rows[end - 1]:
        (at, first), *rest = rows[end - 1].items()
        is_text = first.endswith(":") or all(map(is_word, rows[end - 1].values()))
        is_note = is_text and 1 + len(rest) <= min(2, usual / 2)
        if not (is_note or _TOTAL.fullmatch(first)) or first in columns[at][: end - 1]:
            break
        end -= 1
    return np.arange(start + end, total)


def _drop(grid: Grid, rows: Array, what: str) -> None:
    if not len(rows):
        return
    if what:
        lines = listing([f"{line:,}" for line in grid.lines[rows[:5]]], total=len(rows))
        grid.notes.append(f"Left out {grid.place}{'s' * (len(rows) > 1)} {lines}: {what}.")
    keep = np.ones(len(grid.lines), bool)
    keep[rows] = False
    grid.lines, mask = grid.lines[keep], pa.array(keep)
    for at, column in enumerate(grid.columns):
        grid.columns[at] = column.filter(mask)


def _distinct_names(grid: Grid, positions: list[int]) -> dict[int, str]:
    given, names, taken, renamed = set(grid.names), {}, set(), []
    for at in positions:
        name = stem = grid.names[at] or f"column_{at + 1}"
        copy = 1
        while name in taken or (name != grid.names[at] and name in given):
            copy += 1
            name = f"{stem}_{copy}"
        names[at] = name
        taken.add(name)
        if name != grid.names[at]:
            renamed.append(name)
    if renamed:
        grid.notes.append(f"Named {count(len(renamed), 'column')} with no name or a repeated one: {listing(renamed)}.")
    return names
