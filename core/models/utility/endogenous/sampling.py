"""Regression calibration: how far the mean of each group's sample is likely to be from the whole group's.

Were that noise left in, it would hide the influence. The spread of traits within groups shows how much of the spread
between their samples is chance, and that much of each sample's oddness is taken away.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.utility.endogenous.peers import BLANK, Peers
from core.models.utility.fitted import UtilityModel

_STEP = 1e-6  # in a parameter
_ROUNDING = 1e-6  # of a trait's size


class RegressionCalibration:
    """Alternatives are pooled, and no choice is read: the traits come from a `plain` model, with no influence."""

    def __init__(self, plain: UtilityModel, data: ChoiceData, peers: Peers) -> None:
        chances, self._peers = plain.probabilities(data), peers
        own = peers.by_group(peers.own[None])[0]
        luck = np.where(own > 0, own / np.maximum(peers.total, 1e-300), 1)  # a mean's variance over a member's: 1 / n
        self._unseen = peers.grouped * (1 - peers.surveyed) / (1 - peers.surveyed * luck[peers.group])  # of one's peers

        # A group's share of an alternative tells as much about the influence as that choice is in the balance there.
        telling = peers.everyone(chances * (1 - chances)) * (peers.keys != BLANK)
        say = telling * peers.total
        self._say = telling[:, peers.group] * peers.weight / np.sum(say * (1 - luck))  # of each member
        self._apart = np.array([peers.by_member(each) for each in _traits(plain, data, chances)])  # from their groups
        means = np.array([peers.by_group(each) for each in self._apart])  # (traits, alternatives, groups)
        for each, mean in zip(self._apart, means, strict=True):
            each -= mean[:, peers.group]

        means -= (means * say).sum(axis=2, keepdims=True) / np.maximum(say.sum(axis=1, keepdims=True), 1e-300)
        groups, within = np.count_nonzero(say.any(axis=0)), np.array([self._with_traits(each) for each in self._apart])
        seen = np.tensordot(means * say, means, ((1, 2), (1, 2))) * groups / max(groups - 1, 1)
        axes, real = _independent((seen - within * np.sum(say * luck)) / say.sum(), within)
        shrunk = np.tensordot(axes.T, means, 1) * luck / (real + (1 - real) * luck)
        self._oddness = np.tensordot(axes, shrunk, 1) * (say > 0)

    def __call__(self, chances: Array) -> Array:
        """What each member expects beyond the others' mean, where these are everyone's probabilities."""
        peers, own = self._peers, self._peers.by_member(chances)
        likely = peers.by_group(own) - np.tensordot(self._with_traits(own), self._oddness, 1)
        return self._unseen * (likely[:, peers.group] - peers.others(chances))

    def _with_traits(self, values: Array) -> Array:
        """The covariance within groups of (alternatives, members) values with each trait."""
        return np.tensordot(self._apart, values * self._say)


def _independent(between: Array, within: Array) -> tuple[Array, Array]:
    """Uncorrelated mixes of the traits, with variance 1, and the part of each one's variance that is between groups."""
    variances, axes = np.linalg.eigh(between + within)
    kept = variances > _ROUNDING**2
    axes = axes[:, kept] / np.sqrt(variances[kept])
    real, turn = np.linalg.eigh(axes.T @ between @ axes)
    return axes @ turn, real.clip(0, 1)[:, None, None]


def _traits(plain: UtilityModel, data: ChoiceData, chances: Array) -> Iterator[Array]:
    """All that tells people apart: their chances, what is open to them, and what each coefficient multiplies."""

    def scores(values: Array) -> Array:
        moved = replace(plain, estimates=replace(plain.estimates, values=values))
        return np.where(data.available, moved.member_scores(data)[:, 0], 0)

    def centred(values: Array, axis: int) -> Array:
        mean = values.sum(axis, keepdims=True) / np.maximum(data.available.sum(axis, keepdims=True), 1)
        return (values - mean) * data.available

    yield from (chances, data.available)
    values = plain.estimates.values
    today = scores(values)
    slopes = (scores(point) - today for point in values + _STEP * np.eye(len(values)))
    for term in chain([today], slopes):  # the whole utility, for the sake of fixed coefficients
        trait = centred(centred(term, 1), 0)  # a constant is no trait, and only differences in utility matter
        if trait.std() > _ROUNDING * np.abs(term).max():
            yield trait / trait.std()
