"""The constants that give target shares, and the new model that has them."""

import json
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.fairness.makeup import as_shares
from core.models.calibration import shares_today, targets_of, with_constants
from core.models.contract import FittedModel, Interacting
from core.results import Column, Finding, Problem, Progress, Table, floats
from core.results.words import listing
from core.spec.base import Frozen
from core.study.study import Result, Study

_FAR = 2.0  # a constant that changes odds over sevenfold


class Options(Frozen):
    targets: Annotated[dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]], BeforeValidator(as_shares)] = (
        Field({}, title="Target shares", description="Each alternative's true share, as from counts or a census.")
    )


def _with_targets(model: FittedModel, targets: dict[str, float], offsets: dict[str, float]) -> FittedModel:
    return model.restated(model.spec.but(model=model.spec.model.but(calibration=targets)), offsets=offsets)


def _calibrate(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, data = study.choice_model(name), study.choices()
    in_percent = max(options.targets.values(), default=0) > 1
    given = {key: share / (100 if in_percent else 1) for key, share in options.targets.items()}
    given = given or model.spec.model.calibration
    before = shares_today(_with_targets(model, {}, {}), data)
    columns = [
        common.ALTERNATIVE,
        Column("observed", "In the survey", "percent", "Its weighted share of the choices that were made."),
        Column("before", "As estimated", "percent", "Its share as the model predicts it without calibration."),
    ]
    cells = [data.alternatives, floats(data.shares()), floats(before)]
    if not given:
        summary = (
            "A survey's shares are seldom the market's. Enter the true shares as targets, and constants are found "
            "that make the model give them. Every other coefficient stays as it is."
        )
        return Finding(
            "Calibration", summary, (Table("calibration", "Shares", tuple(columns), tuple(zip(*cells, strict=True))),)
        )

    targets = targets_of(given, data)
    found = with_constants(_with_targets(model, targets, {}), data, progress)
    after, offsets = shares_today(found, data), dict(found.offsets)
    columns += [
        Column("target", "Target", "percent"),
        Column("after", "Calibrated", "percent", "Its share once the constants are added."),
        Column("constant", "Added constant", tip="What is added to its utility. Only differences between them matter."),
    ]
    wanted = floats(targets.get(each, np.nan) for each in data.codes)
    cells += [wanted, floats(after), floats(offsets.get(each, 0) for each in data.codes)]
    summary, attached = "With these constants, the model's shares equal the targets.", [json.dumps([targets, offsets])]
    if model.spec.model.calibration in (given, targets):
        summary, attached = f"{name} is calibrated to these shares, and stays so when it is estimated again.", []
    if free := [each for each in data.codes if each not in targets]:
        summary += f" What is left goes to {listing(free)}."
    problems = []
    if np.ptp([0, *offsets.values()]) > _FAR:
        cause = "The targets are far from the model's own shares, so the constants now do much of the explaining."
        problems.append(Problem(cause, "Check that they are for the same people and trips as the survey.", "advice"))
    table = Table("calibration", "Calibrated constants", tuple(columns), tuple(zip(*cells, strict=True)))
    method = "Weighted shares over all situations, with each one's own alternatives. The other estimates are held."
    return Finding("Calibration", summary, (table,), method, tuple(problems), attached=tuple(attached))


def calibrated_result(study: Study, name: str, finding: Finding) -> Result:
    """Of a copy of the model with the finding's constants, which needs no estimating."""
    result = study.results[name]
    model = _with_targets(study.choice_model(name), *json.loads(finding.attached[0]))
    model = model.resettled(study.choices()) if isinstance(model, Interacting) else model
    return replace(result, model=model, findings={})


CALIBRATE = Analysis(
    "calibrate",
    "Calibration",
    "How can it match known shares?",
    Options,
    _calibrate,
    common.unconverged,
    {"targets": lambda study, name: {each: each for each in study.choices().alternatives}},
)
