"""Text files with a row on each line: CSV, TSV and columns aligned with spaces."""

import csv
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
from core.data.files.splitting import SPACES, Splitter, bad_quotes, squeezed
from core.results import InputError, Progress
from core.spec import Reading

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
    records = csv.reader((squeezed(line, separator) for line in top), delimiter=separator, skipinitialspace=True)
    try:
        numbered = [(cells, records.line_num) for cells in records]
    except csv.Error as error:
        raise bad_quotes(path.name, records.line_num) from error
    rows = [cells for cells, _ in numbered]
    header = find_header(path.name, rows, reading.header_row)
    start = numbered[header.end - 1][1] if header.end else 0
    names = ["", *header.names] if _has_row_names(header.names, rows[header.end :], separator) else header.names
    size, sample = path.stat().st_size, "".join(top[start:])
    check_shape(path.name, size * sample.count("\n") // max(1, len(sample.encode(file.encoding))), len(names))

    splitter = Splitter(path.name, separator, len(names), start)
    for block in _blocks(chain([sample], [] if most_rows else iter(lambda: file.read(_BLOCK) + file.readline(), ""))):
        progress.report(f"Reading {path.name}", file.buffer.tell() / size)
        splitter.add(block, whole=not most_rows)
    return Grid(
        names,
        [pa.chunked_array(chunks, pa.string()) for chunks in splitter.chunks],
        np.concatenate([np.empty(0, int), *splitter.lines]),
        reading.but(separator=separator, header_row=header.row),
        header.notes + splitter.notes(),
        {at + len(names) - len(header.names): text for at, text in header.labels.items()},
        place="line",
    )


def _separator(top: list[str]) -> str:
    sample = "".join(line[:2000].rstrip("\n") + "\n" for line in top[:60]).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_SEPARATORS) if sample.strip() else None
    return dialect.delimiter if dialect and dialect.delimiter else ","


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
