"""Aggregate point elasticities, Σ w x ∂P/∂x ÷ Σ w P, of each share in each amount that the model reads."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.regimes import in_words, regimes
from core.analyses.uncertainty.intervals import Intervals
from core.analyses.uncertainty.sampling import Sample, Sums, sample_for
from core.analyses.variables import NO_AMOUNT, Variable, is_flag, variables
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import Axis, Cells, Chart, Column, Finding, InputError, Progress, Table, floats
from core.spec.base import Frozen
from core.study.predicting import predicted, repredicted
from core.study.scenarios.world import World
from core.study.study import Study

_NUDGE = 1e-6
_MANY = 30  # alternatives


class Options(Frozen):
    rows: Annotated[int, Field(ge=0)] = Field(
        0, title="Choices to average over", description="By default all of them, or a sample if there are very many."
    )
    alternatives: Annotated[int, Field(ge=0)] = Field(
        0, title="Alternatives to list", description="How many of the most chosen; by default all, or 6 of very many."
    )


def _elasticities(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, data = study.choice_model(name), study.choices()
    shown = common.largest(data, options.alternatives or (_MANY if len(data.codes) <= _MANY else 6))
    amounts = variables(model, data, study.setup, shown)
    if not amounts:
        raise InputError(NO_AMOUNT)

    known = regimes(model, data, study.setup, [each for each in amounts if not is_flag(each, data)])
    priced = [(each.label, known[each.key]) for each in amounts if each.key in known and known[each.key].typical]
    caution = in_words(priced, "here those rise by 1% too. The sensitivity curve changes only what the others pay")

    final = options.rows or common.affordable(model, data, len(amounts), 1.2e8, 2000)

    def work(size: int) -> Finding:
        sums = _sums(model, data, amounts, shown, progress) if size == final and not options.rows else ()
        taken = sample_for(data, sums, size, model.spec.model.options.seed)
        finding = _finding(model, data, taken, amounts, shown, progress)
        return replace(finding, summary=finding.summary + caution)

    return common.refined(model, data, len(amounts), final, progress, work)


def _sums(
    model: FittedModel, data: ChoiceData, amounts: list[Variable], shown: list[int], progress: Progress
) -> Iterator[Sums]:
    """Roughly each situation's part in each share, and in its response to each amount."""
    today = predicted(model, data, progress)
    yield data.weight, today[shown]
    for each in amounts:
        yield data.weight, today[shown] * each.values(data) * today[list(each.readers)].sum(axis=0)


def _finding(
    model: FittedModel, data: ChoiceData, taken: Sample, amounts: list[Variable], shown: list[int], progress: Progress
) -> Finding:
    sample = taken.of(data)
    intervals = Intervals(World(model, sample), 2 * len(amounts), progress)
    usual = predicted(model, sample, progress)
    values, errors = np.empty((2, len(amounts), len(data.codes)))
    for number, variable in enumerate(amounts):
        progress.report(f"Changing {variable.label}", number / len(amounts))
        nudged = _nudged(variable, sample)
        after = repredicted(model, sample, usual, nudged, progress)
        values[number] = _relative(sample.shares(after), sample.shares(usual))
        few = intervals.over(sample, ((sample.weight, each[shown]) for each in (usual, after - usual)))
        of_parameters = intervals.error(_relative(few.shares(model, nudged), few.shares(model, sample)))
        residuals = (after - usual) / _NUDGE - values[number, :, None] * usual
        of_sample = taken.error(data, residuals) / np.maximum(sample.shares(usual), 1e-300)
        errors[number] = np.hypot(of_parameters, of_sample)

    table = _table(data, amounts, shown, values, errors)
    top = [j for j in common.largest(data, 6 if len(shown) > common.MOST_SHOWN else len(shown)) if j in shown]
    rising = [number for number, each in enumerate(amounts) if not is_flag(each, data)] or list(range(len(amounts)))
    drawn = [number for number in rising if set(amounts[number].readers) & set(top)] or rising
    chart = Chart(
        "% change in share for a 1% rise" + f": the {len(top)} most chosen" * (len(top) < len(data.codes)),
        Axis("Share of", tuple(data.alternatives[j] for j in top)),
        Axis("A 1% rise in", tuple(amounts[number].label for number in drawn)),
        (Cells(tuple(floats(values[number, top]) for number in drawn)),),
    )
    method = f"Weighted point elasticities over {common.rows_used(sample, data)}."
    method += " Any interval allows for the error of that sample." * (len(sample) < len(data))
    method += f" {intervals.method(data)}"
    summary = _summary(
        data, [(amounts[number], values[number], errors[number]) for number in rising], shown, intervals.name
    )
    summary += f" Only the {len(shown)} most chosen alternatives are listed." * (len(shown) < len(data.codes))
    if model.spec.model.influence:
        summary += " They come before people follow each other: a scenario adds the social multiplier."
    return Finding("Elasticities", summary, (chart, table), method)


def individual(model: FittedModel, variable: Variable, data: ChoiceData, usual: Array) -> Array:
    """(alternatives, situations): the elasticity of each of the `usual` probabilities; NaN where that is 0."""
    return _relative(repredicted(model, data, usual, _nudged(variable, data), Progress()), usual)


def _nudged(variable: Variable, data: ChoiceData) -> ChoiceData:
    return variable.set_to(data, variable.values(data) * (1 + _NUDGE), nudge=True)


def _relative(after: Array, before: Array) -> Array:
    return (after - before) / np.where(before > 0, before, np.nan) / _NUDGE


def _table(data: ChoiceData, amounts: list[Variable], shown: list[int], values: Array, errors: Array) -> Table:
    labelled = any(not variable.label.startswith(variable.column) for variable in amounts)
    columns = (
        Column("variable", "Column", "text", "The column that rises by 1%."),
        *[Column("label", "Meaning", "text")] * labelled,
        common.ALTERNATIVE,
        Column("kind", "Kind", "text", "Direct: in the alternative's own utility. Cross: in a rival's."),
        Column(
            "elasticity", "Elasticity", tip="The % change in the alternative's share for a 1% rise in the variable."
        ),
        common.LOW,
        common.HIGH,
    )
    rows = tuple(
        (
            *(variable.key, variable.label)[: 1 + labelled],
            data.alternatives[j],
            "direct" if j in variable.readers else "cross",
            *floats((value[j], value[j] - common.Z * error[j], value[j] + common.Z * error[j])),
        )
        for variable, value, error in zip(amounts, values, errors, strict=True)
        for j in shown
    )
    return Table("elasticities", "Elasticities", columns, rows)


def _summary(data: ChoiceData, found: list[tuple[Variable, Array, Array]], shown: list[int], called: str) -> str:
    own = [each for each in found if len(each[0].readers) == 1] or found
    effects = [(each, j) for each in own for j in each[0].readers if j in shown and np.isfinite(each[1][j])]
    if not effects:
        return "None of these amounts moves a share."
    (variable, value, error), j = max(effects, key=lambda effect: abs(effect[0][1][effect[1]]))
    ends = sorted(np.sign(value[j]) * (value[j] + common.Z * error[j] * np.array([-1, 1])))
    interval = f" ({called} {ends[0]:.2f} to {ends[1]:.2f})" if error[j] > 0 else ""
    text = (
        f"The strongest direct effect: a 1% rise in {variable.label} {'lowers' if value[j] < 0 else 'raises'} the "
        f"share of {data.alternatives[j]} by {abs(value[j]):.2f}%{interval}."
    )
    rivals = [other for other in shown if other != j and value[other] * value[j] < 0]
    if rivals:
        rival = max(rivals, key=lambda other: abs(value[other]))
        text += f" In turn, {data.alternatives[rival]} {'gains' if value[j] < 0 else 'loses'} {abs(value[rival]):.2f}%."
    return text + "\nThese are per cent of a share, not percentage points, and they hold for small changes."


def without_slopes(model: FittedModel) -> str:
    if not model.spec.model.family.smooth:
        return (
            "Trees predict in steps, so a small change moves nothing and every elasticity would be 0. "
            "The sensitivity curve shows what larger changes do."
        )
    return common.unconverged(model)


ELASTICITIES = Analysis(
    "elasticities", "Elasticities", "How strongly do shares respond?", Options, _elasticities, without_slopes
)
