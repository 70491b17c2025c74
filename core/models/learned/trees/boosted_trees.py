"""Gradient-boosted trees. Each member stops when its own held-out people are predicted no better."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import ThreadpoolController

from core.estimation import pool
from core.formula import Array
from core.models.learned.plan import Examples, Plan, Point, Trained, interruptible
from core.models.learned.trees.forest import Forest, Tree, losses, packed, scores_of, table_of
from core.results import Progress

_BINS = 255
_PATIENCE = 30  # rounds
_NEVER_CHOSEN = -12.0  # the score of an alternative that nobody in training chose

predictor = Forest
Round = list[tuple[Tree, int]]  # each tree with its alternative


def train(plan: Plan, examples: Examples, progress: Progress) -> Trained:
    table, members = table_of(examples.features, plan.encoder.has), range(len(examples.held_out))
    waiting, openmp = list(members), ThreadpoolController().select(user_api="openmp")

    def grown(member: int) -> tuple[list[Round], list[Point], Point]:
        def report(loss: float) -> None:
            """Members grow side by side, and the live curve follows the first that is not done."""
            progress.check()
            if member == waiting[0]:
                progress.report(f"Boosting member {member + 1} of {len(members)}", member / len(members), loss)

        booster = _Booster(plan, replace(examples, held_out=examples.held_out[member, None]), table, member, report)
        with openmp.limit(limits=1):  # on trees this small, scikit-learn's own threads mostly wait for each other
            rounds = booster.run()
        waiting.remove(member)
        return booster.rounds[: rounds + 1], booster.history, booster.history[rounds]

    rounds, histories, kept = zip(*interruptible(lambda: pool.each(grown, members, progress), progress), strict=True)
    trees = [(tree, j, member) for member in members for each in rounds[member] for tree, j in each]
    arrays, longest = packed(trees), max(map(len, histories))
    history = [_mean([each[min(i, len(each) - 1)] for each in histories], examples, i) for i in range(longest)]
    best = _mean(kept, examples, round(np.mean([point[0] for point in kept])))
    return Trained(arrays, int((arrays["left"] <= 0).sum()) // len(histories), history, best)


def _mean(points: Sequence[Point], examples: Examples, rounds: int) -> Point:
    held_out = [point[2] for point in points if point[2] is not None]
    mean = float(np.average(held_out, weights=examples.held_out @ examples.data.weight)) if held_out else None
    return rounds, float(np.mean([point[1] for point in points])), mean


def _cuts(column: Array, weight: Array) -> Array:
    """Between its values, or if those are too many at weighted quantiles. Infinity fills the places that are left."""
    values = np.unique(column).astype(float)
    cuts = (values[1:] + values[:-1]) / 2
    if len(values) > _BINS:
        cuts = np.unique(np.quantile(column, np.arange(1, _BINS) / _BINS, weights=weight, method="inverted_cdf"))
    return np.pad(cuts.astype(float), (0, _BINS - len(cuts)), constant_values=np.inf)


class _Booster:
    """Follows scikit-learn round by round through its scoring hook, scoring as we predict: among what is available."""

    def __init__(
        self, plan: Plan, examples: Examples, table: Array, member: int, report: Callable[[float], None]
    ) -> None:
        self._plan, self._examples, self._table, self._member, self._report = plan, examples, table, member, report
        self._scores = np.zeros((plan.owners, 1, len(table)))
        self._cuts: Array | None = None  # (features, cuts), if scikit-learn is given the numbers of bins
        self.rounds: list[Round] = []
        self.history: list[Point] = []

    def run(self) -> int:
        """The number of rounds to keep."""
        settings, rows = self._plan.settings, ~self._examples.held_out[0]
        weight = self._examples.data.fit_weight[rows]
        self._chosen = np.unique(self._examples.chosen[rows])
        grower = HistGradientBoostingClassifier(
            learning_rate=settings.learning_rate,
            max_iter=settings.epochs,
            max_depth=settings.depth,
            min_samples_leaf=int(np.clip(rows.sum() // 30, 5, 200)),
            l2_regularization=1.0,
            max_features=0.5,
            early_stopping=True,
            scoring=self._score,
            validation_fraction=None,
            n_iter_no_change=_PATIENCE if settings.early_stopping else settings.epochs + 1,
            random_state=(self._plan.spec.model.options.seed + self._member) % 2**32,
        )
        table, is_weighted = self._table[rows], bool(np.ptp(weight))
        if is_weighted:  # scikit-learn would bin it the same way, but it sorts a column again for every cut
            self._cuts = np.array([_cuts(column, weight) for column in table.T])
            table = np.column_stack([*map(np.searchsorted, self._cuts, table.T)])
        grower.fit(table, self._examples.chosen[rows], weight if is_weighted else None)
        return int(min(self.history, key=lambda point: point[2] or -point[0])[0])

    def _score(self, grower: Any, *_: Array, sample_weight: Array | None = None) -> float:
        self.rounds.append(self._latest(grower))
        arrays = packed([(tree, alternative, 0) for tree, alternative in self.rounds[-1]])
        self._scores += scores_of(arrays, self._table, self._plan.owners, 1)
        loss, held_out = losses(self._scores, self._examples)
        self.history.append((len(self.history), loss, held_out))
        shown = loss if held_out is None else held_out
        self._report(shown)
        return -shown

    def _latest(self, grower: Any) -> Round:
        """scikit-learn has no public view of these trees; a test holds this one to its own predictions."""
        scored = self._chosen[-grower.n_trees_per_iteration_ :].tolist()  # of two alternatives, only the second
        if self.rounds:
            fields = ("feature_idx", "num_threshold", "left", "right", "value")
            trees = [Tree(*(each.nodes[name] for name in fields)) for each in grower._predictors[-1]]
            if self._cuts is not None:
                trees = [
                    each._replace(threshold=self._cuts[each.feature, each.threshold.astype(int)]) for each in trees
                ]
            return list(zip(trees, scored, strict=True))
        levels = np.where(np.isin(np.arange(self._plan.owners), self._chosen), 0, _NEVER_CHOSEN)
        levels[scored] = grower._baseline_prediction.ravel() if len(self._chosen) > 1 else 0
        return [(Tree(*np.array([[0], [0], [0], [0], [level]])), j) for j, level in enumerate(levels)]
