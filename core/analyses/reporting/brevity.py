"""Takes out of a finding what the standard report would otherwise say twice, for every model."""

from dataclasses import replace
from itertools import zip_longest

from core.results import Chart, Finding, Table

_DRAWN = {"estimates": "shares", "shap": "importance"}  # of each analysis, the table that the chart before it repeats
_LONG = 40  # rows


def without_repeats(analysis: str, finding: Finding) -> Finding:
    def is_repeat(part: Table | Chart, following: Table | Chart | None) -> bool:
        return isinstance(part, Chart) and isinstance(following, Table) and following.name == _DRAWN.get(analysis)

    pairs = zip_longest(finding.parts, finding.parts[1:])
    kept = (part for part, following in pairs if not is_repeat(part, following))
    return replace(finding, parts=tuple(_direct(part) if isinstance(part, Table) else part for part in kept))


def _direct(table: Table) -> Table:
    if table.name != "elasticities" or len(table.rows) <= _LONG:
        return table
    rows = tuple(row for row, named in zip(table.rows, table.records(), strict=True) if named["kind"] == "direct")
    note = "These are the direct ones. The chart has cross elasticities too." * (len(rows) < len(table.rows))
    return replace(table, rows=rows, note=f"{table.note} {note}".strip())
