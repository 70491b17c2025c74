"""The models that a finding of the advisor offers, as the project keeps them, and their last check."""

from core.analyses.advisor.advice import as_it_stands
from core.analyses.common import utility_model
from core.results import Finding, InputError, Problem, Progress
from core.results.words import listing
from core.spec import Model
from core.spec.base import Frozen
from core.study.fitting import estimate
from core.study.study import Result, Study


class Offer(Frozen):
    """One for each proposal, in order."""

    sentence: str
    gain: str
    alone: Model  # the user's model with only this
    together: Model | None  # with this and all before it; None if it is not ranked
    parameters: int  # that those add


def offers_in(finding: Finding) -> list[Offer]:
    return [Offer.model_validate_json(text) for text in finding.attached]


def applied(study: Study, name: str, model: Model, progress: Progress) -> Result:
    """The estimates of a model offered for the named one. Raises InputError if it breaks a rule."""
    advised = study.with_model(name, model)
    result, data = estimate(advised, name, progress), study.choices()
    remedy = "Apply it together with the proposals before it."
    if not result.model.fit.converged:
        raise InputError(
            Problem("The proposal was not applied: the fit does not converge.", remedy), *result.model.fit.problems
        )
    progress.report("Checking that times and costs still deter")
    fits = utility_model(study, name), utility_model(advised.with_result(name, result), name)
    before, after = (as_it_stands(each, study.setup, data, progress) for each in fits)
    if columns := sorted(before.breaches(after)):
        named = listing(list(map(study.setup.label, columns)))
        raise InputError.of(f"The proposal was not applied: by itself, it would make more {named} attractive.", remedy)
    return result
