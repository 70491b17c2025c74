"""A whole model file: the set-up of the data, and one model."""

from core.spec.base import Frozen
from core.spec.model import Model
from core.spec.setup import Setup


class Spec(Frozen):
    setup: Setup = Setup()
    model: Model = Model()

    def fits_like(self, other: "Spec") -> bool:
        """Whether both give the same estimates on the same table. Labels and units make no difference."""
        same = self.model == other.model and self.setup.essence() == other.setup.essence()
        return same and self._roles() == other._roles()

    def _roles(self) -> tuple[object, ...]:
        """Only a learned model reads them."""
        data = self.setup.data
        return (data.traits, set(data.categorical), set(data.less_is_better)) if self.model.family.learned else ()
