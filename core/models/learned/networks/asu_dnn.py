"""ASU-DNN: each utility reads its own attributes and the traits, and nothing else.

Where less is better, every unit on an alternative's own path has a direction: it rises with the marked attributes, or
falls with them. The weight between two units has the sign of their directions' product, and utility counts as
falling. So every path from a marked attribute lowers utility, while convex and concave shapes both stay possible.
"""

import torch
from torch import Tensor, nn

from core.models.learned.encoder import Features
from core.models.learned.networks.network import Network
from core.models.learned.plan import Plan

_SPREAD = 4  # first weights this much larger than usual start the units at many different bends


class AlternativeSpecific(Network):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        encoder, width, owners = plan.encoder, self.settings.width, plan.owners
        has = encoder.has.any(axis=0, keepdims=True) if plan.zonal else encoder.has
        marked = torch.tensor(has & encoder.falls & self.settings.monotone).float()[:, None, :, None]
        directions = marked.amax(dim=2, keepdim=True) * (-1) ** torch.arange(width) if marked.any() else None

        def signs(outputs: int) -> Tensor | None:
            return None if directions is None else directions.mT * (-1 if outputs == 1 else directions)

        first_signs = None if directions is None else marked * directions
        self.own = self.dense(has.shape[1], width, owners, _SPREAD, signs=first_signs)
        self.traits = self.dense(encoder.traits, width)
        sizes = [*[width] * (self.settings.depth - 1), 1]
        self.onward = nn.ModuleList(self.dense(width, size, owners, signs=signs(size)) for size in sizes)
        self.join = self.dense(width, sizes[0], owners, bias=False)
        self.unused = int((~has).sum()) * width

    def layers(self, batch: Features) -> tuple[Tensor, Tensor]:
        """The last hidden units, and the utilities."""
        hidden = self.active(self.own(batch.attributes))
        x = self.onward[0](hidden) + self.join(self.active(self.traits(batch.traits)))
        for layer in self.onward[1:]:
            hidden = self.active(x)
            x = layer(hidden)
        return hidden, x[..., 0]

    def forward(self, batch: Features) -> Tensor:
        return self.layers(batch)[1]
