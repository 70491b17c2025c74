"""A report as a workbook: its words on the first sheet, then a sheet for each table and for each chart's data."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, repeat

import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from core.report.blocks import Block, Exhibit, Text
from core.report.plotted import plotted
from core.report.press import Drawing, printable
from core.report.widths import rough_width
from core.results import Cell, Column, Progress, Table

MAKER = "Written by Whichway"  # in the file's properties, so that it is never taken for someone's data
_HEAD = 3  # the row of a table's headings, from 0
_MOST_ROWS = 1_048_576 - _HEAD - 1
_WORDS_WIDTH, _WIDEST, _WIDEST_HEAD, _PER_EM = 85, 70, 22, 1.9  # characters
_POINTS = 10  # of ordinary lettering
_PLAIN_WIDTH = 8.43  # of a column whose width is not set
_SHOWN = re.compile(r"(?P<before>\(?)(?P<number>-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?)(?P<after>%?\)?\**)")
_TEXTS: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 13, "font_color": "#1d3f73"},
    "subheading": {"bold": True, "font_color": "#1d3f73"},
    "small": {"font_color": "#5b6676"},
    "warning": {"font_color": "#8f5b00"},
}


class _Book(xlsxwriter.Workbook):
    def __init__(self, file: io.BytesIO) -> None:
        lettering = {"font_name": "Arial", "font_size": _POINTS}  # a stand-in for Calibri would stretch the charts
        super().__init__(file, {"in_memory": True, "default_format_properties": lettering})
        self._looks: dict[tuple[object, ...], Format] = {}

    def look(self, **settings: object) -> Format:
        key = tuple(settings.items())
        if key not in self._looks:
            self._looks[key] = self.add_format(settings)
        return self._looks[key]


def excel_file(title: str, blocks: Sequence[Block], drawings: Mapping[int, Drawing], progress: Progress) -> bytes:
    book = _Book(file := io.BytesIO())
    book.set_properties({"title": title[:255], "comments": MAKER})
    words = book.add_worksheet("Report")
    words.hide_gridlines(2)
    words.fit_to_pages(1, 0)
    words.set_column(0, 0, _WORDS_WIDTH)
    row = 0
    for number, block in enumerate(blocks):
        progress.report("Writing the workbook", number / len(blocks))
        if isinstance(block, Text):
            row += "heading" in block.role
            look = book.look(text_wrap=True, valign="top", **_TEXTS.get(block.role, {}))
            _make_room(words, row, [block.text], _WORDS_WIDTH, look.font_size / _POINTS)
            words.write_string(row, 0, block.text, look)
        else:
            link = printable(f"{block.label}. {block.caption}")[:2000]  # XlsxWriter makes only a cell's text safe
            words.write_url(row, 0, f"internal:'{block.label}'!A1", string=link)
            _add_exhibit(book, block, drawings, progress)
        row += 1
    book.close()
    return file.getvalue()


def _add_exhibit(book: _Book, exhibit: Exhibit, drawings: Mapping[int, Drawing], progress: Progress) -> None:
    sheet = book.add_worksheet(exhibit.label)
    table = exhibit.part if isinstance(exhibit.part, Table) else plotted(exhibit.part)
    cut = f"Only the first {_MOST_ROWS:,} rows fit on a sheet." * (len(table.rows) > _MOST_ROWS)
    sheet.freeze_panes(_HEAD + 1, 0)
    sheet.fit_to_pages(1, 0)
    _make_room(sheet, _HEAD, [column.label for column in table.columns], _WIDEST_HEAD - 2)
    for row, values in enumerate(table.rows[:_MOST_ROWS], _HEAD + 1):
        _make_room(sheet, row, [value for value in values if _wraps(value)], _WIDEST)
    spans = []
    for at, column in enumerate(table.columns):
        progress.check()
        cells = [row[at] for row in table.rows[:_MOST_ROWS]]
        head, *widths = (_PER_EM * rough_width(text) + 2 for text in (column.label, *map(column.text, cells[:200])))
        spans.append(min(max(min(head, _WIDEST_HEAD), 10, *widths), _WIDEST))
        sheet.set_column(at, at, spans[-1])
        place = _as_text(at) if column.style == "text" else {"align": "right"}
        sheet.write_string(_HEAD, at, column.label, book.look(bold=True, bottom=1, text_wrap=True, **place))
        for row, value in enumerate(cells, _HEAD + 1):
            _write(book, sheet, row, at, column, value)
    sheet.write_string(0, 0, f"{exhibit.label}. {exhibit.caption}", book.look(bold=True, font_size=13))
    _add_note(book, sheet, f"{exhibit.heading}. {table.note} {cut}".strip(), spans)
    if exhibit.kind == "Figure":
        bitmap = io.BytesIO(drawings[exhibit.number].files["png"])
        picture = {"image_data": bitmap, "description": printable(exhibit.caption)}
        sheet.insert_image(_HEAD + 1, len(table.columns) + 1, "chart.png", picture)


def _add_note(book: _Book, sheet: Worksheet, note: str, widths: list[float]) -> None:
    """It wraps: on one long line, it would shrink the printed page."""
    look = book.look(text_wrap=True, valign="top", **_TEXTS["small"])
    reach = accumulate(chain(widths, repeat(_PLAIN_WIDTH)))
    last = next(at for at, width in enumerate(reach) if width >= _WORDS_WIDTH)
    sheet.merge_range(1, 0, 1, last, "", look)
    sheet.write_string(1, 0, note, look)
    _make_room(sheet, 1, [note], _WORDS_WIDTH)


def _as_text(at: int) -> dict[str, object]:
    """Clear of the numbers to its left."""
    return {"align": "left", "indent": int(at > 0)}


def _wraps(value: Cell) -> bool:
    return isinstance(value, str) and (len(value) > _WIDEST or "\n" in value)


def _make_room(sheet: Worksheet, row: int, texts: list, width: int, scale: float = 1) -> None:
    """LibreOffice does not fit a row to its wrapped text."""
    heights = (sum(1 + scale * _PER_EM * rough_width(line) // width for line in text.splitlines()) for text in texts)
    if (lines := scale * max(heights, default=1)) > 1:
        sheet.set_row(row, min(15 * lines, 409))


def _write(book: _Book, sheet: Worksheet, row: int, at: int, column: Column, value: Cell) -> None:
    """A number keeps every digit, and looks as it does in the window. So does one with stars or brackets."""
    is_text = isinstance(value, str)
    if value is None or value == "" or not (isinstance(value, str) or math.isfinite(value)):
        return
    shown = _SHOWN.fullmatch(column.text(value))
    if is_text and (column.style == "text" or not shown or "%" in shown["after"]):
        sheet.write_string(row, at, value, book.look(valign="top", text_wrap=_wraps(value), **_as_text(at)))
        return
    pattern = '[<0.001]"< 0.001";0.000'  # only a p is not shown as a number
    if shown:
        digits = re.sub(r"\d", "0", shown["number"].lstrip("-0123456789,")).upper().replace("-", "+")
        pattern = ("0" if "E" in digits else "#,##0") + digits + "%" * ("%" in shown["after"])
        if is_text:
            value = float(shown["number"].replace(",", ""))
            pattern = ";".join(
                f'"{shown["before"]}{sign}"{pattern}"{shown["after"]}"'.replace('""', "") for sign in ("", "-")
            )
    sheet.write_number(row, at, value, book.look(valign="top", num_format=pattern))
