"""Codes such as -99 that may stand for "no answer", and what can be done about them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress

import numpy as np

from core.data.guess.doubts import settled
from core.data.guess.facts import Facts, Value, plain
from core.data.guess.question import Answer, Field, Picks, Question
from core.data.guess.roles import structural
from core.data.guess.rows import Rows
from core.data.no_answer import POSSIBLE, says_no_answer
from core.formula import Array, Call, Labels, literal, numeric, quoted, spelled, to_text
from core.formula.values import amounts_in
from core.results.numbers import amount
from core.results.words import count, listing
from core.spec import Setup, Spec, repairs

_MOST_LEVELS = 20


def suspect_codes(facts: Facts, name: str) -> list[Value]:
    """Customary codes that lie well outside the column's other values, and words among numbers."""
    fact = facts[name]
    if not fact.is_amount or not len(fact.seen):
        return []
    found: list[Value] = [*fact.words] * (len(fact.words) <= 5)
    labels = facts.survey.value_labels.get(name, {})
    found += [plain(code) for code, text in labels.items() if says_no_answer(text)]
    numbers = numeric(fact.values)
    extremes = np.fmin.reduce(numbers), np.fmax.reduce(numbers)  # a rare code may escape the sample
    seen = np.unique(np.append(fact.numbers, extremes))
    seen = seen[np.isfinite(seen)]
    is_code = np.isin(seen, POSSIBLE)
    low, high = is_code & (seen < 0), is_code & (seen > 0)
    if len(real := seen[~is_code]):
        reach = np.abs(real).max()
        below = seen[low & ((real[0] >= 0) | (seen < -2 * reach))]
        if not np.array_equal(seen, -seen[::-1]):  # as a scale from -2 to 2 is
            found += map(plain, below)
        found += map(plain, seen[high & (seen > (1.5 if len(real) > 2 else 5) * reach)])
    if isinstance(fact.values, Labels) and fact.values.is_amount:  # as it is written: 999 min
        return list(compress(fact.values.labels, np.isin(amounts_in(fact.values.labels)[0], found)))
    return list(dict.fromkeys(found))


def missing_questions(facts: Facts, rows: Rows) -> Iterator[Question]:
    """One question for each block of columns that share their codes."""
    setup, known = rows.setup, set(facts.names)
    used = {*setup.data.traits, *rows.read_by_alternatives} - structural(known, setup)
    blocks: dict[tuple[tuple[Value, ...], bool], dict[str, Array]] = {}
    for name in (name for name in facts.names if name in used):
        if setup.note(name).missing is None and name not in setup.variables and (codes := suspect_codes(facts, name)):
            cells = {code: _holding(facts, name, code) & rows.counting(name) for code in codes}
            if found := tuple(code for code in codes if cells[code].any()):
                block = blocks.setdefault((found, name in rows.read_by_alternatives), {})
                block[name] = np.logical_or.reduce([cells[code] for code in found])
    for (found, _), columns in blocks.items():
        yield _question(facts, rows, found, columns)


def _holding(facts: Facts, name: str, code: Value) -> Array:
    return facts[name].holds(code) if isinstance(code, str) else numeric(facts[name].values) == code


def _real(facts: Facts, rows: Rows, name: str, codes: tuple[Value, ...]) -> Array:
    is_code = np.logical_or.reduce([_holding(facts, name, code) for code in codes])
    values = numeric(facts[name].values)[rows.counting(name) & ~is_code]
    return values[np.isfinite(values)]


def _question(facts: Facts, rows: Rows, codes: tuple[Value, ...], columns: dict[str, Array]) -> Question:
    def evidence(name: str) -> str:
        real = _real(facts, rows, name, codes)
        rest = f"; its other values run from {amount(real.min())} to {amount(real.max())}" if len(real) else ""
        return f"{count(columns[name].sum(), 'row')}{rest}"

    def answer(label: str, tip: str, treat: Callable[[Setup, str], Setup] | None, missing: bool = True) -> Answer:
        def apply(setup: Setup, picks: Picks) -> Setup:
            for name, pick in zip(columns, picks or (1,), strict=True):
                if pick:
                    setup = settled(setup.with_note(name, missing=codes if missing else ()), "missing", name)
                    setup = treat(setup, name) if treat else setup
            return setup

        return Answer(label, tip, apply)

    def fill(setup: Setup, name: str) -> Setup:
        real = _real(facts, rows, name, codes)
        return _filled(setup, name, float(np.quantile(real, 0.5, method="lower")) if len(real) else 0.0)

    hit = np.logical_or.reduce(list(columns.values())).sum()
    answers = [
        answer("Treat as blank", "No row is lost now; a model that uses the column will ask what to do there.", None),
        answer(
            f"Leave out {count(hit, 'row') if len(columns) == 1 else 'those rows'}",
            f"Every choice with such a code goes: up to {count(hit, 'row')}.",
            partial(_left_out, rows),
        ),
        answer("Fill, with an indicator", "The median takes its place, and a new 0/1 column marks where.", fill),
        answer("No, a real value", "The number is used as it stands.", None, missing=False),
    ]
    numbers = [code for code in codes if not isinstance(code, str)]
    if numbers and all(len(facts[name].seen) <= _MOST_LEVELS for name in columns):
        tip = "The column becomes a category, with one more level for no answer."
        answers.insert(2, answer("Make an “unknown” category", tip, partial(_as_category, numbers[0])))
    if not rows.read_by_alternatives.isdisjoint(columns):  # a blank would only put the question off
        del answers[0]
    words, first = " or ".join(map(spelled, codes)), next(iter(columns))
    if len(columns) == 1:
        return Question(f"Does {words} in {first} mean “no answer”?", f"It is in {evidence(first)}.", tuple(answers))
    return Question(
        f"Does {words} mean “no answer” in {listing(list(columns), most=3)}?",
        "Your answer is for the ticked columns; the others are asked about again.",
        tuple(answers),
        tuple(Field(name, 1, evidence(name)) for name in columns),
    )


def _left_out(rows: Rows, setup: Setup, name: str) -> Setup:
    """Only where the cell is read: a code in an alternative that is not available does no harm."""
    formula, owners = f"missing({quoted(name)})", rows.owners(name)
    texts = {owner: text for owner in owners if (text := setup.alternatives[owner].available)}
    tests = list(dict.fromkeys(rows.reader.scope.written(text, owner) for owner, text in texts.items()))
    if owners and len(texts) == len(owners) and (len(tests) == 1 or not setup.data.is_long):
        formula += f" and {to_text(Call('or', *tests) if tests[1:] else tests[0], above=1)}"
    return repairs.leave_out(Spec(setup=setup), formula).setup


def _as_category(code: float, setup: Setup, name: str) -> Setup:
    formula = f"where(missing({quoted(name)}), {literal(code)}, {quoted(name)})"
    setup = repairs.redefine(Spec(setup=setup), name, formula).setup
    return setup.with_data(categorical=tuple(dict.fromkeys([*setup.data.categorical, name])))


def _filled(setup: Setup, name: str, value: float) -> Setup:
    """The indicator takes the same role as its column."""
    filled = repairs.fill(Spec(setup=setup), name, value).setup
    indicator = next(each for each in filled.variables if each != name and each not in setup.variables)
    alternatives = {}
    for key, each in filled.alternatives.items():
        more = {f"{attribute}_unknown": indicator for attribute, text in each.attributes.items() if text == name}
        alternatives[key] = each.but(attributes=each.attributes | more)
    traits = (*setup.data.traits, *[indicator] * (name in setup.data.traits))
    return filled.but(alternatives=alternatives).with_data(traits=traits)
