"""Convolutions over the grid of alternatives and attributes.

A filter spans all attributes and slides along the alternatives, three at a time, since attributes have no order.
"""

import torch
from torch import Tensor

from core.models.learned.encoder import Features
from core.models.learned.networks.layers import Layers, joined
from core.models.learned.networks.network import Network
from core.models.learned.plan import Plan


class Convolutional(Network):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        width = self.settings.width
        channels = [len(plan.encoder.falls) + 1, *[width] * (self.settings.depth - 1)]
        self.filters = Layers(self.dense(3 * each, width) for each in channels)
        self.head = self.dense(width + plan.encoder.traits, width, plan.owners)
        self.out = self.dense(width, 1, plan.owners)

    def forward(self, batch: Features) -> Tensor:
        return self.judged(batch, self.maps(batch))

    def maps(self, batch: Features) -> Tensor:
        """What the last filters find at each alternative."""
        offered = batch.available[..., None].to(batch.attributes)
        x = joined(batch.attributes, offered)
        ring = torch.arange(len(x))  # so that no alternative is at an edge
        for layer in self.filters:
            windows = joined(x[ring - 1], x, x[ring + 1 - len(x)])
            x = self.value(layer.of(windows), active=True) * offered
        return x

    def judged(self, batch: Features, maps: Tensor) -> Tensor:
        head = self.head.of(joined(maps, batch.traits))
        return self.value(self.out.of(head))[..., 0]
