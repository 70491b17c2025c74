"""Two-way partial dependence: one alternative's share over every pair of values of two inputs."""

from itertools import product

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain.curves import sweeps
from core.analyses.explain.grid import Grid, rounded
from core.analyses.explain.probe import MENUS, Probe, Rows
from core.analyses.explain.variations import Variations
from core.formula import Array
from core.results import Axis, Cells, Chart, Column, Dots, Finding, InputError, Progress, Surface, Table, floats
from core.study.study import Study

_STEPS, _STEPS_BESIDE_CATEGORIES = 14, 8
_MOST_DOTS = 300
_DOTS = 5  # a colour that shows on both ends of the scale, in either theme


class Options(sweeps.InputOptions):
    second: str = Field("", title="Second input", description="The column that changes up the side of the map.")
    rows: Rows = 0


def _pairs(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    probe = Probe(study, name)
    first = probe.number(options.input)
    second = probe.number(options.second) if options.second else _partner(probe, first)
    if first == second:
        raise InputError.of("A map needs two different inputs.", "Choose another second input.")
    among = probe.in_use(first, second)
    across, up = (probe.grid(number, _STEPS, among) for number in (first, second))
    if across.categorical or up.categorical:
        across, up = (probe.grid(number, _STEPS_BESIDE_CATEGORIES, among) for number in (first, second))
    settings = np.array(list(product(up.points, across.points))).T[..., None]

    def work(size: int) -> Finding:
        data = probe.data.take(probe.sample(among, size))
        shares = np.zeros((settings.shape[1], len(data.codes)))
        for some in probe.pieces(data, first, len(shares), progress):
            found = Variations(probe.model, probe.inputs, data.take(some)).swept([second, first], settings)
            shares += found @ data.weight[some] / data.weight.sum()
        j = probe.alternative(options.alternative, first, np.ptp(shares, axis=0))
        alternative, surface = data.alternatives[j], shares[:, j].reshape(len(up.points), -1)
        columns = (
            *(
                Column(key, grid.title, "text" if grid.categorical else "number")
                for key, grid in (("second", up), ("first", across))
            ),
            Column("share", f"Share of {alternative}", "percent"),
        )
        rows = tuple(
            (*pair, float(share)) for pair, share in zip(product(up.cells, across.cells), surface.flat, strict=True)
        )
        parts = (
            _chart(probe, across, up, surface, alternative, among),
            Table("pairs", "Predicted shares", columns, rows),
        )
        method = f"Weighted means over {probe.rows_used(size, len(among))}, with all else as it is."
        return Finding("Two-way dependence", _summary(across, up, surface, alternative), parts, method)

    return probe.refined(settings.shape[1], len(among), options.rows, progress, work)


def _partner(probe: Probe, first: int) -> int:
    """The next input that varies: a bicycle's cost does not."""
    for number in (*range(first + 1, len(probe.inputs)), *range(first)):
        if len(probe.grid(number, _STEPS).points) > 1:
            return number
    return first


def _chart(probe: Probe, across: Grid, up: Grid, surface: Array, alternative: str, among: Array) -> Chart:
    title = f"Predicted share of {alternative}"
    if across.categorical or up.categorical:
        x, y = (
            grid.axis if grid.categorical else Axis(grid.title, tuple(map(rounded, grid.points)))
            for grid in (across, up)
        )
        return Chart(f"{title}, %", x, y, (Cells(tuple(map(floats, 100 * surface))),))
    rows = probe.sample(among, _MOST_DOTS)
    xs, ys = (grid.source.values(probe.data)[rows] for grid in (across, up))
    inside = (xs >= across.points[0]) & (xs <= across.points[-1]) & (ys >= up.points[0]) & (ys <= up.points[-1])
    marks = (
        Surface(across.positions, up.positions, tuple(map(floats, surface)), "Share", percent=True),
        Dots(floats(xs[inside]), floats(ys[inside]), name="Where the data lie", colour=_DOTS),
    )
    return Chart(title, across.axis, up.axis, marks)


def _summary(across: Grid, up: Grid, surface: Array, alternative: str) -> str:
    def place(cell: np.intp) -> str:
        y, x = divmod(int(cell), len(across.points))
        return (
            f"{surface[y, x]:.1%}, with {across.source.label} at {across.words(across.points[x])} and "
            f"{up.source.label} at {up.words(up.points[y])}"
        )

    first, last = sweeps.extremes(across, surface.mean(axis=0))
    moves = surface[:, last] - surface[:, first]
    most, least = (
        f"{sweeps.points(moves[y])} where {up.source.label} is {up.words(up.points[y])}"
        for y in (np.abs(moves).argmax(), np.abs(moves).argmin())
    )
    return (
        f"The predicted share of {alternative} runs from {place(surface.argmin())}, to {place(surface.argmax())}.\n"
        f"{sweeps.between(across, first, last)}, it {most}{f', and {least}' * (most != least)}."
    )


PAIRS = Analysis(
    "pairs",
    "Two inputs",
    "How do two inputs act together?",
    Options,
    _pairs,
    common.unconverged,
    {**MENUS, "second": lambda study, name: {"": "The next one"} | MENUS["input"](study, name)},
)
