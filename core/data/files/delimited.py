"""Text files with a row on each line: CSV, TSV and columns aligned with spaces."""

import io
from itertools import islice
from pathlib import Path
from typing import TextIO

import chardet
import clevercsv
import numpy as np
import pyarrow as pa

from core.data.files.grid import Grid, Unclear
from core.data.files.header import TOP_ROWS, find_header
from core.data.files.limits import check_shape
from core.data.files.splitting import SPACES, Splitter, check_titles, top_rows, unspaced
from core.results import InputError, Progress
from core.spec import Reading

_SEPARATORS = [",", ";", "\t", "|", SPACES]
# These can only be guessed. With Cyrillic or Central European among them, one Western file in twenty is misread.
_OLDER = {"cp1252": "Western", "cp932": "Japanese", "gb18030": "Chinese", "cp949": "Korean"}
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *_OLDER]
_EXAMINED = 1 << 20  # bytes
_AS_SPACES = bytes.maketrans(b'0123456789.,;"-', b" " * 15)
_BLOCK = 4 << 20  # characters


def read_delimited(path: Path, reading: Reading, most_rows: int | None, progress: Progress) -> Grid:
    encoding = reading.encoding or _encoding(path)
    try:
        with path.open(encoding=encoding) as file:
            grid = _read(path, file, reading.but(encoding=encoding), most_rows, progress)
    except (UnicodeError, LookupError) as error:
        raise Unclear.of(
            f"{path.name} is not {encoding} text.",
            "Save it again as UTF-8, or choose its encoding.",
            'encoding = "cp1252"',
        ) from error
    if not reading.encoding and encoding in _OLDER:
        grid.notes.append(
            f"Read as {_OLDER[encoding]} ({encoding}) text. If letters look wrong, choose another encoding."
        )
    return grid


def first_lines(path: Path, reading: Reading, rows: int) -> list[str]:
    with path.open(encoding=reading.encoding or _encoding(path), errors="replace") as file:
        return [line.rstrip("\n") for line in islice(file, rows)]


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_EXAMINED) + file.readline(_EXAMINED), b"")
        block = next((each for each in blocks if not each.isascii() or b"\0" in each), b"")
    # Detectors are made for prose: given a whole table, each takes some Western files for Japanese or the reverse,
    # since digits, English and repeats drown the few words that tell. UTF-16, which has zeros, is left whole.
    words = dict.fromkeys(block.translate(_AS_SPACES).split())
    telling = block if b"\0" in block[:4096] else b"".join(b" %b " % word for word in words if not word.isascii())
    found = chardet.detect(telling, include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError.of(
            f"{path.name} is not a table that Whichway can read.",
            "Use a text (CSV), Excel, Parquet, SPSS or Stata file.",
        )
    return found["encoding"]


def _read(path: Path, file: TextIO, reading: Reading, most_rows: int | None, progress: Progress) -> Grid:
    top = list(islice(file, TOP_ROWS + (reading.header_row or 0)))
    separator = reading.separator or _separator(top)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise Unclear.of(f"{separator!r} can't be a separator.", "Use one character, such as a comma.")
    rows = top_rows(path.name, top, separator)
    header = find_header(path.name, rows, reading.header_row)
    check_titles(path.name, top, rows[: header.end], separator)
    start = sum(1 + "".join(cells).count("\n") for cells in rows[: header.end])
    names = ["", *header.names] if _has_row_names(header.names, rows[header.end :], separator) else header.names
    size, sample = path.stat().st_size, "".join(top[start:])
    expected = size * sample.count("\n") // max(1, len(sample.encode(file.encoding)))
    check_shape(path.name, expected, len(names))

    text = io.BytesIO()
    text.write(unspaced(sample, separator))
    while not most_rows and (block := file.read(_BLOCK) + file.readline()):
        progress.report(f"Reading {path.name}", 0.2 * file.buffer.tell() / size)
        text.write(unspaced(block, separator))
    splitter = Splitter(path.name, text.getvalue(), separator, len(names), start + 1, whole=not most_rows)
    for line in splitter.split(widest=1 + max(len(names), *map(len, rows))):
        progress.report(f"Reading {path.name}", min(0.2 + 0.8 * line / (expected + 1), 1))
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
    rows = [cells for cells in rows if any(cells)]
    longer = all(len(cells) == len(names) + 1 and cells[-1] for cells in rows)
    return separator != "," and longer and len({cells[0] for cells in rows}) == len(rows) > 1
