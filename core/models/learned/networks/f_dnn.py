"""F-DNN: every input feeds every utility."""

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
        self.held, self._own = 1, encoder.own

    def last_hidden(self, batch: Features) -> Sum:
        own = (batch.attributes[j : j + 1, ..., slot] for j, slot in self._own)
        return through(self.hidden, joined(*own, batch.traits))

    def utilities(self, batch: Features) -> Sum:
        return self.out.of(self.last_hidden(batch))

    def forward(self, batch: Features) -> Tensor:
        return by_alternative(self.value(self.utilities(batch)))
