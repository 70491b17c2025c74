"""A table of plain values, with how each column reads."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from core.results.numbers import significant

Cell = int | float | str | None
Style = Literal["text", "count", "number", "fixed", "percent", "fine_percent", "p"]


@dataclass(frozen=True)
class Column:
    key: str  # its name in JSON
    label: str
    style: Style = "number"
    tip: str = ""  # one sentence that explains the term

    def text(self, value: Cell) -> str:
        """The value as people read it. What is unknown is a dash."""
        if isinstance(value, str):
            return value
        if value is None or not math.isfinite(value):
            return "–"
        match self.style:
            case "count":
                return f"{value:z,.0f}"
            case "fixed":
                return f"{value:z,.2f}"
            case "percent":
                return f"{value:z.1%}"
            case "fine_percent":
                return f"{value:z.3%}"
            case "p":
                return "< 0.001" if value < 0.001 else f"{value:.3f}"
        return f"{value:,}" if isinstance(value, int) else significant(value)


@dataclass(frozen=True)
class Table:
    name: str  # its name in JSON
    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""

    def records(self) -> list[dict[str, Cell]]:
        keys = [column.key for column in self.columns]
        return [dict(zip(keys, row, strict=True)) for row in self.rows]

    def texts(self) -> list[list[str]]:
        return [[c.text(value) for c, value in zip(self.columns, row, strict=True)] for row in self.rows]


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if re.match(r"\s*[=+\-@](?![\d.]*$)", text) else text
