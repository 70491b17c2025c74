"""Integrated gradients, DeepLIFT and saliency: what a network's own slopes say about its inputs."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import focus, views
from core.analyses.explain.inputs import Inputs
from core.analyses.explain.networks.values import Method, Tracer, learned, not_a_network
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Axis, Bars, Cell, Chart, Column, Finding, InputError, Mark, Progress, Rule, Table, floats
from core.results.words import count, listing
from core.spec.base import Frozen
from core.study.study import Study

_TITLES: dict[Method, str] = {
    "integrated_gradients": "Integrated gradients",
    "deeplift": "DeepLIFT",
    "saliency": "Saliency",
}
_BUDGET, _MOST_ROWS = 3e7, 500

Row = Annotated[
    int,
    Field(
        ge=0,
        title="Row",
        description="One row, as numbered in the preview; by default a sample of them all.",
        json_schema_extra={"zero": "A sample"},
    ),
]


class Options(Frozen):
    alternative: focus.Alternative = ""
    row: Row = 0
    background: Annotated[int, Field(ge=1, le=1000)] = Field(
        16, title="Background", description="How many training rows serve as baselines."
    )


class PathOptions(Options):
    steps: Annotated[int, Field(ge=2, le=1000)] = Field(
        8, title="Steps", description="Pieces of the path from a baseline to the row: more are slower and more exact."
    )


@dataclass(frozen=True)
class _Traced:
    method: Method
    inputs: Inputs
    rows: ChoiceData
    j: int
    row: int  # 0 for a sample
    values: Array  # (the ensemble and then any members, inputs, rows)

    @property
    def sizes(self) -> Array:
        """(layers, inputs): with their signs for one row."""
        if self.row:
            return self.values[..., 0]
        return np.average(np.abs(self.values), axis=-1, weights=self.rows.weight + 1e-300)


def _trace(method: Method, study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, data, steps = learned(study.choice_model(name)), study.choices(), getattr(options, "steps", 1)
    if options.row:
        rows, _, j, among = focus.person(data, options.row, options.alternative)
    else:
        among = focus.explained(data)
        j = focus.position(data, options.alternative, among)
        passes = 1 if method == "saliency" else options.background * (2 * steps + 2)
        size = min(common.affordable(model, data, passes, _BUDGET, fewest=20), _MOST_ROWS)
        rows = common.sampled(data.take(np.flatnonzero(data.available[j])), size, model.spec.model.options.seed)
        if not len(rows):
            raise InputError.of(f"{data.alternatives[j]} is never available.", "Choose another alternative.")
    inputs = focus.inputs_of(study, name, among)
    tracer, background = Tracer(model, inputs, j, method, steps), inputs.background(options.background)
    due = time.monotonic() + 0.5
    for values in tracer.growing(rows, background, progress):
        found = _Traced(method, inputs, rows.take(slice(values.shape[-1])), j, options.row, values)
        if progress.watched and time.monotonic() > due and len(found.rows) < len(rows):
            progress.show(_finding(found, f"The first {count(len(found.rows), 'situation')}."))
            due = time.monotonic() + 2

    whose = f"one situation, row {options.row:,}" if options.row else common.rows_used(rows, data)
    how = f"{_TITLES[method]} of the probability of {data.alternatives[j]}, for {whose} (seed {inputs.seed}). "
    baselines = f"a weighted background of {count(len(background.weights), 'training row')}"
    if method == "saliency":
        how += f"An amount's slope is for one standard deviation, and a category's for its step from {baselines}."
        return _finding(found, how + inputs.remark)
    gaps = np.abs(model.probabilities(rows)[j] - tracer.base(rows, background) - values[0].sum(axis=0))
    how += f"The baselines are {baselines}, free of placeholders; each row keeps its own choice set. "
    how += f"The path is straight in the network's coded inputs, with {steps} steps. " * (steps > 1)
    how += f"Baseline plus attributions gives the prediction to within {100 * gaps.max():.2f} percentage points."
    how += " Only the most chosen alternatives' attributes are traced." * (not inputs.complete)
    return _finding(found, how + inputs.remark)


def _finding(found: _Traced, method: str) -> Finding:
    sizes, alternative = found.sizes, found.rows.alternatives[found.j]
    names = [_name(found, number) for number in range(len(found.inputs))]
    top, rest = views.ranked(np.abs(sizes[0]))
    amount = f"{100 * abs(sizes[0, top[0]]):.1f} percentage points"
    verb = ("raises" if sizes[0, top[0]] > 0 else "lowers") if found.row else "moves"
    step = "a typical step in it" if found.method == "saliency" else "it"
    summary = (
        f"{f'In row {found.row:,}' if found.row else 'On average'} the network leans most on {names[top[0]]}: "
        f"{step} {verb} the probability of {alternative} by {amount}."
    )
    summary += f" Next: {listing([names[number] for number in top[1:3]])}." * (len(top) > 1)
    members = sizes[1:]
    if len(members):
        first = int((np.abs(members).argmax(axis=1) == top[0]).sum())
        summary += f"\nIt comes first in {first} of the {len(members)} ensemble members, each from a different start."
    else:
        summary += (
            "\nThis is one network, and another seed may rank them differently. Train an ensemble to see a range."
        )

    noun = "slope" if found.method == "saliency" else "attribution"
    measure = noun.capitalize() if found.row else f"Mean |{noun}|"
    shown = views.lumped(sizes, top, rest)
    places = floats(range(shown.shape[1]))
    marks: list[Mark] = [Bars(places, floats(shown[0]), horizontal=True, colour=found.j), Rule(0)]
    columns = [views.VARIABLE, views.MEANING, Column("value", measure, "percent", "In points of probability.")]
    ranges = [members.min(axis=0), members.max(axis=0)] if len(members) else []
    if ranges:
        columns += [
            Column(key, label, "percent", f"The {label.lower()} value in any member of the ensemble.")
            for key, label in (("low", "Lowest"), ("high", "Highest"))
        ]
    chart = Chart(
        f"What the network leans on for {alternative}" + f", in row {found.row:,}" * bool(found.row),
        Axis(f"{measure} on the probability of {alternative}", percent=True),
        Axis("", views.with_other(names, top, rest)),
        (*marks, *views.ranges(shown[1:], "ensemble member")),
    )
    cells: tuple[tuple[Cell, ...], ...] = tuple(
        (found.inputs[i].key, names[i], *floats(each[i] for each in (sizes[0], *ranges)))
        for i in views.by_size(np.abs(sizes[0]))
    )
    table = Table("attributions", "Every input", tuple(columns), cells)
    return Finding(_TITLES[found.method], summary, (chart, table), method)


def _name(found: _Traced, number: int) -> str:
    source = found.inputs[number]
    return f"{source.label} = {views.stated(source, found.rows)}" if found.row else source.label


def _analysis(method: Method, question: str, options: type[Options] = Options) -> Analysis[Options]:
    menus = {"alternative": focus.alternatives_menu}
    return Analysis(
        method, _TITLES[method], question, options, partial(_trace, method), not_a_network, menus, topic="network"
    )


GRADIENTS = _analysis(
    "integrated_gradients", "Which inputs carry the network from a typical choice to this one?", PathOptions
)
DEEPLIFT = _analysis("deeplift", "Which inputs does the prediction trace back to, layer by layer?")
SALIENCY = _analysis("saliency", "To which inputs is the network most sensitive?")
