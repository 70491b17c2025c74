"""A finding as plain text."""

import textwrap

from core.results import Finding, Table

_WIDTH = 100


def finding_text(finding: Finding) -> str:
    paragraphs = [textwrap.fill(paragraph, _WIDTH) for paragraph in finding.summary.splitlines()]
    tables = map(_table_text, finding.tables.values())
    return "\n\n".join([finding.title, *paragraphs, *tables, textwrap.fill(finding.method, _WIDTH)]) + "\n"


def _table_text(table: Table) -> str:
    rows = [[column.label for column in table.columns], *table.texts()]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    aligners = [str.ljust if column.style == "text" else str.rjust for column in table.columns]
    lines = [
        "  ".join(align(cell, width) for align, cell, width in zip(aligners, row, widths, strict=True)) for row in rows
    ]
    return "\n".join([table.title, *(line.rstrip() for line in lines), *textwrap.wrap(table.note, _WIDTH)])
