"""A hybrid's own utilities, as a term for each coefficient."""

from collections.abc import Collection, Sequence

import numpy as np

from core.data.choices import ChoiceData
from core.formula import ZERO, Array, derivative, names
from core.models.utility.simpler import plain_logit
from core.models.utility.structure.structure import Structure
from core.spec import Spec


def logit_within(spec: Spec) -> Spec:
    return spec.but(model=plain_logit(spec.model))


class Terms:
    def __init__(self, spec: Spec, columns: Collection[str], alternatives: Sequence[str]) -> None:
        self.structure = structure = Structure(logit_within(spec), columns, alternatives)
        self.names = structure.names
        self._slopes = [
            (group, number, slope)
            for group in structure.groups
            for number, name in enumerate(self.names)
            if name in names(group.formula) and (slope := derivative(group.formula, name)) != ZERO
        ]

    def reads(self, number: int) -> frozenset[str]:
        """The names in one coefficient's term."""
        return frozenset().union(*(names(slope) for _, owner, slope in self._slopes if owner == number))

    @property
    def curved(self) -> list[str]:
        return [name for number, name in enumerate(self.names) if not self.reads(number).isdisjoint(self.names)]

    def values(self, data: ChoiceData, dtype: type) -> tuple[Array, Array]:
        """The terms (alternatives, situations, coefficients), and what is left of each utility without them."""
        terms: Array = np.zeros((len(data.codes), len(self.names), len(data)), dtype).mT
        offset: Array = np.zeros(data.available.shape, dtype)
        for group, number, slope in self._slopes:
            found = data.evaluator(group.index).numbers(slope)
            terms[group.index, :, number] = np.where(data.available[group.index], found, 0)
        for group in self.structure.groups:
            found = data.evaluator(group.index, dict.fromkeys(self.names, 0.0)).numbers(group.formula)
            offset[group.index] = np.where(data.available[group.index], found, 0)
        return terms, offset
