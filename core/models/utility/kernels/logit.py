"""The multinomial logit, with its exact Hessian."""

import numpy as np

from core.estimation.blocks import Block
from core.estimation.compiled import exp, inner, kernel, log
from core.estimation.likelihood import Evaluation, Likelihood, Part
from core.formula import Array
from core.models.utility.kernels.design import Design, Plan, Terms, moments_of, scores_of, utilities_of

ABSENT = -1e100  # the utility of what is unavailable; finite, so that 0 × it is 0


class LogitPart:
    def __init__(self, block: Block, plan: Plan) -> None:
        self.block = block
        self.design = Design(plan, block.data)

    def probabilities(self, values: Array) -> Array:
        return _shares(self.design.at(values), self.block.available, self.block.chosen)[1]

    def contributions(self, values: Array) -> tuple[Array, Array]:
        block = self.block
        logs, scores, _ = _contributions(self.design.at(values), block.available, block.chosen)
        return block.repeated(logs), block.repeated(scores)

    def with_hessian(self, values: Array) -> Evaluation:
        block, terms = self.block, self.design.at(values)
        logs, scores, shares = _contributions(terms, block.available, block.chosen)
        gradient = scores @ block.weight
        return Evaluation(float(logs @ block.weight), gradient, np.subtract(*self.spread(terms, shares)))

    def spread(self, terms: Terms, shares: Array) -> tuple[Array, Array]:
        """The two halves of the covariance of ∂V/∂θ under these shares: E[xxᵀ] and E[x]E[x]ᵀ."""
        squares, means = _spread(terms, shares, self.block.weight)
        return squares, means @ means.T


class LogitLikelihood(Likelihood):
    newton = True

    def _evaluate(self, part: Part, values: Array, informed: bool) -> Evaluation:
        assert isinstance(part, LogitPart)
        return part.with_hessian(values) if informed else super()._evaluate(part, values, False)


@kernel
def softmax(utilities: Array, logsums: Array) -> None:
    """Turns (alternatives, lanes) utilities into probabilities, and fills in their logsums."""
    softmax_in(utilities, logsums, np.empty(len(logsums)))


@inner
def softmax_in(utilities: Array, logsums: Array, total: Array) -> None:
    """The same, given a spare row to work in."""
    alternatives, lanes = utilities.shape
    for i in range(lanes):
        logsums[i], total[i] = -np.inf, 0.0
    for j in range(alternatives):
        row = utilities[j]
        for i in range(lanes):
            logsums[i] = row[i] if row[i] > logsums[i] else logsums[i]
    for j in range(alternatives):
        row = utilities[j]
        for i in range(lanes):
            row[i] = exp(row[i] - logsums[i])
            total[i] += row[i]
    for i in range(lanes):
        logsums[i] += log(total[i])
        total[i] = 1 / total[i]
    for j in range(alternatives):
        row = utilities[j]
        for i in range(lanes):
            row[i] *= total[i]


@kernel
def mask(utilities: Array, available: Array, out: Array) -> None:
    for j in range(len(available)):
        row, offered, target = utilities[j], available[j], out[j]
        for i in range(len(row)):
            target[i] = row[i] + (0.0 if offered[i] else ABSENT)


@kernel
def _shares(terms: Terms, available: Array, chosen: Array) -> tuple[Array, Array]:
    """The log-probability of each choice, and every probability."""
    utilities, shares, logs = utilities_of(terms, len(available)), np.empty(available.shape), np.empty(len(chosen))
    mask(utilities, available, shares)
    softmax(shares, logs)
    for i in range(len(chosen)):
        logs[i] = utilities[chosen[i], i] - logs[i]
    return logs, shares


@kernel
def _contributions(terms: Terms, available: Array, chosen: Array) -> tuple[Array, Array, Array]:
    logs, shares = _shares(terms, available, chosen)
    residuals = np.empty_like(shares)
    for j in range(len(shares)):
        row, share = residuals[j], shares[j]
        for i in range(len(chosen)):
            row[i] = (1.0 if chosen[i] == j else 0.0) - share[i]
    return logs, scores_of(terms, residuals), shares


@kernel
def _spread(terms: Terms, shares: Array, weight: Array) -> tuple[Array, Array]:
    weighted, rooted = np.empty_like(shares), np.empty_like(shares)
    for j in range(len(shares)):
        share, first, second = shares[j], weighted[j], rooted[j]
        for i in range(len(weight)):
            first[i], second[i] = share[i] * weight[i], share[i] * np.sqrt(weight[i])
    return moments_of(terms, weighted), scores_of(terms, rooted)
