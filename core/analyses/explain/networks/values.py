"""A network's slopes on its features, carried back to the file's own columns."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from core.analyses.explain.inputs import Background, Inputs
from core.data.choices import ChoiceData
from core.estimation.pool import WORKERS, each
from core.formula import Array
from core.models.contract import FittedModel
from core.models.learned.encoder import Features
from core.models.learned.fitted import LearnedModel
from core.models.learned.plan import batches
from core.results import InputError, Progress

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
        self._spreads = [spread(inputs, number) for number in range(len(inputs))]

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
            if not np.isfinite(found := np.concatenate(parts, axis=-1)).all():
                cause = "This mixes the values of different rows, and for some mixtures a formula has no value."
                raise InputError.of(cause, "Guard it: for example, write log(max(a - b, 0.01)) for log(a - b).")
            yield found

    def base(self, rows: ChoiceData, background: Background) -> Array:
        """Each row's mean probability at the baselines, with its own choice set."""
        copies, _, start = self._paired(rows, background)
        found = self._model.probabilities(self._inputs.build(rows, start, copies))[self._j]
        return found.reshape(len(rows), -1) @ background.weights

    def _paired(self, rows: ChoiceData, background: Background) -> tuple[Array, Array, Array]:
        copies = np.repeat(np.arange(len(rows)), len(background.weights))
        start = np.tile(background.values, len(rows))
        return copies, np.where(self._inputs.used(rows)[:, copies], self._inputs.values(rows)[:, copies], start), start

    def _reader(self, rows: ChoiceData, copies: Array) -> Callable[[Array], Features]:
        return lambda values: self._encoder.features(self._inputs.build(rows, values, copies))

    def _from_baselines(self, rows: ChoiceData, background: Background) -> Array:
        copies, end, start = self._paired(rows, background)
        read, flat = self._reader(rows, copies), self._torch.flat
        first, last = read(start), read(end)
        if self._method == "deeplift":
            slopes = self._torch.deeplift(self._network, first, last, self._j)
        else:
            slopes = self._torch.integrated(self._network, first, last, self._j, self._steps)
        # Inputs change one by one, forwards and then backwards: a feature made of several is shared among them.
        found = np.zeros((len(slopes), *end.shape))
        for order in (range(len(end)), reversed(range(len(end)))):
            values, before = start.copy(), flat(first)
            for number in order:
                values[number] = end[number]
                after = flat(read(values))
                found[:, number] += np.einsum("lnf,nf->ln", slopes, after - before) / 2
                before = after
        return found.reshape(*found.shape[:2], len(rows), -1) @ background.weights

    def _saliency(self, rows: ChoiceData, background: Background) -> Array:
        """An amount's slope is for one standard deviation; a category's is for its step from the background's mix."""
        inputs, flat = self._inputs, self._torch.flat
        own, here = inputs.values(rows), self._encoder.features(rows)
        slopes, held = self._torch.saliency(self._network, here, self._j), inputs.build(rows, own).columns
        copies, end, start = self._paired(rows, background)
        changes = []
        for number, source in enumerate(inputs):
            only = (np.arange(len(inputs)) == number)[:, None]
            if source.categorical:
                others = flat(self._reader(rows, copies)(np.where(only, start, end)))
                changes.append(flat(here) - background.weights @ others.reshape(len(rows), len(background.weights), -1))
            else:
                step = only * _NUDGE * self._spreads[number]
                up, down = (replace(inputs.build(rows, own + sign * step), held=held) for sign in (1, -1))
                changes.append((flat(self._encoder.features(up)) - flat(self._encoder.features(down))) / (2 * _NUDGE))
        return np.einsum("lnf,inf->lin", slopes, np.array(changes))


def spread(inputs: Inputs, number: int) -> float:
    """An input's weighted standard deviation, where it is in use."""
    data, source = inputs.training, inputs[number]
    values = source.values(data)
    real = source.situations(data) & np.isfinite(values) & (data.weight > 0)
    return float(np.sqrt(np.cov(values[real], aweights=data.weight[real], ddof=0))) if real.any() else 0.0
