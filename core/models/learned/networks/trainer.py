"""Trains all members of a network at once: AdamW, a running average of the weights, and early stopping."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.networks.network import Network
from core.models.learned.plan import Examples, Point, batches
from core.results import InputError, Progress

_STEPS = 32  # between looks at the held-out loss
_BATCHES = 64  # in a pass, within these sizes
_BATCH_SIZES = 32, 512
_AVERAGING = 0.99
_PATIENCE, _WORTHWHILE = 10, 5e-4  # training goes on while so many looks gain this much
_MOST_HELD_OUT = 5_000  # situations that each member is judged on


class Weights:
    """All parameters as one vector, so that a step is a few operations. torch.optim takes seconds to load."""

    def __init__(self, network: Network) -> None:
        named = dict(network.named_parameters())
        self._parameters, self._rate = list(named.values()), network.settings.learning_rate
        self.now = torch.nn.utils.parameters_to_vector(self._parameters).detach()
        torch.nn.utils.vector_to_parameters(self.now, self._parameters)
        decays = torch.cat([torch.full_like(each, name.endswith("weight")).ravel() for name, each in named.items()])
        self._shrink = 1 - decays * self._rate * network.settings.weight_decay
        self.average, self._steps = self.now.clone(), 0
        self._mean, self._square = torch.zeros_like(self.now), torch.zeros_like(self.now)

    def descend(self, loss: Tensor) -> None:
        gradient = torch.cat([each.ravel() for each in torch.autograd.grad(loss, self._parameters)])
        self._steps += 1
        # Dividing by the weight that the past has had so far is Adam's correction of its bias.
        self._mean.lerp_(gradient, 0.1 / (1 - 0.9**self._steps))
        self._square.lerp_(gradient.square().add_(1e-16), 0.01 / (1 - 0.99**self._steps))
        self.now.mul_(self._shrink).addcdiv_(self._mean, self._square.sqrt(), value=-self._rate)
        self.average.lerp_(self.now, max(1 - _AVERAGING, 4 / (3 + self._steps)))


class Trainer:
    def __init__(self, network: Network, examples: Examples, progress: Progress, device: str) -> None:
        self._network, self._examples, self._progress, self._device = network.to(device), examples, progress, device
        self._features = Features(*(torch.as_tensor(each, device=device) for each in examples.features))
        self._chosen = torch.as_tensor(examples.chosen, device=device).long()
        self._weight = torch.as_tensor(examples.data.weight / examples.data.weight.mean(), device=device).float()
        self._random = np.random.default_rng(network.plan.spec.model.options.seed)
        self._weights = Weights(network)

    def run(self) -> tuple[list[Point], Point]:
        """Leaves the network at its best. Gives the history, and the point of it that was kept."""
        settings, weights = self._network.settings, self._weights
        situations = int((~self._examples.held_out).sum(axis=1).max())
        size = int(np.clip(16 * math.ceil(situations / _BATCHES / 16), *_BATCH_SIZES))
        looks = math.ceil(settings.epochs * situations / (size * _STEPS))
        stream, judged = self._batches(size), self._judged() if settings.early_stopping else None
        history: list[Point] = []
        curve: list[float] = []
        best, best_weights = 0, weights.average
        for look in range(1, looks + 1):
            loss = sum(self._step(next(stream)) for _ in range(_STEPS)) / _STEPS
            if not math.isfinite(loss):
                raise InputError.of("Training broke down: the loss grew without limit.", "Lower the learning rate.")
            held_out = None if judged is None else self._held_out_loss(*judged)
            history.append((look * _STEPS * size / situations, loss, held_out))
            self._progress.report("Training", None if judged else look / looks, loss if held_out is None else held_out)
            if held_out is not None:
                curve.append(held_out)
            if held_out is None or held_out == min(curve):
                best, best_weights = look - 1, weights.average.clone()
            if len(curve) > _PATIENCE and min(curve[:-_PATIENCE]) - min(curve) < _WORTHWHILE:
                break
        weights.now.copy_(best_weights)
        return history, history[best]

    def _batches(self, size: int) -> Iterator[Array]:
        """(members, size): each member goes through its own situations, in an order of its own."""
        own = [np.flatnonzero(~held) for held in self._examples.held_out]
        length = size * math.ceil(max(map(len, own)) / size)
        while True:
            yield from np.hsplit(
                np.array([np.resize(self._random.permutation(x), length) for x in own]), length // size
            )

    def _judged(self) -> tuple[Array, Tensor]:
        """Each member's held-out situations, padded to one length, and their weights."""
        own = [self._random.permutation(np.flatnonzero(held))[:_MOST_HELD_OUT] for held in self._examples.held_out]
        length = max(map(len, own))
        rows = np.array([np.resize(each, length) for each in own])
        weight = self._examples.data.weight[rows] * [np.arange(length) < len(each) for each in own]
        return rows, torch.as_tensor(weight / weight.sum(), device=self._device)

    def _losses(self, rows: Array) -> Tensor:
        self._progress.check()
        index = torch.as_tensor(rows, device=self._device)
        batch = Features(*(each.index_select(1, index.ravel()).unflatten(1, index.shape) for each in self._features))
        log_shares = self._network(batch).masked_fill(~batch.available, -torch.inf).log_softmax(dim=0)
        return -log_shares.gather(0, self._chosen[index][None])[0]

    def _step(self, rows: Array) -> float:
        loss = (self._losses(rows) * self._weight[rows]).mean()
        self._weights.descend(loss)
        return loss.item()

    def _held_out_loss(self, rows: Array, weight: Tensor) -> float:
        weights, network = self._weights, self._network
        now, each = weights.now.clone(), len(rows) * len(self._features.available) * network.settings.width
        weights.now.copy_(weights.average)
        network.eval()
        with torch.no_grad():
            loss = sum((self._losses(rows[:, s]) * weight[:, s]).sum().item() for s in batches(rows.shape[1], each))
        network.train()
        weights.now.copy_(now)
        return loss
