"""Availability that the file only implies: by codes other than 0 and 1, or by blanks."""

from collections.abc import Iterator

import numpy as np

from core.data.guess.codes import TELLING
from core.data.guess.doubts import doubted, settled, with_doubt
from core.data.guess.facts import Facts, Value
from core.data.guess.missing import suspect_codes
from core.data.guess.question import Answer, Field, Picks, Question
from core.data.guess.rows import Rows
from core.data.guess.words import kind_of
from core.formula import Array, is_missing, literal, quoted, spelled
from core.formula.values import worded
from core.results.words import count, listing
from core.spec import Setup

_MOST_VALUES = 12


def with_availability_doubts(facts: Facts, setup: Setup) -> Setup:
    """Doubt availability columns that aren't 0 and 1, and attributes whose gaps may stand in for one."""
    columns: dict[str, None] = {}
    rows, doubtful = Rows(facts.survey, setup), []
    for each in setup.alternatives.values():
        columns |= dict.fromkeys([each.available] if each.available else each.attributes.values())
    for column in columns:
        if any(each.available == column for each in setup.alternatives.values()):
            doubtful += [column] * (not facts[column].is_flag or bool(np.isnan(facts[column].sample).any()))
        elif not doubted(setup, "codes") and _implied(facts, rows, column, _without_test(setup, column)):
            doubtful.append(column)
    return with_doubt(setup, "available", *doubtful)


def _without_test(setup: Setup, column: str) -> list[str]:
    """The alternatives that have this column as an attribute, and are always available."""
    alternatives = setup.alternatives.items()
    return [name for name, each in alternatives if not each.available and column in each.attributes.values()]


def _gaps(facts: Facts, attribute: str, column: str) -> list[Value | None]:
    """The values with which a column may say "not available"; None is a blank."""
    fact = facts[column]
    gaps: list[Value | None] = [None] * bool(np.isnan(fact.sample).any())
    gaps += suspect_codes(facts, column)
    if fact.labels and fact.is_amount and fact.size and kind_of(attribute) == "time":
        gaps += [each for each in fact.labels if worded(each) == (0, "min")]
    is_empty = fact.labels is None and (fact.is_flag or kind_of(attribute) == "time")
    return gaps + [0] * bool(is_empty and 0 in fact.seen and len(fact.seen) > 1)


def availability_questions(facts: Facts, rows: Rows) -> Iterator[Question]:
    setup, asked = rows.setup, set[str]()
    for column in doubted(setup, "available"):
        if owners := [name for name, each in setup.alternatives.items() if each.available == column]:
            yield _which_values(facts, rows, column, owners)
            continue
        owners = [name for name in _without_test(setup, column) if name not in asked]
        if owners and (question := _implied(facts, rows, column, owners)):
            asked.update(owners)
            yield question


def _cells(facts: Facts, column: str, value: Value | None) -> Array:
    return is_missing(facts[column].values) if value is None else facts[column].holds(value)


def _word(value: Value | None) -> str:
    return "blank" if value is None else spelled(value)


def _with_test(setup: Setup, column: str, owners: list[str], test: str) -> Setup:
    changed = {name: each.but(available=test) if name in owners else each for name, each in setup.alternatives.items()}
    return settled(setup.but(alternatives=changed), "available", column)


def _test(column: str, values: list[Value | None], among: bool) -> str:
    """A formula that is never blank: whether the column is, or is not, one of the values."""
    name, written = quoted(column), [literal(value) for value in values if value is not None]
    if len(written) == 1:
        return f"{name} {'==' if among else '!='} {written[0]}"
    return f"{name} {'in' if among else 'not in'} ({', '.join(written)})" if written else ""


def _which_values(facts: Facts, rows: Rows, column: str, owners: list[str]) -> Question:
    values: list[Value | None] = [*list(facts[column].counts)[:_MOST_VALUES]]
    values += [None] * bool(_cells(facts, column, None).any())
    theirs, chosen = rows.of(owners), rows.choosing(owners)
    usual = chosen.sum() / max(theirs.sum(), 1)
    fields = []
    for value in values:
        there = _cells(facts, column, value) & theirs
        times = int((there & chosen).sum())
        name = "" if value is None else facts.value_name(column, value)
        text = f"{_word(value)} ({name})" if name and name != value else _word(value)
        evidence = f"{count(there.sum(), 'row')}; {f'chosen in {times:,}' if times else 'never chosen'}"
        fields.append(Field(text, int(times > 0.01 * usual * there.sum()), evidence))

    def confirm(setup: Setup, picks: Picks) -> Setup:
        ticked = [value for value, pick in zip(values, picks, strict=True) if pick]
        test, blank = _test(column, ticked, among=True) or "0", f"missing({quoted(column)})"
        if None in values:
            test = f"{blank} or {test}" if None in ticked else f"not {blank} and {test}"
        return _with_test(setup, column, owners, test)

    return Question(
        f"Which values of {column} mean that {_subject(rows.setup, owners)} is available?",
        "An alternative can't be chosen where it is not available, so the values at which it is chosen are ticked.",
        (Answer("Confirm", "The ticked values mean available, and the others not.", confirm),),
        tuple(fields),
    )


def _subject(setup: Setup, owners: list[str]) -> str:
    return "an alternative" if setup.data.is_long else listing(owners)


def _implied(facts: Facts, rows: Rows, column: str, owners: list[str]) -> Question | None:
    setup = rows.setup
    attribute = next(name for name, text in setup.alternatives[owners[0]].attributes.items() if text == column)
    if not (gaps := _gaps(facts, attribute, column)):
        return None
    theirs, chosen = rows.of(owners), rows.choosing(owners)
    gaps = [gap for gap in gaps if not (_cells(facts, column, gap) & chosen).any()]
    cells = int(sum((_cells(facts, column, gap) & theirs).sum() for gap in gaps))
    if cells * chosen.sum() < TELLING * theirs.sum() or not cells:
        return None
    known = f"not missing({quoted(column)})" if None in gaps else ""
    test = " and ".join(filter(None, [known, _test(column, gaps, among=False)]))

    def accept(setup: Setup, _: Picks) -> Setup:
        setup = _with_test(setup, column, owners, test)
        if not facts[column].is_flag:
            return setup
        others = {  # a 0/1 column that says only this is no attribute
            name: each.but(attributes={key: text for key, text in each.attributes.items() if text != column})
            for name, each in setup.alternatives.items()
        }
        return setup.but(alternatives=others)

    where = f"where {column} is {' or '.join(map(_word, gaps))}"
    return Question(
        f"Is {_subject(setup, owners)} unavailable {where}?",
        f"It is never chosen in the {count(cells, 'row')} {where}, and the file has no column that says it is offered.",
        (
            Answer("Yes, not available there", "It is left out of the choice in those rows.", accept),
            Answer(
                "No, it is available",
                "It stays in the choice in every row.",
                lambda setup, _: settled(setup, "available", column),
            ),
        ),
    )
