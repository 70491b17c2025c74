"""Gaussian-process utilities, by random Fourier features of each alternative's own attributes and the traits.

Training finds a length scale for each input. The weights then get a Laplace posterior from all the situations,
with the prior's strength set by the evidence (MacKay, 1992). That prior predicts best, but it smooths a curve by about
as much as its own bands span, so the draws behind the bands come from a looser one.
"""

import math

import numpy as np
import torch
from torch import Tensor, nn

from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.kernels.waves import summed_waves
from core.models.learned.networks.last_layer import slopes, spread_out
from core.models.learned.networks.network import Network, with_traits
from core.models.learned.plan import Examples, Plan
from core.results import Progress

_MOST_WEIGHTS = 640  # in all, since the posterior's cost grows as their square
_DRAWS = 200
_MOST_STEPS = 12
_LOOSER = 100  # times the prior's variance
_LOTS = 2000  # of people, to bound the memory


class GaussianProcess(Network):
    frequencies: Tensor
    phases: Tensor
    posterior: Tensor

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        inputs, waves = len(plan.encoder.falls) + plan.encoder.traits, self.settings.width
        waves = min(waves, _MOST_WEIGHTS // plan.owners)
        frequencies = torch.randn(plan.owners, 1, inputs, waves, generator=self.random) / math.sqrt(inputs)
        self.register_buffer("frequencies", frequencies)
        self.register_buffer("phases", 2 * math.pi * torch.rand(plan.owners, 1, 1, waves, generator=self.random))
        self.register_buffer("posterior", torch.zeros(plan.owners, 1, waves + inputs + 1, _DRAWS))
        self.relevance = nn.Parameter(torch.zeros(plan.owners, 1, inputs, 1))  # minus the log of each length scale
        self.out = self.dense(waves + inputs + 1, 1, plan.owners, gain=0, bias=False)
        self.held = inputs

    def basis(self, batch: Features) -> Tensor:
        """A squared-exponential kernel, plus a linear one so that trends carry on beyond the data."""
        x = with_traits(batch)
        waves = torch.cos(x @ (self.frequencies * self.relevance.exp()) + self.phases)
        scaled = [waves * math.sqrt(2 / waves.shape[-1]), x / math.sqrt(x.shape[-1]), torch.ones_like(x[..., :1])]
        return torch.cat(scaled, dim=-1)

    def forward(self, batch: Features) -> Tensor:
        if self.relevance.requires_grad or batch.attributes.requires_grad:
            return self.out(self.basis(batch))[..., 0]
        x, waves = with_traits(batch), self.phases.shape[-1]
        of_waves, of_inputs, level = self.out.weight.split([waves, x.shape[-1], 1], dim=2)
        given = x.mT, (self.frequencies * self.relevance.exp()).mT, self.phases[:, :, 0], of_waves[..., 0]
        found = torch.from_numpy(summed_waves(*(each[:, 0].contiguous().numpy() for each in given)))[:, None]
        return found * math.sqrt(2 / waves) + ((of_inputs.mT @ x.mT) / math.sqrt(x.shape[-1]) + level)[:, :, 0]

    def draws(self, batch: Features) -> Tensor:
        return (self.basis(batch) @ self.posterior)[:, 0].mT

    def conclude(self, examples: Examples, progress: Progress) -> None:
        weights, precision = self.out.weight.numpy().ravel().copy(), 1.0
        identity = np.eye(len(weights))
        for _ in range(_MOST_STEPS):
            progress.report("Working out the uncertainty")
            totals, information = self._slopes(weights, examples, progress)
            pull = information @ weights + totals.sum(axis=0)
            steepness = np.maximum(np.linalg.eigvalsh(information), 0)
            for _ in range(20):  # the prior settles on this quadratic, which is far cheaper than the next one
                target = np.linalg.solve(information + precision * identity, pull)
                precision = float(np.clip((steepness / (steepness + precision)).sum() / (target @ target), 1e-2, 1e4))
            step, weights = target - weights, target
            if step @ information @ step < 1:
                break
        self.out.weight.copy_(torch.tensor(weights).reshape(self.out.weight.shape))

        covariance = np.linalg.inv(information + precision / _LOOSER * identity)
        # The design effect of panels and of weights. A whole sandwich would have too few people for its weights.
        effect = (totals @ covariance * totals).sum() / (covariance * information).sum()
        effect = 1 if examples.data.counts and examples.data.cluster is None else max(effect, 1)
        noise = np.linalg.cholesky(covariance) @ torch.randn(len(weights), _DRAWS // 2, generator=self.random).numpy()
        draws = (covariance @ pull)[:, None] + math.sqrt(effect) * np.hstack([noise, -noise])
        self.posterior = torch.tensor(draws).reshape(self.posterior.shape)

    def _slopes(self, weights: Array, examples: Examples, progress: Progress) -> tuple[Array, Array]:
        """The score of each lot of people, and the information."""
        data, totals, information = examples.data, np.zeros((_LOTS, len(weights))), np.zeros((len(weights),) * 2)
        lots = (np.arange(len(data)) if data.cluster is None else data.cluster) % _LOTS
        for rows, batch in self.in_batches(examples, progress, len(weights)):
            terms = spread_out(self.basis(batch)[:, 0], self.plan.owners)
            scores, more = slopes(terms, terms @ weights, examples, rows)
            np.add.at(totals, lots[rows], scores * data.fit_weight[rows, None])
            information += more
        return totals, information
