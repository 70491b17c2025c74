"""What the engine hands to the window, the command line and reports: plain frozen values."""

from core.results.chart import (
    Axis,
    Bars,
    Boxes,
    Cells,
    Chart,
    Dots,
    Line,
    Links,
    Mark,
    Points,
    Rug,
    Rule,
    Segments,
    Strands,
    Surface,
    dodged,
    floats,
)
from core.results.finding import Finding
from core.results.problem import InputError, Problem, Repair
from core.results.progress import Cancelled, Progress, Step
from core.results.table import Cell, Column, Table

__all__ = [
    "Axis",
    "Bars",
    "Boxes",
    "Cancelled",
    "Cell",
    "Cells",
    "Chart",
    "Column",
    "Dots",
    "Finding",
    "InputError",
    "Line",
    "Links",
    "Mark",
    "Points",
    "Problem",
    "Progress",
    "Repair",
    "Rug",
    "Rule",
    "Segments",
    "Step",
    "Strands",
    "Surface",
    "Table",
    "dodged",
    "floats",
]
