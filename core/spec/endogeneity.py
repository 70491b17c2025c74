"""Social influence and control functions: the model file's [influence] and [control]."""

from collections.abc import Set
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, Tag

from core.spec.base import Frozen, Names, Real

INFLUENCE, RESIDUAL = "b_influence", "b_residual"  # the coefficients that they add
SMALL_SAMPLE = 0.05  # of each group; any smaller share gives much the same

_Share = Annotated[Real, Field(gt=0, le=1), Tag("float")]
_Unknown = Annotated[Literal["auto", "ask"], Tag("str")]  # judged from the data; to be answered before a fit


def is_added(name: str) -> bool:
    """A control function with several first stages has a coefficient for each, such as b_residual_bus."""
    return name in (INFLUENCE, RESIDUAL) or name.startswith(f"{RESIDUAL}_")


class Influence(Frozen):
    """People lean towards what they expect the others in their group to choose."""

    group: Names = ()  # people who agree in all these columns are one group
    surveyed: _Share | _Unknown = 1.0  # the share of each group that is in the data; all, in a project without this key

    def without(self, gone: Set[str]) -> "Influence | None":
        kept = tuple(name for name in self.group if name not in gone)
        return self.but(group=kept) if kept else None


# A model file's default is another, so the key is always written.
InfluenceTable = Annotated[
    Influence | None,
    BeforeValidator(lambda table: {"surveyed": "auto"} | table if isinstance(table, dict) else table),
    PlainSerializer(lambda table: table and table.model_dump()),
]


class Control(Frozen):
    """An attribute goes with something that sways the choice and is not in the data."""

    attribute: str = ""
    instruments: Names = ()
    alternatives: Names = ()  # by default, all that have the attribute and an instrument
    resamples: Annotated[int, Field(ge=20, le=10_000)] = 200

    def without(self, gone: Set[str]) -> "Control | None":
        kept = tuple(name for name in self.instruments if name not in gone)
        return None if self.attribute in gone else self.but(instruments=kept)

    def with_attribute_renamed(self, name: str, new_name: str) -> "Control":
        attribute, *instruments = (new_name if each == name else each for each in (self.attribute, *self.instruments))
        return self.but(attribute=attribute, instruments=instruments)

    def with_alternative_renamed(self, name: str, new_name: str | None) -> "Control | None":
        """One that has no new name is gone, and the control function with it if it was for no other."""
        listed = [each for each in (new_name if each == name else each for each in self.alternatives) if each]
        return self.but(alternatives=listed) if listed or not self.alternatives else None
