"""A whole model file: the set-up of the data, and one model."""

from core.spec.base import Frozen
from core.spec.model import Model
from core.spec.setup import Setup


class Spec(Frozen):
    setup: Setup = Setup()
    model: Model = Model()

    def fits_like(self, other: "Spec") -> bool:
        """Whether both give the same estimates on the same table. Labels and roles make no difference."""
        return self.model == other.model and self.setup.essence() == other.setup.essence()
