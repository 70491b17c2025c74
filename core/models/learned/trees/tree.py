"""One decision tree, as deep as held-out people bear out."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from core.formula import Array
from core.models.learned.plan import Examples, Plan, Point, Trained, interruptible
from core.models.learned.trees.forest import Forest, Tree, losses, packed, scores_of, table_of
from core.results import Progress

_SMALLEST_LEAF = 0.005  # of the weight
_PRIOR = 20  # situations' worth of its parent's shares in each node, so that no share is 0

predictor = Forest


def train(plan: Plan, examples: Examples, progress: Progress) -> Trained:
    table, weight = table_of(examples.features, plan.encoder.has), examples.data.fit_weight

    def grown(depth: int, rows: Array) -> dict[str, Array]:
        seed = plan.spec.model.options.seed % 2**32
        grower = DecisionTreeClassifier(
            criterion="log_loss", max_depth=depth, min_weight_fraction_leaf=_SMALLEST_LEAF, random_state=seed
        )
        interruptible(lambda: grower.fit(table[rows], examples.chosen[rows], weight[rows]), progress)
        return _arrays(grower, plan.owners)

    history: list[Point] = []
    deepest = plan.settings.depth
    for depth in range(1 if plan.settings.early_stopping else deepest, deepest + 1):
        loss, held_out = losses(scores_of(grown(depth, ~examples.held_out[0]), table, plan.owners, 1), examples)
        history.append((depth, loss, held_out))
        progress.report("Growing the tree", depth / deepest, loss if held_out is None else held_out)
    kept = min(history, key=lambda point: point[2] or 0)
    arrays = grown(int(kept[0]), np.ones(len(table), dtype=bool))
    return Trained(arrays, int((arrays["left"] <= 0).sum()) // plan.owners, history, kept)


def _arrays(grower: Any, alternatives: int) -> dict[str, Array]:
    """The same tree for each alternative, with the logs of its shares."""
    tree = grower.tree_
    counts = np.zeros((tree.node_count, alternatives))
    counts[:, grower.classes_] = tree.value[:, 0] * tree.weighted_n_node_samples[:, None]
    shares = np.full_like(counts, 1 / alternatives)
    for node in range(tree.node_count):  # parents come first, and hand their shares down
        shares[node] = (counts[node] + _PRIOR * shares[node]) / (counts[node].sum() + _PRIOR)
        if tree.children_left[node] > 0:
            shares[[tree.children_left[node], tree.children_right[node]]] = shares[node]
    splits = tree.feature, tree.threshold, tree.children_left, tree.children_right
    return packed([(Tree(*splits, np.log(shares[:, j])), j, 0) for j in range(alternatives)])
