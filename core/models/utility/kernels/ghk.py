"""The GHK simulator: the chance that each rival's error, less the choice's, stays under the choice's lead."""

from typing import NamedTuple

import numpy as np

from core.estimation.compiled import add_multiple, aligned, dot, exp, inner, kernel, multiply, sum_of, to_weights
from core.formula import Array
from core.models.utility.kernels.normal import Normal, cdf, cdfs, depth, quantiles_under


class Given(NamedTuple):
    utilities: Array
    available: Array
    factor: Array  # of the errors less the first one, under a row of zeros
    draws: Array  # (alternatives - 2, units, draws), uniform between -1 and 1


class _Contest(NamedTuple):
    """One alternative against its available rivals: room for them, and a row of draws for each."""

    rivals: Array
    root: Array  # the Cholesky factor of their errors less its own
    limits: Array  # what each one's standard error must stay under, given those drawn before it
    shares: Array  # the chance that it does
    scaled: Array  # the same, as `cdf` scales it
    slopes: Array  # of the log-probability in each limit
    errors: Array
    weights: Array  # of the draws


@kernel
def _contest(given: Given) -> _Contest:
    size, draws = given.factor.shape[1], given.draws.shape[2]
    rows = aligned(6, size, draws)
    rivals, root = np.empty(size, np.int64), np.empty((size, size))
    return _Contest(rivals, root, rows[0], rows[1], rows[2], rows[3], rows[4], rows[5, 0])


@kernel
def ghk_shares(given: Given, normal: Normal, situations: Array, weights: Array, out: Array) -> None:
    """The probabilities in these situations, averaged over weighted draws that they all share."""
    work, shared = _contest(given), given.draws.shape[1] - 1
    for t in situations:
        for choice in range(len(out)):
            if given.available[choice, t]:
                size = _run(given, normal, work, t, shared, choice)
                work.weights[:] = 1
                for i in range(size):
                    multiply(work.weights, work.shares[i])
                out[choice, t] = dot(work.weights, weights)


@kernel
def ghk_choices(given: Given, normal: Normal, starts: Array, chosen: Array) -> tuple[Array, Array, Array]:
    """Each choice's log-probability, with its slopes in the utilities and in the errors' factor."""
    work, logs = _contest(given), np.empty(len(chosen))
    in_root = np.empty_like(work.root)
    in_utilities, in_factor = np.zeros(given.available.shape), np.zeros((len(chosen), *given.factor.shape))
    for unit in range(len(starts) - 1):
        for t in range(starts[unit], starts[unit + 1]):
            size = _run(given, normal, work, t, unit, chosen[t])
            logs[t] = _weigh(work, size)
            _reverse_draws(given, work, size, unit, in_root, in_utilities[:, t])
            in_utilities[chosen[t], t] = -in_utilities[:, t].sum()
            _reverse_root(given.factor, work, size, chosen[t], in_root, in_factor[t])
    return logs, in_utilities, in_factor


@inner
def _run(given: Given, normal: Normal, work: _Contest, t: int, unit: int, choice: int) -> int:
    """Draws each rival's error in turn, and returns how many rivals there are."""
    size = _factorise(given, work, t, choice)
    for i in range(size):
        limits, shares, scaled, slopes = work.limits[i], work.shares[i], work.scaled[i], work.slopes[i]
        limits[:] = (given.utilities[choice, t] - given.utilities[work.rivals[i], t]) / work.root[i, i]
        for k in range(i):
            add_multiple(limits, -work.root[i, k] / work.root[i, i], work.errors[k])
        if i:
            cdfs(normal, limits, shares, scaled, slopes)
        else:  # nothing has been drawn yet
            shares[:], scaled[:], slopes[:] = cdf(normal, limits[0])
        if i < size - 1:
            quantiles_under(normal, given.draws[i, unit], limits, shares, scaled, work.weights, work.errors[i])
    return size


@inner
def _weigh(work: _Contest, size: int) -> float:
    """Fills in each draw's share of the probability, and returns the log of that, however small it is."""
    weights = work.weights
    weights[:] = 0
    for i in range(size):
        limits = work.limits[i]
        for r in range(len(weights)):
            weights[r] -= depth(limits[r])
    log_mean = to_weights(weights)
    for i in range(size):
        multiply(weights, work.scaled[i])
    total = sum_of(weights)
    for r in range(len(weights)):
        weights[r] /= total
    return log_mean + np.log(total)


@inner
def _factorise(given: Given, work: _Contest, t: int, choice: int) -> int:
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
def _reverse_draws(given: Given, work: _Contest, size: int, unit: int, in_root: Array, in_utilities: Array) -> None:
    """`_run` backwards."""
    in_errors = work.shares  # which have served
    in_errors[:] = 0
    for i in range(size - 1, -1, -1):
        limits, pull = work.limits[i], work.slopes[i]
        multiply(pull, work.weights)
        if i < size - 1:
            _add_through_error(pull, in_errors[i], given.draws[i, unit], work.errors[i], limits)
        in_utilities[work.rivals[i]] = -sum_of(pull) / work.root[i, i]
        in_root[i, i] = -dot(pull, limits) / work.root[i, i]
        for k in range(i):
            in_root[i, k] = -dot(pull, work.errors[k]) / work.root[i, i]
            add_multiple(in_errors[k], -work.root[i, k] / work.root[i, i], pull)


@inner
def _add_through_error(pull: Array, in_error: Array, draws: Array, errors: Array, limits: Array) -> None:
    """A higher limit raises the error drawn under it. Inside a loop that counts down, this would not be vectorised."""
    for r in range(len(pull)):
        pull[r] += in_error[r] * (draws[r] + 1) / 2 * exp((errors[r] - limits[r]) * (errors[r] + limits[r]) / 2)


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
