"""Excel and OpenDocument workbooks."""

import datetime
import zipfile
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.data.files.grid import Grid, Unclear
from core.data.files.header import TOP_ROWS, find_header
from core.data.files.limits import check_shape, check_unpacked
from core.data.files.numbers import is_number, number_text
from core.results import InputError, Progress
from core.results.words import listing, suggestion
from core.spec import Reading

_BATCH_CELLS = 50_000


def sheet_names(path: Path) -> list[str]:
    with _open(path) as book:
        return _worksheets(book)


def first_rows(path: Path, reading: Reading, rows: int) -> list[str]:
    with _open(path) as book:
        return [" | ".join(cells) for cells in _top(_sheet(path.name, book, reading.sheet), rows)]


def read_workbook(path: Path, reading: Reading, most_rows: int | None, progress: Progress) -> Grid:
    with _open(path) as book:
        sheet = _sheet(path.name, book, reading.sheet)
        others = len(_worksheets(book)) > 1
    check_shape(path.name, sheet.height, sheet.width)
    top = _top(sheet, TOP_ROWS + (reading.header_row or 0))
    header = find_header(path.name, top, reading.header_row)
    rows = islice(sheet.iter_rows(), header.end, most_rows and header.end + most_rows)
    chunks: list[list[pa.Array]] = [[] for _ in header.names]
    done = 0
    while batch := list(islice(rows, 1 + _BATCH_CELLS // len(chunks))):
        done += len(batch)
        progress.report(f"Reading {path.name}", min(1, done / sheet.height))
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array([_text(cell) for cell in cells], pa.string()))
    return Grid(
        header.names,
        [pa.chunked_array(column, pa.string()) for column in chunks],
        header.end + 1 + np.arange(done),
        reading.but(sheet=sheet.name, header_row=header.row),
        [f"Read the sheet {sheet.name}."] * (others and not reading.sheet) + header.notes,
        header.labels,
        mixed=True,
    )


def _open(path: Path) -> CalamineWorkbook:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_unpacked(path.name, sum(member.file_size for member in archive.infolist()))
        with path.open("rb") as file:  # so that its contents decide the format, not its name
            return CalamineWorkbook.from_filelike(file)
    except PasswordError as error:
        raise InputError.of(f"{path.name} has a password.", "Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile) as error:
        raise _unreadable(path.name, error) from error


def _unreadable(name: str, error: Exception) -> InputError:
    if "Cell limit exceeded" in str(error):
        cause = f"{name} has a sheet that spans over 100 million cells."
        return InputError.of(cause, "Delete any stray cell far from the table, or save the table as CSV.")
    return InputError.of(
        f"{name} can't be read as a workbook: {error}.",
        "Save the table again from Excel, or as CSV. If this is a zip of other files, unpack it first.",
    )


def _worksheets(book: CalamineWorkbook) -> list[str]:
    return [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]


def _sheet(name: str, book: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    names = _worksheets(book)
    if wanted is not None and wanted not in names:
        remedy = suggestion(wanted, names) or f"Its sheets are {listing(names)}."
        raise Unclear.of(f"{name} has no sheet called {wanted}.", remedy)
    shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    candidates = [wanted] if wanted else [each for each in names if each in shown]
    try:
        sheets = [book.get_sheet_by_name(each, load_merged_cells=False) for each in candidates]
    except CalamineError as error:
        raise _unreadable(name, error) from error
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise Unclear.of(f"{wanted or name} is empty.", "Choose a sheet or a file that holds the table.")
    tables = [sheet for sheet in sheets if _holds_data(sheet)] or sheets
    if len(tables) > 1:
        raise Unclear.of(
            f"{name} has a table on each of the sheets {listing([sheet.name for sheet in tables])}.",
            "Choose a sheet.",
            f'sheet = "{tables[0].name}"',
        )
    return tables[0]


def _holds_data(sheet: CalamineSheet) -> bool:
    """Rather than notes, or a list of what the columns mean."""
    return sheet.width > 1 and sum(any(map(is_number, cells)) for cells in _top(sheet, TOP_ROWS)) > 1


def _top(sheet: CalamineSheet, rows: int) -> list[list[str]]:
    return [[_text(cell) or "" for cell in cells] for cells in islice(sheet.iter_rows(), rows)]


def _text(cell: object) -> str | None:
    if isinstance(cell, float):
        text = number_text(cell)
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 might be thousands
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell) or None
