"""Normal priors, cut off at a parameter's bounds. By default their width follows the data's units."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.formula import Array
from core.models.utility.baseline import Baseline
from core.models.utility.kernels.design import scores_of
from core.models.utility.simpler import plain_logit
from core.models.utility.structure.distributions import LAWS
from core.models.utility.structure.parameters import Unknown
from core.models.utility.structure.structure import Structure
from core.models.utility.variational.support import ranges
from core.results import Progress
from core.spec import Model, Parameter
from core.spec.terms.parameters import mentioned

_PURE_UNIT = 0.5  # of what has no units: a λ, an allocation, a probit's errors, the spread of a logarithm


@dataclass(frozen=True)
class Prior:
    mean: float
    sd: float
    unit: float  # 1 on the standardised scale
    lower: float | None
    upper: float | None
    is_default: bool

    @property
    def ends(self) -> tuple[float, float]:
        return -math.inf if self.lower is None else self.lower, math.inf if self.upper is None else self.upper

    @property
    def range_text(self) -> str:
        if self.lower is None:
            return "" if self.upper is None else f"below {self.upper:.3g}"
        return f"above {self.lower:.3g}" if self.upper is None else f"between {self.lower:.3g} and {self.upper:.3g}"

    def likely(self) -> tuple[float, float]:
        """The middle 95%."""
        if not self.range_text:
            return self.mean - 1.96 * self.sd, self.mean + 1.96 * self.sd
        return self.distribution().interval(0.95)

    def distribution(self) -> Any:
        from scipy.stats import truncnorm

        return truncnorm(*((end - self.mean) / self.sd for end in self.ends), self.mean, self.sd)


def priors_of(structure: Structure, baseline: Baseline, plain: Array, progress: Progress) -> dict[str, Prior]:
    """For each free parameter. `plain` is the plain logit's estimates, which only a non-linear utility needs."""
    model, found = structure.spec.model, {}
    units = _units(model, baseline, baseline.structure.named(plain), progress)
    for (name, unknown), *ends in zip(structure.unknowns.items(), *ranges(structure), strict=True):
        centre, unit = _standard(model, unknown, units)
        mean, sd = _given(model, name, unknown)
        lower, upper = (float(end) if math.isfinite(end) else None for end in ends)
        centre = float(np.clip(centre, *ends) if mean is None else mean)
        is_default = mean is None and sd is None
        found[name] = Prior(centre, sd or unit * model.options.prior_scale, unit, lower, upper, is_default)
    return found


def setting_of(model: Model, name: str, unknown: Unknown) -> tuple[str, str]:
    """The declared parameter that holds this one's prior, and the prefix of its keys there."""
    if unknown.role in ("spread", "correlation"):
        own = model.parameters.get(f"{unknown.origin}_sd", Parameter())
        is_own = own.prior_mean is not None or own.prior_sd is not None
        return (f"{unknown.origin}_sd", "prior_") if is_own else (unknown.origin, "spread_prior_")
    return name, "prior_"


def _given(model: Model, name: str, unknown: Unknown) -> tuple[float | None, float | None]:
    owner, prefix = setting_of(model, name, unknown)
    settings = model.parameters.get(owner, Parameter())
    mean = None if unknown.role == "correlation" else getattr(settings, f"{prefix}mean")
    return mean, getattr(settings, f"{prefix}sd")


def is_logged(model: Model, name: str) -> bool:
    """Whether it is lognormal, so that its parameters are those of its logarithm."""
    distribution = model.parameters.get(name, Parameter()).distribution
    return bool(distribution and LAWS[distribution].sign)


def _standard(model: Model, unknown: Unknown, units: dict[str, float]) -> tuple[float, float]:
    """The default prior's centre, and the parameter's unit."""
    if unknown.role in ("lambda", "allocation", "error"):
        return 1.0 if unknown.role == "lambda" else unknown.default, _PURE_UNIT
    unit = units.get(unknown.origin, 1.0)
    if not is_logged(model, unknown.origin):
        return 0.0, unit
    return (math.log(unit), 1.0) if unknown.role == "location" else (0.0, _PURE_UNIT)


def _units(model: Model, baseline: Baseline, plain: dict[str, float], progress: Progress) -> dict[str, float]:
    """The coefficient at which a typical difference in its term changes utility by 1.

    A typical difference is two standard deviations between alternatives, so 1 for a dummy. It is measured where
    the term differs at all, and after taking out what other terms explain: a constant may have to offset a year.
    """
    certain = plain_logit(model)
    held = {name: each.fixed for name, each in certain.parameters.items() if each.fixed is not None}
    probe = certain
    for name, settings in model.random.items():  # the spread of an error component needs a unit too
        probe = probe.with_parameter(name, fixed=None, shift=settings.shift)
    if probe != certain:
        baseline = Baseline(baseline.structure.spec.but(model=probe), baseline.data, progress)
    names = baseline.structure.names
    values = np.array([(held | plain).get(name, 0.0) for name in names])
    information, squares = baseline.spread_at(values)
    situations, variances = _situations_swayed(baseline, values, squares), np.diag(information)
    telling = (situations > 0) & (variances > 0)
    units = np.sqrt(np.divide(situations, 4 * variances, where=telling, out=np.full(len(names), 1.0)))
    free = np.flatnonzero(telling & np.array([name not in held for name in names], dtype=bool))
    correlation = information[np.ix_(free, free)] / np.sqrt(np.outer(variances[free], variances[free]))
    inflation = np.ones(len(names))
    inflation[free] = np.sqrt(np.maximum(np.diag(np.linalg.pinv(correlation, hermitian=True)), 1))
    alone, found = baseline.structure.named(units), baseline.structure.named(units * inflation)
    for name in set(baseline.curved) & plain.keys():  # 0 is no natural centre for a power or a scale
        found[name] = max(found[name], abs(plain[name]))
    for name, settings in model.random.items():
        if settings.shift and is_logged(model, name):
            for slope in mentioned(settings.shift) & found.keys():
                found[slope] /= alone.get(name, 1.0)
    return found


def _situations_swayed(baseline: Baseline, values: Array, squares: Array) -> Array:
    """For each parameter, the weight of the situations in which its term differs between alternatives."""
    total, noise = np.zeros(len(values)), 1e-9 * np.sqrt(squares / baseline.data.observations)
    uneven = np.random.default_rng(0).random((len(baseline.data.codes), 1))  # so that no differences cancel
    for part in baseline.parts:
        offered = part.block.available
        contrast = offered * (uneven - (uneven * offered).sum(axis=0) / offered.sum(axis=0))
        total += (np.abs(scores_of(part.design.at(values), contrast)) > noise[:, None]) @ part.block.weight
    return total
