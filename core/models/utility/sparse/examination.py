"""What stands in the way of a lasso. Only the parameters that it can't drop need to be identified."""

from dataclasses import dataclass

from core.data import splits
from core.data.choices import ChoiceData
from core.models.utility.diagnosis.examination import examine
from core.models.utility.diagnosis.specification import specification_problems
from core.models.utility.sparse.candidates import Candidates, candidates
from core.models.utility.sparse.variables import holding
from core.results import InputError, Problem, Progress
from core.results.problem import Problems
from core.results.words import listing
from core.spec import Spec
from core.spec.repairs import BY_LIKELIHOOD

_ANY_VALUE = 1e-3  # but 0, which would hide the blanks in a term


@dataclass(frozen=True)
class Examination:
    problems: Problems
    candidates: Candidates | None = None


def examine_sparse(spec: Spec, data: ChoiceData, progress: Progress) -> Examination:
    if spec.model.family.learned:
        cause = f"The lasso selects the terms of a logit or a probit, and the family is {spec.model.family_name}."
        return Examination(Problems([Problem(cause, "Change the method or the family.", repairs=(BY_LIKELIHOOD,))]))
    try:
        Problems(specification_problems(spec, data.columns, data.alternatives)).stop_on_errors()
        found = candidates(spec, data)
    except InputError as error:
        return Examination(Problems(dict.fromkeys([*examine(spec, data, progress).problems, *error.problems])))
    held = dict.fromkeys(() if found.bent else found.penalised, _ANY_VALUE)
    problems = examine(spec.but(model=holding(spec.model, held)), data, progress).problems
    if found.bent and any(problem.severity == "error" for problem in problems):
        cause = f"The lasso takes {listing(found.bent)} from a fit with every term, so that fit must be possible."
        problems.append(Problem(cause, "Otherwise fix what is not linear at a value.", "advice"))
    if not found.penalised:
        cause = "The lasso has nothing to choose from: every parameter is exempt."
        remedy = "Add terms. Constants, and coefficients that vary between people or are not linear, always stay."
        problems.append(Problem(cause, remedy, repairs=(BY_LIKELIHOOD,)))
    if data.cluster is not None and not spec.model.lasso.penalty:
        try:
            splits.folds(data, spec.model.lasso.folds, 0)
        except InputError as error:
            problems.append(Problem(error.problems[0].cause, "Use fewer folds, or give the lasso a penalty."))
    return Examination(problems, found)
