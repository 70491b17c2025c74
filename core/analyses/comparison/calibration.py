"""Whether probabilities mean what they say, and which alternatives are mistaken for which."""

from collections.abc import Sequence

import numpy as np

from core.analyses import common
from core.analyses.comparison.ranking import MODEL
from core.data.choices import ChoiceData
from core.formula import Array
from core.results import Axis, Cell, Chart, Column, Line, Table, floats
from core.study.holdout import Trial

_BINS, _FEWEST = 10, 20
_MOST_CONFUSED = 6


def curves(trials: Sequence[Trial], test: ChoiceData, side: str) -> tuple[Chart, Table]:
    found = [binned(each.probabilities, test) for each in trials]
    lines = [
        Line(floats(given[given >= 0]), floats(chosen[given >= 0]), name=each.name, colour=number)
        for number, (each, (given, chosen)) in enumerate(zip(trials, found, strict=True))
    ]
    chart = Chart(
        f"Calibration on {side}",
        Axis("Probability that the model gave an alternative", percent=True),
        Axis("How often it was chosen", percent=True),
        (Line((0.0, 1.0), (0.0, 1.0), name="Perfect", colour="muted"), *lines),
    )
    columns = (
        Column("probability", "Probability given", "text"),
        *(
            Column(f"chosen_{each.name}", each.name, "percent", "How often such an alternative was chosen.")
            for each in trials
        ),
    )
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (f"{at / _BINS:.0%} to {(at + 1) / _BINS:.0%}", *floats(chosen[at] for _, chosen in found))
        for at in range(_BINS)
    )
    note = f"Over every available alternative. A band with fewer than {_FEWEST} cases is left blank."
    return chart, Table("calibration", "How often an alternative was chosen, by its probability", columns, rows, note)


def binned(probabilities: Array, test: ChoiceData) -> Array:
    """In each band, the mean probability and the share chosen: (2, bands)."""
    offered = test.available & (test.weight > 0)
    given, weight = probabilities[offered], np.broadcast_to(test.weight, offered.shape)[offered]
    chosen = test.picked[offered]
    band = np.searchsorted(np.linspace(0, 1, _BINS + 1)[1:-1], given)
    cases, total, *sums = (np.bincount(band, each, _BINS) for each in (None, weight, weight * given, weight * chosen))
    return np.array(sums) / np.where((total if test.counts else cases) >= _FEWEST, total, np.nan)


def confusion(trials: Sequence[Trial], test: ChoiceData, side: str) -> Table:
    shown = common.largest(test, len(test.codes) if len(test.codes) <= _MOST_CONFUSED + 1 else _MOST_CONFUSED)
    names = [test.alternatives[j] for j in shown] + ["all others"] * (len(shown) < len(test.codes))
    place, size = np.full(len(test.codes), len(shown)), len(names)
    place[shown] = np.arange(len(shown))
    rows: list[tuple[Cell, ...]] = []
    for each in trials:
        cells = place[test.chosen] * size + place[each.probabilities.argmax(axis=0)]
        counts = np.bincount(cells, test.fit_weight, size * size).reshape(size, size)
        rows += [(each.name, name, *floats(line)) for name, line in zip(names, counts, strict=True)]
    about = "The choices for which the model thought this alternative the likeliest."
    columns = (
        MODEL,
        Column("chosen", "Chosen", "text", "What people did choose."),
        *(Column(f"predicted_{name}", f"Predicted {name}", "count", about) for name in names),
    )
    note = (
        "A rare alternative is seldom the likeliest, even in a good model. Forecast with shares, not with these counts."
    )
    return Table("confusion", f"Confusion on {side}", columns, tuple(rows), note)
