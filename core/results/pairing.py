"""Two models' answers to one question, as one finding."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from core.results.chart import Axis, Cells, Chart, Surface
from core.results.extent import extent
from core.results.finding import Finding
from core.results.table import Table


def side_by_side(findings: Mapping[str, Finding]) -> Finding:
    """`findings` are by model. Charts stand in pairs on the same scales; tables are too wide for that."""
    first, second = findings.values()
    parts: list[Table | Chart] = []
    for one, other in zip_longest(first.parts, second.parts):
        if isinstance(one, Chart) and isinstance(other, Chart):
            one, other = _matched(one, other), replace(_matched(other, one), beside=True)
        for name, part in zip(findings, (one, other), strict=True):
            if isinstance(part, Table):
                part = replace(part, name=f"{name}: {part.name}")
            parts += [replace(part, title=f"{name}: {part.title}")] if part else []
    return Finding(
        first.title,
        "\n".join(f"{name}: {' '.join(each.summary.splitlines())}" for name, each in findings.items()),
        tuple(parts),
        "\n".join(f"{name}: {each.method}" for name, each in findings.items()),
        # Without repairs, since a repair is made to whichever model is selected.
        tuple(
            replace(problem, cause=f"{name}: {problem.cause}", repairs=())
            for name, each in findings.items()
            for problem in each.problems
        ),
        first.seconds + second.seconds,
    )


def _matched(chart: Chart, other: Chart) -> Chart:
    def widened(axis: Axis, its: Axis, horizontal: bool) -> Axis:
        alike = (axis.label, axis.percent) == (its.label, its.percent)
        apart = axis.hidden or axis.categories or its.categories
        return replace(axis, covers=extent(other, horizontal)) if alike and not apart else axis

    heat = tuple(_heat(other))
    marks = (replace(mark, covers=heat) if isinstance(mark, Cells | Surface) else mark for mark in chart.marks)
    return replace(chart, x=widened(chart.x, other.x, True), y=widened(chart.y, other.y, False), marks=tuple(marks))


def _heat(chart: Chart) -> Iterator[float]:
    for mark in chart.marks:
        if isinstance(mark, Cells | Surface):
            known = [value for row in mark.values for value in row if np.isfinite(value)]
            yield from (min(known), max(known)) if known else ()
