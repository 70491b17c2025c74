"""Multinomial probit by the GHK simulator. With two alternatives it is exact."""

from collections.abc import Iterator

import numpy as np
from scipy.special import log_ndtr, logsumexp, ndtri_exp

from core.estimation.blocks import Block
from core.estimation.draws import Draws
from core.formula import Array
from core.models.utility.kernels.design import Design, Plan, scores_of, utilities_of
from core.models.utility.structure.formulas import Formulas

_LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


class ProbitPart:
    def __init__(self, block: Block, plan: Plan, factor: Formulas, draws: Draws | None) -> None:
        """`factor` is the Cholesky factor of the errors less the first one, under a row of zeros, flattened."""
        self.block = block
        self._design = Design(plan, block.data)
        self._factor, self._draws = factor, draws
        self._choice_sets, self._set_of = np.unique(block.available, axis=1, return_inverse=True)

    def probabilities(self, values: Array) -> Array:
        utilities, draws = utilities_of(self._design.at(values), len(self.block.available)), self._uniforms()
        out = self.block.available.astype(float)
        for choice in range(len(out)):
            for rows, others in self._contests(choice, self.block.available[choice]):
                margins = utilities[choice, rows] - utilities[others][:, rows]
                root = self._root(values, choice, others)[0]
                out[choice, rows] = np.exp(_ghk(margins, root, draws, False)[0])
        return out / np.maximum(out.sum(axis=0), 1e-300)  # simulated ones do not quite sum to 1

    def contributions(self, values: Array) -> tuple[Array, Array]:
        block, terms = self.block, self._design.at(values)
        utilities, draws = utilities_of(terms, len(block.available)), self._uniforms()
        draws = np.repeat(draws, np.diff(block.starts), axis=1)
        logs, slopes = np.zeros(len(block.data)), np.zeros_like(utilities)
        scores = np.zeros((len(values), len(block.data)))
        for choice in range(len(utilities)):
            for rows, others in self._contests(choice, block.chosen == choice):
                margins = utilities[choice, rows] - utilities[others][:, rows]
                root, root_slopes = self._root(values, choice, others)
                logs[rows], in_margins, in_root = _ghk(margins, root, draws[:, rows], True)
                slopes[np.ix_(others, rows)] = -in_margins
                slopes[choice, rows] = in_margins.sum(axis=0)
                scores[np.ix_(np.array(self._factor.used, dtype=int), rows)] = np.tensordot(root_slopes, in_root)
        scores += scores_of(terms, slopes)
        return block.repeated(logs), block.repeated(scores)

    def _uniforms(self) -> Array:
        if self._draws is None:
            return np.ones((0, self.block.units, 1))
        return self._draws.of(self.block.first_unit, self.block.units)

    def _contests(self, choice: int, wanted: Array) -> Iterator[tuple[Array, Array]]:
        """The wanted situations that share a choice set, with the rivals of `choice` in it."""
        for number, offered in enumerate(self._choice_sets.T):
            rows = np.flatnonzero(wanted & (self._set_of == number))
            others = np.flatnonzero(offered & (np.arange(len(offered)) != choice))
            if len(rows) and len(others):
                yield rows, others

    def _root(self, values: Array, choice: int, others: Array) -> tuple[Array, Array]:
        """The Cholesky factor of the rivals' errors less the choice's, and its slope in each parameter."""
        size = len(self.block.available)
        factor = self._factor.values(values).reshape(size, size - 1)
        moves = self._factor.slopes(values).reshape(-1, size, size - 1)
        loadings, moves = factor[others] - factor[choice], moves[:, others] - moves[:, [choice]]
        triangle = np.linalg.qr(loadings.T).R.T
        root = triangle * np.sign(np.diag(triangle))
        inverse = np.linalg.inv(root)
        half = inverse @ moves @ (inverse @ loadings).T
        return root, root @ ((half + half.swapaxes(1, 2)) * (np.tri(len(others)) - np.eye(len(others)) / 2))


def _ghk(margins: Array, root: Array, uniforms: Array, with_slopes: bool) -> tuple[Array, Array, Array]:
    """log P(root @ ε < margins) for each column of margins, with its slopes in the margins and in the root."""
    size, rows = margins.shape
    limits: list[Array] = []
    logs: list[Array] = []
    errors: list[Array] = []
    for i in range(size):
        limits.append((margins[i][:, None] - sum(root[i, k] * errors[k] for k in range(i))) / root[i, i])
        logs.append(log_ndtr(limits[i]))
        if i < size - 1:
            errors.append(ndtri_exp(np.log(uniforms[i]) + logs[i]))
    joint = sum(logs[1:], logs[0])
    total = logsumexp(joint, axis=1, keepdims=True)
    in_margins, in_root = np.zeros((size, rows)), np.zeros((size, size, rows))
    if with_slopes:
        weight = np.exp(joint - total)
        pulls: dict[int, Array] = {}
        for i in reversed(range(size)):
            pull = weight * np.exp(-(limits[i] ** 2) / 2 - _LOG_ROOT_TWO_PI - logs[i])
            if i < size - 1:
                onward = sum(root[later, i] * pulls[later] for later in range(i + 1, size))
                pull = pull - onward * uniforms[i] * np.exp((errors[i] ** 2 - limits[i] ** 2) / 2)
            pulls[i] = pull / root[i, i]
            in_margins[i] = pulls[i].sum(axis=1)
            for k, against in enumerate([*errors[:i], limits[i]]):
                in_root[i, k] = -(pulls[i] * against).sum(axis=1)
    return total[:, 0] - np.log(joint.shape[1]), in_margins, in_root
