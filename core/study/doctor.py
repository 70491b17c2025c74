"""The model doctor: every problem with the data and a model, all at once."""

from collections.abc import Iterator

from core import models
from core.data.choices import ChoiceData
from core.data.guess import unanswered
from core.data.review import Term, review
from core.data.table import TableReader
from core.formula import addends
from core.models.utility.structure.utilities import resolved_utilities
from core.results import InputError, Problem, Progress
from core.results.problem import Problems
from core.spec.scope import Scope
from core.study.study import Study


def review_data(study: Study, progress: Progress) -> tuple[Problem, ...]:
    """What can be said before there is a model. Missing-value codes are put to the user as questions."""
    problems = Problems()
    with problems.gathering():
        data = study.choices()
        problems += data.problems
        progress.check()
        problems += review(data, TableReader(study.survey, study.setup), list(_attributes(study, data)), False)
    return _errors_first(problems)


def diagnose(study: Study, name: str, progress: Progress) -> tuple[Problem, ...]:
    """All that can be known before a fit."""
    problems = Problems()
    with problems.gathering():
        Problems(unanswered(study.survey, study.setup)).stop_on_errors()
        problems += models.check(study.spec(name), study.choices(), progress)
        problems += review_columns(study, name)
    return _errors_first(problems)


def review_columns(study: Study, name: str) -> list[Problem]:
    """Traps in the columns that a model reads."""
    data, reader = study.choices(), TableReader(study.survey, study.setup)
    family = study.models[name].family
    try:
        inputs = [*_attributes(study, data), *_traits(study, data)] if family.learned else []
        utilities = (
            resolved_utilities(study.spec(name), reader.scope, data.alternatives) if family.uses_utilities else []
        )
    except InputError:
        return []  # the model's own check reports that
    terms = [(group.positions, term) for group in utilities for term in addends(group.formula)]
    return list(review(data, reader, [*terms, *inputs], True))


def _attributes(study: Study, data: ChoiceData) -> Iterator[Term]:
    scope, positions = Scope(study.setup, data.columns), dict[str, list[int]]()
    for position, name in enumerate(data.alternatives):
        for formula in study.setup.alternative(name).attributes.values():
            positions.setdefault(formula, []).append(position)
    return ((owners, scope.column(formula, "an attribute")) for formula, owners in positions.items())


def _traits(study: Study, data: ChoiceData) -> Iterator[Term]:
    scope, settings = Scope(study.setup, data.columns), study.setup.data
    coded = {*settings.categorical, *filter(study.survey.is_text, study.survey.columns)}
    amounts = (name for name in settings.traits if name not in coded)
    return ((range(len(data.codes)), scope.column(name, "a trait")) for name in amounts)


def _errors_first(problems: Problems) -> tuple[Problem, ...]:
    return tuple(sorted(dict.fromkeys(problems), key=lambda problem: problem.severity != "error"))
