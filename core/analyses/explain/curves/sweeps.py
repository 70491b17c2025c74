"""What the curves over one input share: their options, the sweep itself, its marks and its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from core.analyses.explain.curves.changes import Change, appeal_sums, change_points, in_words
from core.analyses.explain.grid import Grid
from core.analyses.explain.probe import Probe
from core.analyses.explain.variations import Variations
from core.analyses.groups import Groups
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Axis, Bars, Chart, Column, Line, Mark, Progress, Rule, Table, dodged, floats
from core.spec.base import Frozen

STEPS = 31


class InputOptions(Frozen):
    input: str = Field("", title="Input", description="The column that changes; all else stays as it is.")
    alternative: str = Field(
        "", title="Alternative", description="By default the input's own, or the one that it moves most."
    )


@dataclass(frozen=True, eq=False)
class Sweep:
    """Some situations, each predicted with one input at every point of its grid."""

    grid: Grid
    data: ChoiceData
    totals: Array  # (groups, points, alternatives): weighted sums of the probabilities
    appeals: Array  # (points, alternatives)
    each: Array  # (points, situations): the probabilities of the alternative that was to be kept

    @classmethod
    def of(
        cls,
        probe: Probe,
        number: int,
        grid: Grid,
        situations: Array,
        progress: Progress,
        groups: Groups | None = None,
        keep: int | None = None,
    ) -> "Sweep":
        data, settings = probe.data.take(situations), grid.points[None, :, None]
        weights = data.weight[:, None] * (groups.of[situations, None] == range(len(groups.names)) if groups else 1)
        totals, sums, kept = np.zeros(()), np.zeros(()), [np.zeros((len(grid.points), 0))]
        for rows in probe.pieces(data, number, len(grid.points), progress):
            variations = Variations(probe.model, probe.inputs, data.take(rows))
            found = variations.swept([number], settings)
            if probe.model.fit.training:
                utilities = np.log(np.where(found > 0, found, np.nan))
            else:  # or the curvature of a nest or a mixture might pass for a bend
                utilities = variations.swept([number], settings, utilities=True)
            totals = totals + found @ weights[rows]
            sums = sums + appeal_sums(utilities, variations.usual[:, 0], data.weight[rows])
            kept += [] if keep is None else [found[:, keep].copy()]
        appeals = sums[1:] / np.where(sums[0] > 0, sums[0], np.nan)
        return cls(grid, data, np.moveaxis(totals, 2, 0), appeals, np.hstack(kept))

    @property
    def average(self) -> Array:
        """The partial dependence: (points, alternatives)."""
        return self.totals.sum(axis=0) / self.data.weight.sum()

    def changes(self, j: int) -> list[Change]:
        return [] if self.grid.categorical else change_points(self.grid.points, self.appeals[:, j], self.grid.shares)


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    colour: int
    values: Array  # at each point of the grid


def curve_chart(title: str, grid: Grid, value: Axis, curves: Sequence[Curve], changes: Sequence[Change]) -> Chart:
    if not grid.categorical:
        lines = (Line(grid.positions, floats(each.values), name=each.name, colour=each.colour) for each in curves)
        return Chart(title, grid.axis, value, (*rules(grid, changes), *lines, *grid.rug))
    width = 0.8 / len(curves)
    bars = (
        Bars(dodged(grid.positions, n, len(curves)), floats(each.values), width, name=each.name, colour=each.colour)
        for n, each in enumerate(curves)
    )
    return Chart(title, grid.axis, value, tuple(bars))


def rules(grid: Grid, changes: Sequence[Change]) -> list[Mark]:
    return [Rule(each.at, label=grid.words(each.at)) for each in changes]


def curve_table(name: str, title: str, grid: Grid, curves: Sequence[Curve]) -> Table:
    columns = (
        Column("value", grid.title, "text" if grid.categorical else "number"),
        Column("data", "Share of the data", "percent", "How much of the data is at this value, or nearest to it."),
        *(Column(f"curve_{each.name}", each.name, "percent") for each in curves),
    )
    numbers = np.column_stack([grid.shares, *(each.values for each in curves)])
    return Table(
        name, title, columns, tuple((cell, *floats(row)) for cell, row in zip(grid.cells, numbers, strict=True))
    )


def change_table(grid: Grid, changes: Sequence[Change], alternative: str) -> tuple[Table, ...]:
    slope = "The change in its utility, against its rivals', for one more unit."
    columns = (
        Column("at", grid.title),
        Column("before", "Slope before", tip=slope),
        Column("after", "Slope after", tip=slope),
        Column("step", "Step", tip="How far its utility jumps there."),
    )
    rows = tuple((each.at, each.before, each.after, each.step) for each in changes)
    return (Table("change_points", f"Change points for {alternative}", columns, rows),) * bool(rows)


def change_sentence(grid: Grid, changes: Sequence[Change]) -> str:
    if grid.categorical:
        return ""
    if not changes:
        return "\nThere is no change point: the effect on utility has no clear bend or step."
    return f"\nThe effect on utility {', and '.join(in_words(each, grid.words(each.at)) for each in changes)}."


def extremes(grid: Grid, curve: Array) -> tuple[int, int]:
    """The two points that a sentence compares: the ends, unless the curve goes much further in between."""
    if not grid.categorical and abs(curve[-1] - curve[0]) >= 0.7 * np.ptp(curve):
        return 0, len(curve) - 1
    first, last = sorted((int(np.argmin(curve)), int(np.argmax(curve))))
    return (first, last) if first < last else (0, len(curve) - 1)


def between(grid: Grid, first: int, last: int) -> str:
    return f"As {grid.source.label} goes from {grid.words(grid.points[first])} to {grid.words(grid.points[last])}"


def points(change: float) -> str:
    return (
        f"{'rises' if change > 0 else 'falls'} by {100 * abs(change):.1f} points"
        if abs(change) >= 5e-4
        else "stays put"
    )
