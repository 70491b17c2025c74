"""Shapley values of any model with any number of inputs, by sampling the orders in which they join."""

import numpy as np

from core.analyses.explain.inputs import Background
from core.analyses.explain.shap.crossing import hashes
from core.analyses.explain.shap.game import AT_ONCE, Game
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.learned.plan import batches


class SampledOrders:
    """Each background row has random orders of its own, run forwards and backwards.

    That is exact for pairwise interactions, and along any order the gains add up to the prediction. shap's own
    samplers don't serve here: see docs/shap.md.
    """

    def __init__(self, game: Game, rounds: int) -> None:
        self.game, self.rounds, self.work = game, rounds, game.work(2 * rounds * (len(game.inputs) + 1))

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, Array]:
        inputs, weights = self.game.inputs, background.weights
        random = np.random.default_rng([inputs.seed, int(hashes(background.values).sum())])
        turns = random.random((len(inputs), self.rounds, len(weights))).argsort(axis=0)
        joined = turns[:, None] < np.arange(len(inputs) + 1)[:, None, None]
        masks = np.stack([joined, ~joined], axis=1)  # inputs, direction, step, round, background
        own, used = (each[:, :, None, None, None, None] for each in (inputs.values(rows), inputs.used(rows)))
        sums, variances, situations = [], [], np.arange(len(rows))
        for some in batches(len(rows), masks[0].size * self.game.width, AT_ONCE // 2):
            values = np.where(
                masks[:, None] & used[:, some], own[:, some], background.values[:, None, None, None, None]
            )
            found = self.game.outputs(rows, values.reshape(len(inputs), -1), situations[some].repeat(masks[0].size))
            forwards, backwards = found.reshape(*found.shape[:2], *values.shape[1:]).transpose(3, 2, 1, 0, 4, 5, 6)
            steps = np.diff(forwards - backwards, axis=3).reshape(*forwards.shape[:3], -1)
            gains = steps.take(turns * turns[0].size + np.arange(turns[0].size).reshape(turns.shape[1:]), axis=3) / 2
            sums.append(np.concatenate([gains, forwards[:, :, :, :1]], axis=3).mean(axis=4) @ weights)
            variances.append(gains[:, 0].var(axis=3) @ weights**2 / (self.rounds - 1))
        return np.concatenate(sums), np.concatenate(variances)
