"""LIME for one choice: a linear model of the prediction among made-up choices that are near it."""

import importlib
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import focus, views
from core.analyses.explain.inputs import Input, of_mixtures
from core.analyses.groups import between
from core.formula import Array
from core.results import Axis, Chart, Column, Finding, InputError, Progress, Rule, Table, floats
from core.spec.base import Frozen
from core.study.study import Study

_BACKGROUND = 2000
_FEW = 12  # distinct values, up to which an amount is drawn from those values alone
_POOR = 0.5


class Options(Frozen):
    row: focus.Row = 0
    alternative: focus.Alternative = ""
    samples: Annotated[int, Field(ge=100, le=100_000)] = Field(
        5000, title="Samples", description="How many made-up choices the local model is fitted to."
    )


def _lime(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    from lime.lime_tabular import LimeTabularExplainer

    model = study.choice_model(name)
    one, row, j, among = focus.person(study.choices(), options.row, options.alternative)
    inputs = focus.inputs_of(study, name, among)
    own, background = inputs.values(one), inputs.background(_BACKGROUND)
    # lime takes no weights, so rows are repeated in proportion to theirs.
    drawn = np.searchsorted(background.weights.cumsum(), (np.arange(_BACKGROUND) + 0.5) / _BACKGROUND)
    read = [number for number, each in enumerate(inputs) if each.situations(one)[0]]
    if not read:
        raise InputError.of(f"The model reads no column of the alternatives in row {row:,}.", "Pick another row.")
    table = np.hstack([own, background.values[:, drawn]])[read]
    levels = {place: np.unique(table[place]) for place, i in enumerate(read) if _is_listed(inputs[i], table[place])}
    for place, values in levels.items():
        table[place] = np.searchsorted(values, table[place])

    def predict(samples: Array) -> Array:
        progress.report("Predicting the made-up choices")
        values = own.repeat(len(samples), axis=1)
        for place, column in enumerate(samples.T):
            values[read[place]] = levels[place][column.astype(int)] if place in levels else column
        return of_mixtures(model.probabilities(inputs.build(one, values, np.zeros(len(samples), dtype=int)))[j], "LIME")

    explainer = LimeTabularExplainer(  # a new one each time, since it draws from one random stream
        table[:, 1:].T,
        "regression",
        categorical_features=list(levels),
        feature_selection="none",
        random_state=inputs.seed % 2**32,
    )
    local = explainer.explain_instance(table[:, 0], predict, num_features=len(read), num_samples=options.samples)
    places, weights = map(np.array, zip(*local.local_exp[1], strict=True))
    keys, conditions = [inputs[read[place]].key for place in places], []
    for place in places:
        source = inputs[read[place]]
        if place in levels:
            conditions.append(f"{source.label} = {views.stated(source, one)}")
        else:
            edges = [-np.inf, *explainer.discretizer.mins[place][1:], np.inf]
            band = int(np.searchsorted(edges, table[place, 0]))
            low, high = (float(f"{edge:.4g}") for edge in edges[band - 1 : band + 1])
            conditions.append(f"{source.label} {between(low, high, source.unit)}")

    alternative, fit = one.alternatives[j], floats((local.score, local.local_pred[0], local.predicted_value))
    summary = (
        f"In row {row:,} the probability of {alternative} is {fit[2]:.1%}. Among similar choices, {conditions[0]} "
        f"matters most: it {'lowers' if weights[0] < 0 else 'raises'} that by {100 * abs(weights[0]):.1f} percentage "
        f"points.\nThe local model accounts for {fit[0]:.0%} of the variation nearby, and gives {fit[1]:.1%} here."
    )
    summary += " That is a poor fit, so rely on the SHAP waterfall instead." * (fit[0] < _POOR)
    columns = (
        views.VARIABLE,
        Column("condition", "In this row", "text", "The category, or the quarter of the data, that this row is in."),
        Column("weight", "Weight", tip="How much higher the probability is when this holds than when it does not."),
    )
    fit_columns = (
        Column("r_squared", "Local R²", "fixed", "The share of the variation nearby that the local model captures."),
        Column("local", "Local model", "percent", "The probability that the local model gives for this row."),
        Column("probability", "Model", "percent", "The probability that the model itself gives."),
    )
    parts = (
        _chart(row, alternative, conditions, weights),
        Table("fit", "Local fit", fit_columns, (fit,)),
        Table("weights", "Local weights", columns, tuple(zip(keys, conditions, floats(weights), strict=True))),
    )
    method = (
        f"LIME on one situation, row {row:,}, with {options.samples:,} samples drawn like "
        f"{len(background.weights):,} weighted training rows (seed {inputs.seed}). Amounts are cut at their quartiles, "
        f"and the row keeps its own choice set.{inputs.remark}"
    )
    return Finding("LIME for one row", summary, parts, method)


def _is_listed(source: Input, values: Array) -> bool:
    """Whether lime must treat it as categories. It would otherwise invent values in between, and it takes no blank."""
    return source.categorical or len(np.unique(values)) <= _FEW or bool(np.isnan(values).any())


def _chart(row: int, alternative: str, conditions: list[str], weights: Array) -> Chart:
    top, rest = views.ranked(np.abs(weights))
    return Chart(
        f"Row {row:,}: the local model",
        Axis(f"Effect on the probability of {alternative}", percent=True),
        Axis("", views.with_other(conditions, top, rest)),
        (Rule(0.0), *views.signed_bars(views.lumped(weights, top, rest))),
    )


LIME = Analysis(
    "lime",
    "LIME",
    "What drives the prediction among choices like this one?",
    Options,
    _lime,
    common.unconverged,
    {"alternative": focus.row_alternatives_menu},
    topic="person",
    load=lambda: importlib.import_module("lime.lime_tabular"),
)
