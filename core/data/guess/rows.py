"""Which cells of a table count: not those of filtered rows, nor of alternatives that are not available."""

from collections.abc import Collection, Iterable
from functools import cached_property, reduce

import numpy as np

from core.data.alternatives import listed_codes, match
from core.data.guess.roles import sources
from core.data.survey import Survey
from core.data.table import TableReader
from core.formula import Array, is_missing, numeric
from core.results import InputError
from core.spec import EVERY_OTHER, Model, Setup


class Rows:
    """Masks over the table's rows. A formula that can't be read hides nothing: the doctor reports it."""

    def __init__(self, survey: Survey, setup: Setup, models: Iterable[Model] = ()) -> None:
        self.survey, self.setup, self.reader = survey, setup, TableReader(survey, setup)
        self._models = tuple(models)
        self._offered: dict[str, Array] = {}
        self._matched: dict[str | None, Array] = {}

    @cached_property
    def kept(self) -> Array:
        data = self.setup.data
        kept = self._holds(data.keep, otherwise=True)
        for formula in data.leave_out:
            kept = kept & ~self._holds(formula, otherwise=False, blank=False)
        return kept

    def of(self, alternatives: Collection[str]) -> Array:
        """The kept rows that describe these alternatives: in wide data, all."""
        return self.kept & self._naming(None, alternatives) if self.setup.data.is_long else self.kept

    def choosing(self, alternatives: Collection[str]) -> Array:
        """The kept rows in which one of these alternatives is chosen."""
        data = self.setup.data
        if not data.is_long:
            return self.kept & self._naming(data.choice, alternatives)
        choice = self.reader.formula(data.choice)
        marks = numeric(choice)
        if np.isin(marks[~is_missing(choice)], (0, 1)).all():
            return self.of(alternatives) & (marks == 1)
        if is_missing(choice).mean() > 0.4:  # a cross in the chosen row
            return self.of(alternatives) & ~is_missing(choice)
        return self.of(alternatives) & (self._positions(data.choice) == self._positions(None))

    def counting(self, column: str) -> Array:
        """The rows in which a column is read. An attribute is read only where its alternative is available."""
        owners = self.owners(column)
        if not any(self.setup.alternatives[name].available for name in owners) and not self.setup.data.is_long:
            return self.kept
        return reduce(np.logical_or, map(self._available, owners)) if owners else self.kept

    def owners(self, column: str) -> list[str]:
        """The alternatives that a column describes; none for a trait."""
        setup = self.setup
        if column in setup.data.traits or any(column == each.available for each in setup.alternatives.values()):
            return []
        owners = [name for name in setup.alternatives if column in self._columns[name]]
        return owners or (list(setup.alternatives) if setup.data.is_long else [])

    @cached_property
    def read_by_alternatives(self) -> set[str]:
        return set().union(*self._columns.values())

    @cached_property
    def _columns(self) -> dict[str, set[str]]:
        known, found = set(self.survey.columns), {}
        for name, each in self.setup.alternatives.items():
            texts = [*each.attributes.values(), *(model.utility(name) or "0" for model in self._models)]
            found[name] = {column for text in texts for column in sources(text, known, self.setup)}
        return found

    def _available(self, name: str) -> Array:
        if name not in self._offered:
            formula = self.setup.alternatives[name].available
            self._offered[name] = self.of([name]) & self._holds(formula, otherwise=True, alternative=name)
        return self._offered[name]

    def _holds(self, formula: str | None, otherwise: bool, blank: bool = True, alternative: str | None = None) -> Array:
        try:
            node = self.reader.scope.column(formula or str(int(otherwise)), "a formula", alternative)
            values = numeric(self.reader.evaluate(node))
        except InputError:
            return np.full(len(self.survey), otherwise)
        return np.where(np.isnan(values), blank, values != 0)

    def _naming(self, column: str | None, alternatives: Collection[str]) -> Array:
        try:
            positions = self._positions(column)
        except InputError:
            return np.ones(len(self.survey), dtype=bool)
        names = [*(name for name in self.setup.alternatives if name != EVERY_OTHER), EVERY_OTHER]
        return np.array([name in alternatives for name in names])[positions]

    def _positions(self, column: str | None) -> Array:
        """Among the alternatives: of the one that a column names, or with None, of the one that a row describes."""
        if column not in self._matched:
            values = self.reader.alternatives() if column is None else self.reader.formula(column)
            self._matched[column] = match(values, listed_codes(self.setup), False)[0]
        return self._matched[column]
