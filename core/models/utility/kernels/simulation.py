"""The compiled passes of a mixed logit: one for each person, with draws innermost.

Utility is layers[0] + Σ layers[1 + k] × basis[k], where a basis row is a function of the draws alone.
Whatever has no such form comes ready-made in `cells`, (situations, alternatives, draws).
"""

from typing import NamedTuple

import numpy as np

from core.estimation.compiled import (
    add_multiple,
    aligned,
    copy,
    dot,
    exp,
    inner,
    kernel,
    log,
    multiply,
    sum_of,
    to_weights,
)
from core.formula import Array
from core.models.utility.kernels.gev import Workspace, gev_choice, gev_shares, workspace
from core.models.utility.kernels.logit import ABSENT
from core.models.utility.structure.nests import Graph

_ROWS_PER_LOG = 4  # a logarithm is dear, so that many denominators are multiplied first
_HIGHEST = 150.0  # keeps their product finite


class Inputs(NamedTuple):
    starts: Array
    available: Array
    chosen: Array
    repeats: Array
    layers: Array  # (1 + terms, alternatives, situations)
    basis: Array  # (terms and then their derivatives, units, draws)
    cells: Array  # empty unless it is needed; it comes back as the slopes in each cell


class Outputs(NamedTuple):
    logs: Array  # each unit's log-likelihood
    posterior: Array  # (units, draws): comes in as log-weights, and goes out as weights given the unit's choices
    moments: Array  # (1 + basis rows, alternatives, situations): Σ posterior × slope in utility × basis
    nest_slopes: Array  # (λs and allocations, units)


@kernel
def simulate(given: Inputs, graph: Graph, out: Outputs) -> None:
    alternatives, draws = given.layers.shape[1], given.basis.shape[2]
    nested, tangled = len(graph.lambdas) > 1, given.cells.size > 0
    longest = 0
    for unit in range(len(out.logs)):
        longest = max(longest, given.starts[unit + 1] - given.starts[unit])
    scratch = aligned(0 if tangled else longest, alternatives, draws)
    work = workspace(graph, alternatives, draws if nested else 0)
    nest_sums = np.empty(work.nest_slopes.shape)
    rows = aligned(1, 3, draws)[0]
    product, excess, total = rows[0], rows[1], rows[2]
    product[:] = 1
    for unit in range(len(out.logs)):
        first, end, logs = given.starts[unit], given.starts[unit + 1], out.posterior[unit]
        cells = given.cells[first:end] if tangled else scratch
        nest_sums[:] = 0
        for t in range(first, end):
            here, choice, repeats = cells[t - first], given.chosen[t], given.repeats[t]
            extreme = _utilities(given, t, unit, choice, here)
            if nested:
                _nested_choice(given, t, graph, work, here, logs, nest_sums)
                continue
            if extreme:
                _lower(given.available[:, t], choice, here, excess)
                add_multiple(logs, -repeats, excess)
            _exponentiate(given.available[:, t], choice, here, total)
            factor = here[choice]  # the slope in alternative j's utility is here[j] × this
            for r in range(draws):
                product[r] *= total[r]
                factor[r] = -repeats / total[r]
            if t + 1 == end or (t - first + 1) % _ROWS_PER_LOG == 0 or given.repeats[t + 1] != repeats:
                for r in range(draws):
                    logs[r] -= repeats * log(product[r])
                    product[r] = 1
        out.logs[unit] = to_weights(logs)
        for t in range(first, end):
            _moments(given, t, unit, cells[t - first], logs, out.moments)
            if tangled:
                _to_slopes(given.available[:, t], given.chosen[t], cells[t - first], total)
        for row in range(len(nest_sums) if nested else 0):
            out.nest_slopes[row, unit] = dot(nest_sums[row], logs)


@kernel
def average_shares(given: Inputs, graph: Graph, situations: Array, weights: Array, out: Array) -> None:
    """The probabilities in these situations, averaged over weighted draws that they all share."""
    if len(graph.lambdas) == 1:
        rows = aligned(1, len(out) + 1, len(weights))[0]
        _logit_shares(given, situations, weights, rows[1:], rows[0], out)
        return
    work = workspace(graph, len(out), len(weights))
    cells = work.worth[: len(out)]
    for t in situations:
        base, _ = _shared_utilities(given, t, cells)
        _mark_absent(given.available[:, t], base, cells)
        gev_shares(graph, work)
        for j in range(len(out)):
            out[j, t] = dot(work.flow[j], weights)


@inner
def _logit_shares(given: Inputs, situations: Array, weights: Array, cells: Array, total: Array, out: Array) -> None:
    for t in situations:
        available = given.available[:, t]
        base, extreme = _shared_utilities(given, t, cells)
        if extreme:
            _lower(available, base, cells, total)
        _exponentiate(available, base, cells, total)
        for r in range(len(total)):
            total[r] = weights[r] / total[r]
        for j in range(len(out)):
            out[j, t] = sum_of(total) if j == base else dot(cells[j], total) if available[j] else 0.0


@inner
def _shared_utilities(given: Inputs, t: int, out: Array) -> tuple[int, bool]:
    """`_utilities` against the first alternative on offer, which is returned too."""
    base = 0
    while base < len(out) - 1 and not given.available[base, t]:
        base += 1
    if given.cells.size:
        _copy_rows(given.cells[t], out)
    return base, _utilities(given, t, given.basis.shape[1] - 1, base, out)


@inner
def _utilities(given: Inputs, t: int, unit: int, base: int, out: Array) -> bool:
    """Each other available alternative's utility less that of `base`, and whether any may be extreme."""
    layers, last, extreme = given.layers, len(given.layers) - 1, given.cells.size > 0
    for j in range(len(out)):
        if j == base or not given.available[j, t]:
            continue
        row, constant = out[j], layers[0, j, t] - layers[0, base, t]
        if given.cells.size:
            _add_difference(row, constant, out[base])
        for k in range(1, last + 1, 3):  # three terms at a time, to pass over the row less often
            k2, k3 = min(k + 1, last), min(k + 2, last)
            a = layers[k, j, t] - layers[k, base, t]
            b = layers[k2, j, t] - layers[k2, base, t] if k2 > k else 0.0
            c = layers[k3, j, t] - layers[k3, base, t] if k3 > k2 else 0.0
            x, y, z = given.basis[k - 1, unit], given.basis[k2 - 1, unit], given.basis[k3 - 1, unit]
            fresh = k == 1 and not given.cells.size
            for r in range(len(row)):
                row[r] = (constant if fresh else row[r]) + a * x[r] + b * y[r] + c * z[r]
                extreme |= row[r] > _HIGHEST
    return extreme


@inner
def _add_difference(row: Array, constant: float, against: Array) -> None:
    for r in range(len(row)):
        row[r] += constant - against[r]


@inner
def _lower(available: Array, choice: int, cells: Array, excess: Array) -> None:
    """Brings each draw's utilities down by their `excess`. The chosen one's e^0 is then lost in e^150."""
    excess[:] = 0
    for j in range(len(cells)):
        for r in range(len(excess) if j != choice and available[j] else 0):
            excess[r] = max(excess[r], cells[j, r] - _HIGHEST)
    for j in range(len(cells)):
        for r in range(len(excess) if j != choice and available[j] else 0):
            cells[j, r] -= excess[r]


@inner
def _exponentiate(available: Array, choice: int, cells: Array, total: Array) -> None:
    """`total` lies outside `cells`, since a loop whose arrays might overlap is not vectorised."""
    total[:] = 1
    for j in range(len(cells)):
        if j != choice and available[j]:
            row = cells[j]
            for r in range(len(row)):
                row[r] = exp(row[r])
                total[r] += row[r]


@inner
def _nested_choice(
    given: Inputs, t: int, graph: Graph, work: Workspace, cells: Array, logs: Array, sums: Array
) -> None:
    choice, repeats, alternatives = given.chosen[t], given.repeats[t], len(cells)
    _mark_absent(given.available[:, t], choice, cells)
    _copy_rows(cells, work.worth)
    work.reach[:alternatives] = ABSENT
    work.reach[choice] = 0
    gev_choice(graph, work)
    _copy_rows(work.slope[:alternatives], cells)
    cells[choice] = repeats
    add_multiple(logs, repeats, work.reach[-1])
    for row in range(len(sums)):
        add_multiple(sums[row], repeats, work.nest_slopes[row])


@inner
def _moments(given: Inputs, t: int, unit: int, cells: Array, posterior: Array, out: Array) -> None:
    choice, last = given.chosen[t], len(given.basis) - 1
    weight = cells[choice]
    multiply(weight, posterior)
    for j in range(len(cells)):
        if j == choice or not given.available[j, t]:
            continue
        row = cells[j]
        for k in range(0, last + 1, 3):
            k2, k3 = min(k + 1, last), min(k + 2, last)
            x, y, z = given.basis[k, unit], given.basis[k2, unit], given.basis[k3, unit]
            plain = a = b = c = 0.0
            for r in range(len(row)):
                slope = row[r] * weight[r]
                plain += slope
                a += slope * x[r]
                b += slope * y[r]
                c += slope * z[r]
            out[0, j, t], out[1 + k, j, t], out[1 + k2, j, t], out[1 + k3, j, t] = plain, a, b, c
        for k in range(len(out)):  # a situation's slopes sum to zero
            out[k, choice, t] -= out[k, j, t]


@inner
def _to_slopes(available: Array, choice: int, cells: Array, weight: Array) -> None:
    """After `_moments`: each available cell becomes the slope of its unit's log-likelihood in that cell's utility."""
    own = cells[choice]
    for r in range(len(own)):
        weight[r], own[r] = own[r], 0.0
    for j in range(len(cells)):
        if j != choice and available[j]:
            multiply(cells[j], weight)
            add_multiple(own, -1.0, cells[j])


@inner
def _mark_absent(available: Array, base: int, cells: Array) -> None:
    for j in range(len(cells)):
        if j == base or not available[j]:
            cells[j] = 0.0 if j == base else ABSENT


@inner
def _copy_rows(source: Array, target: Array) -> None:
    for j in range(len(source)):
        copy(source[j], target[j])
