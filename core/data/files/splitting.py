"""Splits the lines of a text file into cells, and names any line that does not fit."""

import re
from collections import Counter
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


def check_titles(name: str, lines: Sequence[str], rows: Sequence[Sequence[str]], separator: str) -> None:
    """A quotation that is left open above the data would take rows with it."""
    text = unspaced("".join(lines), separator)
    for at, cells in enumerate(rows):
        if any(not 0 < _quotation_end(cell, text) < len(text) for cell in cells if "\n" in cell):
            raise _open_quote(name, at + 1)


def _quotation_end(cell: str, text: bytes, start: int = 0) -> int:
    """Where a quoted cell ends in the text. It is not there (0) if it ran on into the next quoted cell."""
    written = ('"' + cell.rstrip(" ").replace('"', '""')).encode()
    at = text.find(written, start)
    return 0 if at < 0 else at + len(written)


def _open_quote(name: str, line: int) -> InputError:
    return Unclear.of(
        f"Line {line:,} of {name} has a quotation mark that is not closed at the end of its cell.",
        "Close it or remove it.",
    )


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

    def __init__(self, name: str, text: bytes, separator: str, width: int, line: int, whole: bool) -> None:
        """Unless the text is `whole`, it is only the file's start, which may end within a cell."""
        self.name, self.text, self.separator, self.width, self.whole = name, text, separator, width, whole
        self._first = self.line = line  # the one on which the next row starts
        self.chunks: list[list[pa.Array]] = [[] for _ in range(width)]
        self.lines: list[Array] = []
        self.short: list[int] = []
        self._edge = f"[{re.escape(separator)}\n]"
        self._searched = Counter[int]()  # how far into the text, for each column

    def split(self, widest: int) -> Iterator[int]:
        """Yields the line that it has reached. It makes room for `widest` cells in a line, and more for empty ones."""
        text, too_long = self.text, list[pyarrow.csv.InvalidRow]()

        def refuse(row: pyarrow.csv.InvalidRow) -> str:
            too_long.append(row)
            return "error"

        try:
            for batch in islice(_batches(text, self.separator, widest, refuse), len(self.lines), None):
                self._add(batch)
                yield self.line
        except pa.ArrowInvalid as error:
            if not too_long:  # a row without an end
                raise _open_quote(self.name, self.line) from error
            row = too_long[0]
            if row.text.rstrip(f"{self.separator} ").count(self.separator) >= widest:
                line = self._first + text.count(b"\n", 0, text.find(row.text.encode()))
                raise self._misfit(line, row.actual_columns, row.text) from error
            check_shape(self.name, text.count(b"\n"), row.actual_columns)
            yield from self.split(row.actual_columns + widest)

    def _add(self, batch: pa.RecordBatch) -> None:
        columns = batch.columns
        multiline = {place: column for place, column in enumerate(columns) if holds(column, b"\n")}
        spans = np.ones(len(batch), int) + sum(_numbers(pc.count_substring(each, "\n")) for each in multiline.values())
        lines = self.line + np.cumsum(spans) - spans
        ends_early = _numbers(columns[self.width - 1].is_null()) > 0
        is_short = _holding(columns, _FIGURE, among=ends_early)
        is_long = _holding(columns[self.width :], r"\S", among=_numbers(columns[self.width].is_valid()) > 0)
        unclosed = self._unclosed(columns, among=ends_early | is_long | (spans > 1))
        for place, column in multiline.items():
            unclosed |= self._swallowing_rows(column, before=np.where(ends_early | is_long, 0, place))
        if (faults := unclosed | is_long | (is_short & (self.separator == SPACES))).any():
            row = faults.argmax()
            cells = [column[row].as_py() for column in columns if column[row].is_valid]
            text = self.separator.join(cells)
            raise _open_quote(self.name, lines[row]) if unclosed[row] else self._misfit(lines[row], len(cells), text)
        for chunks, column in zip(self.chunks, columns, strict=False):
            is_empty = pc.equal(column, "")
            chunks.append(pc.if_else(is_empty, None, column) if is_empty.true_count else column)
        self.short += lines[is_short].tolist()
        self.lines.append(lines)
        self.line += int(spans.sum())

    def _unclosed(self, columns: Sequence[pa.Array], among: Array) -> Array:
        """The first of some rows in which a quotation runs on into the next quoted cell, or to the end of the file."""
        unclosed = np.zeros_like(among)
        for place, column in enumerate(columns if among.any() else ()):
            is_quoted = holds(column, b"\n") or holds(column, self.separator.encode())
            rows = np.flatnonzero(_holding([column] * is_quoted, self._edge, among))
            for row, cell in zip(rows, column.take(rows).to_pylist(), strict=True):
                end = self._searched[place] = _quotation_end(cell, self.text, self._searched[place])
                if not end or (self.whole and end == len(self.text)):
                    unclosed[row] = True
                    break
        return unclosed

    def _swallowing_rows(self, cells: pa.Array, before: Array) -> Array:
        """Two stray quotation marks, such as dittos, enclose rows. A comment may span lines too, but it does not hold
        a row's worth of values, some of them bare numbers, and end in a line with the cells that come `before` it."""
        patterns = ("\n", self._edge, f"{self._edge}-?[\\d.]+({self._edge}|$)")
        breaks, edges, numbers = (_numbers(pc.count_substring_regex(cells, each)) for each in patterns)
        last = _numbers(pc.count_substring(pc.replace_substring_regex(cells, "(?s).*\n", ""), self.separator))
        return (breaks > 0) & (edges >= self.width) & (numbers > 0) & (last >= before)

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
