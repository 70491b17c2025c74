"""The numbers behind a chart, as a table with a row for each thing that it draws."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from itertools import zip_longest

from core.results import Axis, Bars, Cell, Cells, Chart, Column, Links, Mark, Rule, Strands, Surface, Table
from core.results.chart import Series

Record = Mapping[str, Cell]

_FIELDS = {"x": "x", "y": "y", "low": "From", "high": "To", "shades": "Shade", "rows": "Row", "texts": "Text"}


def plotted(chart: Chart) -> Table:
    records = [{"Series": _name(mark), **record} for mark in chart.marks for record in _records(mark)]
    keys = list(dict.fromkeys(key for record in records for key, value in record.items() if value != ""))
    axes = {"x": chart.x, "y": chart.y}
    along = "x" if chart.y.categories else "y"  # the axis of intervals and of bars' starts
    columns = []
    for key in keys:
        axis = axes.get(along if key in ("From", "To", "Start") else key, Axis())
        label = axis.label or ("Category" if axis.categories else key) if key in axes else key
        is_text = key in ("Series", "Text") or (key in axes and bool(axis.categories))
        columns.append(Column(key, label, "text" if is_text else "percent" if axis.percent else "number"))
    columns.sort(key=lambda column: column.style != "text" or column.key == "Text")  # names first
    rows = tuple(tuple(_named(record.get(each.key), axes.get(each.key)) for each in columns) for record in records)
    return Table("chart", chart.title, tuple(columns), rows)


def _name(mark: Mark) -> str:
    return mark.name if isinstance(mark, Series) else mark.label if isinstance(mark, Rule) else ""


def _named(value: Cell, axis: Axis | None) -> Cell:
    if axis and axis.categories and isinstance(value, int | float) and -0.5 <= value < len(axis.categories) - 0.5:
        return axis.categories[round(value)]
    return value


def _records(mark: Mark) -> Iterator[Record]:
    match mark:
        case Rule():
            yield from [{"x" if mark.vertical else "y": mark.at}] if mark.label else []
        case Bars():
            across, along = "yx" if mark.horizontal else "xy"
            for position, value, start in zip_longest(mark.positions, mark.values, mark.starts, fillvalue=""):
                yield {across: position, along: value, "Start": start}
        case Cells() | Surface():
            for row, values in enumerate(mark.values):
                for at, value in enumerate(values):
                    place = (mark.y[row], mark.x[at]) if isinstance(mark, Surface) else (row, at)
                    yield {"y": place[0], "x": place[1], "Value": value}
        case Strands():
            for line, values in zip(mark.rows or range(1, len(mark.ys) + 1), mark.ys, strict=True):
                yield from (
                    {"Row" if mark.rows else "Line": line, "x": a, "y": b} for a, b in zip(mark.x, values, strict=True)
                )
        case Links():
            for ends, text in zip_longest(mark.ends, mark.texts, fillvalue=""):
                yield {**dict(zip(("x", "y", "To x", "To y"), ends, strict=True)), "Text": text}
        case _:  # a list for each property
            lists = {each.name: getattr(mark, each.name) for each in fields(mark) if each.name != "key_ends"}
            lists = {_FIELDS.get(name, name): each for name, each in lists.items() if isinstance(each, tuple) and each}
            yield from (dict(zip(lists, values, strict=True)) for values in zip_longest(*lists.values()))
