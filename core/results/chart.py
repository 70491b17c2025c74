"""A chart described as data: marks layered on two axes. NaN leaves a gap."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, SupportsFloat

Floats = tuple[float, ...]


def floats(values: Iterable[SupportsFloat]) -> Floats:
    return tuple(map(float, values))


@dataclass(frozen=True)
class Axis:
    label: str = ""
    # Names for positions 0, 1, 2 ...; on a vertical axis the first is at the top.
    categories: tuple[str, ...] = ()
    percent: bool = False  # values are fractions, shown as percentages
    hidden: bool = False


@dataclass(frozen=True, kw_only=True)
class Series:
    name: str = ""  # its entry in the legend; none if empty
    # An index into the palette: an alternative's position, so that its colour is the same everywhere.
    colour: int | Literal["accent", "muted"] = "accent"


@dataclass(frozen=True)
class Line(Series):
    x: Floats
    y: Floats
    low: Floats = ()  # with `high`, a shaded band
    high: Floats = ()
    kind: Literal["line"] = "line"


@dataclass(frozen=True)
class Bars(Series):
    positions: Floats
    values: Floats
    width: float = 0.8
    horizontal: bool = False
    kind: Literal["bars"] = "bars"


@dataclass(frozen=True)
class Points(Series):
    x: Floats
    y: Floats
    low: Floats = ()  # with `high`, a whisker along x
    high: Floats = ()
    kind: Literal["points"] = "points"


@dataclass(frozen=True)
class Cells:
    """A heat map on two category axes, coloured around zero. One tuple for each y category."""

    values: tuple[Floats, ...]
    kind: Literal["cells"] = "cells"


@dataclass(frozen=True)
class Rule:
    """A thin reference line across the chart."""

    at: float
    vertical: bool = True
    label: str = ""
    kind: Literal["rule"] = "rule"


@dataclass(frozen=True)
class Boxes(Series):
    """The nodes of a diagram: boxed texts centred on points."""

    x: Floats
    y: Floats
    texts: tuple[str, ...]
    kind: Literal["boxes"] = "boxes"


@dataclass(frozen=True)
class Links:
    """The edges of a diagram, each (x0, y0, x1, y1), with an optional text half-way."""

    ends: tuple[tuple[float, float, float, float], ...]
    texts: tuple[str, ...] = ()
    kind: Literal["links"] = "links"


Mark = Line | Bars | Points | Cells | Rule | Boxes | Links


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
