"""Exact Shapley values of the logit families, from utilities whose parts were each tabulated once."""

import functools
from typing import NamedTuple

import numpy as np

from core.estimation.compiled import add_multiple, aligned, dot, inner, kernel
from core.formula import Array
from core.models.utility.kernels.gev import workspace
from core.models.utility.kernels.logit import softmax
from core.models.utility.kernels.worths import Lanes, Lookup, fill_worths
from core.models.utility.separation import Link

_SIDE_BY_SIDE = 128  # lanes, where batches of draws are smaller: a short loop is slow to start and to sum


class Tables(NamedTuple):
    """A probe's value is in cell `at_row[row, probe] + at_background[probe, lane]`; a lane is a background row."""

    terms: Array  # (terms, alternatives, cells)
    at_row: Array
    at_background: Array
    weights: Array  # of the lanes
    available: Array  # (rows, alternatives)
    idle: Array  # (rows, lanes): as bits, the inputs that keep the background's value in every coalition


@kernel
def shapley_sums(lookup: Lookup, link: Link, tables: Tables, on_probability: bool) -> Array:
    """(rows, alternatives, results): one class's part of them."""
    (rows, alternatives), (_, terms, draws) = tables.available.shape, link.basis.shape
    size, slots = len(tables.weights), len(lookup.owners)
    out, worth = np.zeros((rows, alternatives, len(lookup.shares))), np.empty((alternatives, len(lookup.slots)))
    parts = np.empty((len(tables.at_background), size))
    sums, priors = aligned(terms, slots, size), np.ones((max(link.classes, 1), slots, size))
    together = max(_SIDE_BY_SIDE // draws, 1) if draws > 1 else size
    room = aligned(2 + len(link.graph.lambdas), slots, together * draws)
    queue = np.zeros((size * len(link.basis), 2), np.int64)
    work = workspace(link.graph, alternatives, room.shape[2])
    lanes = Lanes(room[0] if draws > 1 else sums[0], room[1], room[2:], work, np.empty_like(worth))
    for row in range(rows):
        available, idle = tables.available[row], tables.idle[row]
        for term in range(terms):
            _gather(lookup, tables, link.first + term, row, parts, sums[term])
        for term in range(link.classes):
            _gather(lookup, tables, term, row, parts, priors[term])
        if link.classes:
            softmax(priors.reshape(link.classes, -1), np.empty(slots * size))
        worth[:] = 0
        pairs = queue[: _enqueue(lookup, link, available, idle, sums[-1], queue)]
        for first in range(0, len(pairs), together):
            some, skipped = pairs[first : first + together], -1
            for i in some[:, 0]:
                skipped &= idle[i]
            if draws > 1:
                _spread(lookup, link, some, skipped, sums, priors[link.number], tables.weights, lanes)
            else:
                _weigh(priors[link.number], tables.weights, lanes.weights)
            fill_worths(lookup, link.graph, lanes, available, skipped, on_probability)
            _add_worths(lanes.worth, skipped, worth)
        for j in range(alternatives):
            for result in range(out.shape[2] * available[j]):
                out[row, j, result] = dot(worth[j], lookup.shares[result])
    return out


@inner
def _gather(lookup: Lookup, tables: Tables, term: int, row: int, parts: Array, sums: Array) -> None:
    """One term in every slot, and 0 where its alternative is unavailable."""
    sums[:] = 0
    for j in range(tables.available.shape[1]):
        if not tables.available[row, j]:
            continue
        cells = tables.terms[term, j]
        for probe in range(len(parts)):
            first, lanes, part = tables.at_row[row, probe], tables.at_background[probe], parts[probe]
            for i in range(len(part)):
                part[i] = cells[np.uint64(first + lanes[i])]
        for slot in range(len(sums)):
            for probe in lookup.probes[slot, : lookup.probes.shape[1] * (lookup.owners[slot] == j)]:
                add_multiple(sums[slot], 1.0, parts[probe])


@inner
def _weigh(priors: Array, weights: Array, out: Array) -> None:
    for slot in range(len(out)):
        for i in range(len(weights)):
            out[slot, i] = priors[slot, i] * weights[i]


@inner
def _enqueue(lookup: Lookup, link: Link, available: Array, idle: Array, slopes: Array, queue: Array) -> int:
    """Lists each background row with each batch of draws that it needs, and gives their number."""
    count = 0
    for i in range(len(idle)):
        rule = _shortest_rule(lookup, link, available, idle[i], slopes, i) if len(link.reaches) > 1 else 0
        for batch in range(link.rules[rule], link.rules[rule + 1]):
            queue[count, 0], queue[count, 1] = i, batch
            count += 1
    return count


@inner
def _shortest_rule(lookup: Lookup, link: Link, available: Array, idle: int, slopes: Array, i: int) -> int:
    low, high, rule = np.inf, -np.inf, 0
    for slot, j in enumerate(lookup.owners):
        if available[j] and not lookup.subsets[slot] & idle:
            low, high = min(low, slopes[slot, i]), max(high, slopes[slot, i])
    while high - low > link.reaches[rule]:
        rule += 1
    return rule


@inner
def _spread(
    lookup: Lookup, link: Link, some: Array, idle: int, sums: Array, priors: Array, of_rows: Array, lanes: Lanes
) -> None:
    """`some` are pairs of a background row and a batch of draws. Spare lanes repeat the last, without weight."""
    draws = link.basis.shape[2]
    for at in range(lanes.utilities.shape[1] // draws):
        i, batch = some[min(at, len(some) - 1), 0], some[min(at, len(some) - 1), 1]
        basis, of_draws, weight = link.basis[batch], link.weights[batch], of_rows[i] * (at < len(some))
        for slot in range(len(lookup.owners)):
            if lookup.subsets[slot] & idle:
                continue
            utilities = lanes.utilities[slot, at * draws : (at + 1) * draws]
            weights, share = lanes.weights[slot, at * draws : (at + 1) * draws], priors[slot, i] * weight
            level, slope, second = sums[0, slot, i], sums[1, slot, i], basis[1]
            for r in range(len(utilities)):
                utilities[r], weights[r] = level + slope * second[r], share * of_draws[r]
            for term in range(2, len(basis)):
                add_multiple(utilities, sums[term, slot, i], basis[term])


@inner
def _add_worths(found: Array, idle: int, worth: Array) -> None:
    for j in range(len(worth)):
        for coalition in range(worth.shape[1]):
            worth[j, coalition] += found[j, np.uint64(coalition & ~idle)]


@functools.cache
def load_coalitions() -> None:
    first, one = np.zeros((1, 1), dtype=np.int64), np.ones((1, 1))
    tables = Tables(one[None], first, first, one[0], one > 0, first)
    shapley_sums(Lookup(first, first[0], first[0], first, one), Link.logit(1), tables, True)
