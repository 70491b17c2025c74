"""What SHAP, LIME and a network's attributions are about: which alternatives, which inputs and which row."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.explain.inputs import Inputs
from core.data.choices import ChoiceData
from core.results import InputError
from core.results.words import choose_from, listing
from core.study.study import Study

_MOST_ALTERNATIVES, _ZONES = 20, 6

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


def explained(data: ChoiceData) -> list[int]:
    """All the alternatives, or of very many the most chosen."""
    return common.largest(data, len(data.codes) if len(data.codes) <= _MOST_ALTERNATIVES else _ZONES)


def inputs_of(study: Study, name: str, among: list[int] | None = None) -> Inputs:
    data = study.choices()
    return Inputs(study.choice_model(name), data, study.setup, among or explained(data)).required()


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
