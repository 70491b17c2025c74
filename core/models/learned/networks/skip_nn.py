"""The mode-choice network: the choice set skips the hidden layers, and joins what they have found."""

from core.models.learned.encoder import Features
from core.models.learned.networks.f_dnn import FullyConnected
from core.models.learned.networks.layers import Sum
from core.models.learned.plan import Plan


class ChoiceSetNetwork(FullyConnected):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.join = self.dense(self.settings.width, self.settings.width)
        self.skip = self.dense(plan.owners, self.settings.width, bias=False)

    def last_hidden(self, batch: Features) -> Sum:
        choice_set = batch.available.permute(1, 2, 0)[None].to(batch.traits)
        return self.join.of(super().last_hidden(batch)) + self.skip.of(choice_set)
