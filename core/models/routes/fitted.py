"""A fitted recursive logit. It predicts on a network, not on choice data."""

from dataclasses import dataclass

import numpy as np
from pydantic import TypeAdapter

from core.estimation.estimates import Estimates, Fit
from core.formula import Array
from core.models.contract import Stored
from core.spec import Spec


@dataclass(frozen=True)
class _Facts:
    names: tuple[str, ...]
    fit: Fit


@dataclass(frozen=True, eq=False)
class RouteModel:
    spec: Spec
    reported: Estimates  # fixed parameters included
    fit: Fit

    def values_of(self, names: tuple[str, ...]) -> Array:
        return np.array([self.reported.values[self.reported.names.index(name)] for name in names])

    def stored(self) -> Stored:
        facts = _Facts(self.reported.names, self.fit)
        return Stored(TypeAdapter(_Facts).dump_python(facts, mode="json"), self.reported.arrays)

    @classmethod
    def restored(cls, spec: Spec, stored: Stored) -> "RouteModel":
        facts = TypeAdapter(_Facts).validate_python(stored.facts)
        return cls(spec, Estimates.restored(facts.names, stored.arrays), facts.fit)
