"""Which alternatives of a row share a coefficient. A group's name is the end of its coefficient's name."""

from collections.abc import Mapping
from dataclasses import replace
from os.path import commonprefix
from typing import Literal

from core.formula import Name, Node, Number, Text, walk
from core.spec.model import Model, Parameter
from core.spec.setup import EVERY_OTHER
from core.spec.terms.grid import Grid
from core.spec.terms.names import fresh, offshoots, slug
from core.spec.terms.term import Cell, Shape, Term

Sharing = Literal["shared", "each", "groups"]
_PREFIXES = ("", "b", "wtp")  # too little to be a name


class Namer:
    """Declares the new coefficients of one edit."""

    def __init__(self, grid: Grid) -> None:
        self._model = grid.model
        self._taken = grid.words.taken(grid.model)
        self.new: dict[str, Parameter] = {}

    def declare(self, name: str, settings: Parameter) -> str:
        name = fresh(name, self._taken)
        self.new[name] = settings
        return name

    def coefficients(self, base: str, shape: Shape) -> tuple[str, ...]:
        """One for each part."""
        return tuple(self.declare(suffixed(base, part), Parameter()) for part in shape.parts)

    def successor(self, old: str, name: str, settings: Parameter | None = None) -> str:
        """It takes the settings of `old`, and those of its spread and of its value in each class.

        With other `settings` it is in other units, so of the latter only a value fixed at zero still holds.
        """
        declared = self._model.parameters
        name = self.declare(name, settings or declared[old])
        for each in offshoots(self._model, old):
            if each in declared and (not settings or declared[each].fixed == 0):
                self.new[name + each.removeprefix(old)] = declared[each]
        return name


def suffixed(name: str, suffix: str) -> str:
    return "_".join(filter(None, [name, slug(suffix)]))


def words_of(node: Node) -> str:
    leaves = (each for each in walk(node) if isinstance(each, Name | Number | Text))
    return slug(*(each.name if isinstance(each, Name) else _plain(each.value) for each in leaves))


def _plain(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def own_group(column: str) -> str:
    return "others" if column == EVERY_OTHER else column


def natural_stem(term: Term) -> str:
    if term.is_constant:
        return "asc"
    return suffixed("wtp" if term.shape.money else "b", words_of(term.variable) if term.variable else "")


def base_name(cell: Cell, shape: Shape) -> str:
    """The cell's coefficient, without the part that names a category or a segment."""
    base = cell.coefficients[0].removesuffix(f"_{slug(shape.parts[0])}")
    return cell.coefficients[0] if base in _PREFIXES else base


def stem(term: Term) -> str:
    """What the names of the row's coefficients start with."""
    bases = [base_name(cell, term.shape) for cell in term.cells.values()]
    bases = [
        base.removesuffix(f"_{slug(own_group(column))}") if bases.count(base) == 1 else base
        for base, column in zip(bases, term.cells, strict=True)
    ]
    common = "_".join(commonprefix([base.split("_") for base in bases]))  # noqa: RUF071
    return common if common not in _PREFIXES else natural_stem(term)


def groups(term: Term) -> dict[str, str]:
    """Each ticked column's group; "" for the coefficient with no group in its name."""
    start = stem(term)
    found: dict[tuple[str, ...], str] = {}
    for column, cell in term.cells.items():
        if cell.coefficients not in found:
            base = base_name(cell, term.shape)
            name = "" if base == start else base.removeprefix(f"{start}_")
            name = own_group(column) if name == slug(own_group(column)) else name
            found[cell.coefficients] = cell.coefficients[0] if name in found.values() else name
    return {column: found[cell.coefficients] for column, cell in term.cells.items()}


def sharing(grid: Grid, term: Term) -> Sharing:
    distinct = {cell.coefficients for cell in term.cells.values()}
    if term.is_formula or grid.is_error_component(term):
        return "shared"
    if len(term.cells) <= 1:
        return "each" if term.is_constant or any(groups(term).values()) else "shared"
    return "shared" if len(distinct) == 1 else "each" if len(distinct) == len(term.cells) else "groups"


def regrouped(grid: Grid, term: Term, wanted: Mapping[str, str]) -> Model:
    """Columns with the same group share a coefficient. Groups that were there keep theirs."""
    namer, now = Namer(grid), groups(term)
    known = {now[column].casefold(): cell.coefficients for column, cell in term.cells.items()}
    cells = {}
    for column, cell in term.cells.items():
        group = wanted.get(column, now[column]).strip().casefold()
        if group not in known:
            names = (suffixed(suffixed(stem(term), group), part) for part in term.shape.parts)
            known[group] = tuple(map(namer.successor, cell.coefficients, names))
        cells[column] = replace(cell, coefficients=known[group])
    return grid.replaced(term, replace(term, cells=cells), namer.new)


def shared(grid: Grid, term: Term) -> Model:
    return regrouped(grid, term, dict.fromkeys(term.cells, ""))


def per_alternative(grid: Grid, term: Term) -> Model:
    return regrouped(grid, term, {column: own_group(column) for column in term.cells})
