"""The amounts that describe alternatives in a model, such as times and costs, in the user's names and units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.guess.words import kind_of
from core.formula import Array, Call, Node, derivative, names, parse, quantities, walk
from core.formula.tree import TESTS
from core.spec import Note, Setup
from core.study.scenarios.world import Lever, World
from core.study.usage import usage_in

_KINKS = TESTS | {"min", "max"}
_ANY = 0.7  # a parameter's value, where all that matters is that it is not 0


@dataclass(frozen=True)
class Amount:
    name: str
    label: str
    unit: str
    kind: str  # "time", "cost" or ""
    is_guess: bool  # whether the kind comes from its name alone
    positions: tuple[int, ...] = ()


def note_of(world: World, setup: Setup, name: str, entry: str) -> Note:
    """What the user has said of it, under any of its names. `setup` has today's labels and units."""
    notes = [setup.note(each.name) for each in world.aliases(name, entry)]
    unit, kind = next((n.unit for n in notes if n.unit), ""), next((n.kind for n in notes if n.kind), None)
    return Note(label=setup.label(name), unit=unit, kind=kind)


def amounts(world: World, setup: Setup) -> list[Amount]:
    """A name hints at a time or a cost only where the user has marked none."""
    found: dict[Amount, list[int]] = {}
    model, marked = world.model.spec.model, {note.kind for note in setup.columns.values()}
    for entry, positions in world.entries.items():
        written = list(setup.alternative(entry).attributes) * model.family.learned
        for text in dict.fromkeys(model.utility(world.data.alternatives[j]) for j in positions):
            written += quantities(parse(text or "0")) if model.family.uses_utilities else ()
        own: dict[Lever, Amount] = {}
        for name in (name for name in dict.fromkeys(written) if name not in model.parameters):
            for amount in _sources(world, setup, name, entry, Amount("", "", "", "", False)):
                own.setdefault(world.aliases(amount.name, entry)[-1], amount)
        for amount in own.values():
            amount = replace(amount, kind="", is_guess=False) if amount.is_guess and amount.kind in marked else amount
            found.setdefault(amount, []).extend(positions)
    listed = (replace(amount, positions=tuple(sorted(positions))) for amount, positions in found.items())
    return [each for each in listed if not is_personal(world, setup, each.name, each.positions, each.kind)]


def _sources(world: World, setup: Setup, name: str, entry: str, parent: Amount) -> Iterator[Amount]:
    """A formula with no unit of its own stands for its ingredients, so that `time / 100` is valued per minute."""
    aliases, note = world.aliases(name, entry), note_of(world, setup, name, entry)
    if not aliases or not {each.name for each in aliases}.isdisjoint(setup.data.categorical):
        return
    declared = note.kind or ("" if parent.is_guess else parent.kind)
    guess = next(filter(None, (kind_of(each.name) for each in aliases)), parent.kind)
    amount = Amount(name, note.label, note.unit, declared or guess, not declared and bool(guess))
    lever, attributes, derived = aliases[-1], setup.alternative(entry).attributes, list(setup.variables)
    formula = {"attribute": attributes, "derived column": setup.variables}.get(lever.kind, {}).get(lever.name, "0")
    inner = list(dict.fromkeys(quantities(parse(formula))))
    # In the formula, such a name means the file's column, which has no name of its own outside it.
    hidden = {*attributes, *(derived[derived.index(lever.name) :] if lever.kind == "derived column" else ())}
    if not inner or note.unit or not hidden.isdisjoint(inner) or (note.kind and len(inner) > 1):
        yield amount
        return
    for each in inner:
        yield from _sources(world, setup, each, entry, amount if len(inner) == 1 else parent)


def is_personal(world: World, setup: Setup, name: str, readers: Sequence[int], kind: str | None) -> bool:
    """Whether it describes the person or the trip, and not an alternative."""
    if name in setup.data.traits:
        return True
    if kind or name in setup.attribute_names:
        return False
    read = names(world.scope.column(name, "the scenario"))
    is_shared = setup.data.is_long or sum(world.data.alternatives[j] not in world.like for j in readers) > 1
    return is_shared and all(world.data.columns[each].ndim == 1 for each in read)


def felt(world: World, name: str, positions: Sequence[int]) -> Array:
    """(alternatives, situations): where it is available and bears on utility. A pass holder feels no fare."""
    found = np.zeros(world.data.available.shape, dtype=bool)
    for lever, among in world.levers(name, positions).items():
        gripped = world.gripping(lever)
        given = dict.fromkeys(gripped.model.spec.model.parameters, _ANY)
        for owners, term in usage_in(gripped.model, gripped.data).terms:
            if lever.handle in names(term) and (own := sorted(set(owners).intersection(among))):
                slope = gripped.data.evaluator(given=given).numbers(derivative(term, lever.handle))
                found[own] |= np.broadcast_to((slope != 0) | is_kinked(term, lever.handle), found.shape)[own]
    unread = [j for j in positions if not found[j].any()]  # then there is nothing to tell its cells apart by
    found[unread] = True
    return found & world.data.available


def is_kinked(term: Node, column: str) -> bool:
    return any(isinstance(node, Call) and node.op in _KINKS and column in node.names for node in walk(term))


def mean(values: Array, cells: Array, weight: Array) -> float:
    """Weighted, over the cells that have a value."""
    weights = np.broadcast_to(weight, cells.shape)[known := cells & np.isfinite(values)]
    return float(values[known] @ weights / weights.sum()) if weights.any() else np.nan
