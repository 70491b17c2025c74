"""What the Forecast tab holds: the model file's [forecast]."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field, StrictStr

from core.spec.base import ONE_OR_MORE, Formula, Frozen, Label, Names, Reading, Real

Action = Literal["scale", "add", "set", "withdraw", "introduce"]
Population = Annotated[Real, Field(gt=0, allow_inf_nan=False)]


class Change(Frozen):
    action: Action
    attribute: str = ""  # or a column, or a derived column
    alternatives: Names = ()  # by default all that have the attribute; for "introduce", the new one
    value: Annotated[Real, Field(allow_inf_nan=False)] | StrictStr | None = None  # only "set" takes a category
    where: Formula | None = None  # whom it is for, judged on the unchanged data
    like: Label = ""  # the alternative that a new one is modelled on

    @property
    def is_of_attribute(self) -> bool:
        return self.action in ("scale", "add", "set")

    def with_alternative_renamed(self, name: str, new_name: str) -> "Change":
        like, *named = (new_name if each == name else each for each in (self.like, *self.alternatives))
        return self.but(like=like, alternatives=tuple(named))


class Scenario(Frozen):
    changes: Annotated[tuple[Change, ...], ONE_OR_MORE] = ()  # made in order
    file: str = ""  # other situations in place of the survey's, such as a forecast year
    read: Reading = Reading()
    weight: Formula | None = None  # of the file, where it is not the survey's
    population: Population | None = None  # of the file

    def with_change(self, at: int, change: Change) -> "Scenario":
        """One past the last adds it."""
        return self.but(changes=(*self.changes[:at], change, *self.changes[at + 1 :]))

    def without_change(self, at: int) -> "Scenario":
        return self.but(changes=(*self.changes[:at], *self.changes[at + 1 :]))


class Forecast(Frozen):
    population: Population | None = None  # how many choices the survey stands for
    expansion: bool = False  # whether each survey weight is the number of choices that its row stands for
    scenarios: dict[str, Scenario] = {}

    @property
    def files(self) -> dict[str, Reading]:
        return {each.file: each.read for each in self.scenarios.values() if each.file}

    def with_paths(self, convert: Callable[[str], str]) -> "Forecast":
        scenarios = {name: each.but(file=each.file and convert(each.file)) for name, each in self.scenarios.items()}
        return self.but(scenarios=scenarios)

    def with_scenario(self, name: str, scenario: Scenario) -> "Forecast":
        return self.but(scenarios={**self.scenarios, name: scenario})

    def with_changes(self, convert: Callable[[Change], Change]) -> "Forecast":
        scenarios = {name: each.but(changes=tuple(map(convert, each.changes))) for name, each in self.scenarios.items()}
        return self.but(scenarios=scenarios)

    def with_alternative_renamed(self, name: str, new_name: str) -> "Forecast":
        return self.with_changes(lambda change: change.with_alternative_renamed(name, new_name))
