"""A fitted random-utility model: its specification and estimates, from which all else is derived."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import TypeAdapter

from core.data.categories import Levels, absent_columns, levels_in, unseen
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates, Fit
from core.estimation.optimiser import Quadratic, climb
from core.formula import Array
from core.models.contract import Stored
from core.models.utility.assembly import Assembly
from core.models.utility.diagnosis.cells import cell_problems, columns_read, typical
from core.models.utility.offsets import with_offsets
from core.models.utility.separation import Separation, separation
from core.models.utility.structure.formulas import Formulas
from core.models.utility.structure.structure import Structure
from core.models.utility.structure.utilities import layers_of
from core.results import Problem, Progress
from core.spec import Code, Spec
from core.spec.model import MOST_DRAWS

PREDICTION_DRAWS, _PROBIT_PREDICTION_DRAWS = 1024, 256
_TANGLED = 10  # the effort of working out a formula for every cell and draw, beside that of the kernel
_HELD_AT_ONCE = 1 << 23  # probabilities
_NEAR = 1e-3  # a scaled gradient from which one more step reaches the top
_OFF_SADDLE = 1e-7  # at a spread of 0 the slope is near 0 on any data, even where the top is elsewhere
_LEAST_SPREAD = 0.02  # standard errors


@dataclass(frozen=True)
class _Facts:
    codes: dict[str, Code]
    columns: tuple[str, ...]  # of the table that it was fitted on
    levels: Levels
    idle_nests: tuple[str, ...]
    names: tuple[str, ...]
    fit: Fit
    offsets: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class UtilityModel:
    spec: Spec
    estimates: Estimates  # as the likelihood has them; `reported` is what people read
    _facts: _Facts
    _structures: dict[tuple[str, ...], Structure] = field(default_factory=dict)  # by their alternatives

    @classmethod
    def of(
        cls, structure: Structure, data: ChoiceData, idle: tuple[str, ...], estimates: Estimates, fit: Fit
    ) -> "UtilityModel":
        levels = levels_in(data, structure.spec.setup, inputs_of(structure))
        facts = _Facts(dict(data.codes), tuple(data.columns), levels, idle, estimates.names, fit)
        return cls(structure.spec, estimates, facts, {data.alternatives: structure})

    def stored(self) -> Stored:
        return Stored(TypeAdapter(_Facts).dump_python(self._facts, mode="json"), self.estimates.arrays)

    @classmethod
    def restored(cls, spec: Spec, stored: Stored) -> "UtilityModel":
        facts = TypeAdapter(_Facts).validate_python(stored.facts)
        return cls(spec, Estimates.restored(facts.names, stored.arrays), facts)

    @property
    def codes(self) -> Mapping[str, Code]:
        return self._facts.codes

    @property
    def fit(self) -> Fit:
        return self._facts.fit

    @property
    def columns(self) -> tuple[str, ...]:
        return self._facts.columns

    @property
    def offsets(self) -> Mapping[str, float]:
        return self._facts.offsets

    def restated(self, spec: Spec, **facts: Any) -> Self:
        return replace(self, spec=spec, _facts=replace(self._facts, **facts), _structures={})

    @cached_property
    def effort(self) -> float:
        structure = self.structure()
        per_class = 1.0 + 2 * bool(self.spec.model.nests) + 2 * structure.is_probit * len(self.codes)
        per_class += _TANGLED * bool(layers_of(structure.groups, structure.draws, structure.names)[1])
        return len(structure.segments) * per_class * (PREDICTION_DRAWS / 8 if structure.draw_shapes else 1)

    def structure(self, data: ChoiceData | None = None) -> Structure:
        alternatives = data.alternatives if data else tuple(self.codes)
        if alternatives not in self._structures:
            facts = self._facts
            spec = with_offsets(self.spec, facts.offsets, facts.columns)
            self._structures[alternatives] = Structure(spec, facts.columns, alternatives, facts.idle_nests)
        return self._structures[alternatives]

    @cached_property
    def _table(self) -> Formulas:
        return Formulas([formula for _, formula in self.structure().reported.values()], self.estimates.names)

    @cached_property
    def reported(self) -> Estimates:
        values, names = self.estimates.values, tuple(self.structure().reported)
        return self.estimates.transformed(names, self._table.values(values), self._table.jacobian(values))

    @property
    def roles(self) -> dict[str, str]:
        return {name: unknown.role for name, (unknown, _) in self.structure().reported.items()}

    def inputs(self, data: ChoiceData) -> list[dict[str, bool]]:
        return inputs_of(self.structure(data))

    @property
    def has_utilities(self) -> bool:
        return not self.structure().is_panel

    def member_scores(self, data: ChoiceData) -> Array:
        """Where tastes vary, those of a person with median draws, averaged over any classes."""
        structure, scores = self.structure(data), np.zeros(data.available.shape)
        given = typical(structure, self.estimates.values)
        for group in structure.groups:
            scores[group.index] += data.evaluator(group.index, given).numbers(group.formula) / len(structure.segments)
        return scores[:, None]

    def separable(self, data: ChoiceData) -> Separation | None:
        return separation(self.structure(data), self.estimates.values, PREDICTION_DRAWS)

    def check(self, data: ChoiceData) -> list[Problem]:
        structure, inputs = self.structure(data), self.inputs(data)
        if absent := absent_columns(data, inputs):
            return absent
        blanks = cell_problems(structure, data, self.estimates.values)
        return [*blanks, *unseen(data, self._facts.levels, inputs)]

    def probabilities(self, data: ChoiceData) -> Array:
        return next(self.probabilities_at(data, self.estimates.values[None]))

    def probabilities_at(self, data: ChoiceData, points: Array) -> Iterator[Array]:
        structure = self.structure(data)
        draws = _PROBIT_PREDICTION_DRAWS if structure.is_probit else PREDICTION_DRAWS
        assembly = Assembly(structure, data, draws, self.spec.model.options.seed, predicting=True)
        batch = max(_HELD_AT_ONCE // data.available.size, 1)
        for first in range(0, len(points), batch):
            yield from assembly.probabilities(points[first : first + batch])

    def assembly(self, data: ChoiceData, most_draws: int = MOST_DRAWS) -> Assembly:
        """The likelihood's parts, as they were in the fit, and so without a calibration's constants."""
        structure = (self.restated(self.spec, offsets={}) if self.offsets else self).structure(data)
        return Assembly(structure, data, min(self.fit.draws, most_draws), self.spec.model.options.seed)

    def refit(self, data: ChoiceData, progress: Progress) -> Array | None:
        if self.offsets:  # they play no part in estimation
            plain, values = self.restated(self.spec, offsets={}), self.reported.values.copy()
            if (found := plain.refit(data, progress)) is None:
                return None
            values[np.isin(self.reported.names, plain.reported.names)] = found
            return values
        found = self.optimum_on(data, progress)
        return None if found is None else self._table.values(found)

    @cached_property
    def restart(self) -> Array:
        """The estimates, but for a spread so near 0 that no data would give it a slope."""
        values, least = self.estimates.values, _LEAST_SPREAD * self.estimates.errors(robust=False)
        moved = np.where(self._spreads_within(_LEAST_SPREAD), np.copysign(least, values), values)
        return self.structure().limits.nearest(moved)

    def _spreads_within(self, errors: float) -> Array:
        is_spread = np.array([unknown.role == "spread" for unknown in self.structure().unknowns.values()], dtype=bool)
        return is_spread & (np.abs(self.estimates.values) < errors * self.estimates.errors(robust=False))

    def optimum_on(self, data: ChoiceData, progress: Progress) -> Array | None:
        """The estimates on similar data, starting from these and their curvature; None if there is no optimum."""
        structure, seed = self.structure(data), self.spec.model.options.seed
        likelihood = Assembly(structure, data, self.fit.draws, seed, as_in_whole=True).likelihood(progress)
        errors, curvature = self.estimates.errors(robust=False), None
        if not likelihood.newton and np.isfinite(errors).all():
            root = Quadratic(self.estimates.covariance).root()
            curvature = root @ root.T * data.observations / self.fit.observations
        tolerance = _OFF_SADDLE if self._spreads_within(2).any() else _NEAR
        reached = climb(likelihood, self.restart, structure.limits, tolerance, curvature)
        running_away = (np.abs(reached.step) > 0.3 * errors).any()
        return reached.values + reached.step if reached.gap < 10 * _NEAR and not running_away else None


def inputs_of(structure: Structure) -> list[dict[str, bool]]:
    inputs: list[dict[str, bool]] = [{} for _ in structure.alternatives]
    for group in structure.groups:
        read = columns_read(structure, group.formula, *(segment.membership for segment in structure.segments))
        for position in group.positions:
            inputs[position] = inputs[position] | read
    return inputs
