"""Predictions of many situations: made once, and in pieces between which Cancel is heard."""

from weakref import WeakKeyDictionary

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import Progress

_PIECE = 1e7  # the work of so many logit probabilities

_latest: WeakKeyDictionary[ChoiceData, WeakKeyDictionary[FittedModel, Array]] = WeakKeyDictionary()


def predicted(model: FittedModel, data: ChoiceData, progress: Progress) -> Array:
    """(alternatives, situations), read-only. It is kept until the data goes, or another model predicts it."""
    if (kept := _latest.get(data, {}).get(model)) is not None:
        return kept
    size, pieces = max(int(_PIECE / len(data.codes) / model.effort), 100), []
    for first in range(0, len(data), size):
        progress.check()
        pieces.append(model.probabilities(data if size >= len(data) else data.take(slice(first, first + size))))
    found = np.hstack(pieces)
    found.flags.writeable = False
    _latest[data] = WeakKeyDictionary({model: found})
    return found
