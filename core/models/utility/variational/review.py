"""Says where a result rests on its prior, or is at odds with it."""

from collections.abc import Iterator

import numpy as np

from core.estimation.estimates import Estimates
from core.formula import Array
from core.models.utility.structure.structure import Structure
from core.models.utility.variational.priors import Prior
from core.results import Problem, Repair
from core.results.words import listing

TELLING_SHARE = 0.2  # of the posterior's precision
_SURPRISING = 3  # prior standard deviations


def prior_shares(estimates: Estimates, priors: dict[str, Prior]) -> Array:
    """How much of what the posterior knows about each parameter came from its prior, from 0 to 1."""
    before = [each.distribution().var() if each.range_text else each.sd**2 for each in priors.values()]
    return np.minimum(np.diag(estimates.covariance) / before, 1)


def prior_problems(structure: Structure, estimates: Estimates, priors: dict[str, Prior]) -> Iterator[Problem]:
    shares, values = structure.named(prior_shares(estimates, priors)), structure.named(estimates.values)
    shown = {name: prior for name, prior in priors.items() if name in structure.reported}
    if thin := [name for name, prior in shown.items() if prior.is_default and shares[name] > TELLING_SHARE]:
        cause = f"The data says little about {listing(thin)}, so the default prior shapes the result."
        yield Problem(cause, "Set a prior from an earlier study, or see how the result moves with another.", "advice")
    far = [name for name, prior in shown.items() if abs(values[name] - prior.mean) > _SURPRISING * prior.sd]
    if far:
        cause = f"The data puts {listing(far)} far outside what the prior expects, and the prior holds it back."
        wider = min(4 * structure.spec.model.options.prior_scale, 1000)
        repair = Repair("Make the default priors 4 times as wide", "set_options", {"prior_scale": wider})
        repairs = (repair,) * any(priors[name].is_default for name in far)
        yield Problem(cause, "Check the prior's units, or widen it.", "advice", repairs)
