"""A fitted model of social influence. It keeps what each member expected, and holds that when it predicts."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from core.data.categories import absent_columns
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import Stored
from core.models.utility.endogenous.equilibrium import Society
from core.models.utility.endogenous.extended import EXPECTED, ExtendedModel, aligned, origin_of
from core.models.utility.endogenous.peers import BLANK, Peers, columns_behind, group_keys, member_keys
from core.models.utility.fitted import UtilityModel
from core.results import InputError, Problem, Progress
from core.results.words import count, listing
from core.spec import Spec
from core.spec.endogeneity import INFLUENCE

_STRANGER, _UNGROUPED = -2, -1  # the last columns of `shares`


@dataclass(frozen=True)
class Expectations:
    """What is expected of the others: by each member, by a newcomer to each group, by a stranger and by a loner."""

    alternatives: tuple[str, ...]
    keys: Array  # of members and groups, sorted
    shares: Array  # (alternatives, keys and then two more)
    corrections: Array  # the part of a member's shares that allows for the group being a sample; 0 for the rest

    @classmethod
    def of(cls, society: Society, members: Array, values: Array, expected: Array) -> "Expectations":
        """`members` are their keys."""
        peers, chances = society.peers, society.probabilities(values, expected)
        whole = peers.everyone(chances) if peers.surveyed == 1 else peers.by_group(expected)
        known = np.append(peers.grouped, peers.keys != BLANK)
        keys, firsts = np.unique(np.append(members, peers.keys)[known], return_index=True)
        weight = peers.weight * peers.grouped
        usual = expected @ weight / (weight.sum() or 1)
        shares = np.column_stack([np.hstack([expected, whole])[:, known][:, firsts], usual, np.zeros(len(usual))])
        corrections = np.hstack([society.correction(chances), np.zeros_like(whole)])[:, known][:, firsts]
        return cls(society.data.alternatives, keys, shares, np.pad(corrections, ((0, 0), (0, 2))))

    def columns(self, members: Array, groups: Array) -> Array:
        found = np.where(groups == BLANK, _UNGROUPED, _STRANGER)
        for keys in (groups, members) if len(self.keys) else ():
            at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
            found = np.where(self.keys[at] == keys, at, found)
        return found


@dataclass(frozen=True, eq=False, kw_only=True)
class InfluencedModel(ExtendedModel):
    expectations: Expectations
    rounds: int  # of the nested pseudo-likelihood
    surveyed: float  # the share of each group that the fit took the data to hold

    def stored(self) -> Stored:
        plain, kept = super().stored(), self.expectations
        arrays = {"keys": kept.keys, "shares": kept.shares, "corrections": kept.corrections}
        return Stored(plain.facts | {"rounds": self.rounds, "surveyed": self.surveyed}, plain.arrays | arrays)

    @classmethod
    def restored(cls, spec: Spec, stored: Stored) -> Self:
        arrays = dict(stored.arrays)
        keys, shares = arrays.pop("keys"), arrays.pop("shares")
        corrections = arrays.pop("corrections", np.zeros_like(shares))  # format 2 has only whole groups
        plain = UtilityModel.restored(spec, Stored(stored.facts, arrays))
        shapes = {shares.shape, corrections.shape}
        if keys.dtype != np.uint64 or keys.ndim != 1 or shapes != {(len(plain.codes), len(keys) + 2)}:
            raise ValueError("the expected shares do not match their groups")
        kept = Expectations(tuple(plain.codes), keys, shares, corrections)
        more = {"rounds": int(stored.facts["rounds"]), "surveyed": float(stored.facts.get("surveyed", 1))}
        return cls.around(spec, plain, plain.estimates, plain.fit, expectations=kept, **more)

    @property
    def group(self) -> str:
        """What people share, in words."""
        assert self.spec.model.influence
        return listing([self.spec.setup.label(name) for name in self.spec.model.influence.group])

    @property
    def coefficients(self) -> dict[str, str]:
        return dict.fromkeys(self.spec.model.utilities, INFLUENCE)

    @property
    def titles(self) -> dict[str, str]:
        return {INFLUENCE: f"Share of the others ({self.group})"}

    @property
    def method(self) -> str:
        sampled = ", with regression calibration for the sampling of each group" * (self.surveyed < 1)
        return (
            f"Nested pseudo-likelihood, in {count(self.rounds, 'round')}{sampled}. Both errors allow for the "
            f"expectations moving with the estimates, and the robust ones are clustered by {self.group}."
        )

    def added(self, data: ChoiceData) -> Array:
        return self._looked_up(self.expectations.shares, data)

    def society(self, data: ChoiceData, progress: Progress) -> Society:
        """Whatever has changed in the data, a sample is as far from its whole group as it was in the fit."""
        peers = Peers(self.as_fitted, data, self.surveyed)
        correction = self._looked_up(self.expectations.corrections, data)[:, peers.first]
        return Society(self.inner, data, peers, lambda _: correction, progress)

    def in_equilibrium(
        self, today: ChoiceData, changed: ChoiceData, progress: Progress | None = None
    ) -> "SettledModel":
        society, values = self.society(changed, progress or Progress()), self.estimates.values
        start = aligned(self.added(today), today.alternatives, changed.alternatives)[:, society.peers.first]
        found = society.settled(values, start)
        if not found.converged:
            cause = f"The shares do not settle: after {found.rounds:,} rounds people are still reacting to each other."
            raise InputError.of(cause, "The change is at a tipping point. Try a slightly smaller or larger one.")
        members = keys_of(self.as_fitted, society)
        kept = Expectations.of(society, members, values, found.expected)
        more = {"people": society, "members": members, "expected": found.expected}
        more |= {"as_fitted": self.as_fitted, "rounds": self.rounds, "surveyed": self.surveyed}
        return SettledModel.around(self.spec, self, self.estimates, self.fit, expectations=kept, **more)

    def resettled(self, data: ChoiceData) -> Self:
        return replace(self, expectations=self.in_equilibrium(data, data).expectations)

    def refit(self, data: ChoiceData, progress: Progress) -> None:
        """A resample of people would make them company for their own copies."""

    def _columns(self, data: ChoiceData) -> Array:
        """Each situation's column of the expected shares."""
        origin, places = origin_of(data)
        if origin not in self._by_origin:
            keys = member_keys(self.as_fitted, origin), group_keys(self.as_fitted, origin)
            self._by_origin[origin] = self.expectations.columns(*keys)
        return self._by_origin[origin][places]

    def _looked_up(self, table: Array, data: ChoiceData) -> Array:
        return aligned(table[:, self._columns(data)], self.expectations.alternatives, data.alternatives)

    def _check_origin(self, origin: ChoiceData, data: ChoiceData) -> list[Problem]:
        assert self.spec.model.influence
        needed = columns_behind(self.as_fitted.setup, self.spec.model.influence.group)
        if absent := absent_columns(origin, [dict.fromkeys(needed, False)]):
            return absent
        if not (strangers := self._columns(data) == _STRANGER).any():
            return []
        cause = f"The model has met nobody with the {self.group} of {data.where(strangers)}."
        return [Problem(cause, "People there are taken to expect what the survey's did on average.", "advice")]


@dataclass(frozen=True, eq=False, kw_only=True)
class SettledModel(InfluencedModel):
    """At other values of the parameters it settles again, so that intervals allow for the multiplier's uncertainty."""

    people: Society
    members: Array  # their keys
    expected: Array
    _at_points: dict[bytes, Expectations] = field(default_factory=dict, init=False)

    def probabilities_at(self, data: ChoiceData, points: Array) -> Iterator[Array]:
        for values in points:
            yield from self.inner.probabilities_at(
                data.with_columns({EXPECTED: self._looked_up(self._at(values).shares, data)}), values[None]
            )

    def _at(self, values: Array) -> Expectations:
        if np.array_equal(values, self.estimates.values):
            return self.expectations
        if values.tobytes() not in self._at_points:
            expected = self.people.nudged(values, self.expected)
            self._at_points[values.tobytes()] = Expectations.of(self.people, self.members, values, expected)
        return self._at_points[values.tobytes()]


def keys_of(spec: Spec, society: Society) -> Array:
    """Of each member."""
    origin, places = origin_of(society.data)
    return member_keys(spec, origin)[places[society.peers.first]]
