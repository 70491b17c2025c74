"""One row of the grid, and the formula that each of its cells stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from typing import Literal

from core.formula import ONE, ZERO, Call, Name, Node, Number, Text, add, divide, literal, negate, spelled

Level = float | str
# A "formula" is whatever the grid can't take apart. It has no coefficient of its own.
Transform = Literal["linear", "log", "log1p", "square", "boxcox", "piecewise", "categories", "formula"]


@dataclass(frozen=True)
class Shape:
    """What is done to the variable in every cell of a row."""

    transform: Transform = "linear"
    scale: float = 1.0  # the variable is divided by it
    power: Node = ONE  # of Box-Cox
    knots: tuple[float, ...] = ()
    levels: tuple[Level, ...] = ()  # the categories that have a coefficient; the rest are the base
    divisor: Node = ONE
    money: str = ""  # in willingness-to-pay space, the cost coefficient that multiplies the row

    @property
    def parts(self) -> tuple[str, ...]:
        """A name for each coefficient of a cell: one, or one per segment or category."""
        if self.transform == "categories":
            return tuple(map(spelled, self.levels))
        if self.transform == "piecewise":
            knots = [literal(knot) for knot in self.knots]
            return (f"to {knots[0]}", *(f"{a} to {b}" for a, b in pairwise(knots)), f"over {knots[-1]}")
        return () if self.transform == "formula" else ("",)

    def values(self, x: Node) -> list[Node]:
        """The transformed variable, for each part."""
        scaled = divide(x, Number(self.scale))
        match self.transform:
            case "log":
                return [Call("log", scaled)]
            case "log1p":
                return [Call("log", Call("+", ONE, scaled))]
            case "square":
                return [Call("**", scaled, Number(2.0))]
            case "boxcox":
                return [Call("boxcox", scaled, self.power)]
            case "categories":
                return [Call("==", x, constant(level)) for level in self.levels]
            case "piecewise":
                capped = [*(Call("min", x, Number(knot)) for knot in self.knots), x]
                above = zip(capped[1:], self.knots, strict=True)
                return [capped[0], *(Call("max", Call("+", top, Number(-k)), ZERO) for top, k in above)]
        return [x]


@dataclass(frozen=True)
class Cell:
    variable: Node  # 1 for a constant
    coefficients: tuple[str, ...]  # one for each of the shape's parts
    interactions: tuple[Node, ...] = ()  # columns and conditions that multiply it

    def formula(self, shape: Shape) -> Node:
        if shape.transform == "formula":
            return self.variable
        outer_scale = Number(shape.scale) if shape.transform in ("linear", "piecewise") else ONE
        minus = negate(ONE)  # a term's minus sign is read as this factor
        addends = []
        for coefficient, value in zip(self.coefficients, shape.values(self.variable), strict=True):
            factors = [*map(Name, filter(None, (shape.money, coefficient))), value, *self.interactions]
            product = reduce(lambda a, b: Call("*", a, b), (each for each in factors if each not in (ONE, minus)))
            addend = divide(divide(product, outer_scale), shape.divisor)
            addends.append(negate(addend) if factors.count(minus) % 2 else addend)
        return add(*addends)


@dataclass(frozen=True)
class Term:
    variable: Node | None  # None where each alternative reads a column of its own
    shape: Shape = Shape()
    interactions: tuple[Node, ...] = ()  # those that every cell has
    cells: Mapping[str, Cell] = field(default_factory=dict)  # by column of the grid

    @property
    def is_constant(self) -> bool:
        return self.variable == ONE and self.shape.transform == "linear" and self.shape.divisor == ONE

    @property
    def is_formula(self) -> bool:
        return self.shape.transform == "formula"

    @property
    def coefficients(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for cell in self.cells.values() for name in cell.coefficients))

    @property
    def all_interactions(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(each for cell in self.cells.values() for each in cell.interactions))


def constant(value: Level) -> Node:
    return Text(value) if isinstance(value, str) else Number(float(value))


def condition(column: str, comparison: str, value: Level) -> Node:
    return Call(comparison, Name(column), constant(value))
