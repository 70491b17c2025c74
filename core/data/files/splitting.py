"""Splits the lines of a text file into cells, and names any line that does not fit."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from core.data.files.grid import Unclear
from core.data.files.numbers import is_number
from core.formula import Array
from core.results import InputError
from core.results.words import count

SPACES = " "  # as a separator: any run of spaces or tabs


def squeezed(text: str, separator: str) -> str:
    """With single spaces between the cells, if spaces are what separates them."""
    if separator != SPACES:
        return text
    return "\n".join([" ".join(line.split()) for line in text.split("\n")])


def bad_quotes(name: str, line: int) -> InputError:
    return Unclear.of(
        f"Line {line:,} of {name} has a quotation mark that is not closed at the end of its cell.",
        "Close it or remove it.",
    )


class Splitter:
    """Splits blocks of lines into columns of text."""

    def __init__(self, name: str, separator: str, width: int, line: int) -> None:
        self.name, self.separator, self.width = name, separator, width
        self.line = line  # the last one read
        self.chunks: list[list[pa.Array]] = [[] for _ in range(width)]
        self.lines: list[Array] = []
        self.short: list[int] = []

    def add(self, block: str, whole: bool) -> None:
        block = squeezed(block if block.endswith("\n") else block + "\n", self.separator)
        lines = block.count("\n")
        table = self._regular(block)
        if table is not None and len(table) == lines:
            self.lines.append(self.line + 1 + np.arange(lines))
            for chunks, column in zip(self.chunks, table.columns, strict=True):
                chunks += column.chunks
        else:
            rows = self._irregular(block, whole)
            while batch := list(islice(rows, 2000)):
                lines_of_batch, *columns = zip(*batch, strict=True)
                self.lines.append(np.array(lines_of_batch))
                for chunks, cells in zip(self.chunks, columns, strict=True):
                    chunks.append(pa.array(cells, pa.string()))
        self.line += lines

    def _regular(self, block: str) -> pa.Table | None:
        """The quick way, for lines that all have every cell."""
        if '"' in block and (block.count('"') % 2 or f'{self.separator} "' in block):
            return None
        types = dict.fromkeys(map(str, range(self.width)), pa.string())
        try:
            return pyarrow.csv.read_csv(
                pa.py_buffer(block.encode()),
                pyarrow.csv.ReadOptions(column_names=list(types)),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True),
            )
        except pa.ArrowInvalid:
            return None

    def _irregular(self, block: str, whole: bool) -> Iterator[tuple[int | str, ...]]:
        """Each row's line, and then its cells."""
        block = re.sub(f'" +(?=[{re.escape(self.separator)}\n])', '"', block)
        records = csv.reader(io.StringIO(block), delimiter=self.separator, skipinitialspace=True, strict=whole)
        line = self.line + 1
        try:
            for cells in records:
                if len(cells) != self.width:
                    cells = self._fitted(cells, line)
                yield line, *cells
                line = self.line + records.line_num + 1
        except csv.Error as error:
            raise bad_quotes(self.name, line) from error

    def _fitted(self, cells: list[str], line: int) -> list[str]:
        """Spreadsheets leave off a row's last empty cells. Any other misfit would shift values."""
        is_short = len(cells) < self.width and any(map(is_number, cells))  # and not a note
        if any(map(str.strip, cells[self.width :])) or (is_short and self.separator == SPACES):
            raise Unclear.of(
                f"Line {line:,} of {self.name} has {count(len(cells), 'value')} for "
                f"{count(self.width, 'column')}: {self.separator.join(cells)[:80]}",
                "Check the separator and the header row, or correct that line. A value that holds the "
                "separator goes in double quotes.",
            )
        if is_short:
            self.short.append(line)
        return (cells + [""] * self.width)[: self.width]

    def notes(self) -> list[str]:
        if not self.short:
            return []
        lines = count(len(self.short), "short line")
        return [f"Read the missing last cells of {lines} as blank, starting at line {self.short[0]:,}."]
