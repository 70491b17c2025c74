"""The file's own columns that a model reads, as a matrix of numbers that explanations perturb.

Formulas are resolved to these columns, so whatever derives from them follows. Availability never changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np

from core.analyses.explain.background import Background, background_of
from core.analyses.explain.regimes import Regime, in_words, regimes
from core.analyses.groups import picked
from core.analyses.variables import Variable, variables_of
from core.data.choices import ChoiceData, Columns
from core.formula import Array, Labels, names, numeric
from core.models.contract import FittedModel
from core.results import InputError
from core.results.numbers import significant, with_unit
from core.spec import Setup

_FEW = 12  # values of a column that is only tested, up to which they are categories
_DONORS = 4096
_GLANCE = 5000  # rows


@dataclass(frozen=True)
class Input(Variable):
    categorical: bool
    labels: tuple[str, ...]  # of a text column, whose numbers are then positions in this list
    regime: Regime | None = None  # the rows in which its cells are placeholders, though its alternative is there

    def situations(self, data: ChoiceData) -> Array:
        offered = super().situations(data)
        return offered & ~self.regime.holds(data, self) if self.regime else offered

    def values(self, data: ChoiceData) -> Array:
        """As they are in the file, placeholders included. A blank is NaN."""
        column = data.columns[self.column]
        column = column[self.readers[0]] if self.by_cell else column
        if self.labels and isinstance(column, Labels):
            return np.where(column.codes < 0, np.nan, column.codes)
        return np.asarray(numeric(column), dtype=float)

    def text(self, value: float) -> str:
        """One of its values, as people read it."""
        if np.isnan(value):
            return "blank"
        if self.labels:
            return self.labels[int(value)]
        return f"{value:.0f}" if float(value).is_integer() else significant(value).rstrip("0").rstrip(".")

    def words(self, value: float) -> str:
        """The same, with its unit."""
        return with_unit(self.text(value), self.unit * (not self.categorical and not np.isnan(value)))


class Inputs(Sequence[Input]):
    """Attributes of the alternatives `among` (by default all), by alternative, and then traits."""

    def __init__(self, model: FittedModel, training: ChoiceData, setup: Setup, among: Sequence[int] = ()) -> None:
        self.training, self.setup, self.seed = training, setup, model.spec.model.options.seed
        self._items = _with_regimes(model, training, setup, _found(model, training, setup, set(among)))
        # A model that reads a pass's price gets one wherever the pass is held, whatever the input is set to.
        self.priced = [(each, each.regime) for each in self._items if each.regime and each.regime.typical]
        self.among = list(among or range(len(training.codes)))
        self.complete = len(self.among) == len(training.codes)  # whether they are all that the model reads
        self._is_named = np.isin(training.alternatives, [*setup.alternatives, *model.spec.model.utilities])
        self._traits = set(setup.data.traits)
        self._marks = np.random.default_rng([self.seed, 0]).random(_DONORS)
        self._donors: dict[str, tuple[Array, Array]] = {}
        self._idle_blanks = {each.key for each in self._items if self._blanks_are_idle(model, each)}

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, number: int) -> Input:  # type: ignore[override]
        return self._items[number]

    def required(self) -> Self:
        if not self._items:
            raise InputError.of("The model reads no column, so there is nothing to explain.", "Add one to a utility.")
        return self

    def number(self, key: str) -> int:
        """Of the input that an option names; by default the first."""
        whose = "the model" if self.complete else f"the {len(self.among)} most chosen alternatives"
        return picked(key, {each.key: number for number, each in enumerate(self._items)}, f"input of {whose}")

    def values(self, data: ChoiceData) -> Array:
        """(inputs, situations). A placeholder, or a blank that the model skips, takes a real training value.

        A row of the table always gets the same one, and it changes no prediction for that row.
        """
        marks = self._marks[data.first_rows % _DONORS]
        values = np.empty((len(self), len(data)))
        for number, each in enumerate(self._items):
            own = each.values(data)
            unused = ~each.situations(data)
            skipped = unused | (each.key in self._idle_blanks)
            unreal = np.where(np.isnan(own), skipped, unused & (each.column not in self._traits or bool(each.regime)))
            values[number] = own
            if unreal.any():
                values[number, unreal] = self._donated(each, marks[unreal])
        return values

    def used(self, data: ChoiceData) -> Array:
        """(inputs, situations): False where a row has only a placeholder."""
        return np.array([each.situations(data) for each in self._items])

    def prices(self, data: ChoiceData) -> Array:
        """(priced inputs, situations): the price of a row's own pass, and NaN if it holds none."""
        found = [np.where(regime.holds(data, each), each.values(data), np.nan) for each, regime in self.priced]
        return np.reshape(found, (len(found), len(data)))

    @property
    def remark(self) -> str:
        """For the method of a finding."""
        switched = ((each.label, each.regime) for each in self._items if each.regime)
        return in_words(switched, "they count as placeholders, and are lent to no other row")

    def build(
        self, data: ChoiceData, values: Array, situations: Array | None = None, only: Array | None = None
    ) -> ChoiceData:
        """`data`, or these situations of it (repeats make copies), with the inputs set to (inputs, copies) values.

        `only` keeps some of the alternatives, in order.
        """
        places = np.arange(len(data.codes)) if only is None else only
        some = data if only is None else _of_alternatives(data, only)
        base = some if situations is None else some.take(situations)
        if self.priced:
            plain, values = self._built(some, base, values, places), values.copy()
            for (each, regime), own in zip(self.priced, self.prices(base), strict=True):
                price = np.where(np.isnan(own), regime.typical, own)
                np.copyto(values[self._items.index(each)], price, where=regime.holds(plain, each))
        return self._built(some, base, values, places)

    def with_every_formula(self, positions: Sequence[int]) -> Array:
        """These alternatives, and enough others for the few to have the same parameters as the whole."""
        return np.union1d(positions, [*np.flatnonzero(self._is_named), np.argmin(self._is_named)])

    def _built(self, data: ChoiceData, base: ChoiceData, values: Array, places: Array) -> ChoiceData:
        numbers: dict[str, list[int]] = {}
        for number, each in enumerate(self._items):
            numbers.setdefault(each.column, []).append(number)

        def make(name: str) -> Array | Labels:
            if name not in numbers:
                return base.columns[name]
            first, found = self._items[numbers[name][0]], values[numbers[name][0]]
            original = data.columns[name]
            if first.by_cell:
                cells, owners = (
                    base.columns[name],
                    np.array([self._items[number].readers[0] for number in numbers[name]]),
                )
                found = np.array(cells.codes if first.labels and isinstance(cells, Labels) else numeric(cells), float)
                kept = (owners[:, None] == places).any(axis=1)
                found[np.searchsorted(places, owners[kept])] = values[np.array(numbers[name])[kept]]
            if first.labels and isinstance(original, Labels):
                return replace(original, codes=np.nan_to_num(found, nan=-1).astype(int))
            return found

        return replace(base, columns=Columns(tuple(base.columns), make), held=None)

    def background(self, size: int) -> Background:
        return background_of(lambda rows: self.values(self.training.take(rows)), self.training.weight, size, self.seed)

    def _donated(self, source: Input, marks: Array) -> Array:
        """Real values, by weight. One alternative's inputs come from the same rows, so they stay plausible together."""
        if source.key not in self._donors:
            own = source.values(self.training)
            real = source.situations(self.training) & ~np.isnan(own)
            self._donors[source.key] = own, np.cumsum(self.training.weight * real)
        own, weight = self._donors[source.key]
        return own[np.minimum(np.searchsorted(weight, marks * weight[-1], side="right"), len(own) - 1)]

    def _blanks_are_idle(self, model: FittedModel, source: Input) -> bool:
        """True of a pass holder's fare in `(GA == 0) * fare`, and false where `missing(fare)` has a coefficient."""
        blank = np.flatnonzero(np.isnan(source.values(self.training)) & source.situations(self.training))
        if not len(blank):
            return True
        rows, number = self.training.take(blank[:: 1 + len(blank) // 200]), self._items.index(source)
        values = np.array([each.values(rows) for each in self._items])
        values[number] = self._donated(source, self._marks[: len(rows)])
        return np.allclose(model.probabilities(self.build(rows, values)), model.probabilities(rows), 0, 1e-12)


def of_mixtures(found: Array, method: str) -> Array:
    """What was found from rows with mixed inputs, if every such row had a prediction."""
    if np.isfinite(found).all():
        return found
    raise InputError.of(
        f"{method} mixes the values of different rows, and for some mixtures a formula of this model has no value.",
        "Guard it: for example, write log(max(a - b, 0.01)) for log(a - b).",
    )


def _of_alternatives(data: ChoiceData, only: Array) -> ChoiceData:
    def cells(values: Array | Labels) -> Array | Labels:
        return values[only] if values.ndim == 2 else values

    codes = {data.alternatives[j]: data.codes[data.alternatives[j]] for j in only}
    columns = Columns(tuple(data.columns), lambda name: cells(data.columns[name]))
    return replace(
        data, codes=codes, columns=columns, available=data.available[only], rows=np.asarray(cells(data.rows))
    )


def _with_regimes(model: FittedModel, data: ChoiceData, setup: Setup, found: list[Input]) -> list[Input]:
    """A switch acts on the alternatives of what it switches."""
    known = regimes(model, data, setup, [each for each in found if not each.categorical])
    found = [replace(each, regime=known.get(each.key)) for each in found]
    for source in [each for each in found if each.regime and each.regime.typical]:
        switches = names(known[source.key].test)
        found = [
            replace(each, readers=tuple(sorted({*each.readers, *source.readers}))) if each.column in switches else each
            for each in found
        ]
    return found


def _found(model: FittedModel, data: ChoiceData, setup: Setup, among: set[int]) -> list[Input]:
    reads = model.inputs(data)
    amounts = {column for read in reads for column, is_amount in read.items() if is_amount}

    @cache
    def kind(column: str) -> dict[str, Any]:
        values = data.columns[column]
        numbers = numeric(values[..., :: 1 + len(data) // _GLANCE])
        kinds = len(np.unique(numbers[np.isfinite(numbers)]))
        categorical = column in setup.data.categorical or (column not in amounts and kinds <= _FEW)
        is_text = isinstance(values, Labels) and (categorical or values.values or (kinds <= 2 and not values.is_amount))
        labels = values.labels if isinstance(values, Labels) and is_text else ()
        return {"categorical": categorical or bool(labels), "labels": labels}

    found = variables_of(reads, data, setup, lambda column, at: not among or at in among or column in setup.data.traits)
    return [Input(**vars(each), **kind(each.column)) for each in found]
