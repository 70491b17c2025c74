"""What the hybrids share: the user's own utilities, with coefficients that start from the plain logit's."""

import numpy as np
import torch
from torch import Tensor, nn

from core.estimation.estimates import Estimates
from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.plan import Plan


class Coefficients(nn.Module):
    start: Tensor
    steps: Tensor
    limits: Tensor

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        assert plan.encoder.terms
        self.terms = plan.encoder.terms
        limits = self.terms.structure.limits
        constants = {"start": plan.start, "steps": plan.steps, "limits": [limits.lower, limits.upper]}
        for name, values in constants.items():
            self.register_buffer(name, torch.tensor(np.array(values), dtype=torch.float32), persistent=False)
        self.shift = nn.Parameter(torch.zeros(plan.settings.members, 1, len(plan.start)))

    def forward(self, shift: Tensor | float = 0.0) -> Tensor:
        """(members, situations or 1, coefficients)"""
        return self.bounded(self.start + self.steps * (self.shift + shift))

    def bounded(self, values: Tensor) -> Tensor:
        return values.clamp(*self.limits)

    def without_errors(self, values: Array) -> Estimates:
        unknown = np.full((len(values), len(values)), np.nan)
        return Estimates(self.terms.names, values, unknown, unknown)


def linear_utilities(batch: Features, coefficients: Tensor) -> Tensor:
    return (batch.terms * coefficients).sum(dim=-1) + batch.offset
