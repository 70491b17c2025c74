"""Splits the lines of a text file into cells, and names any line that does not fit."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.data.files.grid import Unclear
from core.data.files.limits import check_shape
from core.data.files.numbers import holds
from core.formula import Array
from core.results import InputError
from core.results.words import count

SPACES = " "  # as a separator: any run of spaces or tabs
_BATCH_BYTES = 4 << 20  # no row may be longer
_FIGURE = r"^\W*\d[\d\W]*$"  # a short line without one is a note, not data


def unspaced(lines: str, separator: str) -> bytes:
    """Without the spaces that align columns, or that would hide an opening quotation mark."""
    if separator == SPACES:
        lines = "\n".join([" ".join(line.split()) for line in lines.split("\n")])
    elif '"' in lines and ' "' in lines:
        edge = f"{re.escape(separator)}\n"
        lines = re.sub(f'(?<![^{edge}]) +"(?!"[^{edge}"])', '"', lines)  # a doubled one is within a cell
    return (lines if lines.endswith("\n") else lines + "\n").encode()


def top_rows(name: str, lines: Sequence[str], separator: str) -> list[list[str]]:
    """A file's first rows, each as long as it is."""
    text = unspaced("".join(lines), separator)
    width = 1 + max(line.count(separator.encode()) for line in text.split(b"\n"))
    check_shape(name, 0, width)
    parts = _batches(text, separator, width + len(lines))
    return [[cell for cell in row.values() if cell is not None] for part in parts for row in part.to_pylist()]


def _batches(
    text: bytes, separator: str, width: int, too_long: Callable[[pyarrow.csv.InvalidRow], str] | None = None
) -> Iterator[pa.RecordBatch]:
    """Every line as `width` cells of text, with nulls where it ends early."""
    types = dict.fromkeys(map(str, range(width)), pa.string())
    return pyarrow.csv.open_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=list(types), block_size=_BATCH_BYTES, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            pad_short_rows=True,
            invalid_row_handler=too_long,
        ),
        pyarrow.csv.ConvertOptions(column_types=types),
    )


class Splitter:
    """Gathers the columns of a file's data. Spreadsheets leave off or add a row's last empty cells, which
    does no harm. Any other misfit would shift values, and is refused."""

    def __init__(self, name: str, separator: str, width: int, line: int, whole: bool) -> None:
        """Unless the text is `whole`, it is only the file's start, which may end within a cell."""
        self.name, self.separator, self.width = name, separator, width
        self._first = self.line = line  # the one on which the next row starts
        self.chunks: list[list[pa.Array]] = [[] for _ in range(width)]
        self.lines: list[Array] = []
        self.short: list[int] = []
        # A cell whose quotation is not closed runs on into the next quoted cell, or to the end of the file.
        self._run_on = f'[{re.escape(separator)}\n][^"]*"[^"]*$' + "|\n$" * whole

    def split(self, text: bytes, widest: int) -> Iterator[int]:
        """Yields the line that it has reached. It makes room for `widest` cells in a line, and more for empty ones."""
        too_long = list[pyarrow.csv.InvalidRow]()

        def refuse(row: pyarrow.csv.InvalidRow) -> str:
            too_long.append(row)
            return "error"

        try:
            for batch in islice(_batches(text, self.separator, widest, refuse), len(self.lines), None):
                self._add(batch)
                yield self.line
        except pa.ArrowInvalid as error:
            if not too_long:  # a row without an end
                raise self._open_quote(self.line) from error
            row = too_long[0]
            if row.text.rstrip(f"{self.separator} ").count(self.separator) >= widest:
                line = self._first + text.count(b"\n", 0, text.find(row.text.encode()))
                raise self._misfit(line, row.actual_columns, row.text) from error
            check_shape(self.name, text.count(b"\n"), row.actual_columns)
            yield from self.split(text, row.actual_columns + widest)

    def _add(self, batch: pa.RecordBatch) -> None:
        columns = batch.columns
        multiline = {place: column for place, column in enumerate(columns) if holds(column, b"\n")}
        spans = np.ones(len(batch), int) + sum(_numbers(pc.count_substring(each, "\n")) for each in multiline.values())
        lines = self.line + np.cumsum(spans) - spans
        ends_early = _numbers(columns[self.width - 1].is_null()) > 0
        is_short = _holding(columns, _FIGURE, among=ends_early)
        is_long = _holding(columns[self.width :], r"\S", among=_numbers(columns[self.width].is_valid()) > 0)
        unclosed = _holding(columns, self._run_on, among=ends_early | is_long)
        for place, column in multiline.items():
            unclosed |= self._swallowing_rows(column, before=np.where(ends_early | is_long, 0, place))
        if (faults := unclosed | is_long | (is_short & (self.separator == SPACES))).any():
            row = faults.argmax()
            cells = [column[row].as_py() for column in columns if column[row].is_valid]
            text = self.separator.join(cells)
            raise self._open_quote(lines[row]) if unclosed[row] else self._misfit(lines[row], len(cells), text)
        for chunks, column in zip(self.chunks, columns, strict=False):
            is_empty = pc.equal(column, "")
            chunks.append(pc.if_else(is_empty, None, column) if is_empty.true_count else column)
        self.short += lines[is_short].tolist()
        self.lines.append(lines)
        self.line += int(spans.sum())

    def _swallowing_rows(self, cells: pa.Array, before: Array) -> Array:
        """A comment may span lines, but it does not hold a row's worth of values, with bare numbers among them,
        and then either run on or end in a line that has the cells which come `before` it in a row."""
        edge = f"[{re.escape(self.separator)}\n]"
        patterns = ("\n", edge, f"{edge}-?[\\d.]+({edge}|$)")
        breaks, edges, numbers = (_numbers(pc.count_substring_regex(cells, each)) for each in patterns)
        last = _numbers(pc.count_substring(pc.replace_substring_regex(cells, "(?s).*\n", ""), self.separator))
        runs_on = _numbers(pc.match_substring_regex(cells, self._run_on)) > 0
        return (breaks > 0) & (edges >= self.width) & (numbers > 0) & (runs_on | (last >= before))

    def _open_quote(self, line: int) -> InputError:
        return Unclear.of(
            f"Line {line:,} of {self.name} has a quotation mark that is not closed at the end of its cell.",
            "Close it or remove it.",
        )

    def _misfit(self, line: int, cells: int, text: str) -> InputError:
        return Unclear.of(
            f"Line {line:,} of {self.name} has {count(cells, 'value')} for {count(self.width, 'column')}: {text[:80]}",
            "Check the separator and the header row, or correct that line. A value that holds the "
            "separator goes in double quotes.",
        )

    def notes(self) -> list[str]:
        if not self.short:
            return []
        lines = count(len(self.short), "short line")
        return [f"Read the missing last cells of {lines} as blank, starting at line {self.short[0]:,}."]


def _holding(columns: Sequence[pa.Array], pattern: str, among: Array) -> Array:
    """Those of some rows in which any cell has the pattern."""
    others = among.copy()
    for column in columns:
        if len(rows := np.flatnonzero(others)):
            others[rows] = _numbers(pc.match_substring_regex(column.take(rows), pattern)) == 0
    return among & ~others


def _numbers(values: pa.Array) -> Array:
    return values.cast(pa.int32()).fill_null(0).to_numpy()
