"""Standard errors and intervals from refitting the model on resampled people."""

from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.fit.refits import TRIED, Refits
from core.models.contract import Bayesian, FittedModel
from core.results import Column, Finding, InputError, Problem, Progress, Table, floats
from core.results.words import count, listing
from core.spec.base import Frozen
from core.spec.terms.wording import listed
from core.study.study import Study

_APART = 1.3


class Options(Frozen):
    repeats: Annotated[int, Field(ge=20, le=10_000)] = Field(
        200, title="Resamples", description="How many times the model is fitted again; more gives steadier intervals."
    )


def _bootstrap(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model = common.utility_model(study, name)
    source = Refits(model, study.choices(), options.repeats, progress)
    refits = [values for values in source if values is not None]
    failed = options.repeats - len(refits)
    if failed > options.repeats / 2:
        cause = f"The model had no optimum on {failed} of {options.repeats} resamples."
        raise InputError.of(cause, "Remove the terms that rest on only a few people.")

    reported = model.reported
    robust, errors = reported.errors(), np.std(refits, axis=0, ddof=1)
    columns = (
        common.PARAMETER,
        common.ESTIMATE,
        Column("bootstrap_std_err", "Bootstrap s.e.", tip="How much the estimate varies from resample to resample."),
        common.ROBUST,
        common.LOW,
        common.HIGH,
    )
    numbers = reported.values, errors, robust, *np.quantile(refits, (0.025, 0.975), axis=0)
    table = Table("bootstrap", "Bootstrap", columns, tuple(zip(reported.names, *map(floats, numbers), strict=True)))
    ratios = zip(reported.names, errors / robust, strict=True)
    summary = "The bootstrap errors are within 30% of the robust ones, so those can be trusted."
    if apart := listing([each for each, ratio in ratios if ratio > _APART or ratio < 1 / _APART]):
        summary = f"The bootstrap and the robust errors differ by over 30% for {apart}: prefer the bootstrap's."
    if model.spec.model.options.method == "lasso":
        summary += " Each resample keeps the lasso's terms, so neither error allows for their selection."
    unit = listed(study.setup.data.clustered_by, study.setup) or "situation"
    seed = model.spec.model.options.seed
    method = f"{len(refits)} refits on resamples by {unit} (seed {seed}); percentile intervals of the raw parameters."
    if source.steps:
        method += (
            f" Each refit is {count(source.steps, 'Newton step')}: on the first {TRIED}, one more would have moved the "
            f"estimates by only {source.miss:.2f} standard errors."
        )
    cause = f"{failed} resamples had no optimum and were left out, so the intervals are too narrow."
    problems = (Problem(cause, "Some term rests on only a few people.", "advice"),) * bool(failed)
    return Finding("Bootstrap", summary, (table,), method, problems)


def _obstacle(model: FittedModel) -> str:
    if isinstance(model, Bayesian):
        return "The bootstrap checks the errors of maximum likelihood, and this model has a posterior instead."
    if model.spec.model.influence:
        return "A resample would make people company for their own copies. The robust errors allow for groups."
    return common.not_estimated(model)


BOOTSTRAP = Analysis("bootstrap", "Bootstrap", "Can the errors be trusted?", Options, _bootstrap, _obstacle, slow=True)
