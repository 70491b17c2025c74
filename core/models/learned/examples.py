"""Arranges training data: its features, and who is held out from each member."""

from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.data.memory import require_memory
from core.data.splits import folds
from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.plan import Examples, Plan, batches
from core.results import Progress
from core.spec.families import MOST_DISTINCT

_FOLDS = 10


def examples_of(plan: Plan, data: ChoiceData, progress: Progress) -> Examples:
    encoder, random = plan.encoder, np.random.default_rng(plan.spec.model.options.seed)
    kept = min(MOST_DISTINCT / len(data.codes), 1)
    require_memory(12.0 * encoder.size * kept * len(data), "Training this model", "Use fewer rows or inputs.")
    parts = []
    for rows in batches(len(data), encoder.size):
        progress.check()
        part = data.take(rows)
        features = encoder.features(part, np.float32)
        parts.append(_sampled(features, part.chosen, random) if plan.zonal else features)
    features = Features(
        *(np.concatenate([*map(np.ascontiguousarray, each)], axis=1) for each in zip(*parts, strict=True))
    )
    chosen = np.zeros_like(data.chosen) if plan.zonal else data.chosen
    return Examples(data, features, chosen, _held_out(plan, data, features))


def _sampled(features: Features, chosen: Array, random: np.random.Generator) -> Features:
    """The chosen zone first, then others at random. A logit on a uniform sample is consistent (McFadden, 1978)."""
    situations = np.arange(len(chosen))
    keys = random.random(features.available.shape) + ~features.available
    keys[chosen, situations] = -1
    zones = np.argsort(keys, axis=0)[:MOST_DISTINCT]
    return Features(*(each if each is features.traits else each[zones, situations] for each in features))


def _held_out(plan: Plan, data: ChoiceData, features: Features) -> Array:
    """Each member leaves out another fold, so that between them they learn from everyone."""
    members = plan.settings.members
    if not plan.settings.early_stopping:
        return np.zeros((members, len(data)), dtype=bool)
    # Without people, rows are dealt by their content, in which unread cells must play no part.
    content = {str(number): np.atleast_3d(each).sum(axis=(0, 2)) for number, each in enumerate(features)}
    units = len(data) if data.cluster is None else len(np.unique(data.cluster))
    masks = folds(replace(data, columns=content), np.clip(units, 2, _FOLDS), plan.spec.model.options.seed)
    return np.array([masks[member % len(masks)] for member in range(members)])
