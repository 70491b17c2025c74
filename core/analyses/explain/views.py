"""What the SHAP and LIME findings share: the alternative and the row in view, and how inputs are shown."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses.explain.inputs import Input
from core.analyses.explain.shap.values import explained
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Column, InputError
from core.results.words import choose_from, listing
from core.study.study import Study

MOST_INPUTS = 15  # in a chart
RAISES, LOWERS = 1, 0  # colours

ROW = Column("row", "Row", "count", "The row of the data, counted from 1 as in the preview.")
VARIABLE = Column("variable", "Column", "text", "The file's own column.")
MEANING = Column("label", "Meaning", "text")

Alternative = Annotated[
    str,
    Field(title="Alternative", description="Whose probability or utility is explained.", coerce_numbers_to_str=True),
]
Row = Annotated[
    int,
    Field(
        ge=0,
        title="Row",
        description="The row of the data, as numbered in the preview; by default the first.",
        json_schema_extra={"zero": "First"},
    ),
]


def alternatives_menu(study: Study, name: str) -> dict[str, str]:
    data = study.choices()
    return {"": "The most chosen", **{data.alternatives[j]: data.alternatives[j] for j in explained(data)}}


def row_alternatives_menu(study: Study, name: str) -> dict[str, str]:
    return alternatives_menu(study, name) | {"": "The one chosen"}


def position(data: ChoiceData, alternative: str, among: Sequence[int]) -> int:
    """Of the named alternative, or else of the most chosen."""
    names = {data.alternatives[j]: j for j in among}
    if alternative and alternative not in names:
        remedy = choose_from(alternative, names)
        raise InputError.of(f"{alternative} is not an alternative that can be explained here.", remedy)
    return names[alternative] if alternative else among[int(data.shares()[list(among)].argmax())]


def person(data: ChoiceData, row: int, alternative: str) -> tuple[ChoiceData, int, int, list[int]]:
    """One situation, its row, the alternative in view, and the alternatives whose attributes are explained."""
    row = row or int(data.first_rows.min()) + 1
    found = np.flatnonzero((np.atleast_2d(data.rows) == row - 1).any(axis=0))
    if not len(found):
        rows = data.first_rows + 1
        nearest = max(rows) if row > rows.max() else rows[np.abs(rows - row).argmin()]
        cause = f"Row {row:,} is not among the choices in use: it is left out, or the data has no such row."
        raise InputError.of(cause, f"The nearest is row {nearest:,}.")
    one = data.take(found[:1])
    j = position(data, alternative, range(len(data.codes))) if alternative else int(one.chosen[0])
    if not one.available[j, 0]:
        offered = [data.alternatives[each] for each in np.flatnonzero(one.available)]
        raise InputError.of(f"{alternative} is not available in row {row:,}.", f"Choose from {listing(offered)}.")
    return one, row, j, sorted({j, *explained(data)})


def ranked(sizes: Array) -> tuple[list[int], list[int]]:
    """The inputs that a chart shows, largest first, and those that it lumps together."""
    order = np.argsort(-sizes, kind="stable").tolist()
    return order[:MOST_INPUTS], order[MOST_INPUTS:]


def lumped(values: Array, top: list[int], rest: list[int]) -> Array:
    """The last axis in the chart's order, with the rest summed."""
    return np.concatenate([values[..., top], *[values[..., rest].sum(axis=-1, keepdims=True)] * bool(rest)], axis=-1)


def with_other(names: Sequence[str], top: list[int], rest: list[int]) -> tuple[str, ...]:
    return (*(names[number] for number in top), *[f"{len(rest)} other"] * bool(rest))


def stated(source: Input, one: ChoiceData) -> str:
    """Its value in one situation."""
    if not source.situations(one)[0]:
        return "not applicable" if one.available[list(source.readers)].any() else "not available"
    return source.words(source.values(one)[0])
