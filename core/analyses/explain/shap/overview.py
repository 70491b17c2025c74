"""SHAP over many choices: which inputs move the predictions most, for which alternative, and in which direction."""

from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import focus, views
from core.analyses.explain.shap.planning import BackgroundSize, Precision, Request, Rows, Scale
from core.analyses.explain.shap.values import Attribution, of_sample
from core.formula import Array
from core.models.contract import FittedModel
from core.models.utility.kernels.coalitions import load_coalitions
from core.results import Axis, Bars, Cell, Chart, Column, Dots, Finding, Points, Progress, Rule, Table, dodged, floats
from core.results.words import count, listing
from core.spec.base import Frozen
from core.study.fitting import fit_choices
from core.study.study import Study

_EACH = "other, on average"
_MOST_DOTS = 500  # for one input
_MEAN = "The average size of the input's contribution, whichever way it points."


class Options(Frozen):
    alternative: focus.Alternative = ""
    scale: Scale = "probability"
    rows: Rows = 0
    background: BackgroundSize = 0
    precision: Precision = "automatic"
    retrainings: Annotated[int, Field(ge=0, le=20)] = Field(
        0,
        title="Retrainings",
        description="Trains a learned model again with other seeds, to see the ranking vary.",
        json_schema_extra={"zero": "None"},
    )


def _shap(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, inputs, data = study.choice_model(name), focus.inputs_of(study, name), study.choices()
    j = focus.position(data, options.alternative, focus.explained(data))

    def write_up(found: Attribution) -> Finding:
        return _finding(model, found, j, found.mass[1:], "ensemble member")

    request = Request(options.rows, options.background, options.scale, options.precision)
    found = of_sample(model, inputs, request, progress, write_up)
    if not (options.retrainings and model.fit.training):
        return write_up(found)
    progress.show(write_up(found))
    masses = [found.mass[0]]
    for number in range(options.retrainings):
        part = progress.part(f"retraining {number + 1}", number, options.retrainings)
        reseeded = study.with_model(name, study.models[name].with_options(seed=inputs.seed + 1 + number))
        other = fit_choices(reseeded, name, part)
        masses.append(of_sample(other, inputs, request._replace(rows=len(found.rows)), part).mass[0])
    return _finding(model, found, j, np.array(masses), "training")


def _finding(model: FittedModel, found: Attribution, j: int, others: Array, kind: str) -> Finding:
    """`others` is the mass of each ensemble member or training, as `kind` says."""
    data = found.inputs.training
    shown, labels = focus.explained(data), [each.label for each in found.inputs]
    mass, varied = found.mass[0], others[:, shown].sum(axis=1)
    total = mass[shown].sum(axis=0)
    top, rest = views.ranked(total)
    ranks = (-varied).argsort(axis=1, kind="stable").argsort(axis=1) + 1

    moved = shown[int(mass[shown, top[0]].argmax())]
    summary = (
        f"{labels[top[0]]} matters most: on average it moves the {found.scale} of {data.alternatives[moved]} by "
        f"{found.amount(mass[moved, top[0]])}, up or down."
    )
    summary += f" Next: {listing([labels[number] for number in top[1:3]])}." * (len(top) > 1)
    summary += _as_a_whole(found, top[0])
    if len(others):
        first = (ranks[:, top[0]] == 1).sum()
        summary += f"\nIt comes first in {first} of {count(len(others), kind)}, each from another start."
    elif model.fit.training and model.has_utilities:
        summary += "\nA network's ranking can change with its seed; ask for retrainings to see by how much."
    parts = (
        _stacked(found, top, rest, varied, kind),
        _beeswarm(found, j),
        _by_alternative(found),
        _ranking(found, views.by_size(total), varied, ranks, kind),
        *_every_row(model, found),
    )
    return Finding("SHAP importance", summary, parts, found.method())


def _as_a_whole(found: Attribution, first: int) -> str:
    """A long column is ranked once for each alternative, so a trait may come first and yet matter less."""
    columns = np.array([each.column for each in found.inputs])
    if len(set(columns)) == len(columns):
        return ""
    sizes = {
        name: np.abs(found.values[..., columns == name].sum(axis=2)).sum(axis=1) @ found.rows.weight
        for name in dict.fromkeys(columns.tolist())
    }
    most = max(sizes, key=sizes.__getitem__)
    label = found.inputs.setup.label(most)
    return f" Over all the alternatives together, {label} matters most." * (most != columns[first])


def _typical(mass: Array, top: list[int], rest: list[int]) -> Array:
    """With the mean of the rest, since the sum of many small sizes would dwarf the largest."""
    return views.lumped(mass, top, rest) / np.array([1] * len(top) + [len(rest)] * bool(rest))


def _stacked(found: Attribution, top: list[int], rest: list[int], varied: Array, kind: str) -> Chart:
    data, labels = found.inputs.training, [each.label for each in found.inputs]
    shown = focus.explained(data)
    sizes = _typical(found.mass[0, shown], top, rest)
    places, starts = floats(range(sizes.shape[1])), sizes.cumsum(axis=0) - sizes
    marks: list[Bars | Points] = [
        Bars(places, floats(size), horizontal=True, starts=floats(start), name=data.alternatives[j], colour=j)
        for j, size, start in zip(shown, sizes, starts, strict=True)
    ]
    marks += views.ranges(_typical(varied, top, rest), kind)
    axis = Axis(f"Mean |SHAP| on {found.scale}, summed over alternatives", percent=found.on_probability)
    inputs = Axis("", views.with_other(labels, top, rest, _EACH))
    return Chart("What moves the predictions", axis, inputs, tuple(marks))


def _by_alternative(found: Attribution) -> Chart:
    data = found.inputs.training
    shown = common.largest(data, 4)
    mass = found.mass[0, shown]
    top, rest = views.ranked(mass.sum(axis=0))
    sizes, width = _typical(mass, top, rest), 0.8 / len(shown)
    places = range(sizes.shape[1])
    bars = (
        Bars(
            dodged(places, number, len(shown)), floats(sizes[number]), width, True, name=data.alternatives[j], colour=j
        )
        for number, j in enumerate(shown)
    )
    return Chart(
        "For each alternative" if len(shown) == len(data.codes) else f"For the {len(shown)} most chosen alternatives",
        Axis(f"Mean |SHAP| on {found.scale}", percent=found.on_probability),
        Axis("", views.with_other([each.label for each in found.inputs], top, rest, _EACH)),
        tuple(bars),
    )


def _beeswarm(found: Attribution, j: int) -> Chart:
    rows, inputs = found.rows, found.inputs
    top, rest = views.ranked(found.mass[0, j])
    drawn = np.flatnonzero(rows.available[j])
    drawn = drawn[:: 1 + (len(drawn) - 1) // _MOST_DOTS] if len(drawn) else drawn
    values, own = views.lumped(found.values[drawn, j], top, rest).T, inputs.values(rows)
    shades, used = np.full(values.shape, np.nan), np.ones(values.shape, dtype=bool)
    for place, number in enumerate(top):
        used[place] = inputs[number].situations(rows)[drawn]
        real = own[number, drawn][used[place] & ~np.isnan(own[number, drawn])]
        if len(real) and len(inputs[number].labels) <= 2:  # words have no high and low
            low, high = np.quantile(real, [0.05, 0.95])
            low, high = (low, high) if low < high else (real.min(), real.max())
            shades[place] = np.clip((own[number, drawn] - low) / (high - low or 1), 0, 1)
    labels = [each.label + (f" (high: {each.labels[1]})" if len(each.labels) == 2 else "") for each in inputs]
    places, dots = np.nonzero(used)
    marks = Dots(
        floats(values[used].tolist()),
        floats(places.tolist()),
        floats(shades[used].tolist()),
        "The input's value",
        ("Low", "High"),
        tuple((rows.first_rows[drawn][dots] + 1).tolist()),
        swarm=True,
    )
    return Chart(
        f"Choice by choice: {rows.alternatives[j]}",
        Axis(f"SHAP value on the {found.scale} of {rows.alternatives[j]}", percent=found.on_probability),
        Axis("", views.with_other(labels, top, rest)),
        (Rule(0.0), marks),
        alternative=rows.alternatives[j],
    )


def _ranking(found: Attribution, order: list[int], varied: Array, ranks: Array, kind: str) -> Table:
    data, inputs, mass = found.inputs.training, found.inputs, found.mass[0]
    shown, labelled = focus.explained(data), any(not each.label.startswith(each.column) for each in inputs)
    spread = (
        Column("low", "Lowest", tip=f"The smallest total of any {kind}."),
        Column("high", "Highest", tip=f"The largest total of any {kind}."),
        Column("best_rank", "Best rank", "count", f"Its highest place in any {kind}'s ranking."),
        Column("worst_rank", "Worst rank", "count", f"Its lowest place in any {kind}'s ranking."),
    )
    columns = (
        views.VARIABLE,
        *[views.MEANING] * labelled,
        *(Column(f"mean_{data.alternatives[j]}", data.alternatives[j], tip=_MEAN) for j in shown),
        Column("total", "Total", tip="The sum over the alternatives."),
        *(spread if len(varied) else ()),
    )
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (
            *(inputs[i].key, inputs[i].label)[: 1 + labelled],
            *floats([*mass[shown, i], mass[shown, i].sum()]),
            *(floats([varied[:, i].min(), varied[:, i].max()]) if len(varied) else ()),
            *((int(ranks[:, i].min()), int(ranks[:, i].max())) if len(varied) else ()),
        )
        for i in order
    )
    return Table("importance", f"Mean |SHAP| on {found.scale}", columns, rows)


def _every_row(model: FittedModel, found: Attribution) -> tuple[Table, Table]:
    shown, keys = focus.explained(found.inputs.training), np.array([each.key for each in found.inputs], dtype=object)
    numbers = np.repeat(found.rows.first_rows + 1, len(shown))
    names = np.tile(np.array(found.rows.alternatives, dtype=object)[shown], len(found.rows))
    base, values = found.base[:, shown].ravel(), found.values[:, shown].reshape(-1, len(keys))
    cells = numbers.repeat(len(keys)), names.repeat(len(keys)), np.tile(keys, len(base)), values.ravel()
    columns = [
        views.ROW,
        common.ALTERNATIVE,
        views.VARIABLE,
        views.SHAP_VALUE,
    ]
    errors = [] if found.errors is None else [found.errors[:, shown].ravel()]
    columns += [views.SAMPLING_ERROR] * len(errors)
    totals = (
        views.ROW,
        common.ALTERNATIVE,
        Column("base", "Base value", tip="The average prediction over the background, with this row's choice set."),
        Column(found.scale, found.scale.capitalize(), tip="The prediction: the base value plus every SHAP value."),
    )
    predicted = model.probabilities(found.rows) if found.on_probability else None
    prediction = base + values.sum(axis=1) if predicted is None else predicted[shown].T.ravel()

    def records(*arrays: Array) -> tuple[tuple[float | str, ...], ...]:
        return tuple(zip(*(each.tolist() for each in arrays), strict=True))

    return (
        Table("values", "Every SHAP value", tuple(columns), records(*cells, *errors)),
        Table("totals", "Base values and predictions", totals, records(numbers, names, base, prediction)),
    )


SHAP = Analysis(
    "shap",
    "SHAP",
    "Which inputs move the predictions most?",
    Options,
    _shap,
    common.unconverged,
    {"alternative": focus.alternatives_menu},
    topic="importance",
    load=load_coalitions,
)
