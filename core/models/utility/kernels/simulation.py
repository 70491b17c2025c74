"""The compiled passes of a mixed logit: one for each person, with draws innermost.

Utility is layers[0] + Σ layers[1 + k] × basis[k], where a basis row is a function of the draws alone.
Whatever has no such form comes ready-made in `cells`, (situations, alternatives, draws).
"""

from typing import NamedTuple

import numpy as np

from core.estimation.compiled import aligned, exp, inner, kernel, log, to_weights
from core.formula import Array
from core.models.utility.kernels.gev import Workspace, gev_choice, gev_shares, workspace
from core.models.utility.kernels.logit import ABSENT, softmax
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
    posterior: Array  # (units, draws): each draw's weight, given the unit's choices
    moments: Array  # (1 + basis rows, alternatives, situations): Σ posterior × slope in utility × basis
    nest_slopes: Array  # (λs and allocations, units)


@kernel
def simulate(given: Inputs, graph: Graph, out: Outputs) -> None:
    alternatives, draws = given.layers.shape[1], given.basis.shape[2]
    nested, general = len(graph.lambdas) > 1, given.cells.size > 0
    longest = 0
    for unit in range(len(out.logs)):
        longest = max(longest, given.starts[unit + 1] - given.starts[unit])
    scratch = aligned(0 if general else longest, alternatives, draws)
    work = workspace(graph, alternatives, draws if nested else 0)
    nest_sums = np.empty(work.nest_slopes.shape)
    rows = aligned(1, 3, draws)[0]
    product = rows[0]
    product[:] = 1
    for unit in range(len(out.logs)):
        first, end, logs = given.starts[unit], given.starts[unit + 1], out.posterior[unit]
        cells = given.cells[first:end] if general else scratch
        logs[:] = 0
        nest_sums[:] = 0
        for t in range(first, end):
            here, choice, repeats = cells[t - first], given.chosen[t], given.repeats[t]
            extreme = _utilities(given, t, unit, choice, here)
            if nested:
                _nested_choice(given, t, graph, work, here, logs, nest_sums)
                continue
            if extreme:
                _lower(given.available[:, t], choice, repeats, here, logs, rows[1])
            _logit_choice(given.available[:, t], choice, repeats, here, product, rows[2])
            if t + 1 == end or (t - first + 1) % _ROWS_PER_LOG == 0 or given.repeats[t + 1] != repeats:
                for r in range(draws):
                    logs[r] -= repeats * log(product[r])
                    product[r] = 1
        out.logs[unit] = to_weights(logs)
        for t in range(first, end):
            _moments(given, t, unit, cells[t - first], logs, out.moments)
        for row in range(len(nest_sums) if nested else 0):
            sums, total = nest_sums[row], 0.0
            for r in range(draws):
                total += sums[r] * logs[r]
            out.nest_slopes[row, unit] = total


@kernel
def average_shares(given: Inputs, graph: Graph, out: Array) -> None:
    """Probabilities averaged over draws that every situation shares."""
    alternatives, draws = given.layers.shape[1], given.basis.shape[2]
    nested = len(graph.lambdas) > 1
    work = workspace(graph, alternatives, draws)
    here, shared = work.worth[:alternatives], given.basis.shape[1] - 1  # the one set of draws
    shares = work.flow if nested else here
    for t in range(out.shape[1]):
        if given.cells.size:
            _copy(given.cells[t], here)
        base = int(np.argmax(given.available[:, t]))
        _utilities(given, t, shared, base, here)
        _mark_absent(given.available[:, t], base, here)
        if nested:
            gev_shares(graph, work)
        else:
            softmax(here, work.worth[-1])
        for j in range(alternatives):
            row, total = shares[j], 0.0
            for r in range(draws):
                total += row[r]
            out[j, t] = total / draws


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
def _lower(available: Array, choice: int, repeats: float, cells: Array, logs: Array, excess: Array) -> None:
    """Brings each draw's utilities down to a safe height. The chosen one's e^0 is then lost in e^150."""
    excess[:] = 0
    for j in range(len(cells)):
        for r in range(len(excess) if j != choice and available[j] else 0):
            excess[r] = max(excess[r], cells[j, r] - _HIGHEST)
    for j in range(len(cells)):
        for r in range(len(excess) if j != choice and available[j] else 0):
            cells[j, r] -= excess[r]
    for r in range(len(excess)):
        logs[r] -= repeats * excess[r]


@inner
def _logit_choice(available: Array, choice: int, repeats: float, cells: Array, product: Array, total: Array) -> None:
    """Afterwards, the slope in alternative j's utility is cells[j] × cells[choice].

    `total` lies outside `cells`, since a loop whose arrays might overlap is not vectorised.
    """
    total[:] = 1
    for j in range(len(cells)):
        if j != choice and available[j]:
            row = cells[j]
            for r in range(len(row)):
                row[r] = exp(row[r])
                total[r] += row[r]
    factor = cells[choice]
    for r in range(len(total)):
        product[r] *= total[r]
        factor[r] = -repeats / total[r]


@kernel
def _nested_choice(
    given: Inputs, t: int, graph: Graph, work: Workspace, cells: Array, logs: Array, sums: Array
) -> None:
    choice, repeats, alternatives = given.chosen[t], given.repeats[t], len(cells)
    _mark_absent(given.available[:, t], choice, cells)
    _copy(cells, work.worth)
    work.reach[:alternatives] = ABSENT
    work.reach[choice] = 0
    gev_choice(graph, work)
    _copy(work.slope[:alternatives], cells)
    cells[choice] = repeats
    reached, flat_sums, flat_slopes = work.reach[-1], sums.ravel(), work.nest_slopes.ravel()
    for r in range(len(logs)):
        logs[r] += repeats * reached[r]
    for i in range(len(flat_sums)):
        flat_sums[i] += repeats * flat_slopes[i]


@inner
def _moments(given: Inputs, t: int, unit: int, cells: Array, posterior: Array, out: Array) -> None:
    choice, last = given.chosen[t], len(given.basis) - 1
    weight = cells[choice]
    for r in range(len(weight)):
        weight[r] *= posterior[r]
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
def _mark_absent(available: Array, base: int, cells: Array) -> None:
    for j in range(len(cells)):
        if j == base or not available[j]:
            cells[j] = 0.0 if j == base else ABSENT


@kernel
def _copy(source: Array, target: Array) -> None:
    """Several times faster than numba's assignment of slices."""
    flat_source, flat_target = source.ravel(), target.ravel()
    for i in range(len(flat_source)):
        flat_target[i] = flat_source[i]
