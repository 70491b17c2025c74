"""Each alternative is described by itself, and then again in the light of the others on offer."""

import math

import torch
from torch import Tensor

from core.models.learned.encoder import Features
from core.models.learned.networks.layers import Layers
from core.models.learned.networks.network import Network, with_traits
from core.models.learned.plan import Plan


class Attention(Network):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        width, depth = self.settings.width, self.settings.depth
        self.embed = self.dense(len(plan.encoder.falls) + plan.encoder.traits, width, plan.owners)
        self.attend = Layers(self.dense(width, 3 * width) for _ in range(depth))
        self.digest = self.stack([width] * (depth + 1))
        self.out = self.dense(width, 1, plan.owners)
        self.unused = int((~plan.encoder.has).sum()) * width

    def forward(self, batch: Features) -> Tensor:
        return self.attended(batch)[0]

    def attended(self, batch: Features) -> tuple[Tensor, list[Tensor]]:
        """The utilities, and each layer's weights (judged, looked at, members, situations)."""
        x, layers = self.value(self.embed.of(with_traits(batch)), active=True), []
        for attend, digest in zip(self.attend, self.digest, strict=True):
            query, key, value = self.value(attend.of(x)).chunk(3, dim=-1)
            affinity = torch.stack([(query * each).sum(dim=-1) for each in key], dim=1) / math.sqrt(key.shape[-1])
            weights = affinity.masked_fill(~batch.available, torch.finfo(x.dtype).min).softmax(dim=1)
            seen = x.clone()
            for weight, each in zip(weights.unbind(1), value, strict=True):  # all pairs at once would not fit the cache
                seen += weight[..., None] * each
            x = x + self.value(digest.of(seen), active=True)
            layers.append(weights)
        return self.value(self.out.of(x))[..., 0], layers
