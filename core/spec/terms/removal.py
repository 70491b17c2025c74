"""Keeps a model whole when the data loses something that it reads."""

from collections.abc import Collection, Set

from core.formula import ZERO, Call, Node, add, multiply, names, negate, quoted, substitute, to_text
from core.spec.model import Model
from core.spec.scope import Scope
from core.spec.setup import EVERY_OTHER, Setup
from core.spec.terms.edits import unticked
from core.spec.terms.grid import Grid
from core.spec.terms.parameters import parsed, pruned
from core.spec.terms.term import Term


def without_columns(model: Model, gone: Set[str]) -> Model:
    """Without the terms that read these, in its utilities, class memberships and shifts."""
    shifts = {name: _without(each.shift, gone) for name, each in model.parameters.items() if each.shift}
    changed = model.but(
        utilities={key: _without(text, gone) for key, text in model.utilities.items()},
        classes={key: each.but(membership=_without(each.membership, gone)) for key, each in model.classes.items()},
        influence=model.influence and model.influence.without(gone),
        control=model.control and model.control.without(gone),
    )
    for name, shift in shifts.items():
        changed = changed.with_parameter(name, shift=None if shift == "0" else shift)
    return model if changed == model else pruned(changed)


def without_lost_attributes(model: Model, before: Setup, after: Setup, columns: Set[str]) -> Model:
    """Each utility without the terms whose attribute its alternative no longer has."""
    lost = {
        name: before.alternative(name).attributes.keys() - each.attributes.keys() - columns - after.variables.keys()
        for name, each in after.alternatives.items()
    }
    sharing = [name for name in lost if name == EVERY_OTHER or name not in model.utilities]
    lost[EVERY_OTHER] = set.intersection(*(lost[name] for name in sharing)) if sharing else set()
    utilities = {key: _without(text, lost.get(key, lost[EVERY_OTHER])) for key, text in model.utilities.items()}
    if common := utilities.get(EVERY_OTHER):  # one that can no longer use the common utility gets its own
        utilities |= {name: own for name in sharing if (own := _without(common, lost[name])) != common}
    return model if utilities == model.utilities else pruned(model.but(utilities=utilities))


def with_lost_attributes_written_out(model: Model, before: Setup, after: Setup, columns: Collection[str]) -> Model:
    """The same model, with the formula of each attribute that has gone in its place."""
    scope, utilities = Scope(before, columns), dict(model.utilities)
    for key in dict.fromkeys([*model.utilities, *before.alternatives]):
        lost = before.alternative(key).attributes.keys() - after.alternative(key).attributes.keys()
        node = parsed(model.utility(key) or "0") if lost else None
        if node and (meanings := {name: scope.written(quoted(name), key) for name in lost & names(node)}):
            utilities[key] = to_text(substitute(node, meanings))
    return model if utilities == model.utilities else model.but(utilities=utilities)


def rebased(grid: Grid) -> Model:
    """After the base alternative has gone, the last one takes its place for constants and traits."""
    while term := next((each for each in grid.terms if _lacks_base(grid, each)), None):
        grid = Grid.read(unticked(grid, term, list(term.cells)[-1]), grid.words)
    return grid.model


def _lacks_base(grid: Grid, term: Term) -> bool:
    if term.variable is None or term.is_formula or len(term.cells) < len(grid.columns):
        return False
    read = frozenset().union(*map(names, (term.variable, term.shape.divisor, *term.all_interactions)))
    own = len({cell.coefficients for cell in term.cells.values()}) == len(term.cells) > 1
    plain = all(grid.model.parameters[name].fixed is None for name in term.coefficients)
    return own and plain and read <= set(grid.words.setup.data.traits)


def _without(text: str, gone: Set[str]) -> str:
    node = parsed(text) if gone else None
    return to_text(_dropped(node, gone)) if node and names(node) & gone else text


def _dropped(node: Node, gone: Set[str]) -> Node:
    if names(node).isdisjoint(gone):
        return node
    match node:
        case Call("+", terms):
            return add(*(_dropped(term, gone) for term in terms))
        case Call("neg", (inner,)):
            return negate(_dropped(inner, gone))
        case Call("*", (left, right)):
            return multiply(_dropped(left, gone), _dropped(right, gone))
        case Call("/", (top, bottom)) if names(bottom).isdisjoint(gone) and (rest := _dropped(top, gone)) != ZERO:
            return Call("/", rest, bottom)
    return ZERO
