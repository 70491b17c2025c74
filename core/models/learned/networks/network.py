"""What every network is made of. All members of an ensemble run at once, as batched matrix products.

Tensors are (alternatives, members, situations, features), with 1 alternative for what all of them share.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from core.estimation.estimates import Estimates
from core.models.learned.encoder import Features
from core.models.learned.plan import Examples, Plan, batches
from core.results import Progress

_MANY = 32  # situations


class Dense(nn.Module):
    """A linear layer for each owner and member. A weight with a sign of 1 or -1 can never take the other."""

    signs: Tensor | None

    def __init__(self, weight: Tensor, bias: Tensor | None, signs: Tensor | None) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)
        self.bias = None if bias is None else nn.Parameter(bias)
        self.register_buffer("signs", signs, persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        if self.weight.requires_grad or x.shape[2] < _MANY:
            weight = self._signed()
            product = x @ weight if len(x) == len(weight) else torch.einsum("jmbi,jmio->jmbo", x, weight)
        elif x.stride(1):  # with situations innermost in memory, narrow layers are twice as fast
            product = (self._trained @ x.mT).mT
        else:  # every member reads the same inputs
            product = (self._trained.flatten(1, 2) @ x[:, 0].mT).unflatten(1, self._trained.shape[1:3]).mT
        return product if self.bias is None else product.add_(self.bias)

    def _signed(self) -> Tensor:
        if self.signs is None:
            return self.weight
        return torch.where(self.signs == 0, self.weight, self.signs * self.weight.abs())

    @cached_property
    def _trained(self) -> Tensor:
        """(owners, members, outputs, inputs), once the weights are final."""
        return self._signed().mT.contiguous()


class Network(nn.Module):
    """`forward` gives each member's utilities, (alternatives, members, situations)."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan, self.settings = plan, plan.settings
        self.random = torch.Generator().manual_seed(plan.spec.model.options.seed % 2**63)
        self.unused = 0  # weights of attributes that their alternative lacks

    def dense(
        self,
        inputs: int,
        outputs: int,
        owners: int = 1,
        gain: float = 1,
        bias: bool = True,
        signs: Tensor | None = None,
    ) -> Dense:
        def drawn(rows: int) -> Tensor:
            uniform = torch.rand(owners, self.settings.members, rows, outputs, generator=self.random)
            return (2 * uniform - 1) * gain / math.sqrt(max(inputs, 1))

        return Dense(drawn(inputs), drawn(1) if bias else None, signs)

    def stack(self, sizes: Sequence[int], owners: int = 1) -> nn.ModuleList:
        return nn.ModuleList(self.dense(inputs, outputs, owners) for inputs, outputs in pairwise(sizes))

    def active(self, x: Tensor) -> Tensor:
        """ReLU and dropout. Situations share a mask in runs, since drawing one each costs more than the layer."""
        rate = self.settings.dropout
        if not (self.training and rate):
            return x.relu()
        runs = math.gcd(x.shape[2], 16)
        kept = (torch.rand(*x.shape[:2], runs, 1, x.shape[3], generator=self.random) >= rate).to(x) / (1 - rate)
        return (x.relu().unflatten(2, (runs, -1)) * kept).flatten(2, 3)

    def through(self, layers: nn.ModuleList, x: Tensor) -> Tensor:
        for layer in layers:
            x = self.active(layer(x))
        return x

    @property
    def size(self) -> int:
        return sum(each.numel() for each in self.parameters()) // self.settings.members - self.unused

    def batch(self, features: Features) -> Features:
        """The same situations for every member."""
        like, members = next(self.parameters()), self.settings.members
        tensors = (torch.as_tensor(each, device=like.device)[:, None] for each in features)
        converted = (each.to(like.dtype) if each.is_floating_point() else each for each in tensors)
        return Features(*(each.expand(-1, members, *each.shape[2:]) for each in converted))

    def offered(self, scores: Tensor, available: Tensor) -> Tensor:
        """What the logit is taken of: with a calibration's constants, and without what is unavailable."""
        if self.plan.offsets:
            scores = scores + scores.new_tensor(self.plan.offsets)[:, None, None]
        return scores.masked_fill(~available, -1e30)

    def in_batches(self, examples: Examples, progress: Progress, each: int = 0) -> Iterator[tuple[slice, Features]]:
        """All the examples, a few at a time, where a cell takes `each` numbers besides the layers'."""
        alternatives, situations = examples.features.available.shape
        for rows in batches(situations, alternatives * (each + self.settings.members * self.settings.width)):
            progress.check()
            yield rows, self.batch(examples.features.take(rows))

    def conclude(self, examples: Examples, progress: Progress) -> Estimates | None:
        """What follows training, in float64. A hybrid gives its coefficients."""
        return None

    def draws(self, batch: Features) -> Tensor | None:
        return None

    def tastes(self, batch: Features) -> dict[str, Tensor]:
        return {}


def side_by_side(batch: Features, has: np.ndarray) -> Tensor:
    """Every alternative's attributes and the traits, as one row."""
    alternatives, features = np.nonzero(has)
    own = batch.attributes.permute(1, 2, 0, 3)[:, :, alternatives, features]
    return torch.cat([own[None], batch.traits], dim=-1)


def with_traits(batch: Features) -> Tensor:
    """Each alternative's own attributes, and the traits."""
    return torch.cat([batch.attributes, batch.traits.expand(len(batch.attributes), -1, -1, -1)], dim=-1)


def by_alternative(outputs: Tensor) -> Tensor:
    """Utilities, from a shared layer with an output for each alternative."""
    return outputs[0].permute(2, 0, 1)
