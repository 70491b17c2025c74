"""A lasso's result: the ordinary model of the terms that it kept, and the path that led there."""

from dataclasses import dataclass, field
from functools import cached_property

from pydantic import TypeAdapter

from core.data.choices import ChoiceData
from core.formula import ZERO
from core.models.contract import Stored
from core.models.utility.fitted import UtilityModel
from core.models.utility.sparse.path import Path
from core.models.utility.sparse.remainder import remainder
from core.models.utility.structure.parameters import Unknown
from core.models.utility.structure.structure import Structure
from core.spec import Model, Spec

_ARRAYS = ("spreads", "penalties", "values", "losses", "errors", "votes")


@dataclass(frozen=True)
class Selection:
    dropped: tuple[str, ...]
    held: dict[str, float]  # at their penalised values, since a refit would send them to infinity

    def applied(self, model: Model) -> Model:
        model = remainder(model, self.dropped)
        for name, value in self.held.items():
            model = model.with_parameter(name, fixed=value)
        return model


@dataclass(frozen=True, eq=False)
class SparseModel(UtilityModel):
    """Its `spec` is the one with every term. Its `estimates` are of those kept, and `reported` adds the rest as 0."""

    selection: Selection = field(kw_only=True)
    path: Path = field(kw_only=True)

    @classmethod
    def around(cls, refit: UtilityModel, spec: Spec, selection: Selection, path: Path) -> "SparseModel":
        return cls(spec, refit.estimates, refit._facts, selection=selection, path=path)

    def stored(self) -> Stored:
        refit, path = super().stored(), self.path
        selection = TypeAdapter(Selection).dump_python(self.selection, mode="json")
        facts = {"refit": refit.facts, "selection": selection, "names": list(path.names), "chosen": path.chosen}
        return Stored(facts, refit.arrays | {f"path_{name}": getattr(path, name) for name in _ARRAYS})

    @classmethod
    def restored(cls, spec: Spec, stored: Stored) -> "SparseModel":
        facts, arrays = stored.facts, dict(stored.arrays)
        numbers = {name: arrays.pop(f"path_{name}") for name in _ARRAYS}
        path = Path(names=tuple(facts["names"]), chosen=facts["chosen"], **numbers)
        if path.values.shape != (len(path.penalties), len(path.names)) or path.chosen not in range(len(path.values)):
            raise ValueError("the path does not match its names")
        selection = TypeAdapter(Selection).validate_python(facts["selection"])
        return cls.around(UtilityModel.restored(spec, Stored(facts["refit"], arrays)), spec, selection, path)

    @property
    def dropped(self) -> tuple[str, ...]:
        return self.selection.dropped

    @cached_property
    def _refit(self) -> UtilityModel:
        return UtilityModel(self.spec.but(model=self.selection.applied(self.spec.model)), self.estimates, self._facts)

    def structure(self, data: ChoiceData | None = None) -> Structure:
        alternatives = data.alternatives if data else tuple(self.codes)
        if alternatives not in self._structures:
            structure = self._refit.structure(data)
            rows = list(structure.reported.items())
            last = len(rows) - len(self.offsets)  # a calibration's rows end the table
            rows[last:last] = [(name, (Unknown(name), ZERO)) for name in self.dropped]
            structure.reported = dict(rows)
            self._structures[alternatives] = structure
        return self._structures[alternatives]
