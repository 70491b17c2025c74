"""Makes each category of an attribute, such as a class of seat, an amount that can be valued like any other."""

from dataclasses import replace

import numpy as np

from core.analyses.fit.categories import base_of
from core.formula import ONE, Name, Node, names, negate, to_text
from core.models.preferences import has_preferences
from core.spec import Setup
from core.spec.terms import Cell, Grid, Term, Vocabulary, wording
from core.study.scenarios.amounts import Amount, is_personal
from core.study.scenarios.world import World


def with_levels(world: World, setup: Setup) -> tuple[World, dict[Amount, str]]:
    """The amounts, each with its base. Each is a new column of zeros: 1 would turn the category into its base."""
    model, data, spec = world.model, world.data, world.model.spec
    if not has_preferences(model):
        return world, {}
    grid = Grid.read(spec.model, Vocabulary(setup, data.alternatives, data.columns))
    rows: dict[Node | int, list[Term]] = {}
    for number, term in enumerate(grid.terms):
        if term.shape.transform == "categories":
            rows.setdefault(term.variable or number, []).append(term)
    found, added = dict[Amount, str](), list[Term]()
    for terms in rows.values():
        whole = replace(terms[0], cells={column: cell for term in terms for column, cell in term.cells.items()})
        if not (_is_attribute(world, setup, whole) and _say_all(grid, terms) and (base := base_of(grid, whole, data))):
            continue
        positions = tuple(sorted(data.alternatives.index(name) for key in whole.cells for name in grid.columns[key]))
        title = wording.title(grid, whole)
        for at, level in enumerate(whole.shape.parts):
            name = f"(category {len(found)})"
            found[Amount(name, f"{title}: {level}", "", "", False, positions=positions)] = f"“{title}: {base}”"
            added += [_taking_away(term, at, name) for term in terms]
    if not found:
        return world, {}
    grid, columns = replace(grid, terms=(*grid.terms, *added)), [each.name for each in found]
    utilities = {column: to_text(grid.utility(column)) for column in grid.columns}
    model = model.restated(spec.but(model=spec.model.but(utilities=utilities)), columns=(*model.columns, *columns))
    return replace(world, model=model).with_columns(dict.fromkeys(columns, np.zeros(len(data)))), found


def _is_attribute(world: World, setup: Setup, term: Term) -> bool:
    if not isinstance(term.variable, Name):
        return term.variable is None
    name, everyone = term.variable.name, range(len(world.data.codes))
    return name != setup.data.alternative and not is_personal(world, setup, name, everyone, None)


def _say_all(grid: Grid, terms: list[Term]) -> bool:
    """Whether these rows have the same categories, and no other row reads their variable."""

    def read(node: Node, key: str) -> set[str]:
        return set().union(*map(names, grid.meanings(key, node)))

    others = [each for each in grid.terms if each not in terms]
    return len({term.shape.levels for term in terms}) == 1 and all(
        read(cell.variable, key).isdisjoint(read(other.cells[key].formula(other.shape), key))
        for term in terms
        for key, cell in term.cells.items()
        for other in others
        if key in other.cells
    )


def _taking_away(term: Term, at: int, column: str) -> Term:
    cells = {
        key: Cell(Name(column), (cell.coefficients[at],), (*cell.interactions, negate(ONE)))
        for key, cell in term.cells.items()
    }
    return Term(Name(column), replace(term.shape, transform="linear", scale=1.0, levels=()), cells=cells)
