"""Takes out of a finding whatever points to one person, or to a folder of the user's computer."""

import re
from dataclasses import replace
from pathlib import PureWindowsPath

from core.analyses.groups import SMALL
from core.results import Chart, Dots, Finding, Rug, Strands, Table
from core.spec import Setup

# How messages name records: "row 7", "in trip A12", "2 rows (7 and 12)".
_ONE = re.compile(r"\b(row) \d+(?:,\d{3})*|(?<=\bin )(trip) .+?(?=[.,](?: |$))")
_SEVERAL = re.compile(r"(?<=\d )(rows|trips|situations?) \((?!split by|seed |[\d.]+%\))[^)]*\)")
_PERSONAL = ("people", "profiles")  # a class profile has a row for each category, however few are in it


def files_of(setup: Setup) -> list[str]:
    return [file for file in (setup.data.file, *(join.file for join in setup.data.joins), *setup.tables) if file]


def file_name(file: str) -> str:
    """Without its folder, whichever system the project was made on."""
    return PureWindowsPath(file).name


def _lists_people(table: Table, setup: Setup) -> bool:
    keys = {column.key for column in table.columns}
    has_ids = not keys.isdisjoint(setup.data.person + setup.data.situation) and len(table.rows) >= SMALL
    return table.name in _PERSONAL or "row" in keys or has_ids


def without_individuals(finding: Finding, setup: Setup) -> Finding:
    files = sorted(files_of(setup), key=len, reverse=True)

    def local(text: str) -> str:
        for file in files:
            text = text.replace(file, file_name(file))
        return text

    def plain(text: str) -> str:
        return _SEVERAL.sub(r"\1", _ONE.sub(r"one \1\2", local(text)))

    parts = list[Table | Chart]()
    for part in finding.parts:
        if isinstance(part, Chart):
            if not any(isinstance(mark, Dots | Strands) for mark in part.marks):
                parts.append(replace(part, marks=tuple(mark for mark in part.marks if not isinstance(mark, Rug))))
        elif not _lists_people(part, setup):
            rows = tuple(tuple(local(cell) if isinstance(cell, str) else cell for cell in row) for row in part.rows)
            parts.append(replace(part, rows=rows, note=plain(part.note)))
    problems = (replace(p, cause=plain(p.cause), remedy=plain(p.remedy), repairs=()) for p in finding.problems)
    return Finding(finding.title, plain(finding.summary), tuple(parts), plain(finding.method), tuple(problems))
