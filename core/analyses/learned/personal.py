"""Coefficients that follow from traits, and the value of time that they give each person."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast.money import one_of, units_per_hour
from core.analyses.tastes.people import named_by
from core.analyses.tastes.spread import SPREAD, histogram
from core.data.choices import ChoiceData
from core.data.keys import first_in_group
from core.formula import Array, Evaluator, derivative, names, parse
from core.models.contract import FittedModel, Learned
from core.results import Chart, Column, Finding, Progress, Table, floats
from core.results.words import listing
from core.spec import Setup
from core.study.study import Study

_MOST_VALUES = 4


def spread(study: Study, model: Learned, data: ChoiceData) -> tuple[list[str], list[Table | Chart]]:
    """Sentences, a table and charts; none unless the model gives each person coefficients."""
    coefficients = model.coefficients(data)
    if not coefficients:
        return [], []
    values = dict(_values_of_time(model, coefficients, study.setup))
    weight = data.weight / (1 if data.person is None else np.bincount(data.person)[data.person])
    rows, sentences, charts = [], [], []
    for name, each in (coefficients | values).items():
        known = np.isfinite(each) & (weight > 0)
        unknown = float(weight[~known].sum() / weight.sum())
        if unknown > 0.5:
            sentences.append(f"{name} can't be given: for most people, a higher cost does not lower utility.")
            continue
        levels = np.quantile(each[known], (0.05, 0.5, 0.95), weights=weight[known], method="inverted_cdf")
        low, median, high = floats(levels)
        rows.append((name, median, low, high, float(np.average(each[known] < 0, weights=weight[known]))))
        if name in values:
            middle, *ends = (f"{float(f'{level:.3g}'):,g}" for level in (median, low, high))
            text = f"{name}: the median is {middle}, and nine people in ten lie between {listing(ends)}."
            sentences.append(text + f" It leaves out the {unknown:.1%} who do not mind cost." * (unknown > 0))
            drawn = np.random.default_rng(0).choice(each[known], 50_000, p=weight[known] / weight[known].sum())
            charts += [histogram(f"How people differ: {name}", name, drawn, float(drawn.mean()))] if low < high else []
    columns = (
        common.PARAMETER,
        *SPREAD,
        Column("negative", "Negative", "percent", "The share of people for whom it is below zero."),
    )
    note = "" if values else "For values of time, mark a time and a cost in the Data tab, each with a linear term."
    return sentences, [Table("tastes", "How coefficients differ between people", columns, tuple(rows), note), *charts]


def _values_of_time(model: Learned, coefficients: dict[str, Array], setup: Setup) -> Iterator[tuple[str, Array]]:
    """The slope of utility in each time over its slope in cost; NaN for a person who does not mind cost."""
    spec, table = model.spec.model, model.table
    known = {**dict(zip(table.names, table.values, strict=True)), **coefficients} if table else coefficients
    found: dict[tuple[str, object], tuple[str, str, Array]] = {}
    for owner, text in spec.utilities.items():
        utility = parse(text)
        slopes = {name: derivative(utility, name) for name in sorted(names(utility) - spec.parameters.keys())}
        linear = {name: slope for name, slope in slopes.items() if names(slope) and names(slope) <= known.keys()}
        times, costs = ([name for name in linear if _kind(setup, name) == kind] for kind in ("time", "cost"))
        for time in times if len(costs) == 1 else ():
            pair = linear[time], linear[costs[0]]
            per_time, per_cost = (Evaluator(known.__getitem__).numbers(slope) for slope in pair)
            unit, factor = _unit(setup, time, costs[0])
            ratio = factor * per_time / np.where(per_cost < 0, per_cost, np.nan)
            if ratio.ndim:
                found.setdefault((time, pair), (owner, unit, ratio))
    for (time, _), (owner, unit, ratio) in list(found.items())[:_MOST_VALUES]:
        several = sum(other == time for other, _ in found) > 1
        yield f"Value of {setup.label(time)}" + f" for {owner}" * several + f" ({unit})", ratio


def _kind(setup: Setup, name: str) -> str:
    return setup.note(name).kind or name.lower()


def _unit(setup: Setup, time: str, cost: str) -> tuple[str, float]:
    money = setup.note(cost).unit or f"units of {setup.label(cost)}"
    period = setup.note(time).unit or f"unit of {setup.label(time)}"
    hourly = units_per_hour(period)
    return f"{money} per {'hour' if hourly else one_of(period)}", hourly or 1.0


def _personal(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model, data = study.choice_model(name), study.choices()
    assert isinstance(model, Learned)
    person = np.arange(len(data)) if data.person is None else data.person
    means = {key: np.bincount(person, each) / np.bincount(person) for key, each in model.coefficients(data).items()}
    means |= dict(_values_of_time(model, means, study.setup))
    keys, ids = named_by(study, np.atleast_2d(data.rows).max(axis=0)[first_in_group(person)])
    columns = (*keys, *(Column(key, key, tip="It follows from this person's traits.") for key in means))
    rows = tuple(zip(*ids, *map(floats, means.values()), strict=True))
    summary = (
        "These follow from each person's traits, never from their choices: people with the same traits share them."
    )
    method = "Where a person's traits differ between situations, their coefficients are averaged."
    return Finding("Each person", summary, (Table("people", "Each person's coefficients", columns, rows),), method)


def _obstacle(model: FittedModel) -> str:
    return "" if model.spec.model.options.family == "tastenet" else "No coefficient of this model follows from traits."


PERSONAL = Analysis("personal", "Each person", "What are each person's tastes?", common.NoOptions, _personal, _obstacle)
