"""Multinomial probit by the GHK simulator. With two alternatives it is exact."""

from collections.abc import Iterator

import numpy as np

from core.estimation.blocks import Block
from core.estimation.draws import Draws
from core.estimation.likelihood import Likelihood
from core.estimation.pool import each
from core.estimation.quadrature import Rule, rule, rules_for
from core.formula import Array
from core.models.utility.kernels.design import Design, Plan, Terms, scores_of, utilities_of
from core.models.utility.kernels.ghk import Given, ghk_choices, ghk_shares
from core.models.utility.kernels.normal import fitted_normal
from core.models.utility.structure.formulas import Formulas

_NUDGE = 1e-7  # of a utility or an entry of the errors' factor, whose scale the model fixes
_LOGIT_SCALE = 2.0  # the steepness of a logit that is as hard to integrate as Φ


class ProbitPart:
    def __init__(self, block: Block, plan: Plan, factor: Formulas, draws: Draws | None) -> None:
        self.block = block
        self.design = Design(plan, block.data)
        self._factor, self._draws = factor, draws

    def probabilities(self, values: Array) -> Array:
        given = self._given(self.design.at(values), values)
        shares = np.zeros_like(given.utilities)
        for situations, (points, weights) in _rules(given):
            shared = given._replace(draws=np.ascontiguousarray(points[:, None]))
            ghk_shares(shared, fitted_normal(), situations, weights, shares)
        return shares / np.maximum(shares.sum(axis=0), 1e-300)  # simulated ones do not quite sum to 1

    def contributions(self, values: Array) -> tuple[Array, Array]:
        terms = self.design.at(values)
        logs, scores = self._by_situation(self._given(terms, values), terms, values)
        return self.block.repeated(logs), self.block.repeated(scores)

    def curvature(self, values: Array) -> Array:
        """Minus the Hessian, for linear utilities. Nudging those takes fewer passes than nudging their parameters."""
        block, terms, used = self.block, self.design.at(values), self._factor.used
        given, weight = self._given(terms, values), np.repeat(block.weight, np.diff(block.starts)) * block.repeats
        scores, out = self._by_situation(given, terms, values)[1], np.zeros((len(values), len(values)))

        def fall(**nudged: Array) -> Array:
            return (scores - self._by_situation(given._replace(**nudged), terms, values)[1]) * weight / _NUDGE

        first, *others = np.eye(len(given.utilities))[..., None] * np.ones(len(weight))
        for one in others:
            out += scores_of(terms, one - first) @ fall(utilities=given.utilities + _NUDGE * one).T
        for parameter, entries in zip(used, self._factor.slopes(values), strict=True):
            out[parameter] = fall(factor=given.factor + _NUDGE * entries.reshape(given.factor.shape)).sum(axis=1)
        return out

    def _by_situation(self, given: Given, terms: Terms, values: Array) -> tuple[Array, Array]:
        logs, in_utilities, in_factor = ghk_choices(given, fitted_normal(), self.block.starts, self.block.chosen)
        scores = scores_of(terms, in_utilities)
        scores[self._factor.used] += self._factor.slopes(values) @ in_factor.reshape(len(logs), -1).T
        return logs, scores

    def _given(self, terms: Terms, values: Array) -> Given:
        block, size = self.block, len(self.block.available)
        draws = self._draws.of(block.first_unit, block.units) if self._draws else np.empty((0, block.units, 1))
        factor = self._factor.values(values).reshape(size, size - 1)
        return Given(utilities_of(terms, size), block.available, factor, draws)


class ProbitLikelihood(Likelihood):
    def curvature(self, values: Array) -> Array | None:
        parts = [part for part in self.parts if isinstance(part, ProbitPart) and not part.design.plan.changing]
        return np.sum(each(lambda part: part.curvature(values), parts, self.progress), axis=0) if parts else None


def _rules(given: Given) -> Iterator[tuple[Array, Rule]]:
    """Among three alternatives only one error is drawn, and what follows is smooth in its normal quantile."""
    from scipy.special import ndtr, ndtri

    draws, offered = given.draws[:, 0], given.available.sum(axis=0)
    if not len(draws):
        yield np.arange(len(offered)), rule(draws)
        return
    steepness = np.where(offered > 3, np.inf, (offered == 3) * _steepest(given.factor))
    for situations, (points, weights) in rules_for(ndtri((draws + 1) / 2), steepness):
        yield situations, Rule(2 * ndtr(points) - 1, weights)


def _steepest(factor: Array) -> float:
    """Of any three alternatives. The more alike two rivals are, the faster one's limit moves with the other's error."""
    gaps = factor[:, None] - factor
    gaps /= np.maximum(np.linalg.norm(gaps, axis=2, keepdims=True), 1e-300)
    correlation = np.abs(np.triu(gaps @ gaps.swapaxes(1, 2), 1)).max()
    return _LOGIT_SCALE / np.sqrt(max(1 - correlation**2, 1e-12))
