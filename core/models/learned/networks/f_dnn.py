"""F-DNN: every input feeds every utility."""

from torch import Tensor

from core.models.learned.encoder import Features
from core.models.learned.networks.network import Network, by_alternative, side_by_side
from core.models.learned.plan import Plan


class FullyConnected(Network):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        width, encoder = self.settings.width, plan.encoder
        self.hidden = self.stack([encoder.has.sum() + encoder.traits, *[width] * self.settings.depth])
        self.out = self.dense(width, plan.owners)

    def last_hidden(self, batch: Features) -> Tensor:
        return self.through(self.hidden, side_by_side(batch, self.plan.encoder.has))

    def forward(self, batch: Features) -> Tensor:
        return by_alternative(self.out(self.last_hidden(batch)))
