"""Exact Shapley values from the worth of every coalition: of any model through `shap`, and of some much faster."""

from collections.abc import Callable
from importlib import import_module

import numpy as np

from core.analyses.explain.background import Background
from core.analyses.explain.shap.crossing import crossed
from core.analyses.explain.shap.game import AT_ONCE, BETWEEN_REPORTS, Game, shapley_shares, subsets
from core.data.choices import ChoiceData
from core.estimation.pool import each
from core.formula import Array, names
from core.models.learned.fitted import LearnedModel
from core.models.learned.plan import batches, interruptible
from core.models.learned.scores import with_mean

MOST_EXHAUSTIVE = 11  # inputs, up to which KernelExplainer tries every coalition
_OUTPUTS = 64  # that shap solves for at once, while Cancel waits
_FEWEST_MIXTURES = 64  # with fewer, a pair's corners take more memory than its mixtures


class Kernel:
    """shap's KernelExplainer, on a game whose "features" say which inputs come from the row.

    The background thus stays with us, whole and weighted, and rows with the same inputs are explained at once.
    """

    most_at_once = BETWEEN_REPORTS

    def __init__(self, game: Game) -> None:
        self.game, self.work = game, game.work(1 << len(game.inputs))

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, float]:
        return _by_inputs_in_use(self.game, rows, background, self._values), 0.0

    def _values(self, rows: ChoiceData, background: Background, players: Array) -> Array:
        shap = interruptible(lambda: import_module("shap"), self.game.progress)  # which takes seconds
        worth = self._worth(rows, background, players)
        # shap solves a regression for each output, so the members' values come straight from the definition.
        values = worth @ shapley_shares(len(players)).T
        for some in batches(len(rows), len(self.game.inputs.among), _OUTPUTS) if len(players) else ():
            self.game.progress.check()
            table, own = worth[some, 0].reshape(-1, worth.shape[-1]), values[some, 0, :, :-1]
            explainer = shap.KernelExplainer(
                lambda inside, table=table: table.T[(inside > 0) @ (1 << np.arange(len(players)))],
                np.zeros((1, len(players))),
            )
            with np.printoptions(threshold=0, edgeitems=1):  # it spells out arrays for its log, even when that is off
                own[:] = explainer.shap_values(np.ones(len(players)), l1_reg=0).T.reshape(own.shape)
        return values

    def _worth(self, rows: ChoiceData, background: Background, players: Array) -> Array:
        """(rows, layers, alternatives, coalitions)"""
        game, masks = self.game, np.zeros((1 << len(players), len(self.game.inputs)), dtype=bool)
        masks[:, players] = subsets(len(players))
        settings, sides = (
            np.vstack([rows.available, game.settings(rows)]),
            (game.inputs.values(rows), background.values),
        )
        crossings = crossed(game.outputs, rows, sides, masks, settings)
        return np.array([(x.outputs @ np.bincount(x.background, background.weights))[..., x.rows] for x in crossings]).T


class Corners:
    """For trees and fully connected networks, where each of their features is made of just one input.

    Every mixture then follows from a few corners: the background row, and that row with each input changed in turn.
    """

    most_at_once = BETWEEN_REPORTS

    def __init__(self, game: Game) -> None:
        self.game, self.work = game, game.work(1 << len(game.inputs))

    @staticmethod
    def serves(game: Game) -> bool:
        switches = {name for _, regime in game.inputs.priced for name in names(regime.test)}
        is_switched = any(source.column in switches for source in game.inputs)
        return isinstance(game.model, LearnedModel) and game.model.mixes and not is_switched

    def explain(self, rows: ChoiceData, background: Background) -> tuple[Array, float]:
        return _by_inputs_in_use(self.game, rows, background, self._values), 0.0

    def _values(self, rows: ChoiceData, background: Background, players: Array) -> Array:
        game, model, own = self.game, self.game.model, self.game.inputs.values(rows)
        assert isinstance(model, LearnedModel)
        situations, lanes = np.divmod(np.arange(len(rows) * len(background.weights)), len(background.weights))
        changed, shares = np.arange(len(own))[:, None, None] == [-1, *players], shapley_shares(len(players)).T

        def of_pairs(some: slice) -> Array:
            values = np.where(changed, own[:, situations[some], None], background.values[:, lanes[some], None])
            corners = game.inputs.build(rows, values.reshape(len(own), -1), situations[some].repeat(len(players) + 1))
            scores = with_mean(model.mixed_scores(corners, subsets(len(players))))
            return game.from_scores(scores, rows.available[:, situations[some]]) @ shares

        pieces = batches(len(lanes), max(len(shares), _FEWEST_MIXTURES) * game.width, AT_ONCE // 2)
        found = np.concatenate(each(of_pairs, pieces, game.progress), axis=2)
        return (background.weights @ found.reshape(*found.shape[:2], len(rows), -1, shares.shape[1])).swapaxes(0, 2)


def _by_inputs_in_use(
    game: Game, rows: ChoiceData, background: Background, values: Callable[[ChoiceData, Background, Array], Array]
) -> Array:
    """`values` takes rows with the same inputs in use, and gives a value for each of those and then the base."""
    kinds, kind_of = np.unique(game.inputs.used(rows), axis=1, return_inverse=True)
    found = np.zeros((len(rows), game.members + (game.members > 1), len(game.inputs.among), len(game.inputs) + 1))
    for kind, used in enumerate(kinds.T):
        some, players = np.flatnonzero(kind_of == kind), np.flatnonzero(used)
        found[some[:, None], :, :, [*players, -1]] = np.moveaxis(values(rows.take(some), background, players), 3, 1)
    return found
