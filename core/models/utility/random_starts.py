"""Latent classes have many optima, so their search starts at random until the best one has recurred."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.optimiser import Climb, climb
from core.formula import Array
from core.models.utility.assembly import Assembly
from core.models.utility.search import SAME_OPTIMUM
from core.models.utility.starts import Starts
from core.models.utility.structure.structure import Structure
from core.results import Progress
from core.results.words import count

_PATIENCE = 25  # starts that find nothing better, for each class
_RECURRENCES = 3
_NEAR, _FAR = 0.5, 1.5  # how widely starts scatter
_TOLERANCE = 1e-3
_RUN_AWAY = 1e3  # in utility: so far that rounding swamps the other terms, and the likelihood means nothing
_CERTAIN = 50  # in utility: so far that a class chooses without fail
CLOSE = 2  # in log-likelihood, for each parameter: a sharp rule can gain that much from a few lucky choices
_STRIDE = 10  # in utility: the longest step, since a class that explains nobody has no scores to hold it
_CREEP, _FEW = 1.0, 0.1  # a gain in log-likelihood, and a share of the starts
_MOST_SITUATIONS, _FINALISTS = 30_000, 5


class Optimum(NamedTuple):
    values: dict[str, float]
    starts: tuple[int, int]  # how many reached it, and how many were tried


class _Attempt(NamedTuple):
    reached: Climb
    is_certain: bool  # a class chooses without fail


def best_of_many(structure: Structure, data: ChoiceData, starts: Starts, progress: Progress) -> Iterator[Optimum]:
    """The best optimum. If a class chooses without fail there, then also the ordinary ones that come close.

    A large survey is explored on a sample of its people, and the best few optima then compete on everyone.
    """
    random = np.random.default_rng(structure.spec.model.options.seed)
    people = np.arange(len(data)) if data.person is None else data.person
    picked = random.random(people.max() + 1)[people] < _MOST_SITUATIONS / len(data)
    sample = data if picked.all() or not picked.any() else data.take(np.flatnonzero(picked))
    attempts = list(_explore(structure, sample, starts, random, progress))
    climbs, is_certain = zip(*filter(None, attempts), strict=True)
    peaks = np.array([each.at.value for each in climbs])
    # The first climb to each optimum stands for it, so that rounding does not decide how classes are labelled.
    same = np.isclose(peaks, peaks[:, None], rtol=0, atol=SAME_OPTIMUM)
    ranked = sorted(set(same.argmax(axis=1).tolist()), key=lambda place: -peaks[place])

    def optimum(place: int, values: Array) -> Optimum:
        return Optimum(structure.named(values), (int(same[place].sum()), len(attempts)))

    winner, values = ranked[0], climbs[ranked[0]].values
    if sample is not data:
        progress.report("Comparing the best optima on everyone")
        whole = Assembly(structure, data, 0, 0).likelihood(progress)
        finals = {at: climb(whole, climbs[at].values, structure.limits, _TOLERANCE) for at in ranked[:_FINALISTS]}
        winner = max(finals, key=lambda place: round(finals[place].at.value, 1))
        values = finals[winner].values
    yield optimum(winner, values)
    is_close = peaks > peaks[winner] - CLOSE * len(structure.names)
    ordinary = [at for at in ranked if is_close[at] and not is_certain[at] and same[at].sum() >= _RECURRENCES]
    if is_certain[winner]:
        yield from (optimum(at, climbs[at].values) for at in ordinary)


def _explore(
    structure: Structure, data: ChoiceData, starts: Starts, random: np.random.Generator, progress: Progress
) -> Iterator[_Attempt | None]:
    """Each start's climb, or None if it ran away.

    With too many classes, the best has one that chooses without fail. Its likelihood creeps up for ever and never
    recurs, so then the search waits only for something clearly better, and not at all if hardly any start settles.
    """
    likelihood = Assembly(structure, data, 0, 0).likelihood(progress)
    given = {name: unknown.start for name, unknown in structure.unknowns.items() if unknown.start is not None}
    best = pooled = starts.inherited(structure)
    patience, sizes, centre = _PATIENCE * len(structure.segments), starts.sizes(structure), structure.start(pooled)
    highest = highest_settled = -np.inf
    found, since_better, settled, is_creeping = 0, 0, 0, False
    for tried in range(1, 5 * patience):
        # Every third start is near the best that has settled, since optima come in close families.
        around, reach = (pooled, _FAR) if tried % 3 else (best, _NEAR)
        known = starts.scattered(structure, around, reach, random) | (given if tried == 1 else {})
        # Starts afresh often run away. Once the best has, half give way to starts that find the ordinary optima.
        if tried % 3 in ((2,) if is_creeping else (1, 2)) and tried > 1:
            known |= starts.afresh(structure, structure.segments[tried // 3 % len(structure.segments)].name, random)
        reached = climb(likelihood, structure.start(known), structure.limits, _TOLERANCE, strides=_STRIDE * sizes)
        distance = np.max(np.abs(reached.values - centre) / sizes, initial=0)
        ran_away, settles = tried > 1 and distance > _RUN_AWAY, distance < _CERTAIN and reached.gap < _TOLERANCE
        yield None if ran_away else _Attempt(reached, distance >= _CERTAIN)
        peak = -np.inf if ran_away else reached.at.value
        settled += settles
        since_better += is_creeping or not ran_away
        if peak > highest + SAME_OPTIMUM:
            is_creeping = not settles
            since_better = since_better if is_creeping and peak < highest + _CREEP else 0
            highest, found = peak, 0
        if settles and peak > highest_settled + SAME_OPTIMUM:
            best, highest_settled = structure.named(reached.values), peak
        found += peak > highest - SAME_OPTIMUM
        message = f"Random start {tried}: the best optimum has come up {count(found, 'time')}"
        progress.report(message, tried / (tried + max(patience - since_better, 0)), highest)
        is_hopeless = is_creeping and tried >= _PATIENCE and settled < _FEW * tried
        if is_hopeless or (since_better >= patience and (found >= _RECURRENCES or is_creeping)):
            return
