"""A random-utility model with a posterior."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

import numpy as np
from pydantic import TypeAdapter

from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Array, Evaluator, Node
from core.models.contract import Stored
from core.models.utility.fitted import UtilityModel
from core.models.utility.variational.family import Bend, Posterior
from core.models.utility.variational.priors import Prior
from core.spec import Spec

SAMPLE = 8192  # draws from which the posterior is summed up
_PREDICTIVE, _SIMULATED_PREDICTIVE = 256, 32
_BEND = ("centre", "width", "lower", "upper")


@dataclass(frozen=True)
class Inference:
    priors: dict[str, Prior]
    trace: tuple[float, ...]  # the ELBO at each step
    draws: int  # of the parameters, over which the ELBO is averaged
    widened: bool  # for survey weights or clusters


def summed_up(names: tuple[str, ...], sample: Array, before_widening: Array) -> Estimates:
    """The robust covariance is that of the widened posterior, which intervals and forecasts use."""
    covariances = (np.atleast_2d(np.cov((each - each[0]).T, bias=True)) for each in (before_widening, sample))
    return Estimates(names, sample[0] + (sample - sample[0]).mean(axis=0), *covariances)  # exact for what is fixed


@dataclass(frozen=True, eq=False)
class BayesianModel(UtilityModel):
    posterior: Posterior = field(kw_only=True)
    unwidened: Posterior = field(kw_only=True)
    inference: Inference = field(kw_only=True)

    @classmethod
    def around(
        cls, plain: UtilityModel, posterior: Posterior, unwidened: Posterior, inference: Inference
    ) -> "BayesianModel":
        return cls(**vars(plain), posterior=posterior, unwidened=unwidened, inference=inference)

    def stored(self) -> Stored:
        plain, posterior = super().stored(), self.posterior
        arrays = {"mean": posterior.mean, "root": posterior.root, "unwidened_root": self.unwidened.root}
        facts = {"inference": TypeAdapter(Inference).dump_python(self.inference, mode="json")}
        return Stored(plain.facts | facts, plain.arrays | arrays | asdict(posterior.bend))

    @classmethod
    def restored(cls, spec: Spec, stored: Stored) -> "BayesianModel":
        facts, arrays = dict(stored.facts), dict(stored.arrays)
        inference, bend = TypeAdapter(Inference).validate_python(facts.pop("inference")), [*map(arrays.pop, _BEND)]
        posterior = Posterior(Bend(*bend), arrays.pop("mean"), arrays.pop("root"))
        unwidened = replace(posterior, root=arrays.pop("unwidened_root"))
        plain = UtilityModel.restored(spec, Stored(facts, arrays))
        vectors, roots = {each.shape for each in (*bend, posterior.mean)}, {posterior.root.shape, unwidened.root.shape}
        if (vectors, roots) != ({plain.estimates.values.shape}, {plain.estimates.covariance.shape}):
            raise ValueError("the posterior does not match the estimates")
        return cls.around(plain, posterior, unwidened, inference)

    def posterior_points(self, count: int) -> Array:
        return self.posterior.points(count, self.spec.model.options.seed)

    def predictive(self, data: ChoiceData) -> Array:
        points = self.posterior_points(_SIMULATED_PREDICTIVE if self.fit.draws else _PREDICTIVE)
        return sum(self.probabilities_at(data, points), np.zeros(1)) / len(points)

    @cached_property
    def _sample(self) -> Array:
        return self.posterior_points(SAMPLE)

    def sample_of(self, formula: Node, points: Array | None = None) -> Array:
        """A formula of the parameters, at many draws from the posterior."""
        columns = dict(zip(self.estimates.names, (self._sample if points is None else points).T, strict=True))
        return np.broadcast_to(Evaluator(columns.__getitem__).numbers(formula), SAMPLE)

    @cached_property
    def reported(self) -> Estimates:
        table = self.structure().reported
        narrow = self.unwidened.points(SAMPLE, self.spec.model.options.seed) if self.inference.widened else None
        samples = ([self.sample_of(formula, points) for _, formula in table.values()] for points in (None, narrow))
        return summed_up(tuple(table), *map(np.column_stack, samples))

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        found = {}
        for name, (unknown, formula) in self.structure().reported.items():
            if np.ptp(sample := self.sample_of(formula)):
                prior = self.inference.priors.get(name)
                low, high = credible_interval(sample, *((prior.lower, prior.upper) if prior else ()))
                if unknown.role == "lambda":  # its posterior leans to 1, so the 95% next to 1 would too often miss
                    low = min(low, float(np.quantile(sample, 0.025)))
                found[name] = low, high
        return found


def credible_interval(sample: Array, lower: float | None = None, upper: float | None = None) -> tuple[float, float]:
    """The middle 95%; or the 95% next to a bound, where that is shorter, so that a spread can be 0."""
    low, inner_low, inner_high, high = np.quantile(sample, (0.025, 0.05, 0.95, 0.975)).tolist()
    options = [(low, high)]
    if lower is not None:
        options.append((lower, inner_high))
    if upper is not None:
        options.append((inner_low, upper))
    return min(options, key=lambda ends: ends[1] - ends[0])
