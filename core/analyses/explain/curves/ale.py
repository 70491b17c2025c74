"""Accumulated local effects: each situation moves only a little from its own value, and the moves add up."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.curves import sweeps
from core.analyses.explain.curves.sweeps import Curve, Sweep
from core.analyses.explain.grid import Grid
from core.analyses.explain.probe import MENUS, Probe, Rows
from core.analyses.explain.variations import Variations
from core.formula import Array
from core.results import Axis, Chart, Finding, Progress, Table
from core.study.study import Study


class Options(sweeps.InputOptions):
    rows: Rows = 0


def _ale(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    probe = Probe(study, name)
    number, names = probe.number(options.input), probe.data.alternatives
    among, whole = probe.in_use(number), probe.grid(number, sweeps.STEPS)

    def work(size: int) -> Finding:
        situations = probe.sample(among, size)
        grid = probe.grid(number, sweeps.STEPS, situations)  # so that no interval is empty
        effects = _accumulated(probe, number, grid, situations, progress)
        j = probe.alternative(options.alternative, number, np.ptp(effects, axis=0))
        few = min(size, common.affordable(probe.model, probe.data, sweeps.STEPS, common.GLANCE * (1 + size / 2000), 10))
        changes = Sweep.of(probe, number, whole, probe.sample(among, few), progress).changes(j)
        curves = [Curve(names[k], k, effects[:, k]) for k in sorted({j, *probe.shown})]
        value = Axis("Probability, less its average", percent=True)
        parts: tuple[Chart | Table, ...] = (
            sweeps.curve_chart(f"Accumulated local effects of {grid.source.label}", grid, value, curves, changes),
            sweeps.curve_table("ale", "Accumulated local effects", grid, curves),
            *sweeps.change_table(grid, changes, names[j]),
        )
        first, last = sweeps.extremes(grid, effects[:, j])
        move, rate = effects[last, j] - effects[first, j], ""
        if abs(move) > 1 and not grid.categorical:  # different people make each step, so the sum can pass 100 points
            span = grid.points[last] - grid.points[first]
            step = float(f"{span / 10:.1g}")
            move, rate = move * step / span, f" for each {grid.words(step)} more, on average"
        summary = (
            f"{sweeps.between(grid, first, last)}, the probability of {names[j]} "
            f"{sweeps.points(move)}{rate}, among those who are really near each value."
        )
        method = f"Weighted, over {probe.rows_used(size, len(among))}, with availability as it is."
        method += f" Change points are from the partial dependence of {few:,} of them." * (not grid.categorical)
        return Finding("Accumulated local effects", summary + sweeps.change_sentence(grid, changes), parts, method)

    return probe.refined(6, len(among), options.rows, progress, work)


def _accumulated(probe: Probe, number: int, grid: Grid, situations: Array, progress: Progress) -> Array:
    """(points, alternatives), averaging 0 over the data. Step k runs from point k to the next."""
    edges, values = grid.points, grid.source.values(probe.data)[situations]
    inside = np.isin(values, edges) if grid.categorical else (values >= edges[0]) & (values <= edges[-1])
    situations, values = situations[inside], values[inside]
    # A situation on a point, as every category is, speaks for the steps on both sides of it.
    steps = np.concatenate([np.searchsorted(edges, values, side) - 1 for side in ("left", "right")])
    needed = (
        np.concatenate([np.ones(len(values), bool), np.isin(values, edges)]) & (steps >= 0) & (steps < len(edges) - 1)
    )
    steps, data = steps[needed], probe.data.take(np.tile(situations, 2)[needed])
    ends, sums = np.array([[edges[steps], edges[steps + 1]]]), np.zeros((len(edges), len(data.codes)))
    for rows in probe.pieces(data, number, 2, progress):
        lower, upper = Variations(probe.model, probe.inputs, data.take(rows)).swept([number], ends[..., rows])
        sums += (np.arange(len(edges))[:, None] == steps[rows] + 1) @ ((upper - lower) * data.weight[rows]).T
    weights = np.bincount(steps + 1, data.weight, len(edges))
    effects = np.cumsum(sums / np.where(weights > 0, weights, 1)[:, None], axis=0)
    return effects - grid.shares @ effects / grid.shares.sum()


ALE = Analysis(
    "ale",
    "Local effects",
    "What does an input do, without imagining trips that nobody makes?",
    Options,
    _ale,
    common.unconverged,
    MENUS,
)
