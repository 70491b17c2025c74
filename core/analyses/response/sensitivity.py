"""Predicted shares as one attribute is scaled up and down for everyone."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.inputs import Input
from core.analyses.explain.regimes import in_words, regimes
from core.analyses.groups import picked
from core.analyses.response.interpolation import STEPS, along
from core.analyses.uncertainty.intervals import Intervals, stacked
from core.analyses.uncertainty.sampling import Sums, sample_for
from core.analyses.variables import NO_AMOUNT, Variable, is_flag, variables
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import Axis, Chart, Column, Finding, InputError, Line, Progress, Rule, Table, floats
from core.spec.base import Frozen
from core.study.predicting import predicted, repredicted
from core.study.scenarios.world import World
from core.study.study import Study


class Options(Frozen):
    variable: str = Field("", title="Attribute", description="The amount that changes; all else stays as it is.")
    span: Annotated[int, Field(ge=1, le=95)] = Field(
        50, title="Range (± %)", description="How far the attribute is scaled down and up, in per cent."
    )


def offered_amounts(study: Study, name: str) -> dict[str, Variable]:
    model, data = study.choice_model(name), study.choices()
    found = variables(model, data, study.setup, common.largest(data, 20))
    amounts = {variable.key: variable for variable in found if not is_flag(variable, data)}
    for key, regime in regimes(model, data, study.setup, list(amounts.values())).items():
        amounts[key] = Input(**vars(amounts[key]), categorical=False, labels=(), regime=regime)
    return amounts


def _sensitivity(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, data, offered = study.choice_model(name), study.choices(), offered_amounts(study, name)
    if not offered:
        raise InputError(NO_AMOUNT)
    variable = picked(options.variable, offered, "amount in the model")
    final = common.affordable(model, data, STEPS, 1e8, 1000)

    def work(size: int) -> Finding:
        today = predicted(model, data, progress) if final == size < len(data) else None
        return _finding(model, data, variable, options.span, size, today, progress)

    return common.refined(model, data, STEPS, final, progress, work)


def _finding(
    model: FittedModel,
    data: ChoiceData,
    variable: Variable,
    span: int,
    size: int,
    today: Array | None,
    progress: Progress,
) -> Finding:
    """Over a sample of this size. The curves are scaled to pass through everyone's probabilities `today`, if given."""
    listed = [*common.in_view(data, 5), *variable.readers[:1]]

    def sums(part: ChoiceData, probabilities: Array) -> Iterator[Sums]:
        yield part.weight, probabilities[listed]
        yield part.weight, probabilities[listed] * variable.values(part) * variable.situations(part)

    seed, changes = model.spec.model.options.seed, np.linspace(-span, span, STEPS) / 100
    sample = sample_for(data, () if today is None else sums(data, today), size, seed).of(data)
    intervals, usual = Intervals(World(model, sample), STEPS, progress), predicted(model, sample, progress)
    few = intervals.over(sample, sums(sample, usual))

    def at(step: int) -> Array:
        scaled = variable.set_to(sample, variable.values(sample) * (1 + changes[step] * variable.situations(sample)))
        return stacked(sample.shares(repredicted(model, sample, usual, scaled, progress)), few.shares(model, scaled))

    stacks, interpolated = along(model, sample, {variable.column}, at, f"Shares as {variable.label} changes", progress)
    if today is not None:
        stacks = stacks * data.shares(today) / np.maximum(stacks[STEPS // 2, 0], 1e-300)
        stacks /= stacks.sum(axis=-1, keepdims=True)
    shares, low, high = intervals.of(stacks.swapaxes(0, 1)).clip(0, 1)

    used = variable.situations(data)
    mean = float(np.average(np.nan_to_num(variable.values(data)[used]), weights=data.weight[used] + 1e-300))
    own = variable.readers[0] if len(variable.readers) == 1 else int(np.argmax(np.abs(shares[-1] - shares[0])))
    shown = sorted({own, *common.in_view(data, 5)})
    levels = floats(mean * (1 + changes))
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
    rows = tuple((float(changes[step]), levels[step], *floats(shares[step, shown])) for step in range(0, STEPS, 2))
    summary = (
        f"The share of {data.alternatives[own]} is {shares[STEPS // 2, own]:.1%} today. It would be "
        f"{shares[0, own]:.1%} with {variable.label} {span}% lower, and {shares[-1, own]:.1%} with it "
        f"{span}% higher."
    )
    if model.spec.model.influence:
        summary += " That is before people follow each other: a scenario adds the social multiplier."
    method = f"Weighted shares over {common.rows_used(sample, data)}, with availability as it is."
    method += " They are scaled to pass through today's shares over all of them." * (today is not None)
    method += f"{interpolated} {intervals.method(data)}"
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
