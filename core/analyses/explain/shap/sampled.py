"""Shapley values of any model with any number of inputs, by sampling the orders in which they join."""

from collections.abc import Callable

import numpy as np

from core.analyses.explain.background import Background
from core.analyses.explain.shap.crossing import hashes
from core.analyses.explain.shap.game import AT_ONCE, Game
from core.data.choices import ChoiceData
from core.estimation.pool import each
from core.formula import Array
from core.models.learned.plan import batches


class SampledOrders:
    """Each background row has random orders of its own, run forwards and backwards.

    That is exact for pairwise interactions, and along any order the gains add up to the prediction. shap's own
    samplers don't serve here: see docs/shap.md.
    """

    most_at_once = np.inf  # the orders depend on how the background is cut

    def __init__(self, game: Game, rounds: int) -> None:
        self.game, self.rounds, self.work = game, rounds, game.work(2 * rounds * (len(game.inputs) + 1))

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, Array]:
        inputs, weights = self.game.inputs, background.weights
        random = np.random.default_rng([inputs.seed, int(hashes(background.values).sum())])
        turns = random.random((len(inputs), self.rounds, len(weights))).argsort(axis=0)
        joined = turns[:, None] < np.arange(len(inputs) + 1)[:, None, None]
        masks = np.stack([joined, ~joined], axis=1).transpose(0, 3, 1, 2, 4)  # inputs, round, way, step, background
        outputs = self._mixer(rows, background, masks.reshape(len(inputs), -1, len(weights)))

        def of_rows(some: slice) -> tuple[Array, Array]:
            found = outputs(some)
            forwards, backwards = found.reshape(*found.shape[:3], *masks.shape[1:]).transpose(4, 2, 1, 0, 5, 3, 6)
            steps = np.diff(forwards - backwards, axis=3).reshape(*forwards.shape[:3], -1)
            gains = steps.take(turns * turns[0].size + np.arange(turns[0].size).reshape(turns.shape[1:]), axis=3) / 2
            sums = np.concatenate([gains, forwards[:, :, :, :1]], axis=3).mean(axis=4) @ weights
            return sums, gains[:, 0].var(axis=3) @ weights**2 / (self.rounds - 1)

        pieces = batches(len(rows), masks[0].size * self.game.width, AT_ONCE // 2)
        sums, variances = zip(*each(of_rows, pieces, self.game.progress), strict=True)
        return np.concatenate(sums), np.concatenate(variances)

    def _mixer(self, rows: ChoiceData, background: Background, masks: Array) -> Callable[[slice], Array]:
        """`masks` are (inputs, mixtures, background). It gives (alternatives, layers, rows, mixtures, background)."""
        game, inputs, situations = self.game, self.game.inputs, np.arange(len(rows))
        own, used = (x[:, :, None, None] for x in (inputs.values(rows), inputs.used(rows)))

        def mixed(masks: Array, some: slice) -> tuple[Array, Array]:
            """The values of the inputs, and whose each mixture is."""
            values = np.where(masks[:, None] & used[:, some], own[:, some], background.values[:, None, None])
            return values, np.broadcast_to(situations[some, None, None], values.shape[1:])

        def predicted(some: slice) -> Array:
            """A step changes nothing where both rows have the same value, and takes the prediction before it."""
            values, whose = mixed(masks, some)
            is_new = np.ones(whose.shape, dtype=bool)
            is_new[:, 1:] = (values[:, :, 1:] != values[:, :, :-1]).any(axis=0)
            found = game.outputs(rows, values.reshape(len(inputs), -1).compress(is_new.ravel(), axis=1), whose[is_new])
            return found.take(np.maximum.accumulate(is_new.cumsum().reshape(whose.shape) * is_new, axis=1) - 1, axis=2)

        if not game.adds_up:
            return predicted
        # Each mixture's utilities then follow from the background row's, and that row's with each input changed.
        changed = (np.arange(len(inputs))[:, None] == np.arange(-1, len(inputs)))[..., None].repeat(masks.shape[2], 2)
        mixing = np.vstack([1.0 - masks.sum(axis=0, keepdims=True), masks]).transpose(2, 0, 1).copy()

        def from_corners(some: slice) -> Array:
            values, whose = mixed(changed, some)
            corners = game.scores(inputs.build(rows, values.reshape(len(inputs), -1), whose.ravel()))
            scores = (corners.reshape(-1, *changed.shape[1:]).transpose(2, 0, 1).copy() @ mixing).transpose(1, 2, 0)
            scores = scores.copy().reshape(*corners.shape[:2], -1, *masks.shape[1:])
            return game.from_scores(scores, rows.available[:, some])

        return from_corners
