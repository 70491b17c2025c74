"""A chart described as data: marks layered on two axes. NaN leaves a gap."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, SupportsFloat

Floats = tuple[float, ...]


def floats(values: Iterable[SupportsFloat]) -> Floats:
    return tuple(map(float, values))


def dodged(positions: Iterable[SupportsFloat], number: int, of: int, span: float = 0.8) -> Floats:
    """Where one of several series stands, when they share `span` around each position."""
    return tuple(float(each) + (number - (of - 1) / 2) * span / of for each in positions)


@dataclass(frozen=True)
class Axis:
    label: str = ""
    # Names for positions 0, 1, 2 ...; on a vertical axis the first is at the top.
    categories: tuple[str, ...] = ()
    percent: bool = False  # values are fractions, shown as percentages
    hidden: bool = False
    covers: Floats = ()  # values that it reaches whatever the marks do, so that two charts can match


@dataclass(frozen=True, kw_only=True)
class Series:
    name: str = ""  # its entry in the legend; none if empty
    # An index into the palette: an alternative's position, so that its colour is the same everywhere.
    colour: int | Literal["accent", "muted", "ink"] = "accent"  # ink stands out on top of other marks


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
    starts: Floats = ()  # each bar runs from its start to start + value: for stacks and waterfalls
    texts: tuple[str, ...] = ()  # written beside each horizontal bar
    kind: Literal["bars"] = "bars"


@dataclass(frozen=True)
class Points(Series):
    x: Floats
    y: Floats
    low: Floats = ()  # with `high`, a whisker along x
    high: Floats = ()
    kind: Literal["points"] = "points"


@dataclass(frozen=True)
class Dots(Series):
    """Many small dots, one for each row of the data."""

    x: Floats
    y: Floats
    shades: Floats = ()  # a value that colours each dot; NaN is grey
    key: str = ""  # what the shades are
    key_ends: tuple[str, ...] = ()  # words for the lowest and highest shade, in place of numbers
    rows: tuple[int, ...] = ()  # of the table, from 1: a click on a dot explains its row
    swarm: bool = False  # y is a category's position, and dots that would overlap spread around it
    kind: Literal["dots"] = "dots"


@dataclass(frozen=True)
class Strands(Series):
    """Many thin lines over the same x."""

    x: Floats
    ys: tuple[Floats, ...]
    rows: tuple[int, ...] = ()  # as for dots, one for each line
    kind: Literal["strands"] = "strands"


@dataclass(frozen=True)
class Rug:
    """Where the data lie: a tick for each value, along the foot of the plot."""

    x: Floats
    kind: Literal["rug"] = "rug"


@dataclass(frozen=True)
class Surface:
    """A heat map on two number axes, from pale to dark. One tuple for each y; x and y ascend."""

    x: Floats
    y: Floats
    values: tuple[Floats, ...]
    key: str = ""  # what the values are
    percent: bool = False
    covers: Floats = ()  # as for an axis
    kind: Literal["surface"] = "surface"


@dataclass(frozen=True)
class Cells:
    """A heat map on two category axes, coloured around zero. One tuple for each y category."""

    values: tuple[Floats, ...]
    covers: Floats = ()  # as for an axis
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


@dataclass(frozen=True)
class Segments(Series):
    """The roads of a map. A chart that has any is drawn on equal, hidden axes."""

    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    widths: Floats = ()  # in pixels; 1 if empty
    rows: tuple[int, ...] = ()  # from 1: what a click picks on each road, or at each start and then at each end
    kind: Literal["segments"] = "segments"


Mark = Segments | Line | Bars | Points | Dots | Strands | Rug | Surface | Cells | Rule | Boxes | Links


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    beside: bool = False  # it stands next to the chart before it
    alternative: str = ""  # whose probability its dots or lines show, which a click then explains
