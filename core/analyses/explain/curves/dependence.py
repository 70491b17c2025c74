"""Partial dependence: the predicted shares if everyone had the same value of one input, overall or by group."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.averages import Averages
from core.analyses.explain.curves import sweeps
from core.analyses.explain.curves.sweeps import Curve, Sweep
from core.analyses.explain.probe import MENUS, Probe, Rows
from core.analyses.groups import SMALL, Groups, group_columns, grouped
from core.formula import Array
from core.results import Axis, Chart, Finding, Progress, Table
from core.study.study import Study


class Options(sweeps.InputOptions):
    group: str = Field("", title="Group by", description="Draws one alternative's curve for each group of a column.")
    rows: Rows = 0


def _dependence(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    probe = Probe(study, name)
    number, names = probe.number(options.input), probe.data.alternatives
    grid, among = probe.grid(number, sweeps.STEPS), probe.in_use(number)
    groups = grouped(probe.data, study.setup, options.group) if options.group else None

    def work(size: int) -> Finding:
        situations = probe.sample(among, size) if groups is None else _from_each(probe, among, groups, size)
        sweep = Sweep.of(probe, number, grid, situations, progress, groups)
        average = sweep.average
        j = probe.alternative(options.alternative, number, np.ptp(average, axis=0))
        changes, (first, last) = sweep.changes(j), sweeps.extremes(grid, average[:, j])
        summary, title = sweeps.between(grid, first, last), f"Predicted shares against {grid.source.label}"
        used = probe.rows_used(len(situations), len(among))
        if groups is None:
            curves = [Curve(names[k], k, average[:, k]) for k in sorted({j, *probe.shown})]
            summary += (
                f", the predicted share of {names[j]} goes from {average[first, j]:.1%} to {average[last, j]:.1%}."
            )
        else:
            curves = list(_by_group(sweep, groups, groups.of[situations], j))
            title = f"Predicted share of {names[j]} against {grid.source.label}, by {groups.label}"
            summary += f", the predicted share of {names[j]} {_contrast(groups.label, curves, first, last)}."
            used += ", drawn from each group alike" * (len(situations) < len(among))
        parts: tuple[Chart | Table, ...] = (
            sweeps.curve_chart(title, grid, Axis("Predicted share", percent=True), curves, changes),
            sweeps.curve_table("dependence", "Predicted shares", grid, curves),
            *sweeps.change_table(grid, changes, names[j]),
        )
        method = f"Weighted means over {used}, with availability and all other inputs as they are."
        return Finding("Partial dependence", summary + sweeps.change_sentence(grid, changes), parts, method)

    return probe.refined(len(grid.points), len(among), options.rows, progress, work)


def _from_each(probe: Probe, among: Array, groups: Groups, size: int) -> Array:
    """As many from a small group as from a large one, since each has a curve of its own."""
    if size >= len(among):
        return among
    each = max(size // len(groups.names), 1)
    return np.concatenate([probe.sample(among[groups.of[among] == g], each) for g in range(len(groups.names))])


def _by_group(sweep: Sweep, groups: Groups, of: Array, j: int) -> Iterator[Curve]:
    for g, name in enumerate(groups.names):
        if (members := Averages(sweep.data, of == g)).choices:
            curve = sweep.totals[g, :, j] / sweep.data.weight[of == g].sum()
            yield Curve(name + " (few people)" * (members.people < SMALL), g, curve)


def _contrast(label: str, curves: list[Curve], first: int, last: int) -> str:
    moves = sorted(((each.values[last] - each.values[first], each.name) for each in curves), key=lambda m: -abs(m[0]))
    most, least = (f"{sweeps.points(move)} where {label} is “{name}”" for move, name in (moves[0], moves[-1]))
    return most if len(moves) == 1 else f"{most}, the most of any group, and {least}, the least"


DEPENDENCE = Analysis(
    "dependence",
    "Partial dependence",
    "What would the shares be if everyone had the same value?",
    Options,
    _dependence,
    common.unconverged,
    {**MENUS, "group": lambda study, name: {"": "Nothing"} | group_columns(study.choices(), study.setup)},
)
