"""A whole scenario, made ready to predict."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from core.formula import Array
from core.models.contract import FittedModel, Interacting
from core.models.utility.endogenous.controlled import ControlledModel
from core.results import InputError, Problem, Progress
from core.spec.forecast import Scenario
from core.study.scenarios.changes import Step, made
from core.study.scenarios.openings import reopened
from core.study.scenarios.population import People, people_of
from core.study.scenarios.world import World
from core.study.study import Study

TODAY = "Today"


@dataclass(frozen=True, eq=False)
class Future:
    name: str
    scenario: Scenario
    people: People
    steps: tuple[Step, ...]
    start: World  # these people with no change and no new alternative, under the model as it was fitted
    # The same people before and after the changes. Both have any new alternative; before, nobody can choose it.
    before: World
    after: World

    def usual(self, progress: Progress) -> Array:
        """The probabilities of `before`. They are most often today's, which are known already."""
        found = (self.before if self.interacts else self.start).probabilities(progress)
        return np.pad(found, ((0, len(self.before.data.codes) - len(found)), (0, 0)))

    @property
    def named(self) -> set[str]:
        """The alternatives that its changes are for, other than those that are for all."""
        return {name for change in self.scenario.changes for name in change.alternatives}

    @property
    def interacts(self) -> bool:
        return self.before.model is not self.after.model


def future_of(study: Study, name: str, scenario: Scenario, title: str, progress: Progress) -> Future:
    """With an empty scenario, it is today."""
    model = study.choice_model(name)
    with blaming(title):
        people = people_of(study, model, scenario)
        start = World(model, people.data)
        world = unchanged = _written_out(reopened(start, people.survey, study.setup, scenario.changes))
        steps = []
        for change in scenario.changes:
            progress.check()
            step, unchanged = made(change, world, unchanged)
            steps.append(step)
            world = step.after
        if steps and (faults := [each for each in world.model.check(world.data) if each.severity == "error"]):
            remedy = "Change the scenario so that every utility has a value."
            raise InputError(*(Problem(each.cause, remedy) for each in faults))
    offered = np.zeros_like(world.data.available)
    offered[: len(start.data.codes)] = start.data.available
    before = replace(unchanged.with_available(offered), model=world.model)
    after = settled(before, world, progress)
    before = settled(before, before, progress) if steps else after
    return Future(title, scenario, people, tuple(steps), start, before, after)


def _written_out(world: World) -> World:
    """A control function's residual becomes an ordinary column, which a new alternative copies with the price."""
    model = world.model
    return World(model.inner, model.completed(world.data)) if isinstance(model, ControlledModel) else world


def settled(before: World, world: World, progress: Progress) -> World:
    """Where people respond to each other, with their expectations in equilibrium."""
    model: FittedModel = world.model
    if not isinstance(model, Interacting):
        return world
    return replace(world, model=model.in_equilibrium(before.data, world.data, progress))


@contextmanager
def blaming(title: str) -> Iterator[None]:
    """Problems name the scenario. Their repairs would be made to the survey, so they are dropped."""
    try:
        yield
    except InputError as error:
        raise InputError(*(in_scenario(title, each) for each in error.problems)) from error


def in_scenario(title: str, problem: Problem) -> Problem:
    return Problem(f"{title}: {problem.cause}", problem.remedy, problem.severity)
