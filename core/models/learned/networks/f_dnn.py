"""F-DNN: every input feeds every utility."""

import numpy as np
from torch import Tensor

from core.models.learned.encoder import Features
from core.models.learned.networks.layers import Sum, joined, through
from core.models.learned.networks.network import Network, by_alternative
from core.models.learned.plan import Plan


class FullyConnected(Network):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        width, encoder = self.settings.width, plan.encoder
        self.hidden = self.stack([encoder.has.sum() + encoder.traits, *[width] * self.settings.depth])
        self.out = self.dense(width, plan.owners)
        self.held = 1
        runs = (np.ma.clump_masked(np.ma.array(has, mask=has)) if has.any() else [] for has in encoder.has)
        self._runs = [(j, run) for j, own in enumerate(runs) for run in own]  # the features that each alternative has

    def last_hidden(self, batch: Features) -> Sum:
        own = (batch.attributes[j : j + 1, ..., run] for j, run in self._runs)
        return through(self.hidden, joined(*own, batch.traits))

    def utilities(self, batch: Features) -> Sum:
        return self.out.of(self.last_hidden(batch))

    def forward(self, batch: Features) -> Tensor:
        return by_alternative(self.value(self.utilities(batch)))
