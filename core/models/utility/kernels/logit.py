"""The multinomial logit, with its exact Hessian."""

import numpy as np

from core.estimation.blocks import Block
from core.estimation.compiled import exp, kernel, log
from core.estimation.likelihood import Evaluation, Likelihood, Part
from core.formula import Array
from core.models.utility.kernels.design import Design, Plan

ABSENT = -1e100  # the utility of what is unavailable; finite, so that 0 × it is 0


class LogitPart:
    def __init__(self, block: Block, plan: Plan) -> None:
        self.block = block
        self.design = Design(plan, block.data)

    def probabilities(self, values: Array) -> Array:
        return self._shares(values)[1]

    def contributions(self, values: Array) -> tuple[Array, Array]:
        logs, shares = self._shares(values)
        block = self.block
        scores = self.design.scores(_residuals(shares, block.chosen, block.repeats))
        return block.by_unit(logs * block.repeats), block.by_unit(scores)

    def with_hessian(self, values: Array) -> Evaluation:
        logs, shares = self._shares(values)
        block = self.block
        gradient = self.design.scores(_residuals(shares, block.chosen, block.repeats)) @ block.weight
        return Evaluation(float(logs @ block.weight), gradient, np.subtract(*self.spread(shares)))

    def spread(self, shares: Array) -> tuple[Array, Array]:
        """The two halves of the covariance of ∂V/∂θ under these shares: E[xxᵀ] and E[x]E[x]ᵀ."""
        means = self.design.scores(shares * np.sqrt(self.block.weight))
        return self.design.moments(shares * self.block.weight), means @ means.T

    def _shares(self, values: Array) -> tuple[Array, Array]:
        utilities = self.design.utilities(values)[0]
        return _chosen_logs(utilities, self.block.available, self.block.chosen), utilities


class LogitLikelihood(Likelihood):
    newton = True

    def _evaluate(self, part: Part, values: Array, informed: bool) -> Evaluation:
        assert isinstance(part, LogitPart)
        return part.with_hessian(values) if informed else super()._evaluate(part, values, False)


@kernel
def softmax(utilities: Array, logsums: Array) -> None:
    """Turns (alternatives, lanes) utilities into probabilities, and fills in their logsums."""
    alternatives, lanes = utilities.shape
    total = np.zeros(lanes)
    logsums[:] = -np.inf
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
def _chosen_logs(utilities: Array, available: Array, chosen: Array) -> Array:
    logs, logsums = np.empty(len(chosen)), np.empty(len(chosen))
    for i in range(len(chosen)):
        logs[i] = utilities[chosen[i], i]
    for j in range(len(utilities)):
        row, offered = utilities[j], available[j]
        for i in range(len(chosen)):
            row[i] = row[i] if offered[i] else ABSENT
    softmax(utilities, logsums)
    for i in range(len(chosen)):
        logs[i] -= logsums[i]
    return logs


@kernel
def _residuals(shares: Array, chosen: Array, repeats: Array) -> Array:
    out = np.empty_like(shares)
    for j in range(len(shares)):
        row, share = out[j], shares[j]
        for i in range(len(chosen)):
            row[i] = ((1.0 if chosen[i] == j else 0.0) - share[i]) * repeats[i]
    return out
