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
        e = self.reported
        arrays = {"values": e.values, "covariance": e.covariance, "robust_covariance": e.robust_covariance}
        return Stored(TypeAdapter(_Facts).dump_python(_Facts(e.names, self.fit), mode="json"), arrays)

    @classmethod
    def restored(cls, spec: Spec, stored: Stored) -> "RouteModel":
        facts = TypeAdapter(_Facts).validate_python(stored.facts)
        estimates, size = Estimates(facts.names, **stored.arrays), len(facts.names)
        if [array.shape for array in stored.arrays.values()] != [(size,), (size, size), (size, size)]:
            raise ValueError("the estimates do not match their names")
        return cls(spec, estimates, facts.fit)
