"""What every network is made of. All members of an ensemble run at once, as batched matrix products."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from core.data.choices import ALL
from core.data.keys import first_in_group
from core.estimation.estimates import Estimates
from core.models.learned.encoder import Features
from core.models.learned.networks.layers import Dense, Layers, Sum, joined
from core.models.learned.plan import Examples, Plan, batches
from core.results import Progress


class Network(nn.Module):
    """`forward` gives each member's utilities, (alternatives, members, situations)."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan, self.settings = plan, plan.settings
        self.random = torch.Generator().manual_seed(plan.spec.model.options.seed % 2**63)
        self.held = self.settings.width  # numbers in a tensor for each utility, while it predicts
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

    def stack(self, sizes: Sequence[int], owners: int = 1) -> Layers:
        return Layers(self.dense(inputs, outputs, owners) for inputs, outputs in pairwise(sizes))

    def active(self, x: Tensor) -> Tensor:
        """ReLU and dropout. Situations share a mask in runs, since drawing one each costs more than the layer."""
        rate = self.settings.dropout
        if not (self.training and rate):
            return x.relu()
        runs = math.gcd(x.shape[2], 16)
        kept = (torch.rand(*x.shape[:2], runs, 1, x.shape[3], generator=self.random) >= rate).to(x) / (1 - rate)
        return (x.relu().unflatten(2, (runs, -1)) * kept).flatten(2, 3)

    def value(self, total: Sum, active: bool = False, members: slice = ALL) -> Tensor:
        if not total.needs_slopes:
            return total.fused(members, active)
        read = (self.value(x, True, members) if isinstance(x, Sum) else x for _, x in total.terms)
        first, *rest = (layer(x, members) for (layer, _), x in zip(total.terms, read, strict=True))
        return self.active(sum(rest, first)) if active else sum(rest, first)

    def by_traits(self, total: Callable[[Features], Tensor], batch: Features) -> Tensor:
        """What depends on nothing but the traits. To predict, it is worked out once for each distinct set of them."""
        if batch.traits.requires_grad or next(self.parameters()).requires_grad:
            return total(batch)
        traits = batch.traits[0, 0].numpy()
        places = pd.factorize((traits * np.sin(1 + np.arange(traits.shape[1]))).sum(axis=1), use_na_sentinel=False)[0]
        firsts = first_in_group(places)
        found = total(Features(*(each[:, :, firsts] for each in batch)))
        return torch.from_numpy(found.mT.numpy().take(places, axis=-1)).mT

    @property
    def size(self) -> int:
        return sum(each.numel() for each in self.parameters()) // self.settings.members - self.unused

    def batch(self, features: Features) -> Features:
        """The same situations for every member."""
        like = next(self.parameters())
        tensors = (torch.as_tensor(each, device=like.device)[:, None] for each in features)
        return Features(*(each.to(like.dtype) if each.is_floating_point() else each for each in tensors))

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


def with_traits(batch: Features) -> Tensor:
    """Each alternative's own attributes, and the traits."""
    return joined(batch.attributes, batch.traits)


def by_alternative(outputs: Tensor) -> Tensor:
    """Utilities, from a shared layer with an output for each alternative."""
    return outputs[0].permute(2, 0, 1)
