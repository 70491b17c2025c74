"""Availability follows a change to what it is worked out from."""

from collections.abc import Sequence

import numpy as np

from core.data.guess.words import kind_of
from core.data.prepare import offering
from core.data.survey import Survey
from core.formula import Array, names
from core.spec import Setup
from core.spec.forecast import Change
from core.study.scenarios.amounts import note_of
from core.study.scenarios.changes import made, positions_of
from core.study.scenarios.world import World


def reopened(start: World, survey: Survey, setup: Setup, changes: Sequence[Change]) -> World:
    """The unchanged columns, with the availability that the changes will give."""
    if not (changes := [own for each in changes if (own := _surveyed(each, start)) and decided_by(start, own)]):
        return start
    present = np.broadcast_to(start.data.rows >= 0, start.data.available.shape)
    world = unchanged = World(start.model, offering(start.data, survey, setup, present))
    for change in [each for each in changes if not _marks_absence(world, setup, each, start.data.available)]:
        step, unchanged = made(change, world, unchanged)
        world = step.after
    available = present.copy()
    for entry, positions in world.entries.items():
        if formula := world.setup.alternative(entry).available:
            available[positions] &= np.nan_to_num(world.values(formula, positions)[positions]) != 0
    return World(start.model, offering(start.data, survey, setup, available))


def _surveyed(change: Change, world: World) -> Change | None:
    """The change for those alternatives that exist today."""
    named = tuple(name for name in change.alternatives if name in world.data.codes)
    return change.but(alternatives=named) if change.is_of_attribute and (named or not change.alternatives) else None


def decided_by(world: World, change: Change) -> list[int]:
    """The alternatives whose availability reads what the change is made to."""
    found = []
    for lever in world.levers(change.attribute, positions_of(change, world)):
        scope = world.gripping(lever).scope
        for entry, positions in world.entries.items():
            rule = scope.column(world.setup.alternative(entry).available or "1", "the availability", entry)
            found += positions * (lever.handle in names(rule))
    return found


def _marks_absence(world: World, setup: Setup, change: Change, available: Array) -> bool:
    """A fare of 0 or a time of 999 may stand for "no service". Changing it neither opens nor closes one."""
    kinds = [note_of(world, setup, change.attribute, entry).kind for entry in world.entries]
    if not (change.attribute in setup.attribute_names or any(kinds) or kind_of(change.attribute)):
        return False
    deciding = set(decided_by(world, change)).intersection(positions_of(change, world))
    values = world.values(change.attribute, sorted(deciding))[world.data.available & ~available]
    return len(np.unique(values[np.isfinite(values)])) < 2
