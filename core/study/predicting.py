"""Predictions of many situations: made once, and in pieces between which Cancel is heard."""

from collections.abc import Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from core.data.choices import ChoiceData, Columns
from core.formula import Array, Labels
from core.models.contract import FittedModel
from core.models.learned.fitted import LearnedModel
from core.results import Progress
from core.spec import Code

_PIECE = 1e7  # the work of so many logit probabilities

_latest: WeakKeyDictionary[ChoiceData, WeakKeyDictionary[FittedModel, Array]] = WeakKeyDictionary()


def predicted(model: FittedModel, data: ChoiceData, progress: Progress) -> Array:
    """(alternatives, situations), read-only. It is kept until the data goes, or another model predicts it."""
    if model in (kept := _latest.get(data, WeakKeyDictionary())):
        return kept[model]
    size, pieces = max(int(_PIECE / len(data.codes) / model.effort), 100), []
    for first in range(0, len(data), size):
        progress.check()
        pieces.append(model.probabilities(data if size >= len(data) else data.take(slice(first, first + size))))
    found = np.hstack(pieces)
    found.flags.writeable = False
    _latest[data] = WeakKeyDictionary({model: found})
    return found


def repredicted(model: FittedModel, before: ChoiceData, usual: Array, after: ChoiceData, progress: Progress) -> Array:
    """`usual` is its prediction of `before`. A network with one rule for all zones scores only those that differ."""
    if isinstance(model, LearnedModel) and model.facts.zonal and np.array_equal(before.available, after.available):
        changed = _differing(model, before, after)
        if 0 < len(changed) < len(after.codes) / 4:
            progress.check()
            codes = {name: after.codes[name] for name in (after.alternatives[j] for j in changed)}
            old, new = (model.scores(of_alternatives(each, changed, codes)) for each in (before, after))
            odds = usual.copy()
            odds[changed] *= np.exp(np.where(after.available[changed], new - old, 0))
            return odds / np.maximum(odds.sum(axis=0), 1e-300)
    return predicted(model, after, progress)


def _differing(model: FittedModel, before: ChoiceData, after: ChoiceData) -> Array:
    """The positions of the alternatives that see another value in some column."""
    differs = np.zeros(len(after.codes), dtype=bool)
    for name in {name for read in model.inputs(after) for name in read}:
        if (old := before.columns[name]) is not (new := after.columns[name]):
            old, new = (each.codes if isinstance(each, Labels) else each for each in (old, new))
            differs |= ((old != new) & after.available).any(axis=1)
    return np.flatnonzero(differs)


def of_alternatives(data: ChoiceData, positions: Array, codes: Mapping[str, Code]) -> ChoiceData:
    """For prediction: with these of its alternatives, which may repeat, under these names."""

    def part(columns: Mapping[str, Array | Labels]) -> Columns:
        return Columns(tuple(columns), lambda name: each[positions] if (each := columns[name]).ndim == 2 else each)

    rows = data.rows[positions] if data.rows.ndim == 2 else data.rows
    columns, held = part(data.columns), data.held and part(data.held)
    return replace(data, codes=codes, columns=columns, held=held, available=data.available[positions], rows=rows)
