"""Weighted means of a world's probabilities, for everyone and for each group, as stacks for their intervals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from core.analyses.groups import Groups
from core.analyses.uncertainty.intervals import Intervals, stacked
from core.formula import Array
from core.study.scenarios.world import World


def means(
    world: World,
    intervals: Intervals,
    weights: csr_array,
    factors: Sequence[Array | None] = (None,),
    known: Array | None = None,
) -> Array:
    """(points, factors, groups, alternatives): of each probability times each factor, or by itself for None.

    The world's probabilities may be `known` already.
    """

    def averaged(probabilities: Array, rows: Array | slice) -> Array:
        products = (probabilities if each is None else probabilities * each[:, rows] for each in factors)
        return np.array([group_means(weights[:, rows], each) for each in products])

    exact = averaged(world.probabilities(intervals.progress) if known is None else known, slice(None))
    few = intervals.few(world.data)
    rough = [averaged(each, few) for each in intervals.probabilities(replace(world, data=world.data.take(few)))]
    return stacked(exact, np.array(rough)) if rough else exact[None]


def weights_by(weight: Array, groups: Groups | None = None) -> csr_array:
    """(1 + groups, situations): everyone, and then each group."""
    places = np.arange(len(weight))
    if groups is None:
        return csr_array((weight, (0 * places, places)), (1, len(weight)))
    cells = np.append(0 * places, groups.of + 1), np.tile(places, 2)
    return csr_array((np.tile(weight, 2), cells), (1 + len(groups.names), len(weight)))


def group_means(weights: csr_array, values: Array) -> Array:
    """(groups, …) from (…, situations); NaN for a group with nobody in it."""
    totals = weights.sum(axis=1)
    return ((weights @ values.T).T / np.where(totals > 0, totals, np.nan)).T
