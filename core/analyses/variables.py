"""The amounts that a model reads, as the user knows them: a column, or one alternative's cells of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array, numeric, quantities
from core.models.contract import FittedModel
from core.results import Problem
from core.spec import Setup
from core.spec.scope import Scope

NO_AMOUNT = Problem("The model reads no amount, such as a time or a cost.", "Add one to a utility.")


@dataclass(frozen=True)
class Variable:
    column: str
    readers: tuple[int, ...]  # the alternatives that it is read for
    by_cell: bool  # whether it is one alternative's cells of a long column
    key: str  # TRAIN_CO, or cost[train]
    label: str
    unit: str

    def situations(self, data: ChoiceData) -> Array:
        """Where it is in use."""
        return np.any(data.available[list(self.readers)], axis=0)

    def values(self, data: ChoiceData) -> Array:
        values = numeric(data.columns[self.column])
        return values[self.readers[0]] if self.by_cell else values

    def set_to(self, data: ChoiceData, values: Array, nudge: bool = False) -> ChoiceData:
        if self.by_cell:
            cells = numeric(data.columns[self.column]).copy()
            cells[self.readers[0]] = values
            values = cells
        return data.with_column(self.column, values, nudge)


def variables(model: FittedModel, data: ChoiceData, setup: Setup, among: list[int]) -> list[Variable]:
    """Attributes of the alternatives `among`, by alternative, and then traits."""
    amounts = [
        [column for column, is_amount in read.items() if is_amount and column not in setup.data.categorical]
        for read in model.inputs(data)
    ]
    return variables_of(amounts, data, setup, lambda _, position: position in among)


def variables_of(
    reads: Sequence[Iterable[str]], data: ChoiceData, setup: Setup, wanted: Callable[[str, int], bool]
) -> list[Variable]:
    """From the columns that each alternative reads. What belongs to one alternative alone must be `wanted`."""
    readers: dict[str, list[int]] = {}
    for position, read in enumerate(reads):
        for column in read:
            readers.setdefault(column, []).append(position)
    found, scope = [], Scope(setup, data.columns)
    for column, positions in readers.items():
        by_cell = data.columns[column].ndim == 2
        for group in [[position] for position in positions] if by_cell else [positions]:
            if len(group) > 1 or wanted(column, group[0]):
                owner = data.alternatives[group[0]]
                key = f"{column}[{owner}]" if by_cell else column
                label, unit = described(setup, scope, column, owner if len(group) == 1 else None, by_cell)
                found.append(Variable(column, tuple(group), by_cell, key, label, unit))
    return sorted(found, key=lambda each: (len(each.readers) > 1 or each.column in setup.data.traits, each.readers[0]))


def is_flag(variable: Variable, data: ChoiceData) -> bool:
    return bool(np.isin(variable.values(data)[variable.situations(data)], (0, 1)).all())


def filled_by(setup: Setup, scope: Scope, column: str, owner: str) -> list[str]:
    """The alternative's attributes whose only amount is this column."""
    attributes = setup.alternative(owner).attributes.items()
    return [name for name, formula in attributes if set(quantities(scope.column(formula, name))) == {column}]


def described(setup: Setup, scope: Scope, column: str, owner: str | None, by_cell: bool) -> tuple[str, str]:
    """Its label and unit: the column's own, or those of the attribute that it fills."""
    note = setup.note(column)
    for attribute in filled_by(setup, scope, column, owner) if owner else ():
        label = note.label if note.label and not by_cell else f"{setup.label(attribute)} ({owner})"
        return label, note.unit or setup.note(attribute).unit
    return setup.label(column) + f" ({owner})" * by_cell, note.unit
