"""From choice data to the arrays that every learned family reads."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.data.choices import ChoiceData, Index
from core.formula import Array, Value, names, quantities
from core.models.learned.coding import Amount, Coding
from core.models.learned.inputs import inputs_of
from core.models.learned.terms import Terms
from core.spec import Spec
from core.spec.scope import Scope


class Features(NamedTuple):
    """Arrays or tensors, alternatives first and situations second. What is unavailable or absent is 0."""

    attributes: Any  # (alternatives, situations, features)
    traits: Any  # (1, situations, features)
    terms: Any  # (alternatives, situations, a hybrid's coefficients)
    offset: Any  # (alternatives, situations): the part of a hybrid's utility with no coefficient
    available: Any  # (alternatives, situations)

    def take(self, situations: Any) -> "Features":
        return Features(*(each[:, situations] for each in self))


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
    def own(self) -> list[tuple[int, slice]]:
        """Each alternative with the features of each attribute that it has."""
        slots = [slot for (source, _), slot in zip(self.coded, self._slots, strict=True) if not source.is_trait]
        return [(j, slot) for j, has in enumerate(self.has) for slot in slots if has[slot].any()]

    @property
    def size(self) -> int:
        """How many numbers a situation becomes."""
        return self.has.size + self.traits + len(self.has) * (2 + len(self.terms.names if self.terms else ()))

    def features(self, data: ChoiceData, dtype: type = np.float64) -> Features:
        attributes, traits = (self.side(data, of_traits, dtype) for of_traits in (False, True))
        if self.terms:
            return Features(attributes, traits, *self.terms.values(data, dtype), np.array(data.available))
        offset: Array = np.zeros(data.available.shape, dtype)
        return Features(attributes, traits, attributes[..., :0], offset, np.array(data.available))

    def side(self, data: ChoiceData, of_traits: bool, dtype: type = np.float64, picks: Array | None = None) -> Array:
        """The features of the attributes, or of the traits. `picks` gives each owner situations of its own, or -1."""
        used = ~data.stranded[None] if of_traits else data.available
        used = used if picks is None else _picked(used, picks) & (picks >= 0)
        found: Array = np.zeros((len(used), self.traits if of_traits else len(self.falls), used.shape[1]), dtype).mT
        for coding, slot, owners, value in self.read(data, of_traits):
            with np.errstate(all="ignore"):  # in cells that are not used
                found[owners, :, slot] = coding.features(value if picks is None else _picked(value, picks[owners]))
        np.copyto(found, 0, where=~used[..., None])
        return found

    def read(self, data: ChoiceData, of_traits: bool) -> Iterator[tuple[Coding, slice, Index, Value]]:
        """Each input's coding and its place among the features, with some of its owners and their values."""
        for (source, coding), slot in zip(self.coded, self._slots, strict=True):
            for group, value, used in source.read(data) if source.is_trait == of_traits else ():
                if used.any():
                    yield coding, slot, slice(1) if of_traits else group.index, value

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


def _picked(value: Any, picks: Array) -> Any:
    """From values that broadcast against (owners, situations)."""
    if not getattr(value, "ndim", 0):
        return value
    return value[picks] if value.ndim == 1 else value[np.arange(len(picks))[:, None], picks]
