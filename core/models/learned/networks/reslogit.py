"""ResLogit (Wong and Farooq, 2021): residual layers let each utility be corrected by the others."""

from torch import Tensor, nn

from core.estimation.estimates import Estimates
from core.models.learned.encoder import Features
from core.models.learned.networks.hybrid import Coefficients, linear_utilities
from core.models.learned.networks.layers import Layers
from core.models.learned.networks.network import Network, by_alternative
from core.models.learned.plan import Examples, Plan
from core.results import Progress


class ResLogit(Network):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.coefficients = Coefficients(plan)
        # With weights near 0, each layer takes the same from every utility, which leaves the plain logit.
        layers = (self.dense(plan.owners, plan.owners, gain=0.1, bias=False) for _ in range(self.settings.depth))
        self.residuals, self.held = Layers(layers), 1

    def forward(self, batch: Features) -> Tensor:
        offered = batch.available.permute(1, 2, 0)[None]
        x = linear_utilities(batch, self.coefficients()).permute(1, 2, 0)[None]
        for layer in self.residuals:
            x = x - nn.functional.softplus(self.value(layer.of(x * offered)))
        return by_alternative(x)

    def conclude(self, examples: Examples, progress: Progress) -> Estimates:
        return self.coefficients.without_errors(self.coefficients().mean(dim=(0, 1)).numpy())
