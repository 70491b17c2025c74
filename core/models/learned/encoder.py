"""From choice data to the arrays that every learned family reads."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array, names, quantities
from core.models.learned.coding import Amount, Coding
from core.models.learned.inputs import inputs_of
from core.models.learned.terms import Terms
from core.spec import Spec
from core.spec.scope import Scope


class Features(NamedTuple):
    """Arrays or tensors, alternatives first and situations second. What is unavailable or absent is 0."""

    attributes: Any  # (alternatives, situations, features)
    traits: Any  # (1, situations, features), or (1, 1, features) if all have the same
    terms: Any  # (alternatives, situations, a hybrid's coefficients)
    offset: Any  # (alternatives, situations): the part of a hybrid's utility with no coefficient
    available: Any  # (alternatives, situations)

    def take(self, situations: Any) -> "Features":
        size = self.available.shape[1]
        return Features(*(each[:, situations] if each.shape[1] == size else each for each in self))


class Encoder:
    def __init__(
        self, spec: Spec, columns: Collection[str], alternatives: Sequence[str], codings: Sequence[Coding]
    ) -> None:
        self.alternatives, self.scope = alternatives, Scope(spec.setup, columns)
        self.coded = list(zip(inputs_of(spec, columns, alternatives), codings, strict=True))
        self.terms = Terms(spec, columns, alternatives) if spec.model.family.uses_utilities else None
        self._slots, sizes = [], {True: 0, False: 0}
        for source, coding in self.coded:
            self._slots.append(slice(sizes[source.is_trait], sizes[source.is_trait] + coding.size))
            sizes[source.is_trait] += coding.size
        self.traits = sizes[True]
        self.has = np.zeros((len(alternatives), sizes[False]), dtype=bool)  # which features each alternative has
        self.falls = np.zeros(sizes[False], dtype=bool)  # those of attributes where less is better
        for (source, _), slot in zip(self.coded, self._slots, strict=True):
            for group in () if source.is_trait else source.groups:
                self.has[group.index, slot], self.falls[slot] = True, source.less_is_better

    @property
    def size(self) -> int:
        """How many numbers a situation becomes."""
        return self.has.size + self.traits + len(self.has) * (2 + len(self.terms.names if self.terms else ()))

    def features(self, data: ChoiceData, dtype: type = np.float64) -> Features:
        shape = data.available.shape
        attributes: Array = np.zeros((*shape, len(self.falls)), dtype)
        traits: Array = np.zeros((1, len(data), self.traits), dtype)
        for (source, coding), slot in zip(self.coded, self._slots, strict=True):
            for group, value, used in source.read(data):
                target, index = (traits, slice(1)) if source.is_trait else (attributes, group.index)
                with np.errstate(all="ignore"):  # in cells that are not used
                    target[index, :, slot] = np.where(used[..., None], coding.features(value), 0)
        linear = self.terms.values(data, dtype) if self.terms else (attributes[..., :0], np.zeros(shape, dtype))
        return Features(attributes, traits, *linear, np.array(data.available))

    def columns(self) -> list[dict[str, bool]]:
        """For each alternative, the columns of its own inputs: True for an amount, False if it is only tested."""
        groups = [(group, isinstance(coding, Amount)) for source, coding in self.coded for group in source.groups]
        groups += [(group, True) for group in (self.terms.structure.groups if self.terms else ())]
        parameters = self.terms.names if self.terms else ()
        read: list[dict[str, bool]] = [{} for _ in self.alternatives]
        for group, is_amount in groups:
            amounts = dict.fromkeys(quantities(group.formula) if is_amount else ())
            for name in [*amounts, *sorted(names(group.formula))]:
                for position in group.positions if name not in parameters else ():
                    read[position][name] = name in amounts or read[position].get(name, False)
        return read
