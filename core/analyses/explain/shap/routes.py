"""Shapley values of any model: exactly, through `shap`, or by sampling the orders in which the inputs join.

A coalition takes its inputs from the explained row and the others from a background row. Its worth is the model's
output, averaged over the background. An input for which a row has only a placeholder joins no coalition.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd
from scipy.special import softmax

from core.analyses.explain.inputs import Background, Inputs
from core.analyses.explain.shap.zones import Zones
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import Anchored, FittedModel
from core.results import Progress

_AT_ONCE = 1 << 18  # cells in one prediction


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
    def zones(self) -> Zones | None:
        whole = self.inputs.complete or isinstance(self.model, Anchored)  # its term is for all the alternatives
        separation = None if whole else self.model.separable(self.inputs.training)
        return Zones(self.model.spec, self.inputs, self._scores) if separation and separation.is_logit else None

    def settings(self, rows: ChoiceData) -> Array:
        """A column for each row, of all else that its utilities depend on."""
        alike = self.inputs.complete and not isinstance(self.model, Anchored)
        return self.inputs.prices(rows) if alike else np.arange(len(rows), dtype=float)[None]

    def outputs(self, rows: ChoiceData, values: Array, situations: Array) -> Array:
        """(explained alternatives, layers, copies): the model's, and then each member's. 0 if unavailable."""
        self.progress.check()
        among = self.inputs.among
        if self.zones:
            scores, among = self.zones.scores(rows, values, situations), list(range(len(among)))
        elif self.members == 1 and not self.on_utility:
            return self.model.probabilities(self.inputs.build(rows, values, situations))[among, None]
        else:
            copies = self.inputs.build(rows, values, situations)
            scores = np.where(copies.available[:, None], self._scores(copies), -np.inf)
        return (np.where(np.isneginf(scores), 0, scores) if self.on_utility else softmax(scores, axis=0))[among]

    def _scores(self, data: ChoiceData) -> Array:
        return with_mean(self.model.member_scores(data))


class Route(Protocol):
    game: Game
    predictions: float  # about how many it makes for a row and a background row

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, Array | float]:
        """(rows, layers, explained alternatives, inputs and then the base), and the first layer's sampling variance.

        Both add up over parts of a background.
        """


def with_mean(scores: Array) -> Array:
    return np.concatenate([scores.mean(axis=1, keepdims=True), scores], axis=1) if scores.shape[1] > 1 else scores


class Crossing(NamedTuple):
    outputs: Array  # (alternatives, layers, distinct rows, distinct background rows)
    rows: Array  # where each row is among the distinct ones
    background: Array


def crossed(
    predict: Callable[[ChoiceData, Array, Array], Array],
    rows: ChoiceData,
    sides: tuple[Array, Array],
    masks: Array,
    settings: Array,
) -> Iterator[Crossing]:
    """For each mask, its inputs from every row with the others from every background row; repeats are predicted once.

    `sides` are the values of both. `settings` has a column for each row, of all else that its prediction depends on.
    """
    own, other = sides
    own_keys, other_keys = _keys(np.vstack([own, settings])), _keys(other)
    setting = own_keys[len(own) :].sum(axis=0)
    waiting: list[tuple[Array, Array, Array, Array]] = []
    held = 0
    for number, mask in enumerate(masks, 1):
        _, firsts, places = np.unique(own_keys[: len(own)][mask].sum(axis=0) + setting, True, True)
        _, lanes, lane_places = np.unique(other_keys[~mask].sum(axis=0), True, True)
        values = np.where(mask[:, None, None], own[:, firsts, None], other[:, None, lanes])
        waiting.append((values.reshape(len(own), -1), firsts.repeat(len(lanes)), places, lane_places))
        held += len(firsts) * len(lanes)
        if held * len(rows.codes) >= _AT_ONCE or number == len(masks):
            values, situations = (np.hstack([each[part] for each in waiting]) for part in range(2))
            found = predict(rows, values, situations)
            for _, copies, places, lane_places in waiting:
                part, found = found[..., : len(copies)], found[..., len(copies) :]
                yield Crossing(part.reshape(*part.shape[:2], places.max() + 1, -1), places, lane_places)
            waiting, held = [], 0


def _keys(values: Array) -> Array:
    """64-bit hashes whose sums over any inputs are equal only where all those values are."""
    hashes = pd.util.hash_array(values.ravel()).reshape(values.shape) + np.arange(len(values), dtype=np.uint64)[:, None]
    return pd.util.hash_array(hashes.ravel()).reshape(values.shape)


class Kernel:
    """shap's KernelExplainer, on a game whose "features" say which inputs come from the row.

    The background thus stays with us, whole and weighted, and rows with the same inputs are explained at once.
    """

    most_inputs = 11  # up to which it tries every coalition

    def __init__(self, game: Game) -> None:
        self.game, self.predictions = game, float(1 << len(game.inputs))

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, float]:
        from shap import KernelExplainer

        kinds, kind_of = np.unique(self.game.inputs.used(rows), axis=1, return_inverse=True)
        found = []
        for kind, used in enumerate(kinds.T):
            some = rows.take(np.flatnonzero(kind_of == kind))
            explainer = KernelExplainer(partial(self._worth, some, background), np.zeros((1, len(used))))
            values = np.vstack([explainer.shap_values(1.0 * used, l1_reg=0), explainer.expected_value])
            found.append(values.T.reshape(len(some), -1, len(self.game.inputs.among), len(values)))
        return np.concatenate(found)[kind_of.argsort(kind="stable").argsort()], 0.0

    def _worth(self, rows: ChoiceData, background: Background, coalitions: Array) -> Array:
        """(coalitions, rows × layers × alternatives)"""
        settings = np.vstack([rows.available, self.game.settings(rows)])
        sides = self.game.inputs.values(rows), background.values
        worth = [
            (each.outputs @ np.bincount(each.background, background.weights))[..., each.rows].T
            for each in crossed(self.game.outputs, rows, sides, coalitions > 0, settings)
        ]
        return np.reshape(worth, (len(coalitions), -1))


class SampledOrders:
    """Each background row has random orders of its own, run forwards and backwards.

    That is exact for pairwise interactions, and along any order the gains add up to the prediction. shap's own
    samplers don't serve here: see docs/shap.md.
    """

    def __init__(self, game: Game, rounds: int) -> None:
        self.game, self.rounds, self.predictions = game, rounds, 2.0 * rounds * (len(game.inputs) + 1)

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, Array]:
        inputs, weights = self.game.inputs, background.weights
        random = np.random.default_rng([inputs.seed, int(_keys(background.values).sum())])
        turns = random.random((len(inputs), self.rounds, len(weights))).argsort(axis=0)
        joined = turns[:, None] < np.arange(len(inputs) + 1)[:, None, None]
        masks = np.stack([joined, ~joined], axis=1)  # inputs, direction, step, round, background
        own, used = (each.T.reshape(len(rows), -1, 1, 1, 1, 1) for each in (inputs.values(rows), inputs.used(rows)))
        sums, variances = [], []
        for row in range(len(rows)):
            values = np.where(masks & used[row], own[row], background.values[:, None, None, None])
            found = self.game.outputs(rows, values.reshape(len(inputs), -1), np.full(masks[0].size, row)).swapaxes(0, 1)
            forwards, backwards = np.moveaxis(found.reshape(*found.shape[:2], *masks.shape[1:]), 2, 0)
            gains = np.take_along_axis(np.diff(forwards - backwards, axis=2) / 2, turns[None, None], axis=2)
            sums.append(np.concatenate([gains, forwards[:, :, :1]], axis=2).mean(axis=3) @ weights)
            variances.append(gains[0].var(axis=2) @ weights**2 / (self.rounds - 1))
        return np.array(sums), np.array(variances)
