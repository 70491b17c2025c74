"""Makes one change of a scenario."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.formula import Array, Labels, identity, names, numeric
from core.models.learned.fitted import LearnedModel
from core.results import InputError
from core.results.words import choose_from, listing
from core.spec.forecast import Change
from core.study.scenarios.world import Lever, World


@dataclass(frozen=True, eq=False)
class Step:
    """A change, as it was made."""

    change: Change
    before: World
    after: World
    positions: list[int]  # of the alternatives that it is for
    group: Array  # (alternatives, situations): where it passes its filter

    @property
    def cells(self) -> Array:
        """Where it was made."""
        return self.group & (self.before.data.available | self.after.data.available)


def made(change: Change, world: World, unchanged: World) -> tuple[Step, World]:
    """`unchanged` is where filters are judged. It comes back with any new columns and alternatives."""
    if change.action == "introduce":
        name = _new_name(change, world)
        before, unchanged = world.with_alternative(name, change.like), unchanged.with_alternative(name, change.like)
        positions = [len(world.data.codes)]
        group, offered = _filter(change, unchanged, positions), unchanged.data.available[-1]  # even if withdrawn
        none, some = (np.vstack([world.data.available, offered & own]) for own in (False, group[-1]))
        return Step(change, before.with_available(none), before.with_available(some), positions, group), unchanged
    positions = positions_of(change, world)
    group = _filter(change, unchanged, positions)
    offered = unchanged.data.available
    if change.action == "withdraw":
        return Step(change, world, world.with_available(world.data.available & ~group), positions, group), unchanged
    after = world
    for lever, among in world.levers(change.attribute, positions).items():
        after, unchanged = after.gripping(lever), unchanged.gripping(lever)
        after = _pulled(after, lever, change, _reach(after.with_available(offered), lever, among, group & offered))
    return Step(change, world, after, positions, group), unchanged


def positions_of(change: Change, world: World) -> list[int]:
    known = world.data.alternatives
    for name in change.alternatives:
        _require_known(name, known)
    named = [j for j, name in enumerate(known) if name in change.alternatives or not change.alternatives]
    if change.action == "withdraw":
        if not change.alternatives:
            raise InputError.of("No alternative is named to withdraw.", f"Choose from {listing(known)}.")
        return named
    owners = sorted(j for among in world.levers(change.attribute, named).values() for j in among)
    if not owners and change.attribute not in world.setup.attribute_names:
        offered = [*world.setup.attribute_names, *world.scope.known()]
        cause = f"{change.attribute} is not an attribute or a column." if change.attribute else "No attribute is named."
        raise InputError.of(cause, choose_from(change.attribute, offered))
    if lacking := [known[j] for j in named if j not in owners and change.alternatives]:
        raise InputError.of(f"There is no attribute {change.attribute} for {listing(lacking)}.", "Choose another.")
    if change.value is None or (isinstance(change.value, str) and change.action != "set"):
        raise InputError.of(f"The change to {change.attribute} needs a number.", "Give it a value, without quotes.")
    return owners


def _require_known(name: str, known: tuple[str, ...]) -> None:
    if name not in known:
        cause = f"There is no alternative called {name}." if name else "No alternative is named to model it on."
        raise InputError.of(cause, choose_from(name, known))


def cannot_introduce(world: World) -> str:
    model = world.model
    if model.spec.model.options.family == "probit":
        return "A probit has no estimate of how a new alternative's error would go with the others'."
    if isinstance(model, LearnedModel) and not model.facts.zonal and model.spec.model.options.family != "tastenet":
        return f"This model's family, {model.spec.model.family_name}, learns each alternative from its own choices."
    return ""


def _new_name(change: Change, world: World) -> str:
    if reason := cannot_introduce(world):
        raise InputError.of(f"No alternative can be added. {reason}", "Use a logit for this scenario.")
    _require_known(change.like, world.data.alternatives)
    name = change.alternatives[0].strip() if len(change.alternatives) == 1 else ""
    if not name or name in (*world.data.codes, *world.model.spec.model.nests, "*"):
        raise InputError.of("A new alternative needs one name of its own.", "Give it one that is not in use.")
    return name


def _filter(change: Change, unchanged: World, positions: list[int]) -> Array:
    """Where a filter has no answer, for a blank, nothing changes."""
    return np.nan_to_num(unchanged.values(change.where or "1", positions, "the filter")) != 0


def readers(world: World, lever: Lever) -> list[int]:
    return [j for j, read in enumerate(world.model.inputs(world.data)) if lever.handle in read]


def _reach(world: World, lever: Lever, among: list[int], cells: Array) -> Array:
    """Whose view of the lever changes: (situations,) where that is everyone's."""
    data, reach = world.data, np.zeros_like(cells)
    reach[among] = cells[among]
    if not world.setup.data.is_long and lever.kind != "attribute":
        everyone = range(len(data.codes))
        owners = [j for name in world.setup.attribute_names for j in world.levers(name, everyone).get(lever, ())]
        owners = owners or readers(world, lever)
        # A rival's utility may read this alternative's fare, and must then see the new one.
        if all(j in among or data.alternatives[j] in world.like for j in owners):
            surveyed = [j for j in among if data.alternatives[j] not in world.like]
            reach[[j for j in everyone if j not in owners and j not in among]] = reach[surveyed].any(axis=0)
    anyone: Array = np.any(reach, axis=0)
    if ((reach == anyone) | ~data.available).all():
        return anyone
    if lever.handle in _personal_columns(world):
        cause = f"{lever.name} describes the person in this model, so it can't change for only some alternatives."
        raise InputError.of(cause, "Change it for all of them.")
    return reach


def _personal_columns(world: World) -> frozenset[str]:
    model, scope = world.model.spec.model, world.scope
    formulas = [scope.resolve(each.membership, "a class", None, model.parameters) for each in model.classes.values()]
    formulas += [scope.column(name, "a trait") for name in world.setup.data.traits if model.family.learned]
    return frozenset().union(*map(names, formulas))


def _pulled(world: World, lever: Lever, change: Change, reach: Array) -> World:
    values, to = world.data.columns[lever.handle], change.value
    assert to is not None
    if change.action == "set" and isinstance(values, Labels) and (code := _code(values, to)) >= 0:
        return world.with_columns(
            {lever.name: Labels(np.where(reach, code, values.codes), values.labels, values.values)}
        )
    if isinstance(to, str) or (isinstance(values, Labels) and np.isnan(values.numbers).all()):
        if not isinstance(values, Labels):
            raise InputError.of(f"{change.attribute} holds numbers, so it can't be set to “{to}”.", "Give a number.")
        raise InputError.of(f"{change.attribute} holds categories.", f"Set it to one of {listing(values.labels)}.")
    moves: dict[str, Callable[[Array], Array | float]] = {
        "scale": lambda old: old * to,
        "add": lambda old: old + to,
        "set": lambda old: to,
    }
    changed = {lever.handle: np.where(reach, moves[change.action](numeric(values)), numeric(values))}
    if lever.kind != "column" and change.action != "add":
        gain = numeric(world.data.columns[lever.gain])
        changed[lever.gain] = np.where(reach, gain * (to if change.action == "scale" else 0), gain)
    return world.with_columns(changed)


def _code(values: Labels, wanted: float | str) -> int:
    is_number = values.values and not isinstance(wanted, str)
    known = [identity(each) for each in (values.values if is_number else values.labels)]
    return known.index(identity(wanted)) if identity(wanted) in known else -1
