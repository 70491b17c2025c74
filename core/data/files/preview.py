"""The start of a file under some reading, for the user to judge."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.data.files.delimited import first_lines
from core.data.files.numbers import cell_text
from core.data.files.reader import Format, format_of, import_table
from core.data.files.workbook import first_rows, sheet_names
from core.results import InputError, Problem
from core.spec import Reading

_ROWS = 50
_COLUMNS = 100


@dataclass(frozen=True)
class Preview:
    format: Format
    sheets: list[str]
    lines: list[str]  # as the file has them
    reading: Reading  # with what was worked out filled in
    problems: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    is_text: tuple[bool, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()


def preview(path: Path, reading: Reading) -> Preview:
    kind = format_of(path)
    sheets = sheet_names(path) if kind == "workbook" else []
    lines = []
    if show := {"text": first_lines, "workbook": first_rows}.get(kind):
        with suppress(InputError, UnicodeError, LookupError):  # the import below says why
            lines = [line[:1000] for line in show(path, reading, _ROWS)]
    try:
        imported = import_table(path, reading, most_rows=4 * _ROWS)
    except InputError as error:
        return Preview(kind, sheets, lines, reading, error.problems)
    survey = imported.survey
    names = survey.columns[:_COLUMNS]
    rows = zip(*(map(cell_text, survey.frame[name][:_ROWS].tolist()) for name in names), strict=True)
    is_text = tuple(map(survey.is_text, names))
    return Preview(kind, sheets, lines, imported.reading, (), imported.notes, names, is_text, tuple(rows))
