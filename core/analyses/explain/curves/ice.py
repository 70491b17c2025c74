"""Individual conditional expectation: one curve for each situation, as one input changes."""

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.curves import sweeps
from core.analyses.explain.curves.sweeps import Curve, Sweep
from core.analyses.explain.probe import MENUS, Probe, Rows
from core.analyses.groups import quantiles
from core.results import Axis, Chart, Finding, InputError, Line, Progress, Strands, Table, floats
from core.study.study import Study

_MOST_DRAWN = 100
_SPREAD = {"10th percentile": 0.1, "Median": 0.5, "90th percentile": 0.9}


class Options(sweeps.InputOptions):
    centred: bool = Field(
        False, title="Centred", description="Starts every curve at 0, so that only the differences in response show."
    )
    rows: Rows = 0


def _ice(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    probe = Probe(study, name)
    number = probe.number(options.input)
    grid, among = probe.grid(number, sweeps.STEPS), probe.in_use(number)
    glance = Sweep.of(probe, number, grid, probe.sample(among, 20), progress)
    j = probe.alternative(options.alternative, number, np.ptp(glance.average, axis=0))
    alternative, among = probe.data.alternatives[j], among[probe.data.available[j, among]]
    if not len(among):
        raise InputError.of(f"No situation has both {alternative} and {grid.source.label}.", "Choose another.")

    def work(size: int) -> Finding:
        sweep = Sweep.of(probe, number, grid, probe.sample(among, size), progress, keep=j)
        weight, changes = sweep.data.weight, sweep.changes(j)
        each = sweep.each - options.centred * sweep.each[0]
        average, drawn = sweep.data.shares(each), probe.sample(np.arange(size), _MOST_DRAWN)
        rows = tuple((sweep.data.first_rows[drawn] + 1).tolist())
        marks = (
            *sweeps.rules(grid, changes),
            Strands(grid.positions, tuple(map(floats, each.T[drawn])), rows, name="One choice", colour="muted"),
            Line(grid.positions, floats(average), name="Average", colour=j),
            *grid.rug,
        )
        value = f"{'Change in the probability' if options.centred else 'Probability'} of {alternative}"
        spread = np.array([quantiles(at, weight, np.array(list(_SPREAD.values()))) for at in each])
        curves = [
            Curve(label, j, curve) for label, curve in zip(("Average", *_SPREAD), (average, *spread.T), strict=True)
        ]
        title = f"Individual curves against {grid.source.label}"
        parts: tuple[Chart | Table, ...] = (
            Chart(title, grid.axis, Axis(value, percent=True), marks, alternative=alternative),
            sweeps.curve_table("ice", value, grid, curves),
            *sweeps.change_table(grid, changes, alternative),
        )
        first, last = sweeps.extremes(grid, average)
        moves, usual = each[last] - each[first], average[last] - average[first]
        low, high = 100 * quantiles(moves, weight, np.array([0.1, 0.9]))
        contrary = weight @ (moves * np.sign(usual) < -1e-3) / weight.sum()
        summary = (
            f"{sweeps.between(grid, first, last)}, the probability of {alternative} {sweeps.points(usual)} on average. "
            f"For 8 in 10 choices the change is between {low:+z.1f} and {high:+z.1f} points; "
            f"{contrary:.1%} move the other way."
        )
        method = (
            f"Over {probe.rows_used(size, len(among))}, with availability and all other inputs as they are. "
            f"{len(drawn)} of them are drawn; the average and the percentiles are weighted."
        )
        return Finding("Individual curves (ICE)", summary + sweeps.change_sentence(grid, changes), parts, method)

    return probe.refined(len(grid.points), len(among), options.rows, progress, work)


ICE = Analysis("ice", "Individual curves", "Does everyone respond alike?", Options, _ice, common.unconverged, MENUS)
