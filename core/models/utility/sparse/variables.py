"""A logit that is linear in its parameters, held whole so that every fold can share it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.choices import ChoiceData
from core.data.memory import require_memory
from core.formula import Array
from core.models.utility.kernels.design import Design, Plan, Terms, moments_of, scores_of, utilities_of
from core.models.utility.kernels.logit import ABSENT
from core.models.utility.simpler import plain_logit
from core.models.utility.sparse.kernels import predicted, products
from core.models.utility.structure.structure import Structure
from core.spec import Model, Parameter, Spec

_CANCELLED = 1e-11  # of a variable's mean square: what rounding leaves when nothing varies
_CACHED = 1 << 17  # numbers


def holding(model: Model, values: Mapping[str, float]) -> Model:
    """The model with these parameters fixed."""
    fixed = {name: Parameter(fixed=value, shift=model.parameters[name].shift) for name, value in values.items()}
    return model.but(parameters=model.parameters | fixed)


class PlainLogit:
    """The one inside a model, with some parameters held."""

    def __init__(self, spec: Spec, data: ChoiceData, held: Mapping[str, float]) -> None:
        model = holding(plain_logit(spec.model), held)
        self.structure = Structure(spec.but(model=model), data.columns, data.alternatives)
        self.plan = Plan([self.structure.groups], self.structure.names, len(data.codes))


@dataclass(frozen=True, eq=False)
class Variables:
    names: tuple[str, ...]  # of the parameters
    bounds: Array  # (2, parameters)
    entries: Array  # each is (alternative, parameter, row), sorted
    rows: Array
    offset: Array  # the utilities while every parameter is 0
    chosen: Array

    @classmethod
    def of(cls, logit: PlainLogit, data: ChoiceData) -> "Variables":
        """Its utilities must be linear in the parameters that are not held."""
        structure, plan = logit.structure, logit.plan
        require_memory(8.0 * plan.height * len(data), "The lasso", "Use fewer rows or terms.")
        terms = Design(plan, data).at(np.zeros(len(structure.names)))
        offset = np.where(data.available, utilities_of(terms, len(data.codes)), ABSENT)
        bounds = np.array([structure.limits.lower, structure.limits.upper])
        chosen = np.array(data.chosen, dtype=np.int64)
        return cls(structure.names, bounds, terms.slopes, terms.rows, np.ascontiguousarray(offset), chosen)

    def only(self, numbers: Sequence[int] | Array) -> "Variables":
        """With just these parameters, in this order."""
        renumbered = np.full(len(self.names), -1)
        renumbered[numbers] = np.arange(len(numbers))
        entries = self.entries[renumbered[self.entries[:, 1]] >= 0]
        entries[:, 1] = renumbered[entries[:, 1]]
        names = tuple(self.names[number] for number in numbers)
        return replace(self, names=names, bounds=self.bounds[:, numbers], entries=entries)

    @cached_property
    def available(self) -> Array:
        return self.offset != ABSENT

    @cached_property
    def even(self) -> Array:
        """Equal shares among what is available."""
        return self.available / self.available.sum(axis=0)

    @cached_property
    def _by_parameter(self) -> list[Array]:
        entries = self.entries[np.argsort(self.entries[:, 1], kind="stable")]
        return np.split(entries, np.searchsorted(entries[:, 1], np.arange(1, len(self.names))))

    def cells(self, number: int) -> tuple[Array, Array]:
        """The alternatives that a parameter enters, and what it multiplies in each."""
        entries = self._by_parameter[number]
        return entries[:, 0], self.rows[entries[:, 2]]

    def predicted(self, values: Array) -> tuple[Array, Array]:
        return predicted(self.entries, self.rows, values, self.offset, self.chosen)

    def products(self, cells: Array) -> Array:
        return products(self.entries, self.rows, cells, len(self.names))

    def information(self, shares: Array, weight: Array) -> Array:
        size = len(self.names)
        used, places = np.unique(self.entries[:, 2], return_inverse=True)
        entries, total = np.column_stack([self.entries[:, :2], places]), np.zeros((size, size))
        length = max(_CACHED // max(len(used), size, 1), 64)
        for part in (slice(first, first + length) for first in range(0, len(weight), length)):
            terms = Terms(entries, entries, np.ascontiguousarray(self.rows[used, part]), np.zeros(size + 1))
            means = scores_of(terms, shares[:, part] * np.sqrt(weight[part]))
            total += moments_of(terms, shares[:, part] * weight[part]) - means @ means.T
        return total

    def spreads(self, weight: Array, given: Array) -> Array:
        """How far each variable sets alternatives apart beyond what the `given` ones do, or 0 if it doesn't.

        It is twice the standard deviation within a situation: between two alternatives, that of their difference.
        """
        weight, numbers = weight / weight.sum(), np.flatnonzero(given)
        squares, variances = np.zeros((2, len(self.names)))
        for number in range(len(self.names)):
            alternatives, cells = self.cells(number)
            weighted = self.even[alternatives] * cells
            squares[number] = (weighted * cells).sum(axis=0) @ weight
            variances[number] = squares[number] - weighted.sum(axis=0) ** 2 @ weight
        numbers = numbers[variances[numbers] > _CANCELLED * squares[numbers]]
        cross = np.array([self.products(self._centred(number) * weight) for number in numbers.tolist()])
        cross = cross.reshape(len(numbers), len(self.names)) / np.sqrt(variances[numbers])[:, None]
        slopes = np.linalg.lstsq(cross[:, numbers] / np.sqrt(variances[numbers]), cross)[0]
        variances -= np.where(given, 0, (cross * slopes).sum(axis=0))
        return 2 * np.sqrt(np.where(variances > _CANCELLED * squares, variances, 0))

    def _centred(self, number: int) -> Array:
        alternatives, cells = self.cells(number)
        whole = np.zeros(self.offset.shape)
        whole[alternatives] = cells
        return self.even * (whole - (self.even * whole).sum(axis=0))
