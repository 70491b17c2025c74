"""Multinomial probit by the GHK simulator. With two alternatives it is exact."""

from typing import NamedTuple

import numpy as np

from core.estimation.blocks import Block
from core.estimation.compiled import exp, inner, kernel, to_weights
from core.estimation.draws import Draws
from core.formula import Array
from core.models.utility.kernels.design import Design, Plan, scores_of, utilities_of
from core.models.utility.kernels.normal import Normal, fitted_normal, log_cdf, quantile_of_log
from core.models.utility.structure.formulas import Formulas


class _Given(NamedTuple):
    utilities: Array
    available: Array
    factor: Array  # of the errors less the first one, under a row of zeros
    log_uniforms: Array  # (alternatives - 2, units, draws)


class _Contest(NamedTuple):
    """One alternative against its available rivals: room for them, and a row of draws for each."""

    rivals: Array
    root: Array  # the Cholesky factor of their errors less its own
    limits: Array
    slopes: Array  # of the log-probability in each limit
    errors: Array
    spare: Array
    weights: Array


class ProbitPart:
    def __init__(self, block: Block, plan: Plan, factor: Formulas, draws: Draws | None) -> None:
        self.block = block
        self._design = Design(plan, block.data)
        self._factor, self._draws = factor, draws

    def probabilities(self, values: Array) -> Array:
        shares = _probabilities(self._given(values), fitted_normal())
        return shares / np.maximum(shares.sum(axis=0), 1e-300)  # simulated ones do not quite sum to 1

    def contributions(self, values: Array) -> tuple[Array, Array]:
        block = self.block
        logs, in_utilities, in_factor = _contributions(self._given(values), fitted_normal(), block.starts, block.chosen)
        scores = scores_of(self._design.at(values), in_utilities)
        scores[self._factor.used] += self._factor.slopes(values) @ in_factor.reshape(len(logs), -1).T
        return block.repeated(logs), block.repeated(scores)

    def _given(self, values: Array) -> _Given:
        block, size = self.block, len(self.block.available)
        draws = self._draws.of(block.first_unit, block.units) if self._draws else np.empty((0, block.units, 1))
        factor = self._factor.values(values).reshape(size, size - 1)
        return _Given(utilities_of(self._design.at(values), size), block.available, factor, draws)


@kernel
def _contest(given: _Given) -> _Contest:
    size, draws = given.factor.shape[1], given.log_uniforms.shape[2]
    rows = np.zeros((4, size, draws))
    rivals, root = np.empty(size, np.int64), np.empty((size, size))
    return _Contest(rivals, root, rows[0], rows[1], rows[2], rows[3], np.empty(draws))


@kernel
def _probabilities(given: _Given, normal: Normal) -> Array:
    work, out = _contest(given), np.zeros_like(given.utilities)
    shared = given.log_uniforms.shape[1] - 1  # the one set of draws
    for t in range(out.shape[1]):
        for choice in range(len(out)):
            if given.available[choice, t]:
                out[choice, t] = np.exp(_simulate(given, normal, work, t, shared, choice)[0])
    return out


@kernel
def _contributions(given: _Given, normal: Normal, starts: Array, chosen: Array) -> tuple[Array, Array, Array]:
    """Each choice's log-probability, with its slopes in the utilities and in the errors' factor."""
    work, logs = _contest(given), np.empty(len(chosen))
    in_root = np.empty_like(work.root)
    in_utilities, in_factor = np.zeros(given.available.shape), np.zeros((len(chosen), *given.factor.shape))
    for unit in range(len(starts) - 1):
        for t in range(starts[unit], starts[unit + 1]):
            logs[t], size = _simulate(given, normal, work, t, unit, chosen[t])
            _reverse_draws(given, work, size, unit, in_root, in_utilities[:, t])
            in_utilities[chosen[t], t] = -in_utilities[:, t].sum()
            _reverse_root(given.factor, work, size, chosen[t], in_root, in_factor[t])
    return logs, in_utilities, in_factor


@inner
def _simulate(given: _Given, normal: Normal, work: _Contest, t: int, unit: int, choice: int) -> tuple[float, int]:
    """log P(each rival's error, less the choice's, is under the choice's lead), and the number of rivals."""
    size, logs = _factorise(given, work, t, choice), work.weights
    logs[:] = 0
    for i in range(size):
        limits, slopes, errors, log_shares = work.limits[i], work.slopes[i], work.errors[i], work.spare[0]
        limits[:] = (given.utilities[choice, t] - given.utilities[work.rivals[i], t]) / work.root[i, i]
        for k in range(i):
            _add(limits, -work.root[i, k] / work.root[i, i], work.errors[k])
        for r in range(len(logs)):
            log_shares[r], slopes[r] = log_cdf(normal, limits[r])
        _add(logs, 1.0, log_shares)
        if i < size - 1:
            log_uniforms = given.log_uniforms[i, unit]
            for r in range(len(logs)):
                errors[r] = quantile_of_log(normal, log_uniforms[r] + log_shares[r])
    return to_weights(logs), size


@inner
def _factorise(given: _Given, work: _Contest, t: int, choice: int) -> int:
    factor, rivals, root, size = given.factor, work.rivals, work.root, 0
    for j in range(len(factor)):
        if j != choice and given.available[j, t]:
            rivals[size] = j
            size += 1
    for i in range(size):
        for j in range(i + 1):
            rest = 0.0
            for k in range(factor.shape[1]):
                rest += (factor[rivals[i], k] - factor[choice, k]) * (factor[rivals[j], k] - factor[choice, k])
            for k in range(j):
                rest -= root[i, k] * root[j, k]
            root[i, j] = np.sqrt(rest) if i == j else rest / root[j, j]
    return size


@inner
def _reverse_draws(given: _Given, work: _Contest, size: int, unit: int, in_root: Array, in_utilities: Array) -> None:
    """`_simulate` backwards. `spare` gathers the slope in each error."""
    work.spare[:] = 0
    for i in range(size - 1, -1, -1):
        limits, pull, errors, onward, weights = (
            work.limits[i],
            work.slopes[i],
            work.errors[i],
            work.spare[i],
            work.weights,
        )
        for r in range(len(pull)):
            pull[r] *= weights[r]
        if i < size - 1:
            log_uniforms = given.log_uniforms[i, unit]
            for r in range(len(pull)):
                pull[r] += onward[r] * exp(log_uniforms[r] + (errors[r] - limits[r]) * (errors[r] + limits[r]) / 2)
        in_utilities[work.rivals[i]] = -pull.sum() / work.root[i, i]
        in_root[i, i] = -_dot(pull, limits) / work.root[i, i]
        for k in range(i):
            in_root[i, k] = -_dot(pull, work.errors[k]) / work.root[i, i]
            _add(work.spare[k], -work.root[i, k] / work.root[i, i], pull)


@inner
def _reverse_root(factor: Array, work: _Contest, size: int, choice: int, in_root: Array, in_factor: Array) -> None:
    """`_factorise` backwards."""
    rivals, root = work.rivals, work.root
    for i in range(size - 1, -1, -1):
        for j in range(i, -1, -1):
            slope = in_root[i, j] / root[j, j] / (2 if i == j else 1)
            if j < i:
                in_root[j, j] -= slope * root[i, j]
            for k in range(j):
                in_root[i, k] -= slope * root[j, k]
                in_root[j, k] -= slope * root[i, k]
            for k in range(factor.shape[1]):
                first, second = factor[rivals[i], k] - factor[choice, k], factor[rivals[j], k] - factor[choice, k]
                in_factor[rivals[i], k] += slope * second
                in_factor[rivals[j], k] += slope * first
                in_factor[choice, k] -= slope * (first + second)


@inner
def _add(target: Array, factor: float, source: Array) -> None:
    for r in range(len(target)):
        target[r] += factor * source[r]


@inner
def _dot(first: Array, second: Array) -> float:
    total = 0.0
    for r in range(len(first)):
        total += first[r] * second[r]
    return total
