"""What every fitted model offers, and what only some do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Array, Node
from core.results import Problem
from core.spec import Code, Spec


@dataclass(frozen=True)
class Stored:
    """A fitted model as a project keeps it."""

    facts: dict[str, Any]  # plain JSON
    arrays: dict[str, Array]  # of numbers


class FittedModel(Protocol):
    @property
    def spec(self) -> Spec: ...

    @property
    def codes(self) -> Mapping[str, Code]:
        """The alternatives that it was fitted on."""

    def probabilities(self, data: ChoiceData) -> Array:
        """(alternatives, situations): row by row, averaged over tastes, never using anyone's choices."""

    def inputs(self, data: ChoiceData) -> list[tuple[Node, ...]]:
        """For each alternative, the formulas of the file's columns that the model reads for it."""

    def check(self, data: ChoiceData) -> list[Problem]:
        """Why it can't predict on this data: blanks, unseen categories."""

    def stored(self) -> Stored: ...


@runtime_checkable
class Parametric(FittedModel, Protocol):
    """A model with a parameter table."""

    @property
    def estimates(self) -> Estimates: ...

    def probabilities_at(self, data: ChoiceData, points: Array) -> Iterator[Array]:
        """The probabilities at each row of `points`, taken as the parameters' values."""
