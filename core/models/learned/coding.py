"""How one input becomes numbers. Every feature of an amount rises with it, which keeps a monotone network so."""

from dataclasses import dataclass

import numpy as np

from core.data.choices import ChoiceData
from core.data.keys import distinct
from core.formula import Array, Labels, Value, identity, numeric
from core.models.learned.inputs import Input
from core.spec.families import Transform

_STEPS = 16
_KNEE = 0.1  # of the median size
_ENOUGH = 200_000  # cells, to learn a scale from


@dataclass(frozen=True)
class Amount:
    centre: float = 0.0
    spread: float = 1.0  # 0 if it never varied: nothing can be learned about it, so it has no effect
    knee: float | None = None  # like a log above this, and straight through 0
    steps: tuple[tuple[float, float], ...] = ()  # the middle and half-width of soft steps between quantiles

    @property
    def size(self) -> int:
        return 1 + len(self.steps)

    def features(self, value: Value) -> Array:
        numbers = np.asarray(numeric(value), dtype=float)
        found = np.empty((self.size, numbers.size))  # situations innermost in memory, as the layers read them
        scaled, soft, (middles, widths) = found[:1], found[1:], np.reshape(self.steps, (-1, 2)).T[..., None]
        bent = np.arcsinh(numbers / self.knee) if self.knee else numbers
        np.divide(bent.ravel() - self.centre, self.spread or np.inf, out=scaled)
        np.tanh(np.divide(np.subtract(scaled, middles, out=soft), widths, out=soft), out=soft)
        return found.T.reshape(*numbers.shape, self.size)


@dataclass(frozen=True)
class Category:
    levels: tuple[float | str, ...]

    @property
    def size(self) -> int:
        return len(self.levels)

    def features(self, value: Value) -> Array:
        positions, found = _categories(value)
        known = {identity(level): number for number, level in enumerate(self.levels)}
        numbers = np.array([*(known.get(identity(each), -1) for each in found), -1])[positions]
        return numbers[..., None] == np.arange(self.size)


Coding = Amount | Category


def category_of(source: Input, data: ChoiceData) -> Category | None:
    """The values in use, if the input is text or is marked as codes."""
    read = list(source.read(data))
    if not source.marked_categorical and (source.less_is_better or not any(_is_text(*each[1:]) for each in read)):
        return None
    levels: dict[float | str, float | str] = {}
    for _, value, used in read:
        positions, found = _categories(value)
        present = np.unique(np.broadcast_to(positions, used.shape)[used])
        levels = {identity(found[position]): found[position] for position in present if position >= 0} | levels
    return Category(tuple(levels.values()))


def learn_coding(source: Input, data: ChoiceData, transform: Transform) -> Coding:
    """From the cells in use, pooled over the alternatives so that their amounts stay comparable."""
    if category := category_of(source, data):
        return category
    cells = [
        [np.broadcast_to(each, used.shape)[used] for each in (numeric(value), data.fit_weight)]
        for _, value, used in source.read(data)
    ]
    pooled = np.hstack(cells)
    if not pooled.size or not np.ptp(pooled[0]):
        return Amount(spread=0.0)
    numbers, weights = pooled[:, :: 1 + pooled.shape[1] // _ENOUGH]
    return _amount(numbers, weights, transform if len(np.unique(numbers)) > 2 else "standard")


def _amount(numbers: Array, weights: Array, transform: Transform) -> Amount:
    def quantiles(values: Array, shares: Array | float, among: Array | slice = slice(None)) -> Array:
        return np.quantile(values[among], shares, weights=weights[among], method="inverted_cdf")

    knee = None if transform == "standard" else _KNEE * float(quantiles(np.abs(numbers), 0.5, numbers != 0))
    bent = np.arcsinh(numbers / knee) if knee else numbers
    centre = np.average(bent, weights=weights)
    spread = np.sqrt(np.average((bent - centre) ** 2, weights=weights)) if np.ptp(bent) else 1.0
    edges = np.unique(quantiles((bent - centre) / spread, np.linspace(0.005, 0.995, _STEPS + 1)))
    steps = zip(((edges[1:] + edges[:-1]) / 2).tolist(), (np.diff(edges) / 2).tolist(), strict=True)
    return Amount(float(centre), float(spread), knee, tuple(steps) if transform == "quantile" else ())


def _is_text(value: Value, used: Array) -> bool:
    """A stray word among numbers is a mistake for the doctor to name, and no reason to make categories."""
    if not isinstance(value, Labels):
        return isinstance(value, str)
    filled = used & (value.codes >= 0)
    return bool((filled & np.isnan(value.numbers)).sum() > filled.sum() / 2)


def _categories(value: Value) -> tuple[Array, list[float | str]]:
    if isinstance(value, str):
        return np.zeros((), dtype=int), [value]
    if isinstance(value, Labels):
        return value.codes, list(value.labels)
    positions, found = distinct(np.ravel(value))
    return positions.reshape(np.shape(value)), found
