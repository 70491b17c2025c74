"""One model along the advisor's way, fitted from the estimates of the one before."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.likelihood import Likelihood
from core.estimation.optimiser import Climb, Quadratic, climb
from core.estimation.pool import each
from core.formula import Array
from core.models.utility.assembly import Assembly
from core.models.utility.kernels.logit import LogitPart
from core.models.utility.simpler import plain_logit
from core.models.utility.structure.nests import idle_nests
from core.models.utility.structure.structure import Structure
from core.models.warm import load_kernels
from core.results import Progress
from core.spec import Model, Spec

DRAWS = 256
_PREDICTION_DRAWS, _SLOPE_DRAWS = 1024, 64
_TOLERANCE, _NUDGE = 1e-3, 1e-4  # both in standard errors


@dataclass(frozen=True, eq=False)
class Stage:
    structure: Structure
    data: ChoiceData
    reached: Climb
    progress: Progress  # so that what it works out later hears Cancel too

    @classmethod
    def fitted(cls, spec: Spec, data: ChoiceData, known: Mapping[str, float], progress: Progress) -> "Stage":
        load_kernels(spec.model, progress.quiet())
        structure = Structure(spec, data.columns, data.alternatives, idle_nests(spec.model, data))
        likelihood = Assembly(structure, data, DRAWS, spec.model.options.seed).likelihood(progress)
        return cls(structure, data, climb(likelihood, structure.start(known), structure.limits, _TOLERANCE), progress)

    def then(self, model: Model, progress: Progress, starts: Mapping[str, float] | None = None) -> "Stage":
        """Another model on the same data."""
        return Stage.fitted(self.structure.spec.but(model=model), self.data, {**self.known, **(starts or {})}, progress)

    @property
    def model(self) -> Model:
        return self.structure.spec.model

    @property
    def known(self) -> dict[str, float]:
        return self.structure.named(self.reached.values)

    @property
    def size(self) -> int:
        return len(self.structure.names)

    @property
    def log_likelihood(self) -> float:
        return self.reached.at.value

    @property
    def converged(self) -> bool:
        return self.reached.at.is_finite and self.reached.gap < 10 * _TOLERANCE

    @cached_property
    def errors(self) -> dict[str, float]:
        """Rough ones, from the optimiser's curvature."""
        return self.structure.named(np.linalg.norm(Quadratic(self.reached.curvature).root(), axis=1))

    @cached_property
    def probabilities(self) -> Array:
        return self.predicted(self.data)

    def predicted(self, data: ChoiceData) -> Array:
        return self._predictions(data, _PREDICTION_DRAWS, self.reached.values[None])[0]

    def likelihood(self, data: ChoiceData, progress: Progress) -> Likelihood:
        """Of each person's whole sequence of choices, where tastes vary."""
        return Assembly(self.structure, data, DRAWS, self.model.options.seed).likelihood(progress)

    def slopes(self) -> Array:
        """(directions, alternatives, situations): how the log-probabilities move with each parameter.

        Nests and tastes bend those directions, so then the utilities' own terms are directions too.
        """
        structure, values, data = self.structure, self.reached.values, self.data
        plain = Structure(structure.spec.but(model=plain_logit(self.model)), data.columns, data.alternatives)
        assembly, point = Assembly(plain, data, 0, 0, predicting=True), plain.start(self.known)
        designs = each(lambda block: _design(assembly.part(block), point), assembly.blocks, self.progress)
        found = np.concatenate(designs, axis=2)
        if structure.is_panel or structure.segments[0].network.is_nested:
            steps = _NUDGE / np.sqrt(np.maximum(np.diag(self.reached.curvature), 1e-12))
            shares = self._predictions(data, _SLOPE_DRAWS, np.vstack([values, values + np.diag(steps)]))
            logs = np.log(np.maximum(shares, 1e-300))
            found = np.vstack([np.nan_to_num(logs[1:] - logs[0]) / steps[:, None, None], found])
        found -= np.einsum("kjn,jn->kn", found, self.probabilities)[:, None]
        return found

    def _predictions(self, data: ChoiceData, draws: int, points: Array) -> Array:
        self.progress.check()
        return Assembly(self.structure, data, draws, self.model.options.seed, predicting=True).probabilities(points)


def _design(part: object, values: Array) -> Array:
    assert isinstance(part, LogitPart)
    terms, found = part.design.at(values), np.zeros((len(values), *part.block.available.shape))
    for alternative, parameter, row in terms.slopes.tolist():
        found[parameter, alternative] += terms.rows[row]
    return found
