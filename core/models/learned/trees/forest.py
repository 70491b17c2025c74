"""Trees as plain arrays of nodes. Each tree adds its leaf's value to one score of one member."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.learned.encoder import Encoder, Features
from core.models.learned.kernels.walking import add_leaves, add_mixed_leaves
from core.models.learned.plan import Examples, Plan
from core.models.learned.scores import log_shares
from core.results import InputError

_UNAVAILABLE = -1e6  # below any real value, so that one split sets it apart


class Tree(NamedTuple):
    feature: Array
    threshold: Array  # a value up to this goes left
    left: Array  # 0 or less at a leaf
    right: Array
    value: Array


def table_of(features: Features, has: Array) -> Array:
    """(situations, features): all attributes, the traits and the choice set. Trees are grown in float32."""
    own = np.where(features.available[..., None], features.attributes, _UNAVAILABLE)
    return np.hstack([own.swapaxes(0, 1)[:, has], features.traits[0], features.available.T]).astype(np.float32)


def packed(trees: Sequence[tuple[Tree, int, int]]) -> dict[str, Array]:
    """From each tree with its alternative and member. Children are numbered within their tree."""
    nodes = Tree(*map(np.concatenate, zip(*(tree for tree, _, _ in trees), strict=True)))
    types = np.int32, np.float64, np.int32, np.int32, np.float64
    arrays = {name: each.astype(kind) for name, each, kind in zip(Tree._fields, nodes, types, strict=True)}
    return arrays | {"trees": np.array([(len(tree.left), *place) for tree, *place in trees], dtype=np.int64)}


def scores_of(arrays: dict[str, Array], table: Array, alternatives: int, members: int) -> Array:
    scores = np.zeros((alternatives, members, len(table)))
    add_leaves(scores, np.ascontiguousarray(table), arrays["trees"], *(arrays[name] for name in Tree._fields))
    return scores


class Forest:
    def __init__(self, plan: Plan, arrays: dict[str, Array]) -> None:
        self._plan, self._arrays = plan, arrays
        if not self._is_sound():  # the kernel checks no bounds
            raise InputError.of("The saved trees do not fit this model.", "Estimate it again.")

    def _is_sound(self) -> bool:
        plan, arrays = self._plan, self._arrays
        if not arrays.keys() >= {"trees", *Tree._fields} or arrays["trees"].shape[1:] != (3,):
            return False
        sizes, alternatives, members = arrays["trees"].T
        if sizes.min() < 1 or any(arrays[name].shape != (sizes.sum(),) for name in Tree._fields):
            return False
        inner = arrays["left"] > 0
        place = (np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes))[inner]
        ranges = [
            (alternatives, 0, plan.owners),
            (members, 0, plan.settings.members),
            (arrays["feature"][inner], 0, plan.encoder.has.sum() + plan.encoder.traits + plan.owners),
            *((arrays[side][inner], place + 1, np.repeat(sizes, sizes)[inner]) for side in ("left", "right")),
        ]
        return all(((low <= values) & (values < high)).all() for values, low, high in ranges)

    def scores(self, features: Features) -> Array:
        plan = self._plan
        return scores_of(self._arrays, table_of(features, plan.encoder.has), plan.owners, plan.settings.members)

    def mixed_scores(self, corners: Features, subsets: Array) -> Array:
        plan, arrays, table = self._plan, self._arrays, table_of(corners, self._plan.encoder.has)
        sets = np.ascontiguousarray(table).reshape(-1, subsets.shape[1] + 1, table.shape[1])
        scores = np.zeros((plan.owners, plan.settings.members, len(sets), len(subsets)))
        add_mixed_leaves(scores, sets, arrays["trees"], *(arrays[name] for name in Tree._fields))
        return scores

    def repeated_scores(self, encoder: Encoder, data: ChoiceData) -> None:
        return None

    def draws(self, features: Features) -> None:
        return None

    def tastes(self, features: Features) -> dict[str, Array]:
        return {}


def losses(scores: Array, examples: Examples) -> tuple[float, float | None]:
    """The training and held-out losses of (alternatives, members, situations) scores."""
    chosen, held = examples.chosen, examples.held_out
    each = -log_shares(scores, examples.features.available[:, None])[chosen, :, np.arange(len(chosen))].T
    training = float(np.average(each, weights=~held * examples.data.weight))
    return training, examples.held_out_loss(each) if held.any() else None
