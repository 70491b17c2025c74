"""What each coalition of inputs is worth: the probabilities or utilities, averaged over some lanes."""

from typing import NamedTuple

import numpy as np

from core.estimation.compiled import add_multiple, copy, dot, exp, inner, kernel, log, sum_of
from core.formula import Array
from core.models.utility.kernels.gev import Workspace, gev_shares
from core.models.utility.kernels.logit import ABSENT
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


class Lanes(NamedTuple):
    """Side by side: the background's rows, or else the draws for a few of them."""

    utilities: Array  # (slots, lanes)
    weights: Array  # (slots, lanes): a class's share depends on the coalition, and every utility's slot says how
    powers: Array  # (nests, slots, lanes): what a slot adds to the sum within a nest
    work: Workspace
    worth: Array  # (alternatives, coalitions)


@inner
def fill_worths(lookup: Lookup, graph: Graph, lanes: Lanes, available: Array, idle: int, on_probability: bool) -> None:
    """Fills `lanes.worth` for the coalitions with no idle input."""
    if not (on_probability and _exponentiated(lookup, graph, lanes, available, idle)):
        _linked(lookup, graph, lanes, available, idle, on_probability)
    elif len(graph.lambdas) == 1:
        _logit(lookup, lanes, available, idle)
    else:
        _nested(lookup, graph, lanes, available, idle)


@inner
def _exponentiated(lookup: Lookup, graph: Graph, lanes: Lanes, available: Array, idle: int) -> bool:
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


@inner
def _first(available: Array) -> int:
    """As `np.argmax`: 0 if there is none."""
    for at in range(len(available)):
        if available[at]:
            return at
    return 0


@kernel
def _linked(lookup: Lookup, graph: Graph, lanes: Lanes, available: Array, idle: int, on_probability: bool) -> None:
    """From the utilities themselves, through the graph of nests."""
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
def _logit(lookup: Lookup, lanes: Lanes, available: Array, idle: int) -> None:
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
def _nested(lookup: Lookup, graph: Graph, lanes: Lanes, available: Array, idle: int) -> None:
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
