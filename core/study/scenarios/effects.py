"""What each change does to the data, and where a scenario asks more of the model than it knows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.formula import Array, names
from core.results import Problem
from core.results.numbers import brief, quantity
from core.results.words import count, listing
from core.spec import Setup
from core.spec.forecast import Change
from core.spec.terms.wording import listed, said
from core.study.scenarios.amounts import amounts, felt, mean, note_of
from core.study.scenarios.changes import Step, readers
from core.study.scenarios.extrapolation import excursions
from core.study.scenarios.future import Future
from core.study.scenarios.openings import decided_by
from core.study.scenarios.world import World
from core.study.usage import usage_in


@dataclass(frozen=True, eq=False)
class Effect:
    words: str
    unit: str
    positions: list[int]  # of the named alternatives, those that read it, if any does
    cells: Array  # where it was made and is felt
    before: float = np.nan  # weighted means over those cells
    after: float = np.nan
    advice: tuple[Problem, ...] = ()

    @property
    def situations(self) -> int:
        return int(self.cells.any(axis=0).sum())


def in_words(change: Change, setup: Setup, unit: str = "") -> str:
    named, value = listing(change.alternatives), change.value or 0.0
    subject = setup.label(change.attribute) + f" of {named}" * bool(named)
    if change.action == "withdraw":
        words = f"Withdraw {named}"
    elif change.action == "introduce":
        words = f"Add {named}, modelled on {change.like}"
    elif change.action == "set" or isinstance(value, str):
        words = f"{subject} becomes {value if isinstance(value, str) else quantity(value, unit)}"
    elif change.action == "scale":
        words = f"{subject} {'falls' if value < 1 else 'rises'} by {brief(abs(value - 1) * 100)}%"
    else:
        words = f"{subject} {'falls' if value < 0 else 'rises'} by {quantity(abs(value), unit)}"
    return f"{words}, where {said(change.where, setup)}" if change.where else words


def effect_of(step: Step, today: World, setup: Setup) -> Effect:
    """`today` holds the data that the model was fitted on."""
    change, world, advice = step.change, step.after, list[Problem]()
    if not step.cells.any():
        advice.append(_advice("It reaches nobody.", "Check its filter, and where the alternative is available."))
    if not change.is_of_attribute:
        return Effect(in_words(change, setup), "", step.positions, step.cells, advice=(*advice, *_assumed(step, today)))
    name, levers = change.attribute, world.levers(change.attribute, step.positions)
    reading = {j for lever in levers for j in readers(world, lever)}
    positions = [j for j in step.positions if j in reading] or step.positions
    cells, label = step.cells & felt(step.before, name, positions), setup.label(name)
    if not reading and decided_by(world, change):
        pass  # it acts through availability, of which `overall_advice` tells
    elif not reading or (change.alternatives and reading.isdisjoint(step.positions) and setup.data.is_long):
        whose = f" for {listing(change.alternatives)}" * bool(reading)
        advice.append(_advice(f"The model never reads {label}{whose}, so no utility changes.", "Add it to the model."))
    elif reading.isdisjoint(step.positions):
        cause = f"The model never reads {label} for {listing(change.alternatives)}."
        advice.append(
            _advice(cause, f"It reads it for {listing([world.data.alternatives[j] for j in sorted(reading)])}.")
        )
    else:
        advice += [each.advice for each in excursions(today, world, setup, name, positions, cells)]
        advice += _bypassed(step.before, setup, name, positions)
    unit = note_of(step.before, setup, name, world.data.alternatives[positions[0]]).unit
    before, after = (mean(each.values(name, positions), cells, world.data.weight) for each in (step.before, world))
    return Effect(in_words(change, setup, unit), unit, positions, cells, before, after, tuple(advice))


def _advice(cause: str, remedy: str = "") -> Problem:
    return Problem(cause, remedy, "advice")


def _assumed(step: Step, today: World) -> Iterator[Problem]:
    change, model = step.change, step.after.model.spec.model
    if change.action == "introduce":
        name = change.alternatives[0]
        nested = any(change.like in nest.members for nest in model.nests.values())
        cause = f"This assumes that {name} is liked as {change.like} is: it has the same constant and tastes"
        if nested:
            yield _advice(f"{cause}, and joins its nest.", "Only its attributes tell it apart.")
        else:
            remedy = f"If it would draw mostly on {change.like}, its share is overstated."
            yield _advice(f"{cause}, and competes with it as an unrelated alternative would.", remedy)
    elif model.family.learned and not model.family.takes_zones:
        known = dict(zip(today.data.alternatives, today.data.available, strict=True))
        if always := [name for name in change.alternatives if name in known and known[name].all()]:
            yield _advice(f"The model never saw a choice without {listing(always)}.", "Check it against a logit.")


def _bypassed(world: World, setup: Setup, name: str, positions: list[int]) -> Iterator[Problem]:
    """Where the model also reads a formula's ingredients by another way, which a change to the formula misses."""
    for lever, among in world.levers(name, positions).items():
        if lever.kind != "column":
            gripped = world.gripping(lever)
            usage = usage_in(gripped.model, gripped.data)
            terms = [names(term) for owners, term in usage.terms if not set(among).isdisjoint(owners)]
            direct = frozenset().union(*(read for read in terms if lever.handle not in read))
            ingredients = frozenset().union(*map(names, gripped.formulas(name, among))) - set(world.setup.data.traits)
            if missed := listed(sorted(direct & ingredients & usage.amounts.keys()), setup):
                cause = f"The model also reads {missed} other than through {setup.label(name)}"
                yield _advice(f"{cause}, and that does not change.", f"To change both, change {missed}.")


def overall_advice(future: Future, today: World, setup: Setup) -> Iterator[Problem]:
    """What belongs to no single change."""
    before, after = future.before.data, future.after.data
    yield from future.people.advice
    if future.scenario.file:
        for each in amounts(future.before, setup):
            cells = felt(future.before, each.name, each.positions)
            yield from (own.advice for own in excursions(today, future.before, setup, each.name, each.positions, cells))
    opening = future.steps[0].before.data.available if future.steps else before.available
    for j, name in enumerate(future.people.data.alternatives):
        for words, cells in (
            ("gains", opening[j] & ~before.available[j]),
            ("loses", ~opening[j] & before.available[j]),
        ):
            if cells.any():
                cause = f"The availability of {name} follows the changes: it {words} {count(cells.sum(), 'situation')}."
                yield _advice(
                    cause, "Check that its attributes there are real, and not placeholders." * (words == "gains")
                )
    if (stranded := after.stranded).any():
        share = after.weight[stranded].sum() / after.weight.sum()
        cause = f"No alternative is left in {count(stranded.sum(), 'situation')} ({share:.1%} of choices)."
        yield _advice(cause, "They are counted under “No alternative”.")
