"""Average marginal effects: the change in each share for one more unit of an input, or for another category."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.curves import sweeps
from core.analyses.explain.grid import Grid
from core.analyses.explain.probe import Probe, Rows
from core.analyses.explain.views import MOST_INPUTS
from core.analyses.uncertainty.intervals import Intervals
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Axis, Cell, Chart, Column, Finding, InputError, Points, Progress, Rule, Table, floats
from core.spec.base import Frozen
from core.study.scenarios.world import World
from core.study.study import Study

_NUDGE = 1e-5  # standard deviations
_COLUMNS = (
    Column("input", "Input", "text"),
    Column("change", "Change", "text", "One more unit for everyone, or everyone in one category and not the other."),
    common.ALTERNATIVE,
    Column("effect", "Effect, points", tip="The change in the alternative's share, in percentage points."),
    common.LOW,
    common.HIGH,
)

Setting = Callable[[ChoiceData], ChoiceData]


class Options(Frozen):
    rows: Rows = 0


@dataclass(frozen=True, eq=False)
class _Contrast:
    number: int
    grid: Grid
    before: Setting
    after: Setting
    units: float = 1  # between the two
    categories: str = ""

    @property
    def typical(self) -> float:
        """The change that the chart shows, so that inputs in different units can be compared."""
        return 1 if self.categories else float(f"{self.grid.deviation:.1g}")

    def change(self, units: float) -> str:
        return self.categories or f"+{self.grid.words(units)}"


def _contrasts(probe: Probe) -> Iterator[_Contrast]:
    """Where the model has no slope, as in trees, the effect is over one standard deviation around each value."""
    read = probe.model.inputs(probe.data)
    for number, source in enumerate(probe.inputs):
        if not (source.situations(probe.data) & (probe.data.weight > 0) & np.isfinite(source.values(probe.data))).any():
            continue
        grid = probe.grid(number, 3)
        if grid.categorical:
            base = grid.points[0 if len(grid.points) == 2 else grid.shares.argmax()]
            before = partial(_set, probe, number, base)
            for level in grid.points[grid.points != base]:
                change = f"{source.text(base)} → {source.text(level)}"
                yield _Contrast(number, grid, before, partial(_set, probe, number, level), 1, change)
        else:
            nudge = probe.model.spec.model.family.smooth and any(read[j][source.column] for j in source.readers)
            lower, upper = (partial(_moved, grid, sign, nudge) for sign in (0 if nudge else -1, 1))
            yield _Contrast(number, grid, lower, upper, grid.deviation * (_NUDGE if nudge else 1))


def _set(probe: Probe, number: int, level: float, data: ChoiceData) -> ChoiceData:
    values = probe.inputs.values(data)
    values[number] = level
    return probe.inputs.build(data, values)


def _moved(grid: Grid, sign: int, nudge: bool, data: ChoiceData) -> ChoiceData:
    if not sign:
        return data
    values, half, (least, most) = grid.source.values(data), grid.deviation / 2, grid.points[[0, -1]]
    # Near an end of the data the span slides inwards, so that no time or cost turns negative.
    middle = np.maximum(np.minimum(values, most - half), least + half)
    moved = values + _NUDGE * grid.deviation if nudge else middle + sign * half
    return grid.source.set_to(data, np.where(grid.source.situations(data), moved, values), nudge)


def _marginal(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    probe = Probe(study, name)
    model, among = probe.model, probe.in_use()
    if not (contrasts := list(_contrasts(probe))):
        raise InputError.of("The model reads no column that varies.", "Add one to a utility.")

    def effects(shares: Callable[[ChoiceData], Array], data: ChoiceData) -> Iterator[Array]:
        usual = shares(data)
        for number, each in enumerate(contrasts):
            progress.report(f"Changing {each.grid.source.label}", number / len(contrasts))
            before = each.before(data)
            yield 100 * (shares(each.after(data)) - (usual if before is data else shares(before))) / each.units

    def work(size: int) -> Finding:
        data = probe.data.take(probe.sample(among, size))
        values = np.array(list(effects(lambda each: each.shares(model.probabilities(each)), data)))
        errors, method = np.full(values.shape, np.nan), f"Weighted means over {probe.rows_used(size, len(among))}."
        is_rough = size < probe.size(2 * len(contrasts), len(among), options.rows)
        if not is_rough:
            intervals = Intervals(World(model, data), len(contrasts), progress)
            few = intervals.over(data, [(data.weight, model.probabilities(data))])
            errors[:] = [intervals.error(each) for each in effects(lambda each: few.shares(model, each), data)]
            method += f" {intervals.method(probe.data)}"
        if not model.spec.model.family.smooth:
            method += " Trees have no slopes, so each effect is over one standard deviation around each value."
        return _finding(
            probe, contrasts, np.stack([values, values - common.Z * errors, values + common.Z * errors], -1), method
        )

    return probe.refined(2 * len(contrasts), len(among), options.rows, progress, work)


def _finding(probe: Probe, contrasts: list[_Contrast], effects: Array, method: str) -> Finding:
    """`effects` is (contrasts, alternatives, 3): each with its interval."""
    names = probe.data.alternatives
    own = [
        probe.alternative("", each.number, np.abs(found[:, 0])) for each, found in zip(contrasts, effects, strict=True)
    ]
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (each.grid.source.label, each.change(1), names[j], *floats(found[j]))
        for each, found, mine in zip(contrasts, effects, own, strict=True)
        for j in sorted({mine, *probe.shown})
    )
    typical = np.array([found[j] * each.typical for each, found, j in zip(contrasts, effects, own, strict=True)])
    order = np.argsort(-np.abs(typical[:, 0]), kind="stable")[: MOST_INPUTS + 1]
    labels = [f"{contrasts[n].grid.source.label}: {contrasts[n].change(contrasts[n].typical)}" for n in order]
    if len(contrasts) > MOST_INPUTS + 1:
        labels[-1] = f"Other (the largest of {len(contrasts) - MOST_INPUTS})"
    marks = []
    for j in sorted({own[n] for n in order}):
        places = [place for place, n in enumerate(order) if own[n] == j]
        x, low, high = map(floats, typical[order[places]].T)
        marks.append(Points(x, floats(places), low, high, name=names[j], colour=j))
    chart = Chart(
        "Effect of a typical change on the alternative that it concerns",
        Axis("Change in its share, percentage points"),
        Axis("", tuple(labels)),
        (Rule(0), *marks),
    )
    top, (effect, *ends) = contrasts[order[0]], typical[order[0]]
    low, high = sorted(np.sign(effect) * np.array(ends))  # of the rise or fall that the sentence names
    summary = (
        f"The largest effect is of {top.grid.source.label}: with a change of {top.change(top.typical)}, the share of "
        f"{names[own[order[0]]]} {sweeps.points(effect / 100)}"
        f"{f' (95% interval {low:z.1f} to {high:z.1f})' * bool(high > low)}.\n"
        "The table gives the effect of one more unit. The chart scales that up to a typical change, "
        "so that inputs in different units can be compared."
    )
    return Finding(
        "Marginal effects", summary, (chart, Table("marginal_effects", "Marginal effects", _COLUMNS, rows)), method
    )


MARGINAL = Analysis(
    "marginal_effects",
    "Marginal effects",
    "How many points of share does one more unit move?",
    Options,
    _marginal,
    common.unconverged,
)
