"""Choice data: the user's own columns as arrays, whatever the file's layout was."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.formula import Array, Evaluator, Labels, Node, Value
from core.results import Problem
from core.results.words import count, listing
from core.spec import Code

Index = int | slice | Array
ALL = slice(None)


class Columns(Mapping[str, Array | Labels]):
    """Named arrays, each made when it is first read."""

    def __init__(self, names: Sequence[str], make: Callable[[str], Array | Labels]) -> None:
        self._names = dict.fromkeys(names)
        self._make = make
        self._made: dict[str, Array | Labels] = {}

    def __getitem__(self, name: str) -> Array | Labels:
        if name not in self._made:
            self._made[name] = self._make(name)
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


@dataclass(frozen=True, eq=False)
class ChoiceData:
    """Every array is (situations,) or (alternatives, situations), so the two kinds broadcast together.

    A cell of an unavailable alternative may hold anything: mask it with `available`.
    """

    codes: Mapping[str, Code]  # each alternative's name and its value in the file
    columns: Mapping[str, Array | Labels]
    available: Array
    rows: Array  # where each situation, or in long data each cell, is in the table; -1 if nowhere
    chosen: Array  # the position of the chosen alternative; -1 in data that is only for prediction
    weight: Array  # as the user gave it
    counts: bool = False  # whether the weights count repeated rows
    person: Array | None = None  # numbered in the order of their ids
    cluster: Array | None = None  # the unit of robust errors and splits: the cluster, or else the person
    left_out: Mapping[str, int] = field(default_factory=dict)  # what the user chose to drop, by reason
    problems: tuple[Problem, ...] = ()  # while there are any, no model is fitted
    held: Mapping[str, Array | Labels] | None = None  # the columns before a nudge
    origin: "ChoiceData | None" = None  # the data as it was read, before any part was taken or anything changed
    places: Array | None = None  # where each situation is in the origin

    def __len__(self) -> int:
        return len(self.weight)

    @cached_property
    def alternatives(self) -> tuple[str, ...]:
        return tuple(self.codes)

    @property
    def stranded(self) -> Array:
        """The situations in which nothing is available."""
        return self.available.sum(axis=0) == 0

    @property
    def picked(self) -> Array:
        """(alternatives, situations): True for what was chosen."""
        return np.arange(len(self.codes))[:, None] == self.chosen

    @property
    def first_rows(self) -> Array:
        """Each situation's row in the table, from 0; in long data its first row."""
        return self.rows if self.rows.ndim == 1 else np.where(self.rows < 0, self.rows.max(), self.rows).min(axis=0)

    @property
    def null_log_likelihood(self) -> float:
        """If every available alternative were equally likely."""
        return float(-np.log(self.available.sum(axis=0)) @ self.fit_weight)

    @property
    def observations(self) -> float:
        return float(self.weight.sum()) if self.counts else len(self)

    @cached_property
    def fit_weight(self) -> Array:
        """The weights as a likelihood uses them: counts as they are, survey weights averaging 1."""
        return self.weight if self.counts else self.weight / self.weight.mean()

    def shares(self, probabilities: Array | None = None) -> Array:
        """Each alternative's weighted share of the choices, or of the given probabilities."""
        if probabilities is None:
            return np.bincount(self.chosen, self.weight, len(self.codes)) / self.weight.sum()
        return probabilities @ self.weight / self.weight.sum()

    def take(self, situations: slice | Array) -> "ChoiceData":
        def part(columns: Mapping[str, Array | Labels]) -> Columns:
            return Columns(tuple(columns), lambda name: columns[name][..., situations])

        return replace(
            self,
            columns=part(self.columns),
            held=self.held and part(self.held),
            available=self.available[:, situations],
            rows=self.rows[..., situations],
            chosen=self.chosen[situations],
            weight=self.weight[situations],
            person=None if self.person is None else self.person[situations],
            cluster=None if self.cluster is None else self.cluster[situations],
            places=None if self.places is None else self.places[situations],
        )

    def as_origin(self) -> "ChoiceData":
        """The same data, to which every part and changed copy of it will point back."""
        return replace(self, origin=self, places=np.arange(len(self)))

    def repeated(self, most: float) -> "ChoiceData":
        """Each count as copies of its situation, if the counts are whole and total no more than `most`."""
        if not self.counts or self.observations > most or (self.weight % 1).any():
            return self
        return replace(self, weight=np.ones(len(self))).take(np.repeat(np.arange(len(self)), self.weight.astype(int)))

    def with_columns(self, changed: Mapping[str, Array | Labels]) -> "ChoiceData":
        """The data with these columns changed or added."""
        earlier = self.columns
        columns = Columns([*earlier, *changed], lambda name: changed[name] if name in changed else earlier[name])
        return replace(self, columns=columns)

    def with_column(self, name: str, values: Array | Labels, nudge: bool = False) -> "ChoiceData":
        """The data with one column changed. Tests such as `time > 30` do not see a `nudge`."""
        return replace(self.with_columns({name: values}), held=self.columns if nudge else None)

    def evaluator(
        self, alternatives: Index = ALL, given: Mapping[str, Value] | None = None, spare_axis: bool = False
    ) -> Evaluator:
        """Reads resolved formulas as these alternatives see the columns, with `given` names besides.

        A `spare_axis` at the end of each column lets it broadcast against draws.
        """

        def lookup(columns: Mapping[str, Array | Labels]) -> Callable[[str], Value]:
            def find(name: str) -> Value:
                if given and name in given:
                    return given[name]
                values = columns[name]
                values = values[alternatives] if values.ndim == 2 else values
                return values[..., None] if spare_axis else values

            return find

        def was_worded(name: str) -> bool:
            columns = (self if self.origin is None else self.origin).columns
            return name in columns and isinstance(values := columns[name], Labels) and values.is_amount

        return Evaluator(lookup(self.columns), lookup(self.held) if self.held else None, spare_axis, was_worded)

    def offered(self, node: Node, j: int) -> Array | Labels:
        """A resolved formula's values for one alternative, wherever that is available."""
        value = self.evaluator(j).value(node)
        return (value if isinstance(value, Labels) else np.broadcast_to(value, len(self)))[self.available[j]]

    def where(self, mask: Array) -> str:
        """Names the table's rows for a mask of situations or of cells, as "2 rows (7 and 12)"."""
        if self.rows.ndim == 1 and mask.ndim == 2:
            mask = np.any(mask, axis=0)
        return name_rows(self.rows[mask & (self.rows >= 0)])


def name_rows(rows: Array) -> str:
    """Rows are numbered as in the preview: from 1, without the header."""
    first = (np.sort(rows)[:8] + 1).tolist()
    return f"row {first[0]}" if len(rows) == 1 else f"{count(len(rows), 'row')} ({listing(first, total=len(rows))})"
