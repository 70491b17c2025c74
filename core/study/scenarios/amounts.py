"""The amounts that describe alternatives in a model, such as times and costs, in the user's names and units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.data.guess.words import kind_of
from core.formula import Array, Call, Name, Node, derivative, names, numeric, parse, quantities, walk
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
    via: tuple[Lever, ...] = ()  # of a cost, the formulas through which the model reads it, innermost first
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
    twins = {name: setup.alternative(like) for name, like in world.like.items()}
    setup = setup.but(alternatives=setup.alternatives | twins)
    inputs = world.model.inputs(world.data) if model.family.learned else None
    for entry, positions in world.entries.items():
        written = _learned_from(world, setup, entry, inputs[positions[0]]) if inputs else []
        for text in dict.fromkeys(model.utility(world.data.alternatives[j]) for j in positions):
            written += quantities(parse(text or "0")) if model.family.uses_utilities else ()
        own: dict[Lever, Amount] = {}
        for name in (name for name in dict.fromkeys(written) if name not in model.parameters):
            for amount in _sources(world, setup, _described(world, setup, name, entry), entry):
                own.setdefault(world.aliases(amount.name, entry)[-1], amount)
        for amount in own.values():
            amount = replace(amount, kind="", is_guess=False) if amount.is_guess and amount.kind in marked else amount
            found.setdefault(amount, []).extend(positions)
    listed = (replace(amount, positions=tuple(sorted(positions))) for amount, positions in found.items())
    return [each for each in listed if not is_personal(world, setup, each.name, each.positions, each.kind)]


def _learned_from(world: World, setup: Setup, entry: str, read: dict[str, bool]) -> list[str]:
    """An alternative's attributes, but for columns that the model takes for categories or does not read."""
    sources = {name: world.aliases(name, entry)[-1] for name in setup.alternative(entry).attributes}
    return [name for name, lever in sources.items() if lever.kind != "column" or read.get(lever.name)]


def _described(world: World, setup: Setup, name: str, entry: str) -> Amount:
    note = note_of(world, setup, name, entry)
    guess = next(filter(None, (kind_of(each.name) for each in world.aliases(name, entry))), "")
    return Amount(name, note.label, note.unit, note.kind or guess, not note.kind and bool(guess))


def _formula(setup: Setup, lever: Lever, entry: str) -> str:
    formulas = {"attribute": setup.alternative(entry).attributes, "derived column": setup.variables}
    return formulas.get(lever.kind, {}).get(lever.name, "0")


def _sources(world: World, setup: Setup, amount: Amount, entry: str) -> Iterator[Amount]:
    """A formula with no unit stands for its ingredients, so that `time / 100` is valued per minute.

    A sum of costs stays one cost, and so does a cost that is worked out from something else, such as distance.
    """
    aliases, derived = world.aliases(amount.name, entry), list(setup.variables)
    if not aliases or not {each.name for each in aliases}.isdisjoint(setup.data.categorical):
        return
    lever, formula = aliases[-1], parse(_formula(setup, aliases[-1], entry))
    inner = [_described(world, setup, name, entry) for name in dict.fromkeys(quantities(formula))]
    # In the formula, such a name means the file's column, which has no name of its own outside it.
    later = derived[derived.index(lever.name) :] if lever.kind == "derived column" else ()
    is_hidden = any(each.name in (*setup.alternative(entry).attributes, *later) for each in inner)
    if not inner or amount.unit or is_hidden or (amount.kind and all(each.kind != amount.kind for each in inner)):
        yield amount
    elif amount.kind and len(inner) > 1 and isinstance(formula, Call) and formula.op == "+":
        is_plain = len({each.unit for each in inner}) == 1 and all(isinstance(each, Name) for each in formula.args)
        yield replace(amount, unit=inner[0].unit * is_plain)
    else:
        for each in inner:
            is_guess = each.is_guess and (amount.is_guess or each.kind != amount.kind)
            is_alone = [other.kind for other in inner].count(each.kind) == 1
            via = (lever, *amount.via) if each.kind == "cost" and is_alone else ()
            yield from _sources(world, setup, replace(each, is_guess=is_guess, via=via), entry)


def bearers(world: World, amount: Amount) -> list[int]:
    """The alternatives for which it is ever other than 0. A bicycle has no fare to cut."""
    values = np.nan_to_num(world.values(amount.name, amount.positions))
    return np.flatnonzero((values * world.data.available).any(axis=1)).tolist()


def faced(world: World, setup: Setup, amount: Amount) -> Array:
    """(alternatives, situations): its value where it is felt and else 0, with any change to a formula of it."""
    positions, data = amount.positions, world.data
    own = np.where(felt(world, amount.name, positions), np.nan_to_num(world.values(amount.name, positions)), 0)
    found = own.copy()
    for lever in (each for each in amount.via if each.handle in data.columns):
        for entry, among in world.entries.items():
            if among := [j for j in among if j in positions]:
                like = world.like.get(entry, entry)
                scale = mean(
                    world.values(_formula(setup, lever, like), among) / np.where(own, own, np.nan),
                    own != 0,
                    data.weight,
                )
                gain, shift = (numeric(data.columns[name]) for name in (lever.gain, lever.handle))
                found[among] = (found * gain + shift / (scale if np.isfinite(scale) and scale else 1))[among]
    return found * data.available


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
