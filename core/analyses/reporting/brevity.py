"""Takes out of a finding what the standard report would otherwise say twice, for every model."""

from dataclasses import replace

from core.results import Chart, Finding, Table

_REPEATING = ("Observed and predicted shares", "For each alternative", "For the ")  # charts; a table has their numbers
_LONG = 40  # rows


def without_repeats(finding: Finding) -> Finding:
    kept = (part for part in finding.parts if not (isinstance(part, Chart) and part.title.startswith(_REPEATING)))
    return replace(finding, parts=tuple(_direct(part) if isinstance(part, Table) else part for part in kept))


def _direct(table: Table) -> Table:
    if table.name != "elasticities" or len(table.rows) <= _LONG:
        return table
    rows = tuple(row for row, named in zip(table.rows, table.records(), strict=True) if named["kind"] == "direct")
    note = "These are the direct ones. The chart has cross elasticities too." * (len(rows) < len(table.rows))
    return replace(table, rows=rows, note=f"{table.note} {note}".strip())
