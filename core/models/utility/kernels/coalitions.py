"""Exact Shapley values of the logit families, from utilities whose parts were each tabulated once."""

import functools
from typing import NamedTuple

import numpy as np

from core.estimation.compiled import add_multiple, aligned, copy, dot, exp, inner, kernel, log, sum_of
from core.formula import Array
from core.models.utility.kernels.gev import Workspace, gev_shares, workspace
from core.models.utility.kernels.logit import ABSENT, softmax
from core.models.utility.separation import Link
from core.models.utility.structure.nests import Graph

_WIDEST = 600.0  # between utilities whose exponentials can share one scale


class Lookup(NamedTuple):
    """A probe is one part with one subset of its inputs. A slot is one utility with one subset of its own inputs.

    The bits of a coalition's number say which inputs come from the explained row.
    """

    probes: Array  # (slots, parts): the probes that add up to each slot
    owners: Array  # (slots): its alternative
    subsets: Array  # (slots): its inputs, as bits
    slots: Array  # (coalitions, alternatives)
    shares: Array  # (results, coalitions): what each coalition's worth counts for in each result


class Tables(NamedTuple):
    """A probe's value is in cell `at_row[row, probe] + at_background[probe, lane]`; a lane is a background row."""

    terms: Array  # (terms, alternatives, cells)
    at_row: Array
    at_background: Array
    weights: Array  # of the lanes
    available: Array  # (rows, alternatives)
    idle: Array  # (rows, lanes): as bits, the inputs that keep the background's value in every coalition


class _Lanes(NamedTuple):
    """Side by side: the background's rows, or else the draws for one of them."""

    utilities: Array  # (slots, lanes)
    weights: Array  # (slots, lanes): a class's share depends on the coalition, and every utility's slot says how
    powers: Array  # (nests, slots, lanes): what a slot adds to the sum within a nest
    work: Workspace
    worth: Array  # (alternatives, coalitions)


@kernel
def shapley_sums(lookup: Lookup, link: Link, tables: Tables, on_probability: bool) -> Array:
    """(rows, alternatives, results): one class's part of them."""
    (rows, alternatives), (_, terms, draws) = tables.available.shape, link.basis.shape
    size, slots = len(tables.weights), len(lookup.owners)
    out, worth = np.zeros((rows, alternatives, len(lookup.shares))), np.empty((alternatives, len(lookup.slots)))
    parts = np.empty((len(tables.at_background), size))
    sums, priors = aligned(terms, slots, size), np.ones((max(link.classes, 1), slots, size))
    room = aligned(2 + len(link.graph.lambdas), slots, draws if draws > 1 else size)
    work = workspace(link.graph, alternatives, room.shape[2])
    lanes = _Lanes(room[0] if draws > 1 else sums[0], room[1], room[2:], work, np.empty_like(worth))
    for row in range(rows):
        available, idle = tables.available[row], tables.idle[row]
        always = idle[0]
        for i in range(size):
            always &= idle[i]
        for term in range(terms):
            _gather(lookup, tables, link.first + term, row, parts, sums[term])
        for term in range(link.classes):
            _gather(lookup, tables, term, row, parts, priors[term])
        if link.classes:
            softmax(priors.reshape(link.classes, -1), np.empty(slots * size))
        worth[:] = 0
        for i in range(size if draws > 1 else 1):
            skipped = idle[i] if draws > 1 else always
            rule = _shortest_rule(lookup, link, available, skipped, sums[-1], i)
            for batch in range(link.rules[rule], link.rules[rule + 1]):
                if draws > 1:
                    _spread(lookup, link, batch, skipped, sums, priors[link.number], tables.weights[i], i, lanes)
                else:
                    _weigh(priors[link.number], tables.weights, lanes.weights)
                if not (on_probability and _exponentiated(lookup, link.graph, lanes, available, skipped)):
                    _linked(lookup, link.graph, lanes, available, skipped, on_probability)
                elif len(link.graph.lambdas) == 1:
                    _logit(lookup, lanes, available, skipped)
                else:
                    _nested(lookup, link.graph, lanes, available, skipped)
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
    lookup: Lookup, link: Link, batch: int, idle: int, sums: Array, priors: Array, weight: float, i: int, lanes: _Lanes
) -> None:
    """One background row, over a batch of draws."""
    basis, of_draws = link.basis[batch], link.weights[batch]
    for slot in range(len(lookup.owners)):
        if lookup.subsets[slot] & idle:
            continue
        utilities, weights, share = lanes.utilities[slot], lanes.weights[slot], priors[slot, i] * weight
        for r in range(len(utilities)):
            utilities[r], weights[r] = sums[0, slot, i], share * of_draws[r]
        for term in range(1, len(basis)):
            add_multiple(utilities, sums[term, slot, i], basis[term])


@inner
def _first(available: Array) -> int:
    """As `np.argmax`: 0 if there is none."""
    for at in range(len(available)):
        if available[at]:
            return at
    return 0


@kernel
def _linked(lookup: Lookup, graph: Graph, lanes: _Lanes, available: Array, idle: int, on_probability: bool) -> None:
    """Fills `lanes.worth` for the coalitions with no idle input, through the graph of nests."""
    work, lead = lanes.work, _first(available)
    for coalition, slots in enumerate(lookup.slots):
        if coalition & idle:
            continue
        for j in range(len(slots)):
            node, utility = work.worth[j], lanes.utilities[slots[j]]
            for i in range(len(node)):
                node[i] = utility[i] if available[j] else ABSENT
        if on_probability:
            gev_shares(graph, work)
        for j in range(len(slots)):
            found = work.flow[j] if on_probability else work.worth[j]
            lanes.worth[j, coalition] = dot(found, lanes.weights[slots[lead]]) if available[j] else 0.0


@inner
def _logit(lookup: Lookup, lanes: _Lanes, available: Array, idle: int) -> None:
    """The same for a plain logit, from each slot's exponential. Short loops are slow to start, so each serves four."""
    powers, nothing, total, size = lanes.powers[0], lanes.work.reach[0], lanes.work.reach[1], len(available)
    nothing[:] = 0
    lead = _first(available)
    for coalition in range(len(lookup.slots)):
        if coalition & idle:
            continue
        slots = lookup.slots[coalition]
        weights = lanes.weights[slots[lead]]
        if size > 4:
            copy(powers[slots[0]], total)
            for slot in slots[1:]:
                add_multiple(total, 1.0, powers[slot])
        for first in range(0, size, 4):
            a, p, q, r, s = powers[slots[first]], 0.0, 0.0, 0.0, 0.0
            b = powers[slots[first + 1]] if first + 1 < size else nothing
            c = powers[slots[first + 2]] if first + 2 < size else nothing
            d = powers[slots[first + 3]] if first + 3 < size else nothing
            for i in range(len(a)):
                scale = weights[i] / (total[i] if size > 4 else a[i] + b[i] + c[i] + d[i])
                p, q, r, s = p + a[i] * scale, q + b[i] * scale, r + c[i] * scale, s + d[i] * scale
            for j in range(min(4, size - first)):
                lanes.worth[first + j, coalition] = (p, q, r, s)[j]


@inner
def _nested(lookup: Lookup, graph: Graph, lanes: _Lanes, available: Array, idle: int) -> None:
    """The same from each slot's powers, which leaves only a log and an exponential for each nest."""
    work, first_nest, root, lead = lanes.work, len(available), len(graph.lambdas) - 1, _first(available)
    for coalition in range(len(lookup.slots)):
        if coalition & idle:
            continue
        slots = lookup.slots[coalition]
        for nest in range(root + 1):
            total, flow, own = work.worth[first_nest + nest], work.flow[first_nest + nest], graph.lambdas[nest]
            for i in range(len(total)):
                total[i], flow[i] = 0.0, lanes.weights[slots[lead], i] * (nest == root)
            for edge in range(graph.starts[nest], graph.starts[nest + 1]):
                child, power, part = graph.children[edge], work.share[edge], graph.log_allocations[edge]
                if child >= first_nest:
                    below, scale = work.worth[child], graph.lambdas[child - first_nest]
                    for i in range(len(power)):
                        power[i] = exp((part + scale * log(below[i])) / own) if below[i] > 0 else 0.0
                add_multiple(total, 1.0, power if child >= first_nest else lanes.powers[nest, slots[child]])
        lanes.worth[:, coalition] = 0
        for nest in range(root, -1, -1):
            total, flow = work.worth[first_nest + nest], work.flow[first_nest + nest]
            for i in range(len(flow)):
                flow[i] = flow[i] / total[i] if total[i] > 0 else 0.0
            for edge in range(graph.starts[nest], graph.starts[nest + 1]):
                child, power = graph.children[edge], work.share[edge]
                if child >= first_nest:
                    onward = work.flow[child]
                    for i in range(len(flow)):
                        onward[i] += flow[i] * power[i]
                else:
                    lanes.worth[child, coalition] += dot(lanes.powers[nest, slots[child]], flow)


@inner
def _add_worths(found: Array, idle: int, worth: Array) -> None:
    for j in range(len(worth)):
        for coalition in range(worth.shape[1]):
            worth[j, coalition] += found[j, np.uint64(coalition & ~idle)]


@inner
def _exponentiated(lookup: Lookup, graph: Graph, lanes: _Lanes, available: Array, idle: int) -> bool:
    """Fills `lanes.powers`. False where the utilities lie so far apart that a coalition's might all underflow."""
    top, bottom, wide = lanes.work.slope[0], lanes.work.slope[1], False
    top[:], bottom[:] = -np.inf, np.inf
    for slot, j in enumerate(lookup.owners):
        row = lanes.utilities[slot]
        for i in range(len(row) if available[j] and not lookup.subsets[slot] & idle else 0):
            top[i] = row[i] if row[i] > top[i] else top[i]
            bottom[i] = row[i] if row[i] < bottom[i] else bottom[i]
    for nest, scale in enumerate(graph.lambdas):
        widest = _WIDEST * scale + sum_of(graph.log_allocations)
        for i in range(len(top)):
            wide |= top[i] - bottom[i] > widest
        for edge in range(graph.starts[nest], graph.starts[nest + 1] * (not wide)):
            for slot, j in enumerate(lookup.owners):
                row, power, part = lanes.utilities[slot], lanes.powers[nest, slot], graph.log_allocations[edge]
                for i in range(len(row) if j == graph.children[edge] and not lookup.subsets[slot] & idle else 0):
                    power[i] = exp((part + row[i] - top[i]) / scale) if available[j] else 0.0
    return not wide


@functools.cache
def load_coalitions() -> None:
    first, one = np.zeros((1, 1), dtype=np.int64), np.ones((1, 1))
    tables = Tables(one[None], first, first, one[0], one > 0, first)
    shapley_sums(Lookup(first, first[0], first[0], first, one), Link.logit(1), tables, True)
