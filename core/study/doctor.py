"""The model doctor: every problem with the data and a model, all at once."""

from collections.abc import Iterator

from core import models
from core.data.guess import unanswered
from core.data.review import Usage, code_problems, flag_problems, sum_problems, text_problems
from core.data.table import TableReader
from core.results import InputError, Problem, Progress
from core.results.problem import Problems
from core.study.study import Study
from core.study.usage import attribute_terms, usage_of


def review_data(study: Study, progress: Progress) -> tuple[Problem, ...]:
    """What can be said before there is a model. Missing-value codes are put to the user as questions."""
    problems = Problems()
    with problems.gathering():
        data = study.choices()
        problems += data.problems
        progress.check()
        problems += _traps(study, Usage(data, study.setup, attribute_terms(study.setup, data)))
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
    if study.setup.network:
        return []
    data = study.choices()
    try:
        usage = usage_of(study.spec(name), data)
    except InputError:
        return []  # the model's own check reports that
    return [*code_problems(usage), *_traps(study, usage)]


def _traps(study: Study, usage: Usage) -> Iterator[Problem]:
    setup, reader = study.setup, TableReader(study.survey, study.setup)
    tests: list[tuple[str | None, str | None]] = [(each.available, name) for name, each in setup.alternatives.items()]
    tests += [(text, None) for text in (setup.data.keep, setup.data.weight, *setup.data.leave_out)]
    formulas = [reader.scope.column(text, "the set-up", owner) for text, owner in tests if text]
    yield from text_problems(reader, [*formulas, *(formula for _, formula in usage.terms)])
    yield from flag_problems(usage)
    yield from sum_problems(usage, reader)


def _errors_first(problems: Problems) -> tuple[Problem, ...]:
    return tuple(sorted(dict.fromkeys(problems), key=lambda problem: problem.severity != "error"))
