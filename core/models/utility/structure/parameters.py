"""Collects the parameters that a model really has: the declared ones and those that follow from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.estimation.limits import Limits
from core.formula import Evaluator, Name, Node, Number, derivative, names
from core.results import InputError
from core.spec import Parameter

Role = Literal["coefficient", "location", "spread", "correlation", "lambda", "allocation", "membership", "error"]


@dataclass(frozen=True)
class Unknown:
    origin: str  # the declared parameter that it comes from
    role: Role = "coefficient"
    default: float = 0.0  # the start, where nothing better is known
    lower: float = -math.inf
    upper: float = math.inf
    start: float | None = None  # the user's


class Parameters:
    def __init__(self, declared: Mapping[str, Parameter]) -> None:
        self.declared = declared
        self._order = {name: position for position, name in enumerate(declared)}
        self._free: dict[str, Unknown] = {}
        self._reported: dict[str, tuple[Unknown, Node]] = {}
        self._limits: list[Node] = []

    def use(self, name: str, unknown: Unknown, settings: Parameter | None = None, reported: bool = True) -> Node:
        """The parameter in a formula: its name, or its value if it is fixed.

        Declaring a name that is made for the user, such as b_time_sd, gives its settings.
        """
        settings = self.declared.get(name) or settings or Parameter()
        lower = unknown.lower if settings.lower is None else settings.lower
        upper = unknown.upper if settings.upper is None else settings.upper
        if unknown.lower > 0:  # its formula has no value at 0
            lower = lower if lower > 0 else unknown.lower
        if lower > upper and settings.fixed is None:
            raise InputError.of(f"{name} has a lower bound of {lower:g}, above its upper, {upper:g}.", "Change one.")
        fixed = lower if lower == upper and settings.fixed is None else settings.fixed
        node: Node = Name(name) if fixed is None else Number(fixed)
        earlier = self._reported[name][0] if name in self._reported else None
        if earlier and earlier.origin != unknown.origin:
            raise InputError.of(f"Two different parameters would be called {name}.", f"Rename {earlier.origin}.")
        if earlier and not unknown.default:  # its other use says more about it
            return node
        if fixed is None:
            self._free[name] = replace(unknown, lower=lower, upper=upper, start=settings.start)
        if reported:
            self.report(name, unknown, node)
        return node

    def report(self, name: str, unknown: Unknown, formula: Node) -> None:
        """Sets a row of the parameter table."""
        self._reported[name] = unknown, formula

    def keep_nonnegative(self, formula: Node) -> None:
        """A limit, where the formula is linear. Any other must keep itself in range."""
        if names(formula) and not any(names(derivative(formula, name)) for name in names(formula)):
            self._limits.append(formula)

    def _rank(self, unknown: Unknown) -> tuple[bool, int]:
        return unknown.role == "correlation", self._order.get(unknown.origin, len(self._order))

    def free(self) -> dict[str, Unknown]:
        """In an order that depends on the names alone, since saved estimates are matched to it."""
        return dict(sorted(self._free.items(), key=lambda item: (self._rank(item[1]), item[0])))

    def reported(self) -> dict[str, tuple[Unknown, Node]]:
        return dict(sorted(self._reported.items(), key=lambda item: self._rank(item[1][0])))

    def limits(self) -> Limits:
        free, at_zero = self.free(), Evaluator(lambda name: 0.0)
        slopes = {formula: [derivative(formula, name) for name in free] for formula in self._limits}
        rows = np.array([[-at_zero.numbers(slope) for slope in row] for row in slopes.values()])
        rows = rows.reshape(len(slopes), len(free))
        ceilings = np.array([at_zero.numbers(formula) for formula in slopes])
        lower, upper = np.array([(each.lower, each.upper) for each in free.values()]).reshape(-1, 2).T
        return Limits(lower, upper, rows[rows.any(axis=1)], ceilings[rows.any(axis=1)])
