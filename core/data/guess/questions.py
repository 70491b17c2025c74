"""The questions that are open about a set-up. They follow from it and the table, and are kept nowhere."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from core.data.alternatives import listed_codes, match
from core.data.guess.availability import availability_questions, with_availability_doubts
from core.data.guess.codes import is_stray, weigh_codes
from core.data.guess.doubts import Doubt, doubted, settled
from core.data.guess.facts import Facts, Value, value_counts
from core.data.guess.long import patchy_layout
from core.data.guess.missing import missing_questions
from core.data.guess.people import is_household, is_plausible, units
from core.data.guess.question import Answer, Field, Picks, Question
from core.data.guess.rows import Rows
from core.data.guess.setup import with_choice, with_layout, with_structure
from core.data.guess.words import unused
from core.data.keys import group_numbers
from core.data.survey import Survey
from core.formula import is_missing, literal, numeric, quoted, spelled
from core.results import InputError, Problem
from core.results.numbers import amount
from core.results.words import count, listing
from core.spec import EVERY_OTHER, Alternative, Model, Setup, Spec
from core.spec.repairs import keep_only

_MOST_STRAYS = 3  # more than that is a wrong column, which the doctor explains


def open_questions(survey: Survey, setup: Setup, models: Iterable[Model] = ()) -> tuple[Question, ...]:
    """Questions that rest on another's answer wait for it. `models` tell which other columns are in use."""
    facts, rows = Facts(survey, setup), Rows(survey, setup, models)
    if doubted(setup, "layout"):
        return (_layout(facts, setup),)
    if doubted(setup, "choice"):
        return (_choice(facts, setup),)
    try:
        first = [*_codes(facts, setup)] or [*_stray_codes(facts, rows), *availability_questions(facts, rows)]
        return (
            *first,
            *_people(facts, setup),
            *_weights(facts, setup),
            *(() if first else missing_questions(facts, rows)),
        )
    except InputError:  # the set-up has a mistake, which the doctor reports
        return ()


def unanswered(survey: Survey, setup: Setup) -> tuple[Problem, ...]:
    """What keeps a guessed set-up from being estimated. One that the user wrote stands as it is."""
    questions = open_questions(survey, setup) if setup.data.unconfirmed else ()
    return tuple(Problem(f"A question is still open: {each.text}", "Answer it in the Data tab.") for each in questions)


def _layout(facts: Facts, setup: Setup) -> Question:
    def lay_out(long: bool, setup: Setup, _: Picks) -> Setup:
        return with_layout(facts.survey, setup, long)

    columns, evidence = doubted(setup, "layout"), ""
    if found := patchy_layout(facts, columns):
        evidence = f"Of the groups of rows with the same {listing(found.situation)}, {found.fit:.0%} have one row "
        evidence += f"marked in {columns[0]}, and hardly any have more. "
    answers = (
        Answer("One alternative (long)", "Several rows make up a choice.", partial(lay_out, True)),
        Answer("A whole choice (wide)", "Each row is a choice by itself, such as yes or no.", partial(lay_out, False)),
    )
    return Question(
        "Is each row one alternative, or a whole choice?",
        f"{evidence}A long table is like that when “none of these” has no row.",
        answers if setup.data.is_long else answers[::-1],
    )


def _choice(facts: Facts, setup: Setup) -> Question:
    def choose(column: str, setup: Setup, _: Picks) -> Setup:
        return with_choice(facts.survey, setup, column)

    columns = doubted(setup, "choice")
    if setup.data.is_long:
        evidence = f"{listing(columns)} could each mark" if columns[1:] else f"{columns[0]} marks"
        evidence += f" one row for each {listing(setup.data.situation)}."
    else:
        holds = (f"{name} holds {listing([*map(spelled, facts[name].counts)], most=5)}" for name in columns)
        evidence = f"{'; '.join(holds)}."
        if columns[1:] and len({re.sub(r"\d+", "", name) for name in columns}) == 1:
            evidence += " If a row holds several choices, stack them in the file first: each needs a row of its own."
    return Question(
        "Which column records the choice?",
        f"{evidence} If it is another column, pick it under Structure.",
        tuple(Answer(name, f"{name} says what was chosen.", partial(choose, name)) for name in columns),
    )


def _codes(facts: Facts, setup: Setup) -> Iterator[Question]:
    choice = setup.data.choice
    if not doubted(setup, "codes") or setup.data.is_long or not facts[choice].counts or not setup.alternatives:
        return
    matches, counts = weigh_codes(facts, choice, setup.alternatives), facts[choice].counts
    codes = list(dict.fromkeys([*counts, *(each.code for each in matches.values())]))
    labels: dict[Value, str] = {code: facts.value_name(choice, code) for code in codes if not isinstance(code, str)}
    options = tuple(
        f"{spelled(code)} {labels.get(code, '')}".strip() + f"  ({count(counts.get(code, 0), 'choice')})"
        for code in codes
    )

    def confirm(setup: Setup, picks: Picks) -> Setup:
        picked = {name: codes[pick] for name, pick in zip(matches, picks, strict=True)}
        changed = {name: each.but(code=picked.get(name, each.code)) for name, each in setup.alternatives.items()}
        return with_availability_doubts(facts, settled(setup.but(alternatives=changed), "codes"))

    yield Question(
        f"Which code in {choice} is which alternative?",
        "The file doesn't say. Check this suggestion against the survey's codebook.",
        (Answer("Confirm these codes", "Each alternative gets the code beside it.", confirm),),
        tuple(Field(name, codes.index(each.code), each.reason, options) for name, each in matches.items()),
    )


def _stray_codes(facts: Facts, rows: Rows) -> Iterator[Question]:
    setup, choice = rows.setup, rows.setup.data.choice
    if setup.data.is_long or EVERY_OTHER in setup.alternatives or "unknown_choice" in setup.data.skip:
        return
    if not setup.alternatives or choice not in rows.reader.scope.known():
        return
    stray = match(rows.reader.formula(choice), listed_codes(setup), open_ended=False)[0] < 0
    counts = value_counts(facts[choice].values[rows.kept & stray])

    def leave_out(code: Value, setup: Setup, _: Picks) -> Setup:
        name = quoted(choice)
        test = f"{name} != {literal(code)}"
        if is_missing(facts[choice].values).any():  # a blank choice is another matter
            test = f"(missing({name}) or {test})"
        return keep_only(Spec(setup=setup), test).setup

    def add(code: Value, setup: Setup, _: Picks) -> Setup:
        name = unused(facts.value_name(choice, code) or f"alternative {spelled(code)}", setup.alternatives)
        return setup.but(alternatives={**setup.alternatives, name: Alternative(code=code)})

    for code, number in counts.items() if len(counts) <= _MOST_STRAYS else ():
        answers = (
            Answer(f"Leave out {count(number, 'row')}", "A row filter drops them.", partial(leave_out, code)),
            Answer("Add it as an alternative", "Such as “none of these”, with no attributes yet.", partial(add, code)),
        )
        yield Question(
            f"What does {spelled(code)} in {choice} mean?",
            f"It is the choice in {count(number, 'row')} ({number / rows.kept.sum():.1%}), "
            "but belongs to no alternative.",
            answers if is_stray(code, facts[choice].counts) else answers[::-1],
        )


def head_count(facts: Facts, setup: Setup, columns: Sequence[str], noun: str = "person", plural: str = "people") -> str:
    """Such as "8 people, 629 choices each", among the rows that are kept."""
    kept = Rows(facts.survey, setup).kept

    def different(*names: str) -> int:
        return int(group_numbers([facts[name].values[kept] for name in names]).max(initial=-1)) + 1

    people = different(*columns)
    each = (different(*columns, *setup.data.situation) if setup.data.situation else int(kept.sum())) / max(people, 1)
    choices = count(each, "choice") if each >= 10 or each.is_integer() else f"{each:.1f} choices"
    return f"{count(people, noun, plural)}, {choices} each"


def _setter(survey: Survey, doubt: Doubt, label: str, tip: str, **changes: object) -> Answer:
    def apply(setup: Setup, _: Picks) -> Setup:
        return with_structure(survey, setup, settled(setup, doubt).with_data(**changes))

    return Answer(label, tip, apply)


def _people(facts: Facts, setup: Setup) -> Iterator[Question]:
    together = "Their choices are kept together for standard errors and for tastes that vary."
    for name in doubted(setup, "person"):
        answer, found = partial(_setter, facts.survey, "person"), units(facts, setup, [name])
        answers = [
            answer("Yes, it identifies people", together, person=(name,)),
            answer("No", "Each choice is taken to be a different person's.", person=()),
        ]
        evidence = f"It would give {head_count(facts, setup, [name])}."
        if found.steady:
            evidence += f" {listing(found.steady, most=3)} never change{'s' * (len(found.steady) == 1)} within one."
        if not is_plausible(facts, [name], found):
            answers.reverse()
            for home in [each for each in facts.names if is_household(each) and facts[each].whole][:1]:
                evidence += f" It may number people within each {home}: {head_count(facts, setup, [home, name])}."
                both = answer(f"Together with {home}", together, person=(home, name))
                answers.insert(int(units(facts, setup, [home, name]).size < 1.2), both)
        yield Question(f"Does {name} identify people?", evidence, tuple(answers))
    for name in doubted(setup, "cluster"):
        answer = partial(_setter, facts.survey, "cluster")
        yield Question(
            f"Should standard errors allow for choices with the same {name}?",
            f"It gives {head_count(facts, setup, [name], 'group', 'groups')}. Choices within a household are "
            "often alike; allowing for that widens the errors and leaves the estimates as they are.",
            (
                answer("Yes, cluster by it", "Robust errors treat each group as one unit.", cluster=(name,)),
                answer("No", "The column plays no part.", cluster=()),
            ),
        )


def _weights(facts: Facts, setup: Setup) -> Iterator[Question]:
    for name in doubted(setup, "weight"):
        answer, fact = partial(_setter, facts.survey, "weight"), facts[name]
        values = numeric(fact.values)
        if not len(values := values[np.isfinite(values)]):
            continue
        answers = [
            answer(
                "A survey weight",
                "It makes the sample representative; its scale changes nothing.",
                weight=name,
                weight_kind="survey",
            ),
            answer(
                "A count of identical rows",
                "A row with 3 counts as three observed choices.",
                weight=name,
                weight_kind="count",
            ),
        ]
        # Taking expansion factors for counts would shrink every error, so counts must be small.
        counts = fact.whole and values.min() <= 2 and np.median(values) <= 20
        yield Question(
            f"What kind of weight is {name}?",
            f"It holds {'whole numbers' if fact.whole else 'fractions'} from {amount(values.min())} "
            f"to {amount(values.max())}, averaging {values.mean():,.2f}. "
            "Counts make the sample larger, and so the errors smaller.",
            (
                *(answers[::-1] if counts else answers),
                answer("Not a weight", "Every row counts the same.", weight=None),
            ),
        )
