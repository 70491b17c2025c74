"""The value of a tree. A blank spreads as NaN, through tests too, so that it is never mistaken for 0."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from core.formula.tree import TESTS, Call, Name, Node, Text
from core.formula.values import Labels, Value, is_missing, numeric, same, worded

Lookup = Callable[[str], Value]


class Evaluator:
    """Evaluates trees over one set of names.

    `held` gives the names as tests see them, so that a derivative taken by nudging a column does not
    jump at a threshold. With `remember`, a subtree that recurs is computed once. `was_worded` tells the columns that
    were read as words, such as Free or 25 min: a test may still quote those once a change has made them numbers.
    """

    def __init__(
        self,
        lookup: Lookup,
        held: Lookup | None = None,
        remember: bool = False,
        was_worded: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self._lookup, self._was_worded = lookup, was_worded
        self._tests = Evaluator(held, was_worded=was_worded) if held else None
        self._known: dict[Node, Value] | None = {} if remember else None

    def numbers(self, node: Node) -> Any:
        return numeric(self.value(node))

    def value(self, node: Node) -> Value:
        with np.errstate(all="ignore"):
            return self._value(node)

    def _value(self, node: Node) -> Value:
        if isinstance(node, Name):
            return self._lookup(node.name)
        if not isinstance(node, Call):
            return node.value
        if self._tests and node.op in TESTS:
            return self._tests._value(node)
        if self._known is not None and node in self._known:
            return self._known[node]
        args: Iterable[Value] = map(self._value, node.args)
        if node.op in TESTS and any(isinstance(each, Text) for each in node.args):
            args = list(args)
            if not any(isinstance(each, Labels) for each in args) and any(map(self._was_worded, node.names)):
                args = [worded(each)[0] if isinstance(each, str) and worded(each)[0] >= 0 else each for each in args]
        if node.op == "+":  # a term at a time: a long utility's terms would not fit in memory together
            result = functools.reduce(np.add, map(numeric, args))
        else:
            result = _ON_ANY[node.op](*args) if node.op in _ON_ANY else _ON_NUMBERS[node.op](*map(numeric, args))
        if self._known is not None:
            self._known[node] = result
        return result


def _truth(holds: Any, unknown: Any) -> Any:
    return np.where(unknown, np.nan, holds) if np.any(unknown) else np.asarray(holds, dtype=float)


def _among(value: Value, *options: Value) -> Any:
    holds = functools.reduce(np.logical_or, (same(value, option) for option in options))
    return _truth(holds, functools.reduce(np.logical_or, map(is_missing, (value, *options))) & ~holds)


def _ordering(compare: np.ufunc) -> Callable[[Any, Any], Any]:
    return lambda a, b: _truth(compare(a, b), np.isnan(a) | np.isnan(b))


def _not(x: Any) -> Any:
    return _truth(np.equal(x, 0), np.isnan(x))


def _all(*tests: Any) -> Any:
    fails = functools.reduce(np.logical_or, (np.equal(test, 0) for test in tests))
    return _truth(~fails, functools.reduce(np.logical_or, map(np.isnan, tests)) & ~fails)


def _times(a: Any, b: Any) -> Any:
    """Zero times a blank is zero, so that `(GA == 0) * cost` never reads a pass holder's cost."""
    product = np.multiply(a, b)
    if any(isinstance(factor, float) and 0 < abs(factor) < np.inf for factor in (a, b)) or not np.isnan(product).any():
        return product
    return np.where(np.equal(a, 0) | np.equal(b, 0), 0.0, product)


def _where(test: Any, a: Any, b: Any) -> Any:
    return np.where(np.isnan(test), np.nan, np.where(test, a, b))


def _boxcox(x: Any, power: Any) -> Any:
    log = np.log(x)
    closed = np.expm1(power * log) / power
    return closed if np.all(power) else np.where(power == 0, log, closed)


def _boxcox_slope(x: Any, power: Any) -> Any:
    """The derivative of boxcox in its power, by its series where the closed form cancels."""
    log = np.log(x)
    t = np.asarray(power * log)
    slope, near = np.asarray((_times(t, np.exp(t)) - np.expm1(t)) / np.square(power)), np.abs(t) < 1e-3
    t, log = t[near], np.broadcast_to(log, t.shape)[near]
    slope[near] = log * log * (1 / 2 + t / 3 + t * t / 8)
    return slope


def _special(name: str) -> Callable[[Any], Any]:
    def apply(x: Any) -> Any:
        import scipy.special  # slow to import, and few formulas need it

        return getattr(scipy.special, name)(x)

    return apply


_ON_ANY: dict[str, Callable[..., Any]] = {
    "==": _among,
    "in": _among,
    "!=": lambda a, b: 1 - _among(a, b),
    "missing": lambda x: np.asarray(is_missing(x), dtype=float),
}
_ON_NUMBERS: dict[str, Callable[..., Any]] = {
    "neg": np.negative,
    "*": _times,
    "/": np.divide,
    "**": np.power,
    "<": _ordering(np.less),
    "<=": _ordering(np.less_equal),
    ">": _ordering(np.greater),
    ">=": _ordering(np.greater_equal),
    "not": _not,
    "and": _all,
    "or": lambda *tests: _not(_all(*map(_not, tests))),
    "log": np.log,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "boxcox": _boxcox,
    "where": _where,
    # These come from derivatives and distributions; they can't be typed.
    "sign": np.sign,
    "boxcox_slope": _boxcox_slope,
    "log_normal_cdf": _special("log_ndtr"),
    "normal_quantile_of_log": _special("ndtri_exp"),
}
