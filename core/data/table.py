"""Reads formulas over the rows of a table, before it is arranged into choices."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.data.choices import Columns
from core.data.keys import distinct, group_numbers
from core.data.survey import Survey
from core.formula import Array, Evaluator, Labels, Name, Node, identity, numeric
from core.spec import Code, Setup
from core.spec.scope import Scope


def among(values: Array | Labels, codes: Sequence[Code]) -> Array:
    """Where a column holds one of the codes."""
    if not isinstance(values, Labels):
        return np.isin(values, [float(numeric(code)) for code in codes])
    meant = set(map(identity, codes))
    return np.array([*(identity(label) in meant for label in values.labels), False])[values.codes]


class TableReader:
    def __init__(self, survey: Survey, setup: Setup) -> None:
        self.survey, self.setup = survey, setup
        self.scope = Scope(setup, survey.columns)
        self._blanked = Columns(survey.columns, self._without_missing_codes)
        self.columns = Columns(survey.columns, self._labelled)  # as formulas see them

    def column(self, name: str, place: str = "the column") -> Array | Labels:
        """A column of the file or a derived one, with its missing-value codes as blanks."""
        node = self.scope.column(name, place)
        return self._blanked[node.name] if isinstance(node, Name) else self.evaluate(node)

    def formula(self, text: str, place: str = "the formula") -> Array | Labels:
        return self.evaluate(self.scope.column(text, place))

    def evaluate(self, node: Node) -> Array | Labels:
        value = Evaluator(self.columns.__getitem__).value(node)
        return value if isinstance(value, Labels) else np.broadcast_to(numeric(value), len(self.survey))

    def alternatives(self) -> Array | Labels:
        """In long data, each row's alternative. Without a column for it, its place in its situation: 1, 2, 3."""
        data = self.setup.data
        if data.alternative:
            return self.formula(data.alternative, "the alternative")
        people = [name for name in data.person if name in self.scope.known()]
        groups = group_numbers([self.formula(name, "the situation") for name in (*people, *data.situation)])
        return pd.Series(groups).groupby(groups).cumcount().to_numpy() + 1.0

    def kept(self) -> Array:
        """The rows that the filter does not reject."""
        return numeric(self.formula(self.setup.data.keep or "1", "the row filter")) != 0

    def _without_missing_codes(self, name: str) -> Array | Labels:
        values = self.survey.values(name)
        if not (codes := self.setup.note(name).missing):
            return values
        if isinstance(values, Labels):
            return Labels(np.where(among(values, codes), -1, values.codes), values.labels)
        return np.where(among(values, codes), np.nan, values)

    def _labelled(self, name: str) -> Array | Labels:
        """Numbers that all have labels answer to both: `mode == 1` and `mode == "train"`."""
        values, labels = self._blanked[name], self.survey.value_labels.get(name)
        if not labels or isinstance(values, Labels):
            return values
        positions, found = distinct(values)
        numbers = tuple(map(float, found))
        if not all(number in labels for number in numbers):
            return values
        return Labels(positions, tuple(labels[number] for number in numbers), numbers)
