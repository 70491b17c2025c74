"""Charts that set scenarios, or models, side by side. Each series is (3, names): values with their intervals."""

from collections.abc import Sequence

from core.analyses.forecast.enumeration import percent
from core.formula import Array
from core.results import Axis, Bars, Chart, Points, Rule, dodged, floats

Series = Sequence[tuple[str, Array]]


def shares_chart(title: str, names: Sequence[str], series: Series) -> Chart:
    """The first series is in grey."""
    marks = tuple(
        Bars(
            dodged(range(len(names)), number, len(series)),
            floats(values),
            0.92 * 0.8 / len(series),
            horizontal=True,
            texts=tuple(map(percent, values)),
            name=name,
            colour=number - 1 if number else "muted",
        )
        for number, (name, (values, _, _)) in enumerate(series)
    )
    return Chart(title, Axis("Predicted share", percent=True), Axis(categories=tuple(names)), marks)


def changes_chart(title: str, across: Axis, names: Sequence[str], series: Series) -> Chart:
    marks = []
    for number, (name, figures) in enumerate(series):
        change, low, high = map(floats, figures)
        places = dodged(range(len(names)), number, len(series), 0.6)
        marks.append(Points(change, places, low, high, name=name, colour=number))
    return Chart(title, across, Axis(categories=tuple(names)), (Rule(0), *marks))


def points_chart(title: str, names: Sequence[str], series: Series) -> Chart:
    """Of changes in shares."""
    in_points = [(name, 100 * figures) for name, figures in series]
    return changes_chart(title, Axis("Change in share, percentage points"), names, in_points)
