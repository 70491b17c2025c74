"""Charts that are hard to lay out: odd names, blanks, and crowds."""

import math

from core.results import Axis, Bars, Boxes, Cells, Chart, Line, Links, Points, Rule, floats

NAN = math.nan
NAMES = (
    "<b>x</b> a&b",
    "自家用車（運転者として）および同乗者としての利用を含む長い名前",
    "b_time_" * 8,
    "long words " * 7,
)
ZONES = tuple(f"Zone {n}" for n in range(200))
ROWS = floats(range(4))
CHARTS = {
    "points": Chart(
        "Coefficients <b>&",
        Axis("Estimate"),
        Axis(categories=NAMES),
        (Rule(0), Points(x=(1, -2, 0.5, NAN), y=ROWS, low=(0.5, -3, NAN, NAN), high=(2, -1, NAN, NAN))),
    ),
    "bars": Chart(
        "Shares",
        Axis(categories=NAMES),
        Axis("Share", percent=True),
        (Bars(name="Observed", positions=ROWS, values=(0.1, 0.4, NAN, 0.2)),),
    ),
    "many bars": Chart(
        "Zones", Axis(categories=ZONES), Axis(), (Bars(positions=floats(range(200)), values=floats(range(200))),)
    ),
    "lines": Chart(
        "Curves",
        Axis("Cost"),
        Axis("Share", percent=True),
        (
            *(
                Line(name=f"Mode {n}", colour=n, x=(0, 1e6, 2e6), y=(0, n / 12, NAN), low=(0, 0, NAN), high=(0, 1, NAN))
                for n in range(12)
            ),
            Rule(2e6, label="Today's average"),
            Rule(0.5, vertical=False, label="Target"),
        ),
    ),
    "cells": Chart(
        "Heat", Axis("Share", NAMES), Axis("Change", NAMES[:2]), (Cells(((1, -2, 0, NAN), (0.25, 0.5, 1, 2))),)
    ),
    "diagram": Chart(
        "Nests",
        Axis(hidden=True),
        Axis(hidden=True),
        (Links(((1.5, 1, 0, 0),), ("0.4",)), Boxes(x=(1.5, *ROWS), y=(1, 0, 0, 0, 0), texts=("Root", *NAMES))),
    ),
    "crowded diagram": Chart(
        "Nests",
        Axis(hidden=True),
        Axis(hidden=True),
        (
            Links(tuple((7.5, 1, n, 0) for n in range(16))),
            Boxes(x=floats((7.5, *range(16))), y=floats((1, *[0] * 16)), texts=ZONES[:17]),
        ),
    ),
    "empty": Chart("Nothing", Axis("x"), Axis("y"), (Line(x=(), y=()), Points(x=(NAN,), y=(NAN,)))),
    "flat": Chart("Flat", Axis(), Axis(), (Line(x=(3, 3), y=(-5331.252, -5331.252)),)),
}
MODES = tuple(f"Park and ride with the express coach, 高速バス {n}" for n in range(12))
_ROWS = Axis("Mode", tuple(f"{attribute} ({name})" for name in MODES for attribute in ("Time", "Cost")))
_PLACES = tuple(map(float, range(24)))
_LINES = tuple(Line((0, 1), (n, n + 1), name=name, colour=n) for n, name in enumerate(MODES))
CROWDED = {
    "heat": Chart("Heat", Axis("Share of", MODES), _ROWS, (Cells(((-0.5, 0.25) * 6,) * 24),)),
    "bars": Chart(
        "Bars",
        Axis("x"),
        _ROWS,
        tuple(Bars(_PLACES, (1,) * 24, 0.8, True, (n,) * 24, name=MODES[n], colour=n) for n in range(12)),
    ),
    "lines": Chart("Lines", Axis("x"), Axis("y"), (*_LINES, Points((0.5,), (3,), colour=2))),
}
