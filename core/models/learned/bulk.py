"""Scores of the very many similar situations that an explanation makes up."""

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.pool import each
from core.formula import Array
from core.models.learned.encoder import Encoder, Features
from core.models.learned.plan import Predictor, batches
from core.spec import Model

_CACHED = 1 << 17  # numbers in a layer, while it still fits in the processor's cache


def bulk_scores(model: Model, encoder: Encoder, predictor: Predictor, data: ChoiceData) -> Array:
    """(alternatives, members, situations)"""
    settings = model.settings
    units = len(data.codes) * settings.members * settings.width if model.family.smooth else 1
    # This network has a branch for the traits, which situations with the same traits need to pass only once.
    branched = model.options.family == "asu_dnn"

    def score(piece: Features) -> Array:
        alike = branched and (piece.traits == piece.traits[:, :1]).all()
        return predictor.scores(piece._replace(traits=piece.traits[:, :1]) if alike else piece)

    def in_pieces(features: Features) -> Array:
        pieces = batches(features.available.shape[1], units, _CACHED)
        return np.concatenate([score(features.take(rows)) for rows in pieces], axis=-1)

    def by_traits(features: Features) -> Array:
        order = np.argsort(features.traits[0] @ np.sqrt(2 + np.arange(encoder.traits)), kind="stable")
        scores = in_pieces(Features(*(part.take(order, axis=1) for part in features)))
        return scores.take(np.argsort(order, kind="stable"), axis=-1)

    work = by_traits if branched and settings.depth > 1 else in_pieces
    parts = batches(len(data), encoder.size, 2 * _CACHED)
    return np.concatenate(each(lambda rows: work(encoder.features(data.take(rows))), parts), axis=-1)
