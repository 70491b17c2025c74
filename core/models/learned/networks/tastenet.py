"""TasteNet (Han and others, 2022): a network of the traits gives each person's coefficients."""

import numpy as np
import torch
from torch import Tensor

from core.estimation.estimates import Estimates
from core.models.learned.encoder import Features
from core.models.learned.inputs import attributes_of
from core.models.learned.networks.hybrid import Coefficients, linear_utilities
from core.models.learned.networks.layers import through
from core.models.learned.networks.network import Network
from core.models.learned.plan import Examples, Plan
from core.results import Progress


class TasteNet(Network):
    varies: Tensor
    dislikes: Tensor

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        encoder, self.coefficients = plan.encoder, Coefficients(plan)
        self.hidden = self.stack([encoder.traits, *[self.settings.width] * self.settings.depth])
        self.out = self.dense(self.settings.width, len(plan.start), gain=0.1, bias=False)
        traits = {column for source, _ in encoder.coded for column in source.columns}
        attributes = attributes_of(plan.spec.setup, encoder.scope, encoder.alternatives)
        marked = {column for source in attributes if source.less_is_better for column in source.columns}
        reads = [self.coefficients.terms.reads(number) for number in range(len(plan.start))]
        # A trait's own coefficient stays the same for all: the constants already follow the traits.
        varies = [not (read and read <= traits) for read in reads]
        dislikes = [start < 0 and bool(read & marked) for read, start in zip(reads, plan.start, strict=True)]
        self.register_buffer("varies", torch.tensor(varies), persistent=False)
        self.register_buffer("dislikes", torch.tensor(dislikes), persistent=False)
        self.held, self.unused = len(plan.start), varies.count(False) * self.settings.width

    def personal(self, batch: Features) -> Tensor:
        """(members, situations, coefficients). A dislike is scaled and not shifted, so it stays one for everybody."""
        return self.by_traits(self._personal, batch)

    def _personal(self, batch: Features) -> Tensor:
        own, shift = self.coefficients, self.value(through([*self.hidden, self.out], batch.traits))[0] * self.varies
        scaled = own.bounded(own.start * (own.shift + shift).clamp(max=10).exp())
        return torch.where(self.dislikes, scaled, own(shift))

    def forward(self, batch: Features) -> Tensor:
        return linear_utilities(batch, self.personal(batch))

    def tastes(self, batch: Features) -> dict[str, Tensor]:
        found = zip(self.coefficients.terms.names, self.personal(batch).mean(dim=0).T, self.varies, strict=True)
        return {name: values for name, values, varies in found if varies}

    def conclude(self, examples: Examples, progress: Progress) -> Estimates:
        values = torch.cat([self.personal(batch).mean(dim=0) for _, batch in self.in_batches(examples, progress)])
        return self.coefficients.without_errors(np.average(values.numpy(), axis=0, weights=examples.data.weight))
