"""A finite mixture of any other models, with a logit for membership."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.estimation.blocks import Block
from core.estimation.likelihood import Part
from core.formula import Array
from core.models.utility.kernels.design import Design, Plan, Terms, scores_of, utilities_of
from core.models.utility.kernels.logit import softmax


class LatentClassPart:
    def __init__(self, block: Block, membership: Plan, classes: Sequence[Part]) -> None:
        self.block = block
        self.classes = classes
        people = block.data.take(block.starts[:-1])
        self._membership = Design(membership, replace(people, available=np.ones((len(classes), block.units), bool)))

    def shares(self, values: Array) -> tuple[Array, Array]:
        """Each unit's probability of each class, before and after seeing its choices."""
        return _mixture(self._membership.at(values), [part.contributions(values)[0] for part in self.classes])[:2]

    def probabilities(self, values: Array) -> Array:
        prior = utilities_of(self._membership.at(values), len(self.classes))
        softmax(prior, np.empty(self.block.units))
        return np.sum([share * part.probabilities(values) for share, part in zip(prior, self.classes, strict=True)], 0)

    def contributions(self, values: Array) -> tuple[Array, Array]:
        within = [part.contributions(values) for part in self.classes]
        terms = self._membership.at(values)
        prior, posterior, logs = _mixture(terms, [logs for logs, _ in within])
        scores = scores_of(terms, posterior - prior)
        for share, (_, class_scores) in zip(posterior, within, strict=True):
            scores += share * class_scores
        return logs, scores


def _mixture(membership: Terms, class_logs: list[Array]) -> tuple[Array, Array, Array]:
    """Each class's share before and after seeing the choices, and their log-likelihood."""
    prior = utilities_of(membership, len(class_logs))
    prior -= prior.max(axis=0)  # or rounding would lose the choices beside a membership that has run away
    posterior = prior + class_logs
    before, after = np.empty((2, prior.shape[1]))
    softmax(prior, before)
    softmax(posterior, after)
    return prior, posterior, after - before
