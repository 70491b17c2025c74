"""Any column as a few groups of situations."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from core.data.choices import ChoiceData
from core.data.keys import distinct
from core.formula import Array, Labels, numeric, spelled
from core.results import InputError
from core.results.numbers import amount, with_unit
from core.results.words import choose_from
from core.spec import Setup
from core.spec.scope import Scope

MOST_GROUPS = 12
SMALL = 30  # people
_WHO = re.compile("^(sex|gender|fem|male|age|inc)", re.IGNORECASE)  # columns that are likelier groups than the rest
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Groups:
    label: str
    names: tuple[str, ...]
    of: Array  # each situation's position in the names


def between(low: float, high: float, unit: str) -> str:
    """Above one value and up to another; either may be infinite."""
    ends = (("over", low), ("up to", high))
    limits = (f"{word} {with_unit(amount(end), unit)}" for word, end in ends if np.isfinite(end))
    return " and ".join(limits) or "any value"


def picked(key: str, offered: Mapping[str, T], what: str) -> T:
    """What an option names; by default the first on offer."""
    if not offered:
        raise InputError.of(f"There is no {what}.")
    if key and key not in offered:
        remedy = choose_from(key, offered)
        raise InputError.of(f"There is no {what} called {key}.", remedy)
    return offered[key or next(iter(offered))]


def group_columns(data: ChoiceData, setup: Setup) -> dict[str, str]:
    """The labels of the columns that differ between situations and not within them; traits come first."""
    roles = setup.data
    barred = {roles.choice, roles.alternative, *roles.person, *roles.situation}
    found = {}
    for name in dict.fromkeys([*roles.traits, *roles.categorical, *Scope(setup, data.columns).known()]):
        if name not in barred and (name in data.columns or name in setup.variables):
            values = _values(data, setup, name)
            if values.ndim == 1 and (size := len(distinct(values)[1])) > 1:
                found[name] = (name not in roles.traits, not _WHO.match(name), size > MOST_GROUPS)
    return {name: setup.label(name) for name in sorted(found, key=found.__getitem__)}


def grouped(data: ChoiceData, setup: Setup, column: str, bands: int = 4) -> Groups:
    """Amounts fall into bands of about equal weight. Rare categories share one group, and so do blanks."""
    offered = {column: column} if _is_group(data, setup, column) else {n: n for n in group_columns(data, setup)}
    column = picked(column, offered, "column to group by")
    values = _values(data, setup, column)
    of, found = distinct(values)
    names = list(map(spelled, found))
    if len(found) > MOST_GROUPS:
        is_text = isinstance(values, Labels) and (bool(values.values) or np.isnan(values.numbers).mean() > 0.5)
        if is_text or column in setup.data.categorical:
            of, names = _commonest(of, names, data.weight)
        else:
            of, names = _banded(numeric(values), data.weight, bands, setup.note(column).unit)
    if (of < 0).any():
        of, names = np.where(of < 0, len(names), of), [*names, "(blank)"]
    return Groups(setup.label(column), tuple(names), of)


def _is_group(data: ChoiceData, setup: Setup, column: str) -> bool:
    return (column in data.columns or column in setup.variables) and _values(data, setup, column).ndim == 1


def _values(data: ChoiceData, setup: Setup, column: str) -> Array | Labels:
    value = data.evaluator().value(Scope(setup, data.columns).column(column, "the group"))
    return value if isinstance(value, Labels) else np.asarray(numeric(value), dtype=float)


def _commonest(of: Array, names: list[str], weight: Array) -> tuple[Array, list[str]]:
    sizes = np.bincount(of[of >= 0], weight[of >= 0], len(names))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: MOST_GROUPS - 1])
    place = np.append(np.full(len(names), len(kept)), -1)
    place[kept] = np.arange(len(kept))
    return place[of], [*(names[each] for each in kept), "(all others)"]


def _banded(values: Array, weight: Array, bands: int, unit: str) -> tuple[Array, list[str]]:
    known = np.isfinite(values)
    present = np.unique(values[known])
    cuts = quantiles(values[known], weight[known], np.arange(1, bands) / bands)
    cuts = np.maximum(cuts, present[min(1, len(present) - 1)])  # where most are 0, that is a band of its own
    edges = np.array([tidy(cut, (present[-1] - present[0]) / 500) for cut in cuts])
    # An edge with no value between it and the one before would leave an empty band.
    below, first = np.unique(np.searchsorted(present, edges), return_index=True)
    edges = edges[first[(below > 0) & (below < len(present))]]
    texts = list(map(amount, edges))
    names = ["all"]
    if texts:
        names = [f"under {texts[0]}", *(f"{a} to under {b}" for a, b in pairwise(texts)), f"{texts[-1]} or more"]
    return np.where(known, np.searchsorted(edges, values, "right"), -1), [
        name + f" ({unit})" * bool(unit) for name in names
    ]


def quantiles(values: Array, weight: Array, shares: Array) -> Array:
    """Weighted, and always values that occur."""
    return np.quantile(values, shares, weights=weight if weight.any() else None, method="inverted_cdf")


def tidy(value: float, within: float) -> float:
    """The number with the fewest digits that is so close to the value."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return next(each for each in rounded if abs(each - value) <= within)
