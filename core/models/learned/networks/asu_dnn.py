"""ASU-DNN: each utility reads its own attributes and the traits, and nothing else.

Where less is better, every unit on an alternative's own path has a direction: it rises with the marked attributes, or
falls with them. The weight between two units has the sign of their directions' product, and utility counts as
falling. So every path from a marked attribute lowers utility, while convex and concave shapes both stay possible.
"""

from itertools import pairwise

import torch
from torch import Tensor

from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.networks.layers import Layers, Sum, through
from core.models.learned.networks.network import Network
from core.models.learned.plan import Plan

_SPREAD = 8  # first weights this much larger than usual start the units at many different bends


class AlternativeSpecific(Network):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        encoder, width, depth = plan.encoder, self.settings.width, self.settings.depth
        anyone_has = encoder.has.max(axis=0, keepdims=True)
        has = anyone_has if plan.zonal else encoder.has
        self.own = self._path(has, depth)
        self.traits = self.dense(encoder.traits, width)
        self.join = self.dense(width, width if depth > 1 else 1, plan.owners, bias=False)
        # What an attribute does to any alternative is learned once, from all of them.
        self.common = self._path(anyone_has, 1) if depth > 1 and not plan.zonal else None
        self.held, self.unused = 1, int((~has).sum()) * width

    def _path(self, has: Array, depth: int) -> Layers:
        """The layers from attributes to utility, for each row of `has`."""
        width, (owners, features) = self.settings.width, has.shape
        marked = torch.tensor(has & self.plan.encoder.falls & self.settings.monotone).float()[:, None, :, None]
        signs: list[Tensor | None] = [None] * (depth + 1)
        if marked.any():
            directions = marked.amax(dim=2, keepdim=True) * (-1) ** torch.arange(width)
            signs = [marked * directions, *[directions.mT * directions] * (depth - 1), -directions.mT]
        sizes, gains = pairwise([features, *[width] * depth, 1]), [_SPREAD, *[1] * depth]
        layers = zip(sizes, gains, signs, strict=True)
        return Layers(self.dense(*size, owners, gain, signs=each) for size, gain, each in layers)

    def layers(self, batch: Features) -> tuple[Sum, Sum]:
        """The last hidden units, and the utilities."""
        first, second, *rest = self.own
        hidden = first.of(batch.attributes)
        top = second.of(hidden) + self.join.of(self.traits.of(batch.traits))
        for layer in rest:
            hidden, top = top, layer.of(top)
        return hidden, top + through(self.common, batch.attributes) if self.common else top

    def forward(self, batch: Features) -> Tensor:
        return self.value(self.layers(batch)[1])[..., 0]
