"""Predicted shares as one attribute is scaled up and down for everyone."""

from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.inputs import Input
from core.analyses.explain.regimes import in_words, regimes
from core.analyses.variables import Variable, is_flag, variables
from core.data.choices import ChoiceData
from core.models.contract import FittedModel
from core.results import Axis, Chart, Column, Finding, InputError, Line, Progress, Rule, Table, floats
from core.results.words import choose_from
from core.spec.base import Frozen
from core.study.study import Study

_STEPS = 21


class Options(Frozen):
    variable: str = Field("", title="Attribute", description="The amount that changes; all else stays as it is.")
    span: Annotated[int, Field(ge=1, le=95)] = Field(
        50, title="Range (± %)", description="How far the attribute is scaled down and up, in per cent."
    )


def offered_amounts(study: Study, name: str) -> dict[str, Variable]:
    model, data = study.results[name].model, study.choices()
    found = variables(model, data, study.setup, common.largest(data, 20))
    amounts = {variable.key: variable for variable in found if not is_flag(variable, data)}
    for key, regime in regimes(model, data, study.setup, list(amounts.values())).items():
        amounts[key] = Input(**vars(amounts[key]), categorical=False, labels=(), regime=regime)
    return amounts


def _sensitivity(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, data, offered = study.results[name].model, study.choices(), offered_amounts(study, name)
    if not offered:
        raise InputError.of("The model reads no amount, such as a time or a cost.", "Add one to a utility.")
    if options.variable and options.variable not in offered:
        remedy = choose_from(options.variable, offered)
        raise InputError.of(f"{options.variable} is not an amount that the model reads.", remedy)
    variable = offered[options.variable or next(iter(offered))]

    def work(size: int) -> Finding:
        return _finding(model, data, variable, options, size, progress)

    return common.refined(model, data, _STEPS, common.affordable(model, data, _STEPS, 1e8, 1000), progress, work)


def _finding(
    model: FittedModel, data: ChoiceData, variable: Variable, options: Options, size: int, progress: Progress
) -> Finding:
    seed, uncertainty = model.spec.model.options.seed, common.Uncertainty(model)
    sample = common.sampled(data, size, seed)
    few = common.sampled(sample, common.affordable(model, data, _STEPS * len(uncertainty.points), 4e7), seed)

    changes = np.linspace(-options.span, options.span, _STEPS) / 100
    shares, errors = np.empty((2, _STEPS, len(data.codes)))
    for step, change in enumerate(changes):
        progress.report(f"Shares as {variable.label} changes", step / _STEPS)
        changed, changed_few = (
            variable.set_to(each, variable.values(each) * (1 + change * variable.situations(each)))
            for each in (sample, few)
        )
        shares[step] = sample.shares(model.probabilities(changed))
        errors[step] = uncertainty.error(uncertainty.shares(changed_few))

    used = variable.situations(data)
    mean = float(np.average(np.nan_to_num(variable.values(data)[used]), weights=data.weight[used] + 1e-300))
    own = variable.readers[0] if len(variable.readers) == 1 else int(np.argmax(np.abs(shares[-1] - shares[0])))
    shown = sorted({own, *common.in_view(data, 5)})
    levels = floats(mean * (1 + changes))
    low, high = np.clip([shares - common.Z * errors, shares + common.Z * errors], 0, 1)
    lines = (
        Line(levels, floats(shares[:, j]), floats(low[:, j]), floats(high[:, j]), name=data.alternatives[j], colour=j)
        for j in shown
    )
    average = f"Average {variable.label}" + f", {variable.unit}" * bool(variable.unit)
    chart = Chart(
        f"Predicted shares against {variable.label}",
        Axis(average),
        Axis("Predicted share", percent=True),
        (Rule(mean, label="today"), *lines),
    )
    columns = (
        Column("change", "Change", "percent", "How much the attribute is scaled, for everyone."),
        Column("mean", average),
        *(Column(f"share_{data.alternatives[j]}", data.alternatives[j], "percent") for j in shown),
    )
    rows = tuple((float(changes[step]), levels[step], *floats(shares[step, shown])) for step in range(0, _STEPS, 2))
    summary = (
        f"The share of {data.alternatives[own]} is {shares[_STEPS // 2, own]:.1%} today. It would be "
        f"{shares[0, own]:.1%} with {variable.label} {options.span}% lower, and {shares[-1, own]:.1%} with it "
        f"{options.span}% higher."
    )
    method = (
        f"Weighted shares over {common.rows_used(sample, data)}, with availability as it is. "
        f"{uncertainty.method(few, data)}"
    )
    if isinstance(variable, Input) and variable.regime:
        method += in_words([(variable.label, variable.regime)], "they stay as they are, and are not in the average")
    return Finding(
        "Sensitivity curve", summary, (chart, Table("sensitivity", "Predicted shares", columns, rows)), method
    )


SENSITIVITY = Analysis(
    "sensitivity",
    "Sensitivity curve",
    "How do shares move as an attribute changes?",
    Options,
    _sensitivity,
    common.unconverged,
    {"variable": lambda study, name: {key: each.label for key, each in offered_amounts(study, name).items()}},
)
