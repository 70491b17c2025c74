"""One choice as a waterfall: from the base value, input by input, to its prediction."""

import sys

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import focus, views
from core.analyses.explain.shap.exhaustive import Kernel
from core.analyses.explain.shap.planning import BackgroundSize, Precision, Request, Scale, planned
from core.analyses.explain.shap.sampled import SampledOrders
from core.analyses.explain.shap.values import Attribution, attribute
from core.models.utility.kernels.coalitions import load_coalitions
from core.results import Axis, Cell, Chart, Column, Finding, Progress, Rule, Table, floats
from core.spec.base import Frozen
from core.study.study import Study

_SLOW = 1e7  # logit probabilities


class Options(Frozen):
    row: focus.Row = 0
    alternative: focus.Alternative = ""
    scale: Scale = "probability"
    background: BackgroundSize = 0
    precision: Precision = "automatic"


def _waterfall(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, data = study.choice_model(name), study.choices()
    one, row, j, among = focus.person(data, options.row, options.alternative)
    inputs = focus.inputs_of(study, name, among)
    request = Request(1, options.background, options.scale, options.precision)
    route, background, _ = planned(model, inputs, request, progress)
    importing = isinstance(route, Kernel) and "shap" not in sys.modules  # which takes a second or two
    if progress.watched and (importing or route.work * len(background.weights) > _SLOW):
        progress.show(_finding(attribute(SampledOrders(route.game, 2), one, inputs.background(8)), row, j))
    return _finding(attribute(route, one, background), row, j)


def _finding(found: Attribution, row: int, j: int) -> Finding:
    one, values, base = found.rows, found.values[0, j], float(found.base[0, j])
    alternative, prediction = one.alternatives[j], base + float(values.sum())
    states = [views.stated(each, one) for each in found.inputs]
    names = [f"{each.label} = {state}" for each, state in zip(found.inputs, states, strict=True)]

    def level(value: float) -> str:
        return f"{value:z.1%}" if found.on_probability else f"{value:z.2f}"

    top, rest = views.ranked(np.abs(values))
    steps = views.lumped(values, top, rest)
    starts = base + steps.cumsum() - steps
    texts = [f"{100 * step:+z.1f}" if found.on_probability else f"{step:+z.2f}" for step in steps]
    bars = views.signed_bars(steps, starts, texts)
    chart = Chart(
        f"Row {row:,}: from the base value to the prediction",
        Axis(f"{found.scale.capitalize()} of {alternative}", percent=found.on_probability),
        Axis("", views.with_other(names, top, rest)),
        (Rule(base, label=f"base {level(base)}"), Rule(prediction, label=f"this row {level(prediction)}"), *bars),
    )

    errors = [] if found.errors is None else [found.errors[0, j]]
    columns = (
        views.VARIABLE,
        Column("state", "In this row", "text"),
        views.SHAP_VALUE,
        *[views.SAMPLING_ERROR] * len(errors),
    )
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (found.inputs[i].key, states[i], *floats(each[i] for each in (values, *errors)))
        for i in views.by_size(np.abs(values))
    )
    note = f"The base value {level(base)} and these add up to {level(prediction)}."
    summary = (
        f"In row {row:,}, where {one.alternatives[one.chosen[0]]} was chosen, the {found.scale} of {alternative} is "
        f"{level(prediction)}, against {level(base)} for an average choice among the same alternatives."
    )
    for word, i, sign in (("raises", values.argmax(), 1), ("lowers", values.argmin(), -1)):
        summary += f" {names[i]} {word} it most, by {found.amount(abs(values[i]))}." * bool(sign * values[i] > 0)
    table = Table("contributions", f"Contributions to {alternative}", columns, rows, note)
    return Finding("SHAP for one row", summary, (chart, table), found.method(f"one situation, row {row:,}"))


SHAP_ROW = Analysis(
    "shap_row",
    "SHAP waterfall",
    "How does each input add up to this row's prediction?",
    Options,
    _waterfall,
    common.unconverged,
    {"alternative": focus.row_alternatives_menu},
    topic="person",
    load=load_coalitions,
)
