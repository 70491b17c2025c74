"""Names what a model needs and new data lacks: a column, or a category that the fit met."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core.data.choices import ChoiceData
from core.data.keys import distinct
from core.formula import Array, Labels, identity, spelled
from core.results import Problem
from core.results.words import listing, suggestion
from core.spec import Setup

MOST_CATEGORIES = 1_000

Levels = dict[str, tuple[float | str, ...]]
Inputs = Sequence[Mapping[str, bool]]  # as a fitted model gives them


def in_use(data: ChoiceData, inputs: Inputs, column: str) -> Array:
    """A mask in the column's own shape: the cells that are read for an available alternative."""
    cells = data.available & np.array([column in read for read in inputs])[:, None]
    return cells if data.columns[column].ndim == 2 else cells.any(axis=0)


def levels_in(data: ChoiceData, setup: Setup, inputs: Inputs) -> Levels:
    """For each column of text or codes that the model only tests, the values that it met."""
    amounts = {column for read in inputs for column, is_amount in read.items() if is_amount}
    levels: Levels = {}
    for column in sorted({column for read in inputs for column in read} - amounts):
        values = data.columns[column]
        if column in setup.data.categorical or (isinstance(values, Labels) and np.isnan(values.numbers).mean() > 0.5):
            found = distinct(values[in_use(data, inputs, column)])[1]
            levels |= {column: tuple(found)} if len(found) <= MOST_CATEGORIES else {}
    return levels


def unseen(data: ChoiceData, levels: Levels, inputs: Inputs) -> Iterator[Problem]:
    for column, seen in levels.items():
        cells = in_use(data, inputs, column)
        positions, found = distinct(data.columns[column][cells])
        known = set(map(identity, seen))
        if new := [position for position, value in enumerate(found) if identity(value) not in known]:
            cells[cells] = np.isin(positions, new)
            values = listing([f"“{spelled(found[position])}”" for position in new])
            cause = f"{column} is {values} in {data.where(cells)}, a category that the model has never seen."
            yield Problem(cause, f"Recode it as one of {listing(list(map(spelled, seen)), 20)}, or remove those rows.")


def absent_columns(data: ChoiceData, inputs: Inputs) -> list[Problem]:
    absent = (name for name in dict.fromkeys(name for read in inputs for name in read) if name not in data.columns)
    return [
        Problem(
            f"The model reads {name}, which this file lacks.", suggestion(name, data.columns) or "Add it to the file."
        )
        for name in absent
    ]
