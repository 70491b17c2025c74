"""Expectations that come true: what everyone expects of the others is what the model says that they do."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.utility.endogenous.extended import EXPECTED
from core.models.utility.endogenous.peers import Peers
from core.models.utility.fitted import UtilityModel
from core.results import Progress
from core.spec.endogeneity import INFLUENCE

_SETTLED, _MOST_ROUNDS = 1e-10, 2000
_NEARBY = 1e-4  # of the first move, for a point whose difference from a known one is all that matters
_APART = 0.03  # two equilibria, in some share
_STRAIGHT, _LEAP = 0.98, 0.01  # the squared cosine between two moves; the longest leap, in any share
_MOST_EXTREMES = 6


Correction = Callable[[Array], Array]  # from probabilities, to what each member expects beyond the others' mean


class Settled(NamedTuple):
    expected: Array  # (alternatives, members)
    rounds: int
    converged: bool


def settle(step: Callable[[Array], Array], start: Array, tolerance: float, most: int, relative: float = 0) -> Settled:
    """Round by round, as people would adjust. Steps get shorter where they overshoot, and longer where they creep."""
    at, last, pace = start, np.zeros_like(start), 1.0
    for number in range(1, most + 1):
        move = step(at) - at
        gap = np.abs(move).max()
        tolerance = max(tolerance, relative * gap) if number == 1 else tolerance
        if not gap > tolerance:
            return Settled(at + move, number, bool(np.isfinite(gap)))
        along, before, now = np.vdot(move, last), np.vdot(last, last), np.vdot(move, move)
        pace /= 2 if along < -0.5 * before and pace > 0.1 else 1
        if 0 < along < before and along**2 > _STRAIGHT * before * now:  # the moves to come are a geometric series
            at, last = at + pace * move * np.clip(_LEAP / gap, 1, before / (before - along)), np.zeros_like(move)
        else:
            at, last = at + pace * move, move
    return Settled(at, most, False)


class Society:
    """The people of some data, under a model that has the influence term written out."""

    def __init__(
        self, inner: UtilityModel, data: ChoiceData, peers: Peers, correction: Correction, progress: Progress
    ) -> None:
        self.inner, self.data, self.peers, self.correction, self._progress = inner, data, peers, correction, progress

    def completed(self, expected: Array) -> ChoiceData:
        return self.data.with_columns({EXPECTED: expected[:, self.peers.member]})

    def probabilities(self, values: Array, expected: Array) -> Array:
        self._progress.check()
        return next(self.inner.probabilities_at(self.completed(expected), values[None]))

    def expecting(self, chances: Array) -> Array:
        """What each member expects of the others, where these are everyone's probabilities."""
        return self.peers.others(chances) + self.correction(chances)

    def strength(self, values: Array) -> float:
        """The influence coefficient among these values."""
        fixed = self.inner.spec.model.parameters[INFLUENCE].fixed
        names = self.inner.estimates.names
        return float(values[names.index(INFLUENCE)]) if INFLUENCE in names else fixed or 0.0

    def unique_below(self, values: Array) -> float:
        """An influence under which no response can outgrow its cause, so that there is one equilibrium.

        It is 2 in a logit, and less where some alternatives are alike, since choices between those are more sensitive.
        """
        structure = self.inner.structure()
        if not structure.is_probit:
            return 2 * min(float(each.network.at(values).lambdas.min()) for each in structure.segments)
        factor = structure.error_factor.values(values).reshape(len(structure.alternatives), -1)
        apart = np.linalg.norm(factor[:, None] - factor, axis=2)[np.triu_indices(len(factor), 1)]
        return float(np.sqrt(np.pi / 2) * apart.min())

    def settled(self, values: Array, start: Array, relative: float = 0, bonus: Array | float = 0.0) -> Settled:
        """A `bonus` is added to what everyone expects, and so to their utilities."""
        respond = self._response(values, start)
        return settle(lambda at: self.expecting(respond(at + bonus)), start, _SETTLED, _MOST_ROUNDS, relative)

    def nudged(self, values: Array, expected: Array, bonus: Array | float = 0.0) -> Array:
        """The equilibrium after a tiny change, for slopes. A group that it would tip over has none, and is held."""
        found = self.settled(values, expected, _NEARBY, bonus).expected
        return np.where(np.isin(self.peers.group, self.apart(found, expected)), expected, found)

    def apart(self, one: Array, other: Array) -> Array:
        """The groups for which these are different equilibria."""
        return np.unique(self.peers.group[np.abs(one - other).max(axis=0) > _APART])

    def rivals(self, values: Array, expected: Array) -> int:
        """How many groups would settle elsewhere, had all their members once chosen alike."""
        elsewhere: set[int] = set()
        for j in np.argsort(-expected.sum(axis=1), kind="stable")[:_MOST_EXTREMES]:
            start = np.zeros_like(expected)
            start[j] = self.peers.swayed
            elsewhere.update(self.apart(self.settled(values, start, _NEARBY).expected, expected))
        return len(elsewhere)

    def _response(self, values: Array, start: Array) -> Callable[[Array], Array]:
        structure = self.inner.structure()
        if structure.is_panel or structure.is_probit or structure.segments[0].network.is_nested:
            return lambda expected: self.probabilities(values, expected)
        # In a plain logit the other terms need be worked out only once.
        known, strength = self.probabilities(values, start), self.strength(values)

        def respond(expected: Array) -> Array:
            self._progress.check()
            odds = known * np.exp(strength * (expected - start))[:, self.peers.member]
            return odds / np.maximum(odds.sum(axis=0), 1e-300)

        return respond
