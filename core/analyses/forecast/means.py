"""Weighted means of a world's probabilities, for everyone and for each group, as stacks for their intervals."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from core.analyses.groups import Groups
from core.analyses.uncertainty.few import Few
from core.analyses.uncertainty.intervals import Intervals, stacked
from core.analyses.uncertainty.sampling import FOR_EACH, Sums
from core.formula import Array
from core.study.scenarios.world import World


def compared(
    worlds: Sequence[World], intervals: Intervals, weights: Sequence[csr_array], prices: Sequence[Array] = ()
) -> Iterator[Array]:
    """For each world, (points, groups, alternatives): the means of its probabilities, times its prices if given.

    Worlds of the same people share a sample, so that their differences from the first have intervals too.
    """
    known = [world.probabilities(intervals.progress) for world in worlds]
    values = [each * price for each, price in zip(known, prices, strict=True)] if prices else known

    def sums(size: int) -> Iterator[Sums]:
        for own, by_group in zip(values, weights, strict=True):
            if own.shape[1] == size:
                yield by_group.toarray(), own
            if own.shape[1] == size == values[0].shape[1] and own is not values[0]:
                yield by_group.toarray(), own[: len(values[0])] - values[0]

    people = {len(world.data): world.data for world in reversed(worlds)}
    is_one_survey = all(world.data.origin is worlds[0].data.origin for world in worlds)
    for_each = FOR_EACH * (1 if is_one_survey else 10)  # the chance errors of two samples do not cancel
    few = {size: intervals.over(data, sums(size), for_each) for size, data in people.items()}
    for at, world in enumerate(worlds):
        yield means(world, known[at], few[len(world.data)], weights[at], [prices[at] if prices else None])[:, 0]


def means(world: World, known: Array, few: Few, weights: csr_array, factors: Sequence[Array | None]) -> Array:
    """(points, factors, groups, alternatives): of each probability times each factor, or by itself for None.

    `known` are the world's probabilities at the estimates.
    """

    def averaged(probabilities: Array, weights: csr_array, rows: Array | slice) -> Array:
        products = (probabilities if each is None else probabilities * each[:, rows] for each in factors)
        return np.array([group_means(weights, each) for each in products])

    exact, sampled = averaged(known, weights, slice(None)), weights_of(few, weights)
    rough = [averaged(each, sampled, few.sample.rows) for each in few.probabilities(world)]
    return stacked(exact, np.array(rough)) if rough else exact[None]


def weights_of(few: Few, weights: csr_array) -> csr_array:
    return csr_array(weights[:, few.sample.rows] * few.sample.factors)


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
