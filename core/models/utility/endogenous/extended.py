"""A model with one more term than its utilities show, whose variable the model works out for itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates, Fit
from core.formula import Array, quoted
from core.models.utility.assembly import Assembly
from core.models.utility.fitted import UtilityModel
from core.models.utility.separation import Separation
from core.models.utility.structure.structure import Structure
from core.results import Problem
from core.spec import Parameter, Spec
from core.spec.endogeneity import is_added
from core.spec.model import MOST_DRAWS

EXPECTED, UNEXPLAINED = "(expected share of the others)", "(first-stage residual)"  # columns that hold the variable


def bare(spec: Spec) -> Spec:
    """The model as it would be without the term."""
    parameters = {name: each for name, each in spec.model.parameters.items() if not is_added(name)}
    return spec.but(model=spec.model.but(parameters=parameters, influence=None, control=None))


def column_of(spec: Spec) -> str:
    return UNEXPLAINED if spec.model.control else EXPECTED


def written_out(spec: Spec, coefficients: Mapping[str, str]) -> Spec:
    """An ordinary model, in which each of these utilities has the term with this coefficient."""
    model, column = spec.model, quoted(column_of(spec))
    extended = {key: f"({model.utility(key)}) + {name} * {column}" for key, name in coefficients.items()}
    parameters = {name: model.parameters.get(name, Parameter()) for name in coefficients.values()}
    changes = {"utilities": model.utilities | extended, "parameters": model.parameters | parameters}
    return spec.but(model=model.but(influence=None, control=None, **changes))


def origin_of(data: ChoiceData) -> tuple[ChoiceData, Array]:
    return (data, np.arange(len(data))) if data.origin is None or data.places is None else (data.origin, data.places)


def aligned(values: Array, alternatives: Sequence[str], wanted: Sequence[str]) -> Array:
    """A row for each wanted alternative, of zeros for one that is new."""
    if tuple(alternatives) == tuple(wanted):
        return values
    position = {name: j for j, name in enumerate(alternatives)}
    return np.vstack([values, np.zeros(values.shape[1])])[[position.get(name, -1) for name in wanted]]


@dataclass(frozen=True, eq=False, kw_only=True)
class ExtendedModel(UtilityModel):
    """`inner` does all the work, on data that has been `completed` with the term's variable."""

    as_fitted: Spec  # which reads the origin, however a scenario restates `spec`
    _by_origin: WeakKeyDictionary[ChoiceData, Array] = field(default_factory=WeakKeyDictionary, init=False)

    @classmethod
    def around(cls, spec: Spec, inner: UtilityModel, estimates: Estimates, fit: Fit, **more: Any) -> Self:
        more.setdefault("as_fitted", spec)
        return cls(spec, estimates, replace(inner._facts, fit=fit), **more)

    @property
    def coefficients(self) -> dict[str, str]:
        """The term's coefficient in each utility that has it."""
        raise NotImplementedError

    @property
    def titles(self) -> dict[str, str]:
        """What each of those coefficients weighs."""
        raise NotImplementedError

    @property
    def method(self) -> str:
        """How the estimates and their errors were found."""
        raise NotImplementedError

    def added(self, data: ChoiceData) -> Array:
        raise NotImplementedError

    def _check_origin(self, origin: ChoiceData, data: ChoiceData) -> list[Problem]:
        """What stands in the way of the term, or is doubtful about it."""
        raise NotImplementedError

    @cached_property
    def inner(self) -> UtilityModel:
        return UtilityModel(written_out(self.spec, self.coefficients), self.estimates, self._facts)

    def completed(self, data: ChoiceData) -> ChoiceData:
        return data.with_columns({column_of(self.spec): self.added(data)})

    def structure(self, data: ChoiceData | None = None) -> Structure:
        return self.inner.structure(data)

    def inputs(self, data: ChoiceData) -> list[dict[str, bool]]:
        own = column_of(self.spec)
        return [{name: kind for name, kind in read.items() if name != own} for read in self.inner.inputs(data)]

    def member_scores(self, data: ChoiceData) -> Array:
        return self.inner.member_scores(self.completed(data))

    def separable(self, data: ChoiceData) -> Separation | None:
        found = self.inner.separable(data)
        return replace(found, terms=lambda some: found.terms(self.completed(some))) if found else None

    def check(self, data: ChoiceData) -> list[Problem]:
        problems = self.inner.check(data.with_columns({column_of(self.spec): np.zeros(len(data))}))
        return problems or self._check_origin(origin_of(data)[0], data)

    def probabilities_at(self, data: ChoiceData, points: Array) -> Iterator[Array]:
        return self.inner.probabilities_at(self.completed(data), points)

    def assembly(self, data: ChoiceData, most_draws: int = MOST_DRAWS) -> Assembly:
        return self.inner.assembly(self.completed(data), most_draws)
