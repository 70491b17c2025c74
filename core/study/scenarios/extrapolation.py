"""Where a scenario takes an amount outside the range that the model was estimated on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.formula import Array
from core.results import Problem
from core.results.numbers import quantity
from core.results.words import count
from core.spec import Setup
from core.spec.families import MOST_DISTINCT
from core.study.scenarios.amounts import felt, note_of
from core.study.scenarios.world import World


class Excursion(NamedTuple):
    outside: Array  # a mask of situations
    advice: Problem


def excursions(
    today: World, world: World, setup: Setup, name: str, positions: Sequence[int], cells: Array
) -> Iterator[Excursion]:
    """Of the values in these cells, below and above the range of each alternative's own in the estimation data."""
    surveyed = today.data.alternatives
    parents = {j: world.like.get(world.data.alternatives[j], world.data.alternatives[j]) for j in positions}
    homes = {j: surveyed.index(parent) for j, parent in parents.items() if parent in surveyed}
    if not homes or not today.levers(name, list(homes.values())):
        return
    sources, are_zones = list(homes.values()), len(surveyed) > MOST_DISTINCT
    if are_zones:  # judged by the range of them all
        sources = [j for among in today.levers(name, range(len(surveyed))).values() for j in among]
    known, values = today.values(name, sources), world.values(name, positions)
    seen = felt(today, name, sources) & np.isfinite(known)
    pooled = len(homes) < len(positions) or are_zones
    own = [homes.get(j, 0) for j in range(len(values))]
    for sign, side, limit in ((-1, "below", "least"), (1, "above", "greatest")):
        ends = np.max(sign * known, axis=1, where=seen, initial=-np.inf)
        ends = np.full(len(values), ends.max()) if pooled else ends[own]
        excess = np.where(cells & np.isfinite(values), sign * values - ends[:, None], 0)
        if (outside := (excess > 1e-9 * np.abs(ends[:, None])).any(axis=0)).any():
            j, furthest = np.unravel_index(excess.argmax(), excess.shape)
            unit = note_of(today, setup, name, parents[int(j)]).unit
            ratio = f" ({excess.max() / abs(ends[j]):.0%})" if ends[j] else ""
            label, owner = setup.label(name), world.data.alternatives[j]
            is_owned = name not in setup.data.traits and owner.casefold() not in label.casefold().split()
            subject, share = label + f" of {owner}" * is_owned, outside.mean()
            cause = (
                f"{subject} leaves the range of the estimation data in {count(outside.sum(), 'situation')} "
                f"({f'{share:.1%}' if share >= 0.001 else 'under 0.1%'}): "
                f"it reaches {quantity(values[j, furthest], unit)}, which is "
                f"{quantity(excess.max(), unit)}{ratio} {side} the {limit} seen, {quantity(sign * ends[j], unit)}."
            )
            yield Excursion(outside, Problem(cause, "There the forecast is an extrapolation.", "advice"))
