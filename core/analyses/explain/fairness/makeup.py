"""Who is in the sample, against who is in the population."""

from collections.abc import Mapping

import numpy as np

from core.analyses import common
from core.analyses.averages import Averages
from core.analyses.groups import Groups, picked
from core.data.choices import ChoiceData
from core.results import Axis, Bars, Chart, Column, InputError, Table, floats
from core.results.words import listing

_COLUMNS = (
    Column("group", "Group", "text"),
    Column("sample", "Sample", "percent", "The group's weighted share of the choices in the data."),
    *common.interval("percent"),
    Column("population", "Population", "percent", "The share that you entered, scaled so that they sum to 100%."),
    Column("weight", "Correcting weight", "fixed", "Multiply the group's weights by this to match the population."),
)


def as_shares(value: object) -> object:
    """The command line gives text: `Woman=51,Man=49`. Semicolons part names that hold commas."""
    if not isinstance(value, str):
        return value
    pairs = (part.rpartition("=") for part in value.split(";" if ";" in value else ",") if part.strip())
    return {name.strip(): share.strip().removesuffix("%") for name, _, share in pairs}


def makeup(data: ChoiceData, groups: Groups, entered: Mapping[str, float]) -> tuple[str, tuple[Chart | Table, ...]]:
    """Over the groups that have a share, since no census has one for a blank."""
    places = [picked(name, {each: g for g, each in enumerate(groups.names)}, "group") for name in entered]
    given = np.bincount(places, list(entered.values()), len(groups.names))
    kept = np.flatnonzero(given > 0)
    if len(kept) < 2:
        raise InputError.of("Only one group has a population share.", f"Enter one for each of {listing(groups.names)}.")
    names, population = tuple(groups.names[g] for g in kept), given[kept] / given.sum()
    everyone = Averages(data, np.isin(groups.of, kept))
    sample, low, high = np.clip([everyone.interval(1.0 * (groups.of == g)) for g in kept], 0, 1).T
    weights = population / np.where(sample > 0, sample, np.nan)
    rows = tuple((name, *floats(row)) for name, *row in zip(names, sample, low, high, population, weights, strict=True))
    left_out = [name for name in groups.names if name not in names]
    note = f"Leaving out {listing(left_out)}, for which no share was entered." if left_out else ""
    at = np.arange(len(kept))
    chart = Chart(
        f"The sample against the population, by {groups.label}",
        Axis("Share", percent=True),
        Axis(groups.label, names),
        (
            Bars(floats(at - 0.19), floats(sample), 0.38, True, name="Sample"),
            Bars(floats(at + 0.19), floats(population), 0.38, True, name="Population", colour="muted"),
        ),
    )
    beyond = np.fmax(low - population, population - high)
    worst = int(np.argmax(np.nan_to_num(beyond, nan=-1)))
    text = "The sample's make-up is within chance of the population's."
    if beyond[worst] > 0:
        text = (
            f"The sample is unlike the population: {groups.label} is “{names[worst]}” in {sample[worst]:.1%} of the "
            f"choices, against {population[worst]:.1%} of the population. Weight the data before forecasting."
        )
    return f"{text} {note}".strip(), (chart, Table("makeup", "The sample's make-up", _COLUMNS, rows, note))
