"""The traits and attributes that advice may be made of."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from core.analyses.advisor.cells import Cells
from core.analyses.advisor.forbidden import forbidden_columns
from core.analyses.advisor.roles import Roles
from core.data.guess import words as hint
from core.data.keys import distinct
from core.data.no_answer import outlying_codes
from core.formula import Array, Call, Labels, Name, Node, multiply, names, numeric, quantities, to_text
from core.formula.tree import TESTS
from core.spec.terms.term import Level

MOST_LEVELS = 30
_FEW = 12  # values, at which an amount may be a set of categories too


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    nodes: dict[str, Node]  # by utility: an attribute that several share may be another column in each
    is_trait: bool
    columns: frozenset[str]  # of the file
    levels: tuple[Level, ...] = ()  # all its values, if they are few
    amounts: Array = field(default_factory=lambda: np.zeros(0))  # its values in order; none if they are only codes
    falls: bool = False  # it is a time or a cost

    @property
    def is_amount(self) -> bool:
        return bool(len(self.amounts))


def variables_of(roles: Roles, cells: Cells, barred: Collection[str]) -> list[Variable]:
    """Traits, each utility's attributes, and then the attributes that utilities have in common."""
    setup, forbidden = roles.setup, forbidden_columns(roles)
    usable = {
        name: roles.joint_owners(columns)
        for name in dict.fromkeys([*setup.data.traits, *setup.variables, *roles.data.columns])
        if (columns := names(roles.meaning(name))) and columns.isdisjoint({*forbidden, *barred})
    }
    traits = [name for name, owners in usable.items() if owners is None and name not in setup.attribute_names]
    found = [_variable(roles, cells, name, dict.fromkeys(roles.utilities, Name(name)), True) for name in traits]
    families: dict[object, dict[str, tuple[str, Node]]] = {}
    for key in roles.utilities:
        for name, node in _attributes(roles, cells, key, [n for n, owners in usable.items() if key in (owners or ())]):
            is_allowed = names(cells.meaning(node, key)).isdisjoint({*forbidden - roles.read, *barred})
            if is_allowed and (variable := _variable(roles, cells, name, {key: node}, False)):
                found.append(variable)
                for family in (name, roles.stem(name, key), *_coefficients(cells, key, node)):
                    families.setdefault(family, {}).setdefault(key, (name, node))
    for members in dict.fromkeys(tuple(each.items()) for each in families.values() if len(each) > 1):
        own = [name for _, (name, _) in members]
        name = own[0] if len(set(own)) == 1 else _common_name(roles.stem(own[0], members[0][0])) or own[0]
        found.append(_variable(roles, cells, name, {key: node for key, (_, node) in members}, False))
    return [each for each in found if each]


def _common_name(stem: hint.Words) -> str:
    return "_".join(hint.SPELLED_OUT.get(word, word) for word in stem)


def _attributes(roles: Roles, cells: Cells, key: str, owned: list[str]) -> Iterator[tuple[str, Node]]:
    """Those of the set-up, those that the utility reads, and others unless they lie behind one of these."""
    grid = cells.grid
    written = [
        (*term.shape.values(cell.variable), *cell.interactions, term.shape.divisor)
        for term in grid.terms
        if (cell := term.cells.get(key))
    ]
    read = {name for factors in written for factor in factors for name in names(factor)}
    seen, behind = set[Node](), set[str]()
    declared = grid.attributes(key)
    for name in [*declared, *sorted(owned, key=lambda each: each not in read)]:
        meaning = cells.meaning(Name(name), key)
        amounts = {column for column in quantities(meaning) if roles.owners(column) is not None}
        if meaning not in seen and (name in declared or name in read or not amounts & behind):
            seen.add(meaning)
            behind |= amounts
            uses = [each for each in written if any(amounts & names(cells.meaning(f, key)) for f in each)]
            yield name, _gated(Name(name), uses, grid.model.parameters)


def _gated(plain: Name, uses: list[tuple[Node, ...]], parameters: Collection[str]) -> Node:
    """Where the model only ever reads fare * (pass == 0), so does the advice."""
    first = uses[0] if uses else ()
    calls = [each for each in first if isinstance(each, Call) and all(each in use for use in uses)]
    common = [each for each in calls if names(each).isdisjoint(parameters)]
    tests = [each for each in common if each.op in TESTS and plain.name not in names(each)]
    node: Node = next((each for each in common if each.op == "where" and plain.name in quantities(each)), plain)
    for test in tests:
        node = multiply(node, test)
    return node


def _coefficients(cells: Cells, key: str, node: Node) -> Iterator[tuple[str, ...]]:
    for term in cells.grid.terms:
        cell = None if term.is_formula else term.cells.get(key)
        if cell and cells.product(key, cell.variable, *cell.interactions) == cells.product(key, node):
            yield "coefficient", *cell.coefficients


def _variable(roles: Roles, cells: Cells, name: str, nodes: dict[str, Node], is_trait: bool) -> Variable | None:
    """None if it has blanks or codes for no answer, never varies, or has too many categories."""
    meanings = [meaning for key, node in nodes.items() for meaning in cells.meanings(node, key)]
    columns = frozenset().union(*map(names, meanings))
    parts = [cells.offered(node, key) for key, node in nodes.items()]
    if is_trait:
        whole = cells.data.evaluator().value(meanings[0])
        is_amount = isinstance(whole, Labels) and all(map(roles.is_amount, columns))
        parts = [numeric(whole) if is_amount else whole]  # type: ignore[list-item]
    counted = [distinct(part) for part in parts]
    levels = sorted({level for _, found in counted for level in found}, key=lambda each: (isinstance(each, str), each))
    if len(levels) < 2 or any((positions < 0).any() for positions, _ in counted):
        return None
    falls = any(name in roles.falling for each in meanings for name in (to_text(each), *quantities(each)))
    marked = {name, *(each.name for each in meanings if isinstance(each, Name))} & set(roles.setup.data.categorical)
    is_code = 2 < len(levels) <= MOST_LEVELS and hint.hints(name, hint.CATEGORY)
    is_code = is_trait and (is_code or (len(levels) == 2 and levels != [0, 1]))
    if marked or any(isinstance(part, Labels) for part in parts) or (is_code and not columns & roles.read):
        is_usable = len(levels) <= MOST_LEVELS and not falls
        return Variable(name, nodes, is_trait, columns, tuple(levels)) if is_usable else None
    amounts = np.sort(np.concatenate(list(map(numeric, parts))))
    unanswered = all(roles.setup.note(column).missing is None for column in columns) and not columns <= roles.read
    if not np.isfinite(amounts).all() or (unanswered and len(outlying_codes(np.array(levels, dtype=float)))):
        return None
    return Variable(name, nodes, is_trait, columns, tuple(levels) * (len(levels) <= _FEW), amounts, falls)
