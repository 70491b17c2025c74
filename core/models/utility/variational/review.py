"""What went wrong in a variational fit, and where its result rests on a prior or is at odds with one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.estimation.estimates import Estimates, Stability
from core.formula import Array
from core.models.utility.diagnosis.identification import check_optimum
from core.models.utility.diagnosis.outcome import too_few_draws, wrong_signs
from core.models.utility.variational.family import Bend
from core.models.utility.variational.peak import LogPosterior
from core.models.utility.variational.preparation import Prepared
from core.models.utility.variational.priors import Prior
from core.results import InputError, Problem, Repair
from core.results.words import listing

TELLING_SHARE = 0.2  # of the posterior's precision
_SURPRISING = 3  # prior standard deviations


def prior_shares(estimates: Estimates, priors: dict[str, Prior]) -> Array:
    """How much of what the posterior knows about each parameter came from its prior, from 0 to 1."""
    before = [each.distribution().var() if each.range_text else each.sd**2 for each in priors.values()]
    return np.minimum(np.diag(estimates.covariance) / before, 1)


def failures(ready: Prepared, target: LogPosterior, sample: Array, is_settled: bool) -> Iterator[Problem]:
    curved = [name for name in ready.baseline.curved if name in ready.structure.names]
    columns = sample[:, [ready.structure.names.index(name) for name in curved]]
    # Few draws can all keep clear of where a formula has no value, and so squeeze the posterior away from it.
    extremes = sample[[*columns.argmin(axis=0), *columns.argmax(axis=0)]]
    if not all(target.likelihood(values).is_finite for values in extremes):
        cause = f"The posterior reaches values of {listing(curved)} at which a utility has no value."
        yield Problem(cause, "Give bounds to each parameter that is inside a log, a root, a power or a divisor.")
    elif not is_settled:
        cause = "The ELBO did not reach a maximum, so there is no posterior to trust."
        yield Problem(cause, "Narrow the priors, or simplify the model.")


def advice(ready: Prepared, estimates: Estimates, bend: Bend, stability: Stability | None) -> Iterator[Problem]:
    try:
        check_optimum(ready.baseline, ready.plain, everything=False)
    except InputError as separation:
        cause = separation.problems[0].cause.replace(" would grow", " would, but for the prior, grow")
        yield Problem(cause, "The data gives the direction of that effect, and only the prior its size.", "advice")
    yield from _of_priors(ready, estimates)
    for name, centre, lower, upper in zip(estimates.names, bend.centre, bend.lower, bend.upper, strict=True):
        if not lower <= centre <= upper and ready.structure.unknowns[name].role in ("coefficient", "location"):
            cause = f"The posterior of {name} is pressed against its bound, {np.clip(centre, lower, upper):.4g}."
            yield Problem(cause, "The data would push it further: check the term, or the bound.", "advice")
    yield from wrong_signs(ready.structure, ready.baseline.data, estimates.values)
    if stability:
        cause = f"On {stability.draws:,} fresh draws of tastes, the posterior would move by up to "
        cause += f"{stability.shift:.2f} standard deviations."
        yield from (replace(problem, cause=cause) for problem in too_few_draws(stability))


def _of_priors(ready: Prepared, estimates: Estimates) -> Iterator[Problem]:
    structure = ready.structure
    shares, values = structure.named(prior_shares(estimates, ready.priors)), structure.named(estimates.values)
    shown = {name: prior for name, prior in ready.priors.items() if name in structure.reported}
    if thin := [name for name, prior in shown.items() if prior.is_default and shares[name] > TELLING_SHARE]:
        cause = f"The data says little about {listing(thin)}, so the default prior shapes the result."
        yield Problem(cause, "Set a prior from an earlier study, or see how the result moves with another.", "advice")
    if far := [name for name, prior in shown.items() if abs(values[name] - prior.mean) > _SURPRISING * prior.sd]:
        cause = f"The data puts {listing(far)} far outside what the prior expects, and the prior pulls it back."
        wider = min(4 * structure.spec.model.options.prior_scale, 1000)
        repair = Repair("Make the default priors 4 times as wide", "set_options", {"prior_scale": wider})
        repairs = (repair,) * any(shown[name].is_default for name in far)
        yield Problem(cause, "Check the prior's units, or widen it.", "advice", repairs)
