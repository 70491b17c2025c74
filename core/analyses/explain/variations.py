"""Predicts copies of some situations in which a few inputs have other values."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from core.analyses.explain.inputs import Inputs
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.models.learned.scores import shares, with_mean
from core.spec.families import MOST_DISTINCT


class Variations:
    """`changed` is (the inputs with these `numbers`, copies). `situations` says what each copy is of."""

    def __init__(self, model: FittedModel, inputs: Inputs, data: ChoiceData, members: bool = False) -> None:
        self._model, self._inputs, self._data, self._members = model, inputs, data, members
        self.values = inputs.values(data)

    @cached_property
    def usual(self) -> Array:
        """Like `probabilities`, with nothing changed."""
        if not self._model.fit.training:
            return self._model.probabilities(self._data)[:, None]
        return shares(self._usual_scores.copy(), self._data.available)

    def probabilities(self, numbers: list[int], changed: Array, situations: Array | None = None) -> Array:
        """(alternatives, layers, copies): the model's, and then each member's if those were asked for."""
        model, readers = self._model, sorted({j for number in numbers for j in self._inputs[number].readers})
        if not model.fit.training:
            return model.probabilities(self._built(numbers, changed, situations))[:, None]
        rows = np.arange(len(self._data)) if situations is None else situations
        if len(readers) == len(self._data.codes) or not model.separable(self._data):
            scores = self._layers(model.member_scores(self._built(numbers, changed, situations)))
        else:
            scores = self._usual_scores.take(rows, axis=-1)
            scores[readers] = self._layers(self._of_readers(readers, numbers, changed, situations))
        return shares(scores, self._data.available[:, rows])

    def _of_readers(self, readers: list[int], numbers: list[int], changed: Array, situations: Array | None) -> Array:
        """The only scores that move. Zones can be left out, and the encoder passes over what nobody is offered."""
        everyone = np.arange(len(self._data.codes))
        kept = self._inputs.with_every_formula(readers) if len(everyone) > MOST_DISTINCT else everyone
        copies, is_reader = self._built(numbers, changed, situations, kept), np.isin(kept, readers)
        return self._model.member_scores(replace(copies, available=copies.available & is_reader[:, None]))[is_reader]

    def swept(self, numbers: list[int], settings: Array, utilities: bool = False) -> Array:
        """(settings, alternatives, situations), from settings of (numbers, settings, situations or 1)."""
        size, times = len(self._data), settings.shape[1]
        changed = np.broadcast_to(settings, (len(numbers), times, size)).reshape(len(numbers), -1)
        copies = numbers, changed, np.tile(np.arange(size), times)
        found = self._model.member_scores(self._built(*copies)) if utilities else self.probabilities(*copies)
        return found[:, 0].reshape(-1, times, size).swapaxes(0, 1)

    def _built(
        self, numbers: list[int], changed: Array, situations: Array | None, only: Array | None = None
    ) -> ChoiceData:
        values = self.values.copy() if situations is None else self.values[:, situations]
        values[numbers] = changed
        return self._inputs.build(self._data, values, situations, only)

    @cached_property
    def _usual_scores(self) -> Array:
        return self._layers(self._model.member_scores(self._data))

    def _layers(self, scores: Array) -> Array:
        return with_mean(scores) if self._members else scores.mean(axis=1, keepdims=True)
