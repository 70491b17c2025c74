"""Willingness-to-pay space and a scale per data source: rewrites of the formulas that can be taken back."""

from collections.abc import Sequence
from dataclasses import replace

from core.formula import ONE, Call, Name, Node, names
from core.spec.model import Model, Parameter
from core.spec.terms.grid import Grid
from core.spec.terms.parameters import ON_LOG_SCALE, PRIORS
from core.spec.terms.sharing import Namer, suffixed, words_of
from core.spec.terms.term import Level, Term, condition

_MIRRORED = {
    "lognormal": "negative_lognormal",
    "negative_lognormal": "lognormal",
    "positive": "negative",
    "negative": "positive",
}


def money_terms(grid: Grid) -> list[Term]:
    """The rows that could be the cost, with one coefficient on a linear variable. The likeliest is first."""

    def rank(term: Term) -> tuple[bool, bool]:
        read = names(term.variable or next(iter(term.cells.values())).variable)
        marked = any(grid.words.setup.note(name).kind == "cost" for name in read)
        return not marked, "cost" not in term.coefficients[0]

    plain = (term for term in grid.terms if term.shape.transform == "linear" and not term.is_constant)
    return sorted((term for term in plain if len(term.coefficients) == 1), key=rank)


def priced(grid: Grid, money: str) -> Model:
    """b_time * time becomes b_cost * wtp_time * time, for money = "b_cost"; with "" it changes back.

    Constants, fixed coefficients and the grid's formulas stay in units of utility.
    """
    if money and grid.money:
        at = next(at for at, term in enumerate(grid.terms) if money in term.coefficients)
        grid = Grid.read(priced(grid, ""), grid.words)
        money = grid.terms[at].coefficients[0]  # wtp_cost is b_cost again
    model, namer = grid.model, Namer(grid)

    def moves(term: Term) -> bool:
        if not money:
            return bool(term.shape.money)
        fixed = any(model.parameters[name].fixed is not None for name in term.coefficients)
        return not (term.is_constant or term.is_formula or fixed or money in term.coefficients)

    old, new = ("b_", "wtp_") if money else ("wtp_", "b_")
    moving = [term for term in grid.terms if moves(term)]
    renames = {
        name: namer.successor(name, new + name.removeprefix(old), _mirrored(model.parameters[name]))
        for name in dict.fromkeys(name for term in moving for name in term.coefficients)
    }

    def moved(term: Term) -> Term:
        cells = {
            column: replace(cell, coefficients=tuple(renames[name] for name in cell.coefficients))
            for column, cell in term.cells.items()
        }
        return replace(term, shape=replace(term.shape, money=money), cells=cells)

    after = grid.written([moved(term) if moves(term) else term for term in grid.terms], namer.new)
    return after.with_options(correlated=tuple(renames.get(name, name) for name in model.options.correlated))


def _mirrored(parameter: Parameter) -> Parameter:
    """Dividing by a negative cost coefficient changes units and signs. Only a limit of zero survives it."""
    zero = None if parameter.distribution in ON_LOG_SCALE else 0.0
    return parameter.but(
        **dict.fromkeys(("start", *PRIORS)),
        fixed=zero if parameter.fixed == 0 else None,
        lower=zero if parameter.upper == 0 else None,
        upper=zero if parameter.lower == 0 else None,
        distribution=_MIRRORED.get(parameter.distribution or "", parameter.distribution),
        side=_MIRRORED.get(parameter.side or ""),
    )


def source_column(grid: Grid) -> str:
    """The column that tells the data sources apart, or "" while all have one scale."""
    return min(names(grid.scale).difference(grid.model.parameters), default="")


def scaled(grid: Grid, column: str = "", sources: Sequence[Level] = ()) -> Model:
    """Each of these sources gets a scale, against 1 for the rest. With none, there is one scale again."""
    if grid.scale != ONE:
        grid = Grid.read(grid.written(grid.terms, scale=ONE), grid.words)
    namer = Namer(grid)
    tests = [condition(column, "==", source) for source in sources]
    settings = Parameter(start=1.0, lower=0.001)
    scales = [namer.declare(suffixed("scale", words_of(test)), settings) for test in tests]
    scale: Node = ONE
    for test, name in reversed(list(zip(tests, scales, strict=True))):
        scale = Call("where", test, Name(name), scale)
    return grid.written(grid.terms, namer.new, scale)
