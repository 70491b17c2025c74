"""All that the tab shows and that needs whole columns, worked out together on a worker."""

import contextlib
from dataclasses import dataclass, replace

from core.data.choices import ChoiceData
from core.data.guess import Question, open_questions
from core.data.guess.facts import Facts, Value
from core.data.guess.questions import head_count
from core.data.guess.rows import Rows
from core.data.profile import Share, choice_shares, rows_in_use
from core.formula import Array, Labels
from core.results import InputError, Problem, Progress
from core.results.words import count
from core.spec import Model
from core.spec.terms import first_model
from core.study.doctor import review_data
from core.study.study import Study

_MOST_CODES = 2_000


@dataclass(frozen=True, eq=False)
class Review:
    study: Study
    questions: tuple[Question, ...]
    in_use: Array  # a mask of the table's rows
    derived: dict[str, Array | Labels]
    codes: tuple[Value, ...]  # the values that could stand for an alternative
    people: str  # how many the person columns give
    problems: tuple[Problem, ...] = ()
    summary: str = ""  # empty while the set-up gives no choices
    shares: tuple[Share, ...] = ()
    first: Model | None = None  # what a first model would be, while one may be wanted

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]

    @property
    def is_ready(self) -> bool:
        return not self.questions and not self.errors

    def is_of(self, study: Study) -> bool:
        return study.survey is self.study.survey and study.setup is self.study.setup


def wants_first_model(study: Study) -> bool:
    return len(study.models) <= 1 and not study.results


def reviewed(study: Study, progress: Progress) -> Review:
    survey, setup = study.survey, study.setup
    facts, rows = Facts(survey, setup), Rows(survey, setup)
    derived = {}
    for name in setup.variables:
        with contextlib.suppress(InputError):  # it comes up among the problems
            derived[name] = rows.reader.column(name)
    naming = setup.data.alternative if setup.data.is_long else setup.data.choice
    codes = tuple(facts[naming].counts) if naming and len(facts[naming].seen) <= _MOST_CODES else ()
    people = head_count(facts, setup, setup.data.person) if setup.data.person else ""
    progress.check()
    review = Review(study, open_questions(survey, setup, study.models.values()), rows.kept, derived, codes, people)
    progress.check()
    try:
        data = study.choices()
    except InputError as error:
        return replace(review, problems=error.problems)
    if review.questions and data.problems:  # the rows that these set aside may well come back
        return review
    review = replace(
        review,
        # An open question is often the cause of a problem, so problems wait for the answers.
        problems=() if review.questions else review_data(study, progress.quiet()),
        in_use=rows_in_use(data, len(survey)),
        summary=_summary(data),
        shares=() if data.problems else choice_shares(data),
    )
    progress.check()
    if review.is_ready and wants_first_model(study):
        return replace(review, first=first_model(setup, data.alternatives, survey.columns, data))
    return review


def _summary(data: ChoiceData) -> str:
    people = "" if data.person is None else f", by {count(data.person.max() + 1, 'person', 'people')}"
    return f"{count(data.observations, 'choice')} among {count(len(data.codes), 'alternative')}{people}."
