"""The forms that a variable can take in a term."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from core.analyses.advisor.variables import Variable
from core.formula import ZERO, Array, Call, Node, Number
from core.spec.terms import Shape
from core.spec.terms.term import Level, constant

Form = Literal["linear", "log", "beyond", "over", "among"]

MOST_GROUPED = 7  # categories, of which every grouping is tried
_ROUND = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 8])
_STEPS = np.array([1, 2, 5])
_TAIL = 0.02  # the least share of the data on each side of a threshold


@dataclass(frozen=True)
class Factor:
    variable: Variable
    form: Form = "linear"
    at: float = 0.0  # a threshold; for a log, the scale in log(1 + x / scale), or 0 for log(x)
    levels: tuple[Level, ...] = ()

    @property
    def shape(self) -> Shape:
        """Of a log."""
        return Shape("log1p", scale=self.at) if self.at else Shape("log")

    @property
    def is_switch(self) -> bool:
        return self.form in ("over", "among") or (self.form == "linear" and len(self.variable.levels) == 2)

    def node(self, key: str) -> Node:
        x = self.variable.nodes[key]
        match self.form:
            case "log":
                return self.shape.values(x)[0]
            case "beyond":
                return Call("max", Call("+", x, Number(0.0 - self.at)) if self.at else x, ZERO)
            case "over":
                return Call(">", x, Number(self.at))
            case "among":
                return Call("in" if self.levels[1:] else "==", x, *map(constant, self.levels))
        return x


def plain_factors(variable: Variable) -> Iterator[Factor]:
    """Those that are tried in every interaction."""
    levels = variable.levels
    if variable.is_amount:
        yield Factor(variable)
    if len(levels) > 2 and (variable.is_trait or not variable.is_amount):  # a scenario moves amounts off any one value
        yield from (Factor(variable, "among", levels=(level,)) for level in levels)
    elif not variable.is_amount:
        yield Factor(variable, "among", levels=levels[1:])


def all_factors(variable: Variable) -> Iterator[Factor]:
    yield from plain_factors(variable)
    levels, amounts = variable.levels, variable.amounts
    if not variable.is_amount:
        for size in range(2, (len(levels) // 2 if len(levels) <= MOST_GROUPED else 1) + 1):
            yield from (Factor(variable, "among", levels=group) for group in combinations(levels, size))
    elif len(levels) != 2:
        yield from logs(variable)
        knots = [float(level) for level in levels[1:-1]] if levels else thresholds(amounts)
        yield from (Factor(variable, "beyond", knot) for knot in knots)
        is_often_least = amounts[int(_TAIL * len(amounts))] == amounts[0]  # no transfer, a free ticket
        steps = [float(amounts[0])] * bool(is_often_least) + knots * (variable.is_trait or bool(levels))
        yield from (Factor(variable, "over", step) for step in steps)


def logs(variable: Variable) -> Iterator[Factor]:
    """log(x) only where new data is unlikely to hold a 0."""
    amounts = variable.amounts
    if amounts[0] >= 0:
        yield Factor(variable, "log", 0.0 if is_positive(variable) else rounded(usual(variable) / 10))
        yield Factor(variable, "log", rounded(usual(variable)))


def is_positive(variable: Variable) -> bool:
    amounts = variable.amounts
    is_a_count = amounts[0] == 1 and not (amounts % 1).any()
    return bool(amounts[0] > usual(variable) / 50 and not is_a_count)


def usual(variable: Variable) -> float:
    return float(np.median(np.abs(variable.amounts[variable.amounts != 0])))


def rounded(size: float, among: Array = _STEPS) -> float:
    """The nearest of 1, 2, 5, 10, 20 and so on."""
    options = np.append(among, 10) * 10 ** np.floor(np.log10(size))
    return float(f"{options[np.abs(np.log(options / size)).argmin()]:.3g}")


def thresholds(amounts: Array) -> list[float]:
    """Round numbers: evenly spaced through the bulk of the values, and near quantiles where they are skewed."""
    low, high, near, far = np.quantile(amounts, [_TAIL, 1 - _TAIL, 0.1, 0.9])
    if low == high:
        return []
    step = rounded(((far - near) or (high - low)) / 9)
    even = np.arange(np.ceil(near / step), np.floor(far / step) + 1) * step
    spots = np.quantile(amounts, [0.03, 0.06, 0.12, 0.2, 0.3, 0.88, 0.94, 0.97])
    beyond = (spot for spot in spots if spot and not (len(even) and 2 * step <= spot <= even[-1] and spot >= even[0]))
    found = [*even, *(np.sign(spot) * rounded(abs(spot), _ROUND) for spot in beyond)]
    return sorted({float(f"{each:.6g}") for each in found if low <= each <= high and amounts[0] < each < amounts[-1]})
