"""A model's utilities as terms × alternatives. The formulas stay the only truth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from core.formula import ONE, ZERO, Call, Name, Node, multiply, names, to_text
from core.results import InputError
from core.spec.model import Model, Parameter
from core.spec.setup import EVERY_OTHER
from core.spec.terms.names import Vocabulary
from core.spec.terms.parameters import declared, is_error_component, parameters_in, parsed, pruned
from core.spec.terms.reading import pieces
from core.spec.terms.signs import sum_of
from core.spec.terms.term import Cell, Shape, Term

MOST_LABELLED = 30  # more alternatives than this are zones or the like, and share a utility


@dataclass(frozen=True, eq=False)
class Grid:
    model: Model
    words: Vocabulary
    columns: Mapping[str, tuple[str, ...]]  # each utility's key, and the alternatives that it serves
    terms: tuple[Term, ...] = ()
    scale: Node = ONE  # multiplies every utility: the scale of each data source
    unreadable: frozenset[str] = field(default_factory=frozenset)  # columns whose formula has a mistake
    _attributes: dict[str, dict[str, str]] = field(default_factory=dict, init=False)  # by column, once asked for

    @classmethod
    def read(cls, model: Model, words: Vocabulary) -> "Grid":
        grid = cls(model, words, _columns(model, words.alternatives))
        trees = {column: parsed(model.utilities.get(column, "0")) for column in grid.columns}
        scale, utilities = _unscaled({column: tree for column, tree in trees.items() if tree}, model)
        unreadable = frozenset(trees) - utilities.keys()
        return replace(grid, terms=_terms(grid, utilities), scale=scale, unreadable=unreadable)

    def written(
        self, terms: Sequence[Term], new: Mapping[str, Parameter] | None = None, scale: Node | None = None
    ) -> Model:
        """The model with these rows and newly declared parameters. Untouched utilities keep their text."""
        after = replace(self, terms=tuple(terms), scale=scale or self.scale)
        utilities = dict(self.model.utilities)
        for column in self.columns:
            utility = after.utility(column)
            if column not in self.unreadable and (column not in utilities or utility != self.utility(column)):
                utilities[column] = to_text(utility)
        after = replace(after, model=declared(self.model.but(utilities=utilities), new or {}))
        # Rows are read back in the order of their parameters.
        return pruned(after.model, [name for term in terms for name in after.parameters(term)])

    def replaced(self, old: Term, term: Term, new: Mapping[str, Parameter] | None = None) -> Model:
        if self.money in old.coefficients and self.money not in term.coefficients and term.cells:
            cause = f"In willingness-to-pay space every price is measured against {self.money}, so it must stay."
            raise InputError.of(cause, "Switch that space off first, on the Family page.")
        return self.written([term if each is old else each for each in self.terms], new)

    def utility(self, column: str) -> Node:
        cells = (term.cells[column].formula(term.shape) for term in self.terms if column in term.cells)
        return multiply(self.scale, sum_of(part for cell in cells for part in _parts(cell)))

    def parameters(self, term: Term) -> list[str]:
        """Those that belong to a row."""
        inner = [cell.variable for cell in term.cells.values()] if term.is_formula else [term.shape.power]
        found = (name for node in inner for name in parameters_in(node, self.model))
        return list(dict.fromkeys([*term.coefficients, *found]))

    def is_error_component(self, term: Term) -> bool:
        settings = (self.model.parameters[name] for name in term.coefficients)
        return term.is_constant and any(map(is_error_component, settings))

    def attributes(self, column: str) -> dict[str, str]:
        """Those that every alternative of a column has, as the first of them defines them."""
        if column not in self._attributes:
            served = self.columns[column] or [column]
            first, *others = (self.words.setup.alternative(name).attributes for name in served)
            self._attributes[column] = {key: text for key, text in first.items() if all(key in each for each in others)}
        return self._attributes[column]

    def meanings(self, column: str, node: Node) -> list[Node]:
        """A formula in the file's own columns, as the first alternative of a column reads it; none if it has gone."""
        scope, parameters = self.words.scope, self.model.parameters
        return [scope.resolve(to_text(node), "a term", name, parameters) for name in self.columns[column][:1]]

    def can_read(self, column: str, node: Node) -> bool:
        """False for the headway of a car."""
        setup = self.words.setup
        lacking = names(node).intersection(setup.attribute_names).difference(self.attributes(column))
        known = all(name in self.words.columns or name in setup.variables for name in lacking)
        return known and column not in self.unreadable

    @cached_property
    def money(self) -> str:
        """The cost coefficient, if the model is in willingness-to-pay space."""
        return next((term.shape.money for term in self.terms if term.shape.money), "")

    @cached_property
    def base(self) -> str:
        """The column that the constants are measured from."""
        constants = [term for term in self.terms if term.is_constant and not self.is_error_component(term)]
        bare = (column for column in self.columns if not any(column in term.cells for term in constants))
        return next(bare, next(iter(self.columns)))


def _parts(node: Node) -> tuple[Node, ...]:
    return node.args if isinstance(node, Call) and node.op == "+" else (node,)


def _columns(model: Model, alternatives: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    others = tuple(name for name in alternatives if name not in model.utilities)
    if EVERY_OTHER not in model.utilities and len(others) <= MOST_LABELLED:
        others = ()
    grouped = set(others)
    columns: dict[str, tuple[str, ...]] = {name: (name,) for name in alternatives if name not in grouped}
    # A utility whose alternative has gone stays in view, so that it can be removed.
    columns |= {name: () for name in model.utilities if name not in columns and name != EVERY_OTHER}
    return columns | ({EVERY_OTHER: others} if others else {})


def _unscaled(utilities: dict[str, Node], model: Model) -> tuple[Node, dict[str, Node]]:
    """Takes out a factor where(source == 2, scale_2, 1) that every utility has."""
    scales, inner = set(), {}
    for column, utility in utilities.items():
        match utility:
            case Call("*", (Call("where", (_, Name(name), _)) as scale, rest)) if name in model.parameters:
                scales.add(scale)
                inner[column] = rest
            case _ if utility != ZERO:
                return ONE, utilities
    return (scales.pop(), utilities | inner) if len(scales) == 1 else (ONE, utilities)


def _terms(grid: Grid, utilities: Mapping[str, Node]) -> tuple[Term, ...]:
    """Cells are one row if they share their coefficients, or else read the same variable the same way."""
    declared_names = set(grid.model.parameters)
    sharing: dict[object, list[tuple[Shape, dict[str, Cell]]]] = {}
    for column, utility in utilities.items():
        for shape, cell in pieces(utility, declared_names):
            _join(sharing.setdefault((shape, cell.coefficients or cell.variable), []), shape, {column: cell})
    alike: dict[object, list[tuple[Shape, dict[str, Cell]]]] = {}
    position = {name: at for at, name in enumerate(grid.model.parameters)}

    def place(term: Term) -> int:
        return min((position[name] for name in grid.parameters(term)), default=len(position))

    for term in sorted((_term(grid, *row) for rows in sharing.values() for row in rows), key=place):
        alone = term.variable is None or grid.is_error_component(term)
        key = object() if alone else (term.variable, term.shape, term.interactions)
        _join(alike.setdefault(key, []), term.shape, dict(term.cells))
    return tuple(sorted((_term(grid, *row) for rows in alike.values() for row in rows), key=place))


def _join(rows: list[tuple[Shape, dict[str, Cell]]], shape: Shape, cells: dict[str, Cell]) -> None:
    for _, row in rows:
        if row.keys().isdisjoint(cells):
            row.update(cells)
            return
    rows.append((shape, cells))


def _term(grid: Grid, shape: Shape, cells: dict[str, Cell]) -> Term:
    first, *others = cells.values()
    variables = {cell.variable for cell in cells.values()}
    if shape.transform != "formula" and (len(variables) > 1 or not others):
        variables = {_attribute(grid, column, cell.variable) for column, cell in cells.items()}
    common = tuple(each for each in first.interactions if all(each in cell.interactions for cell in others))
    ordered = {column: cells[column] for column in grid.columns if column in cells}
    return Term(variables.pop() if len(variables) == 1 else None, shape, common, ordered)


def _attribute(grid: Grid, column: str, variable: Node) -> Node:
    """TRAIN_TT in the train's utility is the attribute time."""
    attributes = grid.attributes(column)
    if column == EVERY_OTHER or not isinstance(variable, Name) or variable.name in attributes:
        return variable
    return next((Name(name) for name, text in attributes.items() if text == variable.name), variable)
