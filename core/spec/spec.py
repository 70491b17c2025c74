"""A whole model file: the set-up of the data, and one model."""

from core.spec.base import Frozen
from core.spec.model import Model
from core.spec.setup import Setup


class Spec(Frozen):
    setup: Setup = Setup()
    model: Model = Model()

    def fits_like(self, other: "Spec") -> bool:
        """Whether both give the same estimates on the same table. Labels and roles make no difference."""
        return self is other or self._essence() == other._essence()

    def _essence(self) -> tuple[object, ...]:
        setup = self.setup
        cosmetic = {"file", "read", "joins", "traits", "categorical", "less_is_better"}
        missing = {name: note.missing for name, note in setup.columns.items() if note.missing}
        data = setup.data.model_dump(exclude=cosmetic)
        return data, list(setup.variables.items()), list(setup.alternatives.items()), missing, self.model
