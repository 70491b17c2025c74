"""Text files with a row on each line: CSV, TSV and columns aligned with spaces."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv

from core.data.files.grid import Grid, Unclear
from core.data.files.header import TOP_ROWS, find_header
from core.data.files.limits import check_shape
from core.data.files.numbers import is_number
from core.formula import Array
from core.results import InputError, Progress
from core.results.words import count
from core.spec import Reading

SPACES = " "  # as a separator: any run of spaces or tabs
_SEPARATORS = [",", ";", "\t", "|", SPACES]
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp932"]
_BLOCK = 8 << 20  # characters
_MOST_HELD = 3 * _BLOCK  # a quote that is open for longer is a stray one, as in 12"


def read_delimited(path: Path, reading: Reading, most_rows: int | None, progress: Progress) -> Grid:
    encoding = reading.encoding or _encoding(path)
    try:
        with path.open(encoding=encoding) as file:
            return _read(path, file, reading.but(encoding=encoding), most_rows, progress)
    except (UnicodeError, LookupError) as error:
        raise Unclear.of(
            f"{path.name} is not {encoding} text.",
            'Save it again as UTF-8, or choose its encoding. In a model file: read.encoding = "cp1252".',
        ) from error


def first_lines(path: Path, reading: Reading, rows: int) -> list[str]:
    with path.open(encoding=reading.encoding or _encoding(path), errors="replace") as file:
        return [line.rstrip("\n") for line in islice(file, rows)]


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(1 << 16) + file.readline(1 << 16), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    if b"\0" not in sample:  # digits, English and repeats would drown the few cells that tell
        cells = dict.fromkeys(re.split(rb'[,;"\t\r\n]', sample))
        sample = b" ".join(cell for cell in cells if not cell.isascii())
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError.of(
            f"{path.name} is not a table that Whichway can read.",
            "Use a text (CSV), Excel, Parquet, SPSS or Stata file.",
        )
    return encoding


def _read(path: Path, file: TextIO, reading: Reading, most_rows: int | None, progress: Progress) -> Grid:
    top = list(islice(file, TOP_ROWS + (reading.header_row or 0)))
    top[:1] = [line.removeprefix("\ufeff") for line in top[:1]]
    separator = reading.separator or _separator(top)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise Unclear.of(f"{separator!r} can't be a separator.", "Use one character, such as a comma.")
    check_shape(path.name, 0, max((len(line.split(separator.strip(SPACES) or None)) for line in top), default=0))
    records = csv.reader((_squeezed(line, separator) for line in top), delimiter=separator, skipinitialspace=True)
    try:
        numbered = [(cells, records.line_num) for cells in records]
    except csv.Error as error:
        raise _bad_quotes(path.name, records.line_num) from error
    rows = [cells for cells, _ in numbered]
    header = find_header(path.name, rows, reading.header_row)
    start = numbered[header.end - 1][1] if header.end else 0
    names = ["", *header.names] if _has_row_names(header.names, rows[header.end :], separator) else header.names
    size, sample = path.stat().st_size, "".join(top[start:])
    check_shape(path.name, size * sample.count("\n") // max(1, len(sample.encode(file.encoding))), len(names))

    parser = _Parser(path.name, separator, len(names), start)
    for block in _blocks(chain([sample], [] if most_rows else iter(lambda: file.read(_BLOCK) + file.readline(), ""))):
        progress.report(f"Reading {path.name}", file.buffer.tell() / size)
        parser.add(block, whole=not most_rows)
    return Grid(
        names,
        [pa.chunked_array(chunks, pa.string()) for chunks in parser.chunks],
        np.concatenate([np.empty(0, int), *parser.lines]),
        reading.but(separator=separator, header_row=header.row),
        header.notes + parser.notes(),
        {at + len(names) - len(header.names): text for at, text in header.labels.items()},
        place="line",
    )


def _separator(top: list[str]) -> str:
    sample = "".join(line[:2000].rstrip("\n") + "\n" for line in top[:60]).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_SEPARATORS) if sample.strip() else None
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _squeezed(text: str, separator: str) -> str:
    """With single spaces between the cells, if spaces are what separates them."""
    if separator != SPACES:
        return text
    return "\n".join([" ".join(line.split()) for line in text.split("\n")])


def _has_row_names(names: list[str], rows: list[list[str]], separator: str) -> bool:
    """R's write.table starts each row with a name that has no heading."""
    rows = [cells for cells in rows if cells]
    longer = all(len(cells) == len(names) + 1 and cells[-1] for cells in rows)
    return separator != "," and longer and len({cells[0] for cells in rows}) == len(rows) > 1


def _blocks(texts: Iterator[str]) -> Iterator[str]:
    """Runs of whole lines that do not end inside quotes."""
    held = ""
    for text in texts:
        held += text
        if held and not ('"' in held and held.count('"') % 2 and len(held) < _MOST_HELD):
            yield held
            held = ""
    if held:
        yield held


def _bad_quotes(name: str, line: int) -> InputError:
    return Unclear.of(
        f"Line {line:,} of {name} has a quotation mark that is not closed at the end of its cell.",
        "Close it or remove it.",
    )


class _Parser:
    """Splits blocks of lines into columns of text."""

    def __init__(self, name: str, separator: str, width: int, line: int) -> None:
        self.name, self.separator, self.width = name, separator, width
        self.line = line  # the last one read
        self.chunks: list[list[pa.Array]] = [[] for _ in range(width)]
        self.lines: list[Array] = []
        self.short: list[int] = []

    def add(self, block: str, whole: bool) -> None:
        block = _squeezed(block if block.endswith("\n") else block + "\n", self.separator)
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
            raise _bad_quotes(self.name, line) from error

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
