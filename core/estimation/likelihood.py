"""A sample's log-likelihood, summed over blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.estimation.blocks import Block
from core.estimation.pool import each
from core.formula import Array
from core.results import Progress


class Part(Protocol):
    """A model on one block."""

    block: Block

    def contributions(self, values: Array) -> tuple[Array, Array]:
        """Each unit's log-likelihood (units,) and its gradient (parameters, units)."""

    def probabilities(self, values: Array) -> Array:
        """(alternatives, situations)"""


@dataclass(frozen=True)
class Evaluation:
    value: float
    gradient: Array
    information: Array | None = None  # a stand-in for minus the Hessian that is never negative

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.value + self.gradient.sum()))


class Likelihood:
    newton = False  # whether `information` is so near the Hessian that it should be used at every step
    exact = False  # whether it is the Hessian

    def __init__(self, parts: Sequence[Part], progress: Progress) -> None:
        self.parts = parts
        self.progress = progress
        self.units = sum(part.block.units for part in parts)

    def __call__(self, values: Array, informed: bool = False) -> Evaluation:
        value, gradient, information = 0.0, np.zeros(len(values)), np.zeros((len(values),) * 2 * informed)
        for piece in each(lambda part: self._evaluate(part, values, informed), self.parts, self.progress):
            value += piece.value
            gradient += piece.gradient
            if piece.information is not None:
                information += piece.information
        return Evaluation(value, gradient, information if informed else None)

    def curvature(self, values: Array) -> Array | None:
        """Minus the Hessian, where there is a quicker way to it than nudging each parameter."""
        return None

    def _evaluate(self, part: Part, values: Array, informed: bool) -> Evaluation:
        logs, scores = part.contributions(values)
        weight = part.block.weight
        return Evaluation(float(logs @ weight), scores @ weight, (scores * weight) @ scores.T if informed else None)

    def score_spread(self, values: Array) -> Array:
        """The middle of the sandwich: the outer product of the weighted scores, summed within clusters."""
        if self.parts[0].block.data.cluster is None:
            return sum(each(lambda part: _unclustered(part, values), self.parts, self.progress), np.zeros(1))
        sums = np.zeros((len(values), 1 + max(_clusters(part).max() for part in self.parts)))
        for found, scores in each(lambda part: _clustered(part, values), self.parts, self.progress):
            sums[:, found] += scores
        return sums @ sums.T if sums.shape[1] > 1 else np.full((len(values),) * 2, np.nan)  # one has no spread


def _clusters(part: Part) -> Array:
    cluster = part.block.data.cluster
    assert cluster is not None
    return cluster[part.block.starts[:-1]]


def _clustered(part: Part, values: Array) -> tuple[Array, Array]:
    found, positions = np.unique(_clusters(part), return_inverse=True)
    scores = part.contributions(values)[1] * part.block.weight
    return found, np.array([np.bincount(positions, row) for row in scores]).reshape(len(values), len(found))


def _unclustered(part: Part, values: Array) -> Array:
    scores, weight = part.contributions(values)[1], part.block.weight
    # A count stands for that many separate people; a survey weight scales one.
    return (scores * (weight if part.block.data.counts else weight**2)) @ scores.T
