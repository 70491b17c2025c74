"""The game whose Shapley values are wanted, and what every route to them shares.

A coalition takes its inputs from the explained row and the others from a background row. Its worth is the model's
output, averaged over the background. An input for which a row has only a placeholder joins no coalition.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from core.analyses.explain.background import Background
from core.analyses.explain.inputs import Inputs
from core.analyses.explain.shap.zones import Zones
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import Anchored, FittedModel
from core.models.learned.plan import batches
from core.models.learned.scores import shares, with_mean
from core.models.utility.separation import Separation
from core.results import Progress

AT_ONCE = 1 << 18  # utilities in one prediction
BETWEEN_REPORTS = 1.5e8  # work
_UNBROKEN = 1 << 25  # work, while Cancel waits; with less, a probit would use one core


@dataclass(frozen=True)
class Game:
    model: FittedModel
    inputs: Inputs
    on_utility: bool
    progress: Progress

    @property
    def members(self) -> int:
        return self.model.fit.training.members if self.model.fit.training else 1

    @cached_property
    def separation(self) -> Separation | None:
        return self.model.separable(self.inputs.training)

    @property
    def is_logit(self) -> bool:
        """Whether each utility reads only its own inputs, and a plain logit joins them."""
        return self.separation is not None and self.separation.is_logit

    @cached_property
    def adds_up(self) -> bool:
        """Whether, besides, no term of a utility reads two inputs."""
        columns, inputs = {each.column for each in self.inputs}, self.inputs
        together = self.separation.together if self.separation else []
        return self.is_logit and inputs.complete and not inputs.priced and all(len(x & columns) < 2 for x in together)

    @cached_property
    def zones(self) -> Zones | None:
        whole = self.inputs.complete or isinstance(self.model, Anchored)  # its term is for all the alternatives
        return Zones(self.inputs, self.scores) if self.is_logit and not whole else None

    @property
    def width(self) -> int:
        """How many utilities are worked out for each mixture of a row and a background row."""
        return len(self.zones.near if self.zones else self.inputs.training.codes)

    def work(self, mixtures: float) -> float:
        """Of predicting so many mixtures of one row with one background row, in logit probabilities."""
        cells = self.zones.cells(mixtures) if self.zones else mixtures * self.width
        return cells * self.model.effort + mixtures * len(self.inputs)

    def settings(self, rows: ChoiceData) -> Array:
        """A column for each row, of all else that its utilities depend on."""
        alike = self.inputs.complete and not isinstance(self.model, Anchored)
        return self.inputs.prices(rows) if alike else np.arange(len(rows), dtype=float)[None]

    def outputs(self, rows: ChoiceData, values: Array, situations: Array) -> Array:
        """(explained alternatives, layers, mixtures): the model's, and then each member's. 0 if unavailable."""
        pieces = batches(len(situations), self.width * self.model.effort, _UNBROKEN)
        return np.concatenate([self._outputs(rows, values[:, some], situations[some]) for some in pieces], axis=2)

    def _outputs(self, rows: ChoiceData, values: Array, situations: Array) -> Array:
        self.progress.check()
        among = slice(None) if self.inputs.complete else self.inputs.among
        if self.zones:
            return self.from_scores(*self.zones.scores(rows, values, situations))[:-1]
        mixtures = self.inputs.build(rows, values, situations)
        if self.members == 1 and not self.on_utility:
            return self.model.probabilities(mixtures)[among, None]
        return self.from_scores(self.scores(mixtures), mixtures.available)[among]

    def from_scores(self, scores: Array, available: Array) -> Array:
        """What is explained, from (alternatives, layers, mixtures, ...), in place."""
        if not self.on_utility:
            return shares(scores, available)
        scores.swapaxes(1, 2)[~available] = 0
        return scores

    def scores(self, data: ChoiceData) -> Array:
        return with_mean(self.model.member_scores(data))


class Route(Protocol):
    game: Game
    work: float  # for one row and one background row, in logit probabilities
    most_at_once: float  # work, for one row and one part of the background

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, Array | float]:
        """(rows, layers, explained alternatives, inputs and then the base), and the first layer's sampling variance.

        Both add up over parts of a background.
        """


def subsets(size: int) -> Array:
    """(subsets, members), so that the bits of a subset's number say who is in it."""
    return (np.arange(1 << size)[:, None] >> np.arange(size) & 1).astype(bool)


def shapley_shares(size: int) -> Array:
    """What each subset's worth counts for in each input's value, and then in the base."""
    inside = subsets(size).T
    taken = inside.sum(axis=0)
    weights = np.array([*(1 / size / math.comb(size - 1, others) for others in range(size)), 0])
    return np.ascontiguousarray(np.vstack([np.where(inside, weights[taken - 1], -weights[taken]), taken == 0]))
