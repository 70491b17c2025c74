"""Quick facts about columns, from a sample wherever a sample is enough."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from core.data.keys import group_numbers
from core.data.no_answer import says_no_answer
from core.data.survey import Survey
from core.data.table import TableReader
from core.formula import ZERO, Array, Labels, names
from core.formula.values import amounts_in
from core.results import InputError
from core.spec import Setup
from core.spec.terms.parameters import parsed

Value = int | float | str
_SAMPLE = 20_000
_GROUP_SAMPLE = 4_000


def plain(value: float | str) -> Value:
    """A value as it goes in a model file: 3, not 3.0."""
    return value if isinstance(value, str) else int(value) if float(value).is_integer() else float(value)


def columns_in(text: str | None, known: Container[str]) -> frozenset[str]:
    """The names in a formula, or the column that the text names outright."""
    if not text or text in known:
        return frozenset({text} if text else ())
    return names(parsed(text) or ZERO)


def sample_rows(length: int) -> Array:
    if length <= _SAMPLE:
        return np.arange(length)
    return np.sort(np.random.default_rng(0).integers(length, size=_SAMPLE))


def groups_of(keys: Iterable[Array]) -> Array:
    """Numbers 0, 1, 2 ... for the distinct combinations of the keys. A blank is a value too."""
    return group_numbers([np.where(np.isnan(key), np.inf, key) for key in keys])


def varying(values: Array, groups: Array) -> float:
    """The share of rows that differ from another row of their group."""
    last = np.empty(groups.max(initial=0) + 1)
    last[groups] = values
    other = last[groups]
    return float(np.mean((other != values) & ~(np.isnan(other) & np.isnan(values)))) if len(values) else 0.0


class Fact:
    """One column. Text is seen through the positions of its labels."""

    def __init__(self, values: Array | Labels, rows: Array) -> None:
        self.values = values
        self.labels = values.labels if isinstance(values, Labels) else None
        self.raw: Array = values.codes if isinstance(values, Labels) else values
        self.sample = self.at(rows)
        self.seen = np.unique(self.sample[~np.isnan(self.sample)])
        self.whole = bool(np.all(self.seen == np.round(self.seen)))

    def at(self, rows: Array | slice) -> Array:
        part = self.raw[rows]
        return np.where(np.isinf(part) if self.labels is None else part < 0, np.nan, part)

    def holds(self, value: Value) -> Array:
        return self.raw == (self.labels.index(str(value)) if self.labels else value)

    @cached_property
    def numbers(self) -> Array:
        """The sample as amounts: NaN for a word."""
        if not isinstance(self.values, Labels):
            return self.sample
        labels, positions = self.values.labels, np.nan_to_num(self.sample, nan=-1).astype(int)
        if len(labels) <= len(positions):
            return replace(self.values, codes=positions).numbers
        known = positions >= 0  # ids: read only these
        return Labels(np.where(known, known.cumsum() - 1, -1), tuple(labels[at] for at in positions[known])).numbers

    @cached_property
    def words(self) -> list[str]:
        """Those of its first labels that give no number."""
        labels = (self.labels or ())[:_GROUP_SAMPLE]
        return list(compress(labels, np.isnan(amounts_in(labels)[0])))

    @cached_property
    def is_amount(self) -> bool:
        """Numbers, perhaps with a few stray words. No, Slow and Fast are categories, though No counts as 0."""
        if self.labels is None:
            return True
        has_figures = any(map(str.isdigit, "".join(self.labels[:_GROUP_SAMPLE])))
        fits = has_figures or all(map(says_no_answer, self.words))
        return fits and bool(np.isfinite(self.numbers).mean() > 0.5)

    @cached_property
    def size(self) -> float:
        """The typical size of its distinct values other than 0; 0 if it has none."""
        seen = np.unique(np.nan_to_num(self.numbers)) if self.is_amount else self.seen
        return float(np.median(np.abs(seen[seen != 0]))) if seen.any() else 0.0

    @cached_property
    def is_flag(self) -> bool:
        if len(self.seen) > 4 or (self.labels and len(self.labels) > 4):
            return False
        return bool(len(self.seen)) and set(self.numbers[~np.isnan(self.sample)]) <= {0, 1}

    @cached_property
    def counts(self) -> dict[Value, int]:
        """How often each value occurs in the whole column, in order of value."""
        return value_counts(self.values)

    def rows_of_some_groups(self) -> Array:
        """Every row with one of this column's lowest values, so that no group is cut in two."""
        if len(self.raw) <= _GROUP_SAMPLE:
            return np.flatnonzero(~np.isnan(self.at(slice(None))))
        share = _GROUP_SAMPLE / len(self.raw)
        highest = max(np.nanquantile(self.sample, share), self.seen[min(4, len(self.seen) - 1)])
        return np.flatnonzero((self.raw <= highest) & (self.raw >= (0 if self.labels else -np.inf)))


def value_counts(values: Array | Labels) -> dict[Value, int]:
    if isinstance(values, Labels):
        counts = np.bincount(values.codes.astype(int) + 1, minlength=len(values.labels) + 1)[1:]
        return {values.labels[position]: int(counts[position]) for position in np.flatnonzero(counts)}
    found, counts = np.unique(values[~np.isnan(values)], return_counts=True)  # pandas would hold the interpreter's lock
    return {plain(value): number for value, number in zip(found.tolist(), counts.tolist(), strict=True)}


class Facts:
    """Columns, derived columns and formulas, each looked at when first asked for."""

    def __init__(self, survey: Survey, setup: Setup) -> None:
        self.survey, self.names = survey, survey.columns
        self.rows = sample_rows(len(survey))
        self._reader = TableReader(survey, setup)
        self._facts: dict[str, Fact] = {}

    def __getitem__(self, name: str) -> Fact:
        if name not in self._facts:
            try:
                values = self._reader.column(name)
            except InputError:  # the doctor reports it; to a guess, it is an empty column
                values = np.full(len(self.survey), np.nan)
            self._facts[name] = Fact(values, self.rows)
        return self._facts[name]

    def groups(self, columns: Sequence[str]) -> tuple[Array, Array]:
        """Some rows that make up whole groups, and the group of each."""
        finest = max((self[name] for name in columns), key=lambda fact: len(fact.seen))
        some = finest.rows_of_some_groups() if len(finest.seen) else np.arange(0)
        return some, groups_of(self[name].at(some) for name in columns)

    def value_name(self, column: str, value: Value) -> str:
        """The value's label in an SPSS or Stata file, or its own text; empty for a bare number."""
        if isinstance(value, str):
            return "" if value.strip().isdecimal() else value.strip()
        return self.survey.value_labels.get(column, {}).get(value, "")
