"""A model with a control function, and its fit: the first stage's residual stands in for what is not in the data."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pydantic import TypeAdapter

from core.data.choices import ChoiceData
from core.data.resampling import resampled
from core.formula import Array
from core.models.contract import Stored
from core.models.utility.diagnosis.cells import blank_cells
from core.models.utility.endogenous.extended import (
    UNEXPLAINED,
    ExtendedModel,
    aligned,
    origin_of,
    written_out,
)
from core.models.utility.endogenous.stages import WEAK, Sample, Stage
from core.models.utility.fitted import UtilityModel
from core.models.utility.fitting import MOST_COPIES, fit_utility_model
from core.results import InputError, Problem, Progress
from core.results.words import count, listing
from core.spec import EVERY_OTHER, Spec
from core.spec.endogeneity import Control

_STAGES = TypeAdapter(tuple[Stage, ...])
_SHIFTED = 0.1  # a mean residual, in its standard deviations


@dataclass(frozen=True, eq=False, kw_only=True)
class ControlledModel(ExtendedModel):
    stages: tuple[Stage, ...]
    resamples: int = 0  # that had an optimum

    def stored(self) -> Stored:
        plain, stages = super().stored(), _STAGES.dump_python(self.stages, mode="json")
        return Stored(plain.facts | {"stages": stages, "resamples": self.resamples}, plain.arrays)

    @classmethod
    def restored(cls, spec: Spec, stored: Stored) -> Self:
        plain, stages = UtilityModel.restored(spec, stored), _STAGES.validate_python(stored.facts["stages"])
        for stage in stages:
            if not stage.regression or len(stage.regression.estimates) != len(stage.exogenous + stage.instruments):
                raise ValueError("the first stage does not match its terms")
        resamples = int(stored.facts["resamples"])
        return cls.around(spec, plain, plain.estimates, plain.fit, stages=stages, resamples=resamples)

    @property
    def control(self) -> Control:
        assert self.spec.model.control
        return self.spec.model.control

    @property
    def attribute(self) -> str:
        """In words."""
        return self.spec.setup.label(self.control.attribute)

    @property
    def coefficients(self) -> dict[str, str]:
        return coefficients_of(self.stages)

    @property
    def titles(self) -> dict[str, str]:
        return {each.coefficient: f"Residual of {self.attribute} ({owners_of(each)})" for each in self.stages}

    @property
    def method(self) -> str:
        unit = listing(self.spec.setup.data.clustered_by) or "situation"
        return (
            f"A control function for {self.attribute}. Every error, robust or classical, is from a bootstrap through "
            f"both stages: {count(self.resamples, 'resample')} by {unit} (seed {self.spec.model.options.seed})."
        )

    def added(self, data: ChoiceData) -> Array:
        origin, places = origin_of(data)
        if origin not in self._by_origin:
            self._by_origin[origin] = residuals(self.as_fitted, self.stages, origin)
        return aligned(self._by_origin[origin][:, places], origin.alternatives, data.alternatives)

    def optimum_on(self, data: ChoiceData, progress: Progress) -> Array | None:
        """Through both stages."""
        afresh = residuals(self.as_fitted, self.stages, data, afresh=True)
        return self.inner.optimum_on(data.with_columns({UNEXPLAINED: afresh}), progress)

    def _check_origin(self, origin: ChoiceData, data: ChoiceData) -> list[Problem]:
        try:
            samples = [Sample(self.as_fitted, stage, origin) for stage in self.stages]
        except InputError as error:
            need = "The model needs its instruments in every file that it predicts."
            return [replace(problem, remedy=f"{problem.remedy} {need}".strip()) for problem in error.problems]
        groups = [group for sample in samples for groups in sample.groups for group in groups]
        return blank_cells(self.as_fitted, origin, groups, {}) or list(self._shifts(samples, origin))

    def _shifts(self, samples: list[Sample], origin: ChoiceData) -> Iterator[Problem]:
        found = self.added(origin)
        for sample in samples:
            assert sample.stage.regression
            cells = sample.offered * origin.weight
            shift = np.vdot(found[sample.positions], cells) / (cells.sum() or 1) / sample.stage.regression.deviation
            if abs(shift) > max(_SHIFTED, 4 / np.sqrt(max(sample.offered.sum(), 1))):
                way = "higher" if shift > 0 else "lower"
                yield Problem(
                    f"In this file {self.attribute} ({owners_of(sample.stage)}) is {way} than its instruments "
                    "predict, which the model reads as a difference in unseen quality.",
                    f"To see what a change in {self.attribute} alone would do, use a scenario.",
                    "advice",
                )


def owners_of(stage: Stage) -> str:
    if stage.owners == (EVERY_OTHER,):
        return "shared utility"
    return listing(["the rest" if owner == EVERY_OTHER else owner for owner in stage.owners], 4)


def coefficients_of(stages: Sequence[Stage]) -> dict[str, str]:
    return {owner: stage.coefficient for stage in stages for owner in stage.owners}


def residuals(spec: Spec, stages: Sequence[Stage], data: ChoiceData, afresh: bool = False) -> Array:
    """(alternatives, situations), from the stages' regressions or `afresh` from this data's own."""
    found = np.zeros(data.available.shape)
    for stage in stages:
        sample = Sample(spec, stage, data)
        found[sample.positions] = sample.residuals(
            None if afresh or not stage.regression else stage.regression.estimates
        )
    return found


def fit_controlled(
    spec: Spec, data: ChoiceData, stages: Sequence[Stage], advice: list[Problem], progress: Progress
) -> ControlledModel:
    progress.report("Fitting the first stage")
    import statsmodels.regression.linear_model  # noqa: F401  (imports are no part of a fit's time)

    began, people = time.perf_counter(), data.repeated(MOST_COPIES) if data.cluster is None else data
    stages = tuple(Sample(spec, stage, people).regressed() for stage in stages)
    completed = data.with_columns({UNEXPLAINED: residuals(spec, stages, data)})
    inner = fit_utility_model(written_out(spec, coefficients_of(stages)), completed, progress)
    model = ControlledModel.around(spec, inner, inner.estimates, inner.fit, stages=stages)
    problems, estimates, refits = [*_weak(model), *inner.fit.problems, *advice], inner.estimates, []
    if inner.fit.converged:
        random, asked = np.random.default_rng(spec.model.options.seed), model.control.resamples
        for repeat in range(asked):
            progress.report(f"Both stages again, on resample {repeat + 1} of {asked}", repeat / asked)
            if (values := model.optimum_on(resampled(data, random), progress)) is not None:
                refits.append(values)
        if failed := asked - len(refits):
            cause = f"The model had no optimum on {failed} of {asked} resamples, so its errors are "
            remedy = "Remove the terms that rest on only a few people."
            hopeless = failed > asked / 2
            problems.append(
                Problem(cause + ("unknown." if hopeless else "too small."), remedy, "error" if hopeless else "advice")
            )
    converged = inner.fit.converged and not any(problem.severity == "error" for problem in problems)
    free = np.isfinite(estimates.errors(robust=False))  # not held on a bound
    spread = np.cov(refits, rowvar=False) * np.outer(free, free) if converged else estimates.covariance * np.nan
    fit = replace(
        inner.fit, converged=converged, seconds=time.perf_counter() - began, problems=tuple(dict.fromkeys(problems))
    )
    estimates = replace(estimates, covariance=spread, robust_covariance=spread)
    return ControlledModel.around(spec, inner, estimates, fit, stages=stages, resamples=len(refits))


def _weak(model: ControlledModel) -> Iterator[Problem]:
    for stage in model.stages:
        assert stage.regression
        if not stage.regression.f >= WEAK:
            yield Problem(
                f"The instruments are weak for {model.attribute} ({owners_of(stage)}): their F is "
                f"{stage.regression.f:.1f}, and under {WEAK} the correction and its errors can't be trusted.",
                f"Find an instrument that moves {model.attribute} more.",
                "advice",
            )
