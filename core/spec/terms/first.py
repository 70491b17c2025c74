"""A sensible model to start from."""

import itertools
import re
from collections.abc import Collection, Sequence
from typing import Protocol

import numpy as np

from core.formula import ONE, Array, Evaluator, Labels, Name, Node, identity, to_text
from core.results import InputError
from core.spec.model import Model
from core.spec.setup import EVERY_OTHER, Setup
from core.spec.terms.edits import added, can_enter
from core.spec.terms.grid import MOST_LABELLED, Grid
from core.spec.terms.names import Vocabulary
from core.spec.terms.term import Level, Shape, Term

MOST_CATEGORIES = 50
_MOST_CELLS = 200_000  # of the sample in which terms are compared
_FEW_BLANKS = 0.05  # of the situations; the doctor offers repairs for those
_NUMBERING = re.compile(r"\d+$|(^|(?<=[\W_]))[a-z]$")


class Choices(Protocol):
    """What is needed of `ChoiceData`."""

    @property
    def available(self) -> Array: ...
    @property
    def chosen(self) -> Array: ...
    def evaluator(self, alternatives: int, /) -> Evaluator: ...


def first_model(
    setup: Setup,
    alternatives: Sequence[str],
    columns: Collection[str] = (),
    data: Choices | None = None,
) -> Model:
    """Constants for all but a base, and a shared coefficient on each attribute.

    Options that are not labelled (route 1, route 2), and zones, get one utility and no constants.
    Given the file's `columns` and the `data`, it holds only what can be estimated once any few blanks are dealt with.
    A time or a cost stays whatever it lacks, since a model without its price misleads. That reads whole columns.
    """
    words = Vocabulary(setup, tuple(alternatives), columns)
    attributes = setup.attribute_names or setup.data.less_is_better
    sample = _Sample(words, data) if data is not None and len(data.chosen) else None
    labelled = _is_labelled(words, attributes, sample)
    grid = Grid.read(Model(utilities=dict.fromkeys(alternatives if labelled else [EVERY_OTHER], "0")), words)
    if labelled and (own := sample.with_constants() if sample else alternatives[1:]):
        grid = Grid.read(added(grid, Term(ONE), each=True, columns=own), words)
    for name in sample.without_parts(attributes) if sample else attributes:
        term = sample.term(name) if sample else Term(Name(name))
        if term is None:
            continue
        served = [each for key, some in grid.columns.items() if can_enter(grid, term, key) for each in some]
        if served and (not sample or sample.accepts(term.shape.values(Name(name)), served, name)):
            grid = Grid.read(added(grid, term), words)
    return grid.model


def levels_of(values: Array | Labels) -> list[Level]:
    """The distinct values, commonest first."""
    known = values.codes[values.codes >= 0] if isinstance(values, Labels) else values[np.isfinite(values)]
    distinct, counts = np.unique(known, return_counts=True)
    ordered = distinct[np.argsort(-counts, kind="stable")][: MOST_CATEGORIES + 1].tolist()
    return [values.labels[code] for code in ordered] if isinstance(values, Labels) else ordered


def _is_labelled(words: Vocabulary, attributes: Sequence[str], sample: "_Sample | None") -> bool:
    """Route 1 and route 2 are not. Modes that are still known only by their codes are."""
    if len(words.alternatives) > MOST_LABELLED:
        return False
    codes = [code for name in words.alternatives if isinstance(code := words.setup.alternative(name).code, str)]
    differ = any(len({_NUMBERING.sub("", each.lower()) for each in names}) > 1 for names in (words.alternatives, codes))
    offered = {frozenset(words.setup.alternative(name).attributes) for name in words.alternatives}
    if differ or len(offered) > 1 or not attributes:
        return True
    return sample is not None and any(map(sample.tells_apart, attributes))


class _Sample:
    """Evenly spaced situations, and the utility differences of the terms accepted so far."""

    def __init__(self, words: Vocabulary, data: Choices) -> None:
        self._words, self._data = words, data
        # An odd step, lest it keep time with an experimental design.
        self._rows = slice(None, None, data.available.size // _MOST_CELLS | 1)
        self._available = data.available[:, self._rows]
        self._basis: list[Array] = []
        self._needed = set(words.setup.data.less_is_better)  # whatever they lack: the doctor will say what

    def with_constants(self) -> list[str]:
        """The base is the alternative chosen most. One that nobody chose can have no constant."""
        chosen = self._data.chosen
        counts = np.bincount(chosen[chosen >= 0], minlength=len(self._available))
        base = counts.argmax()
        others = [name for j, name in enumerate(self._words.alternatives) if counts[j] and j != base]
        return [name for name in others if self.accepts([ONE], [name])]

    def term(self, name: str) -> Term | None:
        setup, alternatives = self._words.setup, self._words.alternatives
        categorical = set(setup.data.categorical)
        read = {j: value for j in range(len(alternatives[:MOST_LABELLED])) if (value := self._read(Name(name), j)).ndim}
        texts = {j: value for j, value in read.items() if isinstance(value, Labels)}
        marked = {j for j in read if {name, setup.alternative(alternatives[j]).attributes.get(name)} & categorical}
        coded = marked | {j for j, value in texts.items() if np.isnan(value.numbers).all()}
        # Beside one alternative's None and 5 min, another's 5 min and 20 min are categories too.
        shared = {label for j in coded & texts.keys() for label in texts[j].labels}
        coded |= {j for j, value in texts.items() if shared.intersection(value.labels)}
        found = (level for j in sorted(coded) for level in levels_of(read[j][self._data.available[j]]))
        levels = list({identity(level): level for level in found}.values())  # one's Yes is another's 1
        is_amount = name in setup.data.less_is_better and (len(coded) < len(read) or len(levels) > MOST_CATEGORIES)
        if len(levels) > MOST_CATEGORIES and all(isinstance(each, str) and each[:1].isdigit() for each in levels):
            self._needed.add(name)  # amounts that could not be read, such as 12 km
            is_amount = True
        if is_amount or not levels:
            return Term(Name(name))
        if not 1 < len(levels) <= MOST_CATEGORIES:
            return None
        return Term(Name(name), Shape("categories", levels=tuple(sorted(levels[1:], key=str))))

    def accepts(self, values: Sequence[Node], alternatives: Collection[str], attribute: str = "") -> bool:
        """Whether each value adds something to the terms before it, and is seldom blank."""
        basis = list(self._basis)
        for value in values:
            cells = self._cells(value, alternatives)
            if cells is None:
                return attribute in self._needed
            size = np.linalg.norm(cells)
            means = cells.sum(axis=0) / np.maximum(self._available.sum(axis=0), 1)
            rest = (cells - means)[self._available]
            for earlier in basis:
                rest = rest - earlier * (earlier @ rest)
            if np.linalg.norm(rest) <= 1e-3 * size:  # a total of rounded parts is their sum too
                return False
            basis.append(rest / np.linalg.norm(rest))
        self._basis = basis
        return True

    def tells_apart(self, attribute: str) -> bool:
        """Whether it is typically much larger for one alternative than for another."""
        cells = self._cells(Name(attribute), self._words.alternatives)
        if cells is None or not self._available.any():
            return False
        means = [row[offered].mean() for row, offered in zip(cells, self._available, strict=True) if offered.any()]
        return bool(np.ptp(means) > 0.75 * cells[self._available].std())

    def without_parts(self, attributes: Sequence[str]) -> list[str]:
        """Where total = ride + wait for most alternatives, the total stands for both: a walk has only a total."""
        read = {name: self._cells(Name(name), self._words.alternatives) for name in attributes}
        step = int(self._available.sum()) // 500 | 1
        values = {name: cells[self._available][::step] for name, cells in read.items() if cells is not None}
        parts: set[str] = set()
        for a, b in itertools.combinations(values, 2):
            both, total = (values[a] != 0) & (values[b] != 0), values[a] + values[b]
            if any(
                (both & (np.abs(total - each) <= 1e-3 * np.abs(each))).mean() > 0.5
                for each in values.values()
                if each is not values[a] and each is not values[b]
            ):
                parts |= {a, b}
        return [name for name in attributes if name not in parts]

    def _cells(self, value: Node, alternatives: Collection[str]) -> Array | None:
        cells, blank = np.zeros(self._available.shape), np.zeros(len(self._data.chosen), dtype=bool)
        for j, name in enumerate(self._words.alternatives):
            if name in alternatives:
                read = self._read(value, j)
                numbers = read.numbers if isinstance(read, Labels) else read
                row = np.where(self._data.available[j], numbers, 0)
                blank |= ~np.isfinite(row)
                cells[j] = row[self._rows]
        if blank.mean() > _FEW_BLANKS:
            return None
        cells[:, blank[self._rows]] = 0
        return cells

    def _read(self, value: Node, j: int) -> Array | Labels:
        try:
            node = self._words.scope.resolve(to_text(value), "a term", self._words.alternatives[j])
        except InputError:
            return np.array(np.nan)
        read = self._data.evaluator(j).value(node)
        return read if isinstance(read, Labels) else np.asarray(read, dtype=float)
