"""Edits of the grid's rows. Each gives the model that results, and touches no other row."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from core.formula import ONE, Name, Node, names
from core.results import InputError
from core.spec.model import Model, Parameter
from core.spec.setup import EVERY_OTHER
from core.spec.terms.grid import Grid
from core.spec.terms.names import slug
from core.spec.terms.parameters import pruned
from core.spec.terms.sharing import Namer, base_name, groups, natural_stem, own_group, sharing, stem, suffixed, words_of
from core.spec.terms.term import Cell, Term


def added(grid: Grid, term: Term, each: bool = False, columns: Iterable[str] | None = None) -> Model:
    """A new row, from a term that has no cells yet.

    By default it enters wherever it can, but for the base when `each` alternative has its own coefficient.
    """
    namer = Namer(grid)
    term = _new_row(grid, term, each, columns, namer, _stems(grid))
    return grid.written([term, *grid.terms] if term.is_constant else [*grid.terms, term], namer.new)


def added_all(grid: Grid, rows: Iterable[tuple[Term, bool]]) -> Model:
    """As `added` with each term and its `each`, in one pass, for there may be thousands."""
    namer, stems = Namer(grid), _stems(grid)
    new = [_new_row(grid, term, each, None, namer, stems) for term, each in rows]
    constants, others = ([term for term in new if term.is_constant == first] for first in (True, False))
    return grid.written([*constants, *grid.terms, *others], namer.new)


def _new_row(grid: Grid, term: Term, each: bool, columns: Iterable[str] | None, namer: Namer, stems: set[str]) -> Term:
    assert term.variable is not None
    if columns is None:
        columns = [column for column in grid.columns if not each or column != grid.base] or grid.columns
    if grid.money and not term.is_constant:
        term = replace(term, shape=replace(term.shape, money=grid.money))
    start = _unused_stem(term, stems)
    common = () if each else namer.coefficients(start, term.shape)
    variable, cells = term.variable or ONE, {}
    for column in columns:
        if can_enter(grid, term, column):
            coefficients = common or namer.coefficients(suffixed(start, own_group(column)), term.shape)
            cells[column] = Cell(variable, coefficients, term.interactions)
    if not cells:
        remedy = "Give an alternative its own utility, or set the attribute for all in the Data tab."
        raise InputError.of("No utility can use this term: some alternatives lack the attribute.", remedy)
    return replace(term, cells=cells)


def removed(grid: Grid, term: Term) -> Model:
    return grid.written([each for each in grid.terms if each is not term])


def can_enter(grid: Grid, term: Term, column: str) -> bool:
    nodes = (term.variable or ONE, term.shape.divisor, *term.interactions)
    return all(grid.can_read(column, node) for node in nodes)


def ticked(grid: Grid, term: Term, column: str, variable: Node | None = None) -> Model:
    """`variable` is needed where each alternative reads a column of its own."""
    variable = variable or term.variable
    assert variable is not None
    namer, others = Namer(grid), list(term.cells.values())
    if others and sharing(grid, term) == "shared":
        coefficients = others[0].coefficients
    else:
        start = stem(term) if others else _unused_stem(term, _stems(grid))
        coefficients = namer.coefficients(suffixed(start, own_group(column)), term.shape)
    cells = {**term.cells, column: Cell(variable, coefficients, term.interactions)}
    return grid.replaced(term, replace(term, cells=cells), namer.new)


def unticked(grid: Grid, term: Term, column: str) -> Model:
    return grid.replaced(term, replace(term, cells={k: cell for k, cell in term.cells.items() if k != column}))


def reshaped(grid: Grid, term: Term, **changes: Any) -> Model:
    """Changes fields of the row's `Shape`."""
    shape, namer = replace(term.shape, **changes), Namer(grid)
    if not shape.scale > 0:
        raise InputError.of("The scale must be above zero.", "Use 1 to leave the values as they are.")
    if shape.transform == "piecewise" and not shape.knots:
        raise InputError.of("A piecewise term needs a knot.", "Type the values where its slope changes.")
    if shape.transform == "categories" and not shape.levels:
        raise InputError.of("At least one category needs a coefficient.", "Remove the term instead.")
    _check_readable(grid, term.cells, shape.divisor)
    shape = replace(shape, knots=tuple(sorted(set(shape.knots))))
    if shape.transform != "boxcox":
        shape = replace(shape, power=ONE)
    elif term.shape.transform != "boxcox":
        power = suffixed("power", stem(term).partition("_")[2])
        shape = replace(shape, power=Name(namer.declare(power, Parameter(start=1.0))))
    return _refitted(grid, term, replace(term, shape=shape), namer)


def interacted(grid: Grid, term: Term, factor: Node, columns: Collection[str] | None = None) -> Model:
    """The row times a column or a condition, in just these alternatives: by default, in all."""
    columns = term.cells if columns is None else columns
    _check_readable(grid, columns, factor)

    def changed(column: str, cell: Cell) -> Cell:
        if column not in columns:
            return replace(cell, interactions=tuple(each for each in cell.interactions if each != factor))
        return cell if factor in cell.interactions else replace(cell, interactions=(*cell.interactions, factor))

    cells = {column: changed(column, cell) for column, cell in term.cells.items()}
    return _refitted(grid, term, replace(term, cells=cells), Namer(grid))


def with_own_utility(model: Model, alternative: str) -> Model:
    """It starts as a copy of the common utility."""
    return model.but(utilities={**model.utilities, alternative: model.utility(alternative) or "0"})


def without_own_utility(model: Model, alternative: str) -> Model:
    return pruned(model.but(utilities={k: text for k, text in model.utilities.items() if k != alternative}))


def with_one_utility(grid: Grid, column: str) -> Model:
    """Every alternative takes this column's utility."""
    return pruned(grid.model.but(utilities={EVERY_OTHER: grid.model.utilities.get(column, "0")}))


def _check_readable(grid: Grid, columns: Iterable[str], node: Node) -> None:
    for column in columns:
        if not grid.can_read(column, node):
            cause = f"{own_group(column)} has no {' or '.join(sorted(names(node)))}."
            raise InputError.of(cause, "Untick that alternative first.")


def _stems(grid: Grid) -> set[str]:
    return {stem(each) for each in grid.terms if each.cells and not each.is_formula}


def _unused_stem(term: Term, used: set[str]) -> str:
    """b_time; for a second row of time, b_time_log or b_time_business, or until it differs, b_time_extra."""
    start = natural_stem(term)
    return start if start not in used else suffixed(start, _difference(term) or "extra")


def _difference(term: Term) -> str:
    shape = term.shape
    transform = shape.transform if shape.transform in ("log", "log1p", "square", "boxcox") else ""
    divisor = f"by {words_of(shape.divisor)}" if shape.divisor != ONE else ""
    return slug(transform, *map(words_of, term.all_interactions or term.interactions), divisor)


def _refitted(grid: Grid, old: Term, term: Term, namer: Namer) -> Model:
    """Gives each cell a coefficient for each part of the new shape. Those that still fit are kept."""
    provisional = re.fullmatch(r"(.*)_extra\d*", stem(old))
    start = suffixed(provisional[1], _difference(term)) if provisional and _difference(term) else ""
    has_categories = "categories" in (old.shape.transform, term.shape.transform)
    made: dict[tuple[str, ...], tuple[str, ...]] = {}
    for column, cell in term.cells.items():
        if cell.coefficients not in made:
            base = suffixed(start, groups(old)[column]) if start else base_name(cell, old.shape)
            kept = {} if start else dict(zip(old.shape.parts, cell.coefficients, strict=True))
            first = cell.coefficients[0]
            # A slope's bounds and distribution suit another slope, but not a category.
            settings = Parameter(by_class=grid.model.parameters[first].by_class) if has_categories else None
            made[cell.coefficients] = tuple(
                kept.get(part) or namer.successor(first, suffixed(base, part), settings) for part in term.shape.parts
            )
    cells = {key: replace(cell, coefficients=made[cell.coefficients]) for key, cell in term.cells.items()}
    return grid.replaced(old, replace(term, cells=cells), namer.new)
