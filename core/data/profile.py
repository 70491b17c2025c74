"""What a column holds, and how often each alternative is chosen. Only cells that count are described."""

from dataclasses import dataclass

import numpy as np

from core.data.choices import ChoiceData
from core.data.guess.facts import Value, value_counts
from core.data.guess.rows import Rows
from core.formula import Array, identity, is_missing, numeric, spelled
from core.results import Axis, Bars, Chart, floats
from core.results.numbers import brief
from core.results.words import count

_MOST_BARS = 15
_BINS = 30


@dataclass(frozen=True)
class Profile:
    figures: tuple[tuple[str, str], ...]  # each a name and its value as text
    note: str  # what is not counted
    chart: Chart | None


def profile(rows: Rows, name: str, in_use: Array) -> Profile:
    """A column over the rows in use, where its alternative is available, without its missing codes."""
    setup, column = rows.setup, rows.reader.column(name)
    counting = rows.counting(name) & in_use
    blank = is_missing(column) & counting
    values = column[counting & ~blank]
    uncounted = {
        "left out": int((~in_use).sum()),
        "where the alternative is not available": int((in_use & ~counting).sum()),
        "blank or missing": int(blank.sum()),
    }
    parts = [f"{count(number, 'row')} {why}" for why, number in uncounted.items() if number]
    note = f"Not counted: {'; '.join(parts)}." if parts else ""
    size = int((counting & ~blank).sum())
    figures = [("Values", f"{size:,}")]
    if not size:
        return Profile(tuple(figures), note, None)
    numbers = numeric(values)
    coded = name in setup.data.categorical or bool(np.isnan(numbers).any())
    unit = setup.note(name).unit
    title = setup.label(name) + (f" ({unit})" if unit else "")
    counts = value_counts(values) if coded or len(np.unique(numbers[:5000])) <= _MOST_BARS else {}
    if coded:
        figures.append(("Distinct", f"{len(counts):,}"))
    else:
        summary = {
            "Lowest": numbers.min(),
            "Median": np.median(numbers),
            "Mean": numbers.mean(),
            "Highest": numbers.max(),
        }
        figures += [(word, brief(float(value))) for word, value in summary.items()]
    if coded or 0 < len(counts) <= _MOST_BARS:
        return Profile(tuple(figures), note, _bars(title, counts, _level_names(rows, name)))
    return Profile(tuple(figures), note, _histogram(title, numbers))


def _level_names(rows: Rows, name: str) -> dict[Value, str]:
    """A missing code that is still there has been made a category."""
    names: dict[Value, str] = {identity(code): "unknown" for code in rows.setup.note(name).missing or ()}
    return {code: text for code, text in rows.survey.value_labels.get(name, {}).items() if code not in names} | names


def _bars(title: str, counts: dict[Value, int], names: dict[Value, str]) -> Chart:
    bars = [(names.get(value) or spelled(value), number) for value, number in counts.items()]
    if len(bars) > _MOST_BARS:
        bars.sort(key=lambda bar: -bar[1])
        rest = bars[_MOST_BARS - 1 :]
        bars[_MOST_BARS - 1 :] = [(count(len(rest), "other"), sum(number for _, number in rest))]
    levels, heights = Axis(title, tuple(text for text, _ in bars)), floats(number for _, number in bars)
    wordy = max(map(len, levels.categories)) > 4
    marks = (Bars(floats(range(len(bars))), heights, horizontal=wordy),)
    return Chart(title, Axis("Rows"), levels, marks) if wordy else Chart(title, levels, Axis("Rows"), marks)


def _histogram(title: str, numbers: Array) -> Chart:
    low, high = float(numbers.min()), float(numbers.max())
    width = (high - low) / _BINS
    if step := next((10.0**-digits for digits in range(3) if np.array_equal(numbers, numbers.round(digits))), 0):
        # So that each bar spans as many whole numbers, tenths or hundredths.
        low, width = low - step / 2, step * float(np.ceil(width / step - 1e-9))
    heights = np.bincount(np.minimum((numbers - low) / width, (high - low) / width * (1 - 1e-12)).astype(int))
    centres = low + width * (np.arange(len(heights)) + 0.5)
    return Chart(title, Axis(title), Axis("Rows"), (Bars(floats(centres), floats(heights), width * 0.92),))


def rows_in_use(data: ChoiceData, length: int) -> Array:
    """A mask of the table's rows that are part of the choice data."""
    used = np.zeros(length, dtype=bool)
    used[data.rows[data.rows >= 0]] = True
    return used


@dataclass(frozen=True)
class Share:
    alternative: str
    position: int
    chosen: int  # situations
    available: int
    share: float  # weighted


def choice_shares(data: ChoiceData) -> tuple[Share, ...]:
    chosen = np.bincount(data.chosen, minlength=len(data.codes)).tolist()
    each = zip(data.alternatives, chosen, data.available.sum(axis=1).tolist(), data.shares().tolist(), strict=True)
    return tuple(Share(name, at, times, offered, share) for at, (name, times, offered, share) in enumerate(each))


def shares_chart(shares: tuple[Share, ...]) -> Chart:
    """Of very many alternatives, those chosen most."""
    shown = shares if len(shares) <= _MOST_BARS else sorted(shares, key=lambda each: -each.share)[:_MOST_BARS]
    title = "Choice shares" if len(shown) == len(shares) else f"The {len(shown)} largest choice shares"
    colours = [each.position if shown is shares else 0 for each in shown]  # so many would repeat, and mean nothing
    bars = (Bars((float(at),), (each.share,), 0.62, True, colour=colours[at]) for at, each in enumerate(shown))
    names = Axis(categories=tuple(each.alternative for each in shown))
    return Chart(title, Axis("Share of choices", percent=True), names, tuple(bars))
