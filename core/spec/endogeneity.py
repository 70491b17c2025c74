"""Social influence and control functions: the model file's [influence] and [control]."""

from collections.abc import Set
from typing import Annotated

from pydantic import Field

from core.spec.base import Frozen, Names

INFLUENCE, RESIDUAL = "b_influence", "b_residual"  # the coefficients that they add


class Influence(Frozen):
    """People lean towards what they expect the others in their group to choose."""

    group: Names = ()  # people who agree in all these columns are one group

    def without(self, gone: Set[str]) -> "Influence | None":
        kept = tuple(name for name in self.group if name not in gone)
        return Influence(group=kept) if kept else None


class Control(Frozen):
    """An attribute goes with something that sways the choice and is not in the data."""

    attribute: str = ""
    instruments: Names = ()
    alternatives: Names = ()  # by default, all that have the attribute and an instrument
    resamples: Annotated[int, Field(ge=20, le=10_000)] = 200

    def without(self, gone: Set[str]) -> "Control | None":
        kept = tuple(name for name in self.instruments if name not in gone)
        return None if self.attribute in gone else self.but(instruments=kept)
