"""A table as text for other programs, where words stay words and numbers stay numbers."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from html import escape

from core.results import Cell, Column, Table
from core.results.table import inert

_RULE = "1px solid #333333"
_HAIRLINE = "1px solid #d9d9d9"
_NUMBER = re.compile(r"-?[\d,]+(?P<tail>.*)")


def to_html(table: Table) -> str:
    """Styles are written on each cell, since Word drops any others."""
    ruled = f"border-top:{_RULE};border-bottom:{_RULE}"
    head = "".join(_text("th", f"{_style(column)};{ruled}", column.label) for column in table.columns)
    body = "".join(_row(table, row, n == len(table.rows)) for n, row in enumerate(table.rows, 1))
    note = f'<p style="font-size:9pt">{escape(inert(table.note))}</p>' if table.note else ""
    return (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>'
        f"<p><b>{escape(inert(table.title))}</b></p>"
        '<table cellspacing="0" cellpadding="3" style="border-collapse:collapse">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{note}</body></html>"
    )


def to_text(table: Table) -> str:
    """Tab-separated, as it reads on screen."""
    rows = (
        [inert(v) if isinstance(v, str) else c.text(v) for c, v in zip(table.columns, row, strict=True)]
        for row in table.rows
    )
    return _delimited(table, rows, "\t")


def to_csv(table: Table) -> bytes:
    """With every digit. The byte-order mark tells Excel that it is UTF-8."""
    rows = ([inert(v) if isinstance(v, str) else _number(v) for v in row] for row in table.rows)
    return _delimited(table, rows, ",").encode("utf-8-sig")


def _delimited(table: Table, rows: Iterable[Sequence[str]], separator: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(inert(column.label) for column in table.columns)
    writer.writerows(rows)
    return text.getvalue()


def _number(value: float | None) -> str:
    return str(value) if value is not None and math.isfinite(value) else ""


def _style(column: Column) -> str:
    return f"padding:2pt 6pt;text-align:{'left' if column.style == 'text' else 'right'}"


def _row(table: Table, row: tuple[Cell, ...], last: bool) -> str:
    cells = (_cell(column, value, last) for column, value in zip(table.columns, row, strict=True))
    return f"<tr>{''.join(cells)}</tr>"


def _cell(column: Column, value: Cell, last: bool) -> str:
    style = f"{_style(column)};border-bottom:{_RULE if last else _HAIRLINE}"
    text = column.text(value)
    if isinstance(value, str) or not (shown := _NUMBER.fullmatch(text)):
        return _text("td", style, text)
    # Excel reads x:num, and LibreOffice sdval, whatever the computer's decimal mark.
    pattern = "0" + re.sub(r"\d", "0", shown["tail"]).upper().replace("-", "+")
    return f'<td style="{style}" x:num="{value}" sdval="{value}" sdnum="1033;1033;{pattern}">{text}</td>'


def _text(tag: str, style: str, text: str) -> str:
    """Marked as text for Excel and for LibreOffice, so that neither runs =1+1 or shortens 007."""
    return f'<{tag} style="{style};mso-number-format:\'\\@\'" x:str sdnum="1033;0;@">{escape(text)}</{tag}>'
