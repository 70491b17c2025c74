"""A network's slopes on its features, carried back to the file's own columns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from core.analyses.explain.background import Background
from core.analyses.explain.inputs import Inputs, of_mixtures
from core.data.choices import ALL, ChoiceData
from core.estimation.pool import WORKERS, each
from core.formula import Array
from core.models.contract import FittedModel
from core.models.learned.fitted import LearnedModel
from core.models.learned.plan import batches
from core.results import Progress

Method = Literal["integrated_gradients", "deeplift", "saliency"]
_NUDGE = 1e-5  # standard deviations
_ROOM = 1 << 19  # numbers in a batch; fewer where it passes through the network many times


def not_a_network(model: FittedModel) -> str:
    if model.fit.training and model.spec.model.family.smooth:
        return ""
    family = model.spec.model.family_name
    return f"This looks inside a neural network, and the model's family is {family}. SHAP works for any model."


def learned(model: FittedModel) -> LearnedModel:
    assert isinstance(model, LearnedModel)
    return model


class Tracer:
    """Gives (the ensemble and then each member, inputs, situations) for the probability of alternative `j`."""

    def __init__(self, model: LearnedModel, inputs: Inputs, j: int, method: Method, steps: int) -> None:
        from core.models.learned.networks import gradients

        self._torch, self._network = gradients, gradients.network_of(model)
        self._model, self._inputs, self._j, self._method, self._steps = model, inputs, j, method, steps
        self._encoder = model.encoder(inputs.training)
        # Of many zones, only those explained have features that change, unless a formula of theirs reads a trait.
        own = {column for source, _ in self._encoder.coded if not source.is_trait for column in source.columns}
        moved = {j for each in inputs if each.column in own or self._encoder.terms for j in each.readers}
        self._only = None if inputs.complete else inputs.with_every_formula(sorted({j, *moved}))
        self._kept = ALL if self._only is None else self._only
        self._spreads = np.array([0 if each.categorical else spread(inputs, n) for n, each in enumerate(inputs)])

    def growing(self, rows: ChoiceData, background: Background, progress: Progress) -> Iterator[Array]:
        """For ever more of the rows."""
        settings, parts = self._model.spec.model.settings, []
        lanes, units = len(background.weights), len(rows.codes) * settings.members * settings.width
        is_local = self._method == "saliency"  # only the encoder then sees the baselines
        size = self._encoder.size * lanes + units * (1 if is_local else lanes)
        trace = self._saliency if is_local else self._from_baselines
        pieces = batches(len(rows), size, _ROOM // min(self._steps, 2))
        for first in range(0, len(pieces), WORKERS):
            progress.report("Tracing the network", first / len(pieces))
            parts += each(lambda some: trace(rows.take(some), background), pieces[first : first + WORKERS], progress)
            yield of_mixtures(np.concatenate(parts, axis=-1), "This method")

    def base(self, rows: ChoiceData, background: Background) -> Array:
        """Each row's mean probability at the baselines, with its own choice set."""
        copies, _, start = self._paired(rows, background)
        found = self._model.probabilities(self._inputs.build(rows, start, copies))[self._j]
        return found.reshape(len(rows), -1) @ background.weights

    def _paired(self, rows: ChoiceData, background: Background) -> tuple[Array, Array, Array]:
        copies = np.repeat(np.arange(len(rows)), len(background.weights))
        start = np.tile(background.values, len(rows))
        return copies, np.where(self._inputs.used(rows)[:, copies], self._inputs.values(rows)[:, copies], start), start

    def _features(self, rows: ChoiceData, values: Array, copies: Array, held: Array | None = None) -> Array:
        """(copies, features): those that the inputs can change. Tests such as `time > 30` see the `held` values."""
        data = self._inputs.build(rows, values, copies, self._only)
        if held is not None:
            data = replace(data, held=self._inputs.build(rows, held, copies, self._only).columns)
        return self._torch.flat(self._model.encoder(data).features(data))

    def _from_baselines(self, rows: ChoiceData, background: Background) -> Array:
        copies, end, start = self._paired(rows, background)
        first, last = (self._encoder.features(self._inputs.build(rows, each, copies)) for each in (start, end))
        slopes = self._torch.integrated(self._network, first, last, self._j, self._steps, self._kept)
        # Inputs change one by one, forwards and then backwards: a feature made of several is shared among them.
        changed = np.arange(len(end))[:, None] < np.arange(len(end) + 1)
        ways = np.where(np.hstack([changed, ~changed])[..., None], end[:, None], start[:, None])
        along = self._features(rows, ways.reshape(len(end), -1), np.tile(copies, ways.shape[1]))
        forwards, backwards = along.reshape(2, -1, len(copies), along.shape[1])
        found = _carried(slopes, np.diff(forwards - backwards, axis=0) / 2)
        return found.reshape(*found.shape[:2], len(rows), -1) @ background.weights

    def _saliency(self, rows: ChoiceData, background: Background) -> Array:
        """An amount's slope is for one standard deviation; a category's is for its step from the background's mix."""
        inputs, situations = self._inputs, np.tile(np.arange(len(rows)), len(self._inputs))
        own, steps = inputs.values(rows)[:, situations], np.diag(_NUDGE * self._spreads).repeat(len(rows), axis=1)
        up, down = (self._features(rows, own + each, situations, held=own) for each in (steps, -steps))
        changes = ((up - down) / (2 * _NUDGE)).reshape(len(inputs), len(rows), -1)
        copies, end, start = self._paired(rows, background)
        for number in (number for number, source in enumerate(inputs) if source.categorical):
            mixed = np.where(np.arange(len(inputs))[:, None] == number, start, end)
            moves = self._features(rows, end, copies) - self._features(rows, mixed, copies)
            changes[number] = background.weights @ moves.reshape(len(rows), len(background.weights), -1)
        return _carried(self._torch.saliency(self._network, self._encoder.features(rows), self._j, self._kept), changes)


def _carried(slopes: Array, changes: Array) -> Array:
    """(layers, inputs, situations), from (layers or inputs, situations, features)."""
    return (slopes.swapaxes(0, 1) @ changes.transpose(1, 2, 0)).transpose(1, 2, 0)


def spread(inputs: Inputs, number: int) -> float:
    """An input's weighted standard deviation, where it is in use."""
    data, source = inputs.training, inputs[number]
    values = source.values(data)
    real = source.situations(data) & np.isfinite(values) & (data.weight > 0)
    return float(np.sqrt(np.cov(values[real], aweights=data.weight[real], ddof=0))) if real.any() else 0.0
