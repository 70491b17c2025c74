"""ASU-DNN's scores for the very many similar situations that an explanation makes up.

Attributes and traits go through branches of their own, so each distinct set of either needs to pass only once.
"""

import numpy as np
import pandas as pd
import torch

from core.data.choices import ChoiceData
from core.data.keys import first_in_group
from core.estimation import pool
from core.formula import Array, Labels, numeric
from core.models.learned.encoder import Encoder, Features
from core.models.learned.kernels.branches import join_branches
from core.models.learned.networks.asu_dnn import AlternativeSpecific
from core.models.learned.networks.layers import Sum
from core.models.learned.plan import batches

_CACHED = 1 << 19  # units of the branches, while they still fit in the processor's cache
_FEWEST = 8000  # utilities, below which looking for repeats costs more than it saves


def repeated_scores(network: AlternativeSpecific, encoder: Encoder, data: ChoiceData) -> Array | None:
    """(alternatives, members, situations), or None if it has not two layers or too few attributes are repeated."""
    if network.settings.depth != 2 or data.available.size < _FEWEST:
        return None
    own, own_places = _distinct(encoder, data, False)
    if own.size > data.available.any(axis=1).sum() * len(data) / 2:
        return None
    shared, shared_places = _distinct(encoder, data, True)
    sides = encoder.side(data, False, picks=own), encoder.side(data, True, picks=shared)
    attributes, traits = (torch.from_numpy(each)[:, None] for each in sides)
    hidden, utilities = network.layers(Features(attributes, traits, None, None, None))
    branches, ((out, _), *common) = [Sum((term,)) for term in hidden.terms], utilities.terms
    scores = np.empty((len(data.codes), network.settings.members, len(data)))

    def score(members: slice) -> None:
        of_own, of_shared = (each.fused(members).contiguous().numpy() for each in branches)
        weights = out.tiled[:, members, 0].copy()
        levels = np.broadcast_to(weights[..., -1:], of_own.shape[:3]).copy()  # the bias
        levels += Sum(tuple(common)).fused(members)[..., 0].numpy() if common else 0
        join_branches(of_own, own_places, of_shared, shared_places[0], weights, levels, scores, members.start)

    pool.each(score, batches(scores.shape[1], own.size * network.settings.width, _CACHED))
    return scores


def _distinct(encoder: Encoder, data: ChoiceData, of_traits: bool) -> tuple[Array, Array]:
    """For each owner: a situation with each distinct set of values, and where every situation is among those."""
    used = ~data.stranded[None] if of_traits else data.available
    blank = np.arange(len(used), dtype=np.uint64)[:, None]
    keys = (blank + len(used)).repeat(len(data), axis=1)
    for _, _, owners, value in encoder.read(data, of_traits):
        numbers = np.asarray(value.codes if isinstance(value, Labels) else numeric(value), dtype=float)
        keys[owners] = pd.util.hash_array(keys[owners].ravel()).reshape(-1, len(data)) ^ numbers.view(np.uint64)
    # They are numbered as they appear, so each owner's follow on from those of the one before.
    groups = pd.factorize(np.where(used, keys, blank).ravel())[0].reshape(keys.shape)
    places = groups - groups[:, :1]
    picks = np.full((len(used), places.max() + 1), -1)
    owners, situations = np.divmod(first_in_group(groups.ravel()), len(data))
    picks[owners, places[owners, situations]] = situations
    return picks, places.astype(np.uint32)
