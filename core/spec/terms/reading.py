"""Takes one utility apart into cells. Their formulas always add up to what was read."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import reduce

from core.formula import ONE, Call, Name, Node, Number, Text, addends, multiply, names, negate
from core.spec.terms.signs import sign_inside
from core.spec.terms.term import Cell, Shape

Piece = tuple[Shape, Cell]


def pieces(utility: Node, parameters: Set[str]) -> list[Piece]:
    found = [_piece(each, parameters) for addend in addends(utility) for each in _spread(addend, parameters)]
    joined = []
    while found:
        piece, used = _categories(found) or _segments(found) or (found[0], 1)
        joined.append(piece)
        del found[:used]
    return joined


def _spread(node: Node, parameters: Set[str]) -> Iterator[Node]:
    """b_cost * (cost + wtp * time), as willingness-to-pay space is often written, is two terms."""
    match node:
        case Call("*", (Name(name) as outer, Call("+") as inner)) if name in parameters and names(inner) & parameters:
            yield from (Call("*", outer, addend) for addend in addends(inner))
        case _:
            yield node


def _factors(node: Node) -> tuple[list[Node], list[Node]]:
    """What is multiplied, and what it is divided by."""
    match node:
        case Call("*", (left, right)):
            (a, b), (c, d) = _factors(left), _factors(right)
            return a + c, b + d
        case Call("/", (top, bottom)):
            above, below = _factors(top)
            return above, [*below, bottom]
        case Call("neg", (inner,)):
            above, below = _factors(inner)
            return [*above, negate(ONE)], below
    return [node], []


def _piece(addend: Node, parameters: Set[str]) -> Piece:
    whole = Shape("formula"), Cell(sign_inside(addend), ())
    above, below = _factors(addend)
    coefficients = [each.name for each in above if isinstance(each, Name) and each.name in parameters]
    rest = [each for each in above if each != ONE and not (isinstance(each, Name) and each.name in parameters)]
    rest.sort(key=lambda each: isinstance(each, Number))
    shape, variable = _transformed(rest.pop(0)) if rest and names(rest[0]) else (Shape(), ONE)
    if len(coefficients) not in (1, 2) or any(names(each) & parameters for each in (variable, *rest, *below)):
        return whole
    if shape.transform == "linear" and variable != ONE:
        scale = next((each for each in below if isinstance(each, Number) and each.value > 0), None)
        if scale:
            below.remove(scale)
            shape = replace(shape, scale=scale.value)
    shape = replace(shape, divisor=reduce(multiply, below) if below else ONE, money="".join(coefficients[:-1]))
    return shape, Cell(variable, (coefficients[-1],), tuple(rest))


def _transformed(value: Node) -> tuple[Shape, Node]:
    match value:
        case Call("==", (Name() as x, Number(level) | Text(level))):
            return Shape("categories", levels=(level,)), x
        case Call("log", (Call("+", (Number(1.0), x) | (x, Number(1.0))),)):
            shape = Shape("log1p")
        case Call("log", (x,)):
            shape = Shape("log")
        case Call("**", (x, Number(2.0))):
            shape = Shape("square")
        case Call("boxcox", (x, power)):
            shape = Shape("boxcox", power=power)
        case _:
            return Shape(), value
    match x:
        case Call("/", (inner, Number(scale))) if scale > 0:
            return replace(shape, scale=scale), inner
    return shape, x


def _categories(found: Sequence[Piece]) -> tuple[Piece, int] | None:
    """The dummies of one column that stand first in the list, as one cell, and how many they are."""
    shape, cell = found[0]
    if shape.transform != "categories":
        return None
    for other, following in found[1:]:
        alike = replace(other, levels=shape.levels) == shape
        if not alike or replace(following, coefficients=cell.coefficients) != cell:
            break
        if other.levels[0] in shape.levels:
            break
        shape = replace(shape, levels=shape.levels + other.levels)
        cell = replace(cell, coefficients=cell.coefficients + following.coefficients)
    return (shape, cell), len(shape.levels)


def _segments(found: Sequence[Piece]) -> tuple[Piece, int] | None:
    """Likewise for the segments of a piecewise linear term."""
    shape, first = found[0]
    match first.variable:
        case Call("min", (x, Number(knot))) if shape.transform == "linear":
            knots = [knot]
        case _:
            return None
    for _, cell in found[1:]:
        match cell.variable:
            case Call("max", (Call("+", (Call("min", (top, Number(knot))), _)), _)) if top == x:
                knots.append(knot)
            case _:
                break
    whole = replace(shape, transform="piecewise", knots=tuple(knots))
    run = found[: len(knots) + 1]
    expected = [(shape, value, first.interactions) for value in whole.values(x)]
    if [(each, cell.variable, cell.interactions) for each, cell in run] != expected:
        return None
    return (whole, Cell(x, tuple(cell.coefficients[0] for _, cell in run), first.interactions)), len(run)
