"""The choice column and the alternatives of a wide table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from core.data.guess.codes import MOST_WEIGHED, is_stray, named_codes, weigh_codes
from core.data.guess.doubts import with_doubt
from core.data.guess.facts import Fact, Facts, Value
from core.data.guess.grouping import Grouper, Grouping, one_hot_choice
from core.data.guess.words import ALTERNATIVE, AVAILABLE, CHOICE, Words, hints, kind_of, unused, words
from core.data.no_answer import says_no_answer
from core.formula import quoted, spelled
from core.spec import EVERY_OTHER, Alternative, Setup

MOST_LISTED = 50  # more alternatives without columns of their own are left to "*"
_MOST_CODES = 2_000
_MOST_COMPARED = 6  # attributes, times and costs first


@dataclass(frozen=True)
class Candidate:
    choice: str
    score: float
    response: float = 0  # from 0 to 1: how much it follows the attributes

    def rivals(self, best: "Candidate") -> bool:
        """A person's usual mode may spell out the alternatives better than the choice does, but follows them less."""
        if hints(self.choice, CHOICE) and not hints(best.choice, CHOICE):
            return self.response > best.response
        return self.score > 1.3 and self.response > 2.5 * best.response


def choice_candidates(facts: Facts) -> list[Candidate]:
    """The columns that could hold the choice, likeliest first. A score of 3 or more is convincing."""
    formula = _one_hot_formula(one_hot_choice(facts))
    if hints(formula, CHOICE):
        return [Candidate(formula, 5)]
    grouper, found = Grouper(facts, facts.names), []
    if formula and (grouping := _grouping(facts, formula)):  # car and bus may as well mark a person's usual mode
        found.append(Candidate(formula, 5, _response(facts, formula, grouping)))
    headings = " ".join("".join(words(name)) for name in facts.names)
    groupers = cache(partial(Grouper, facts, facts.names))  # a questionnaire has hundreds of columns with one scale
    for name in facts.names:
        fact, named = facts[name], hints(name, CHOICE)
        score = 3.0 * named or 2.0 * hints(name, ALTERNATIVE)
        if not fact.whole or not 2 <= len(fact.seen) <= (_MOST_CODES if score else MOST_WEIGHED):
            continue
        labelled = fact.labels is not None or name in facts.survey.value_labels
        if labelled and score:
            grouping = _grouping(facts, name)
        elif labelled and _is_echoed(labels := tuple(filter(None, _names(facts, name).values())), headings):
            grouping = groupers(labels).best(_codes(facts, name))
        else:
            grouping = grouper.best([*map(spelled, fact.counts if labelled else fact.seen.tolist())])
        if grouping and any(name in each.values() for each in grouping.values()) and not named:
            score -= 1
        response = _response(facts, name, grouping) if grouping else 0.0
        if grouping:
            keys = list(grouping)
            score += 1.0 if len(keys) == len(fact.seen) else 0.5 * (len(keys) == len(fact.seen) - 1)
            if labelled:
                score += 4 * len(named_codes(facts, name, keys)) / len(keys)
        found.append(Candidate(name, score + 0.9 * response + (words(name) in (("choice",), ("chosen",))), response))
    return sorted(found, key=lambda each: -each.score)


def _is_echoed(labels: Iterable[str], headings: str) -> bool:
    """Whether any label is part of a column's name. Only then is a search of its own worth the time."""
    return any("".join(words(label)) in headings for label in labels if words(label))


def _response(facts: Facts, choice: str, grouping: Grouping) -> float:
    """From 0 to 1: how much the column follows the differences between alternatives."""
    first, *others = grouping.values()
    codes = np.unique(facts[choice].sample, return_inverse=True)[1]
    strongest = 0.0
    for other in others[:3]:
        shared = sorted(first.keys() & other.keys(), key=lambda name: (not kind_of(name), name))
        for attribute in shared[:_MOST_COMPARED]:
            if choice in (first[attribute], other[attribute]):
                continue
            pair = facts[first[attribute]], facts[other[attribute]]
            gap = np.nan_to_num(np.subtract(*(each.numbers if each.is_amount else each.sample for each in pair)))
            means = np.bincount(codes, gap) / np.bincount(codes)
            strongest = max(strongest, float(means[codes].std() / (gap.std() + 1e-9)))
    return min(1.0, 2 * strongest)


def _one_hot_formula(marks: dict[str, str]) -> str:
    return " + ".join(f"{code} * {quoted(name)}" for code, name in enumerate(marks.values(), 1))


def _names(facts: Facts, choice: str) -> dict[Value, str]:
    """What the file calls each code; empty for a bare number."""
    if (marks := one_hot_choice(facts)) and choice == _one_hot_formula(marks):
        return dict(enumerate(marks, 1))
    return {code: facts.value_name(choice, code) for code in facts[choice].counts}


def _grouping(facts: Facts, choice: str) -> Grouping | None:
    names = _names(facts, choice)
    taken = {choice, *one_hot_choice(facts).values()}
    columns = [name for name in facts.names if name not in taken]
    grouper = Grouper(facts, columns, [name for name in names.values() if name])
    return grouper.best(_codes(facts, choice))


def _codes(facts: Facts, choice: str) -> list[str]:
    names = _names(facts, choice)
    return [names[code] or spelled(code) for code in _regular(facts, choice, names)]


def _regular(facts: Facts, choice: str, codes: Iterable[Value]) -> list[Value]:
    counts = {code: facts[choice].counts.get(code, 0) for code in codes}
    return [code for code in counts if not is_stray(code, counts)]


def with_wide_alternatives(facts: Facts, setup: Setup) -> Setup:
    choice = setup.data.choice
    if len(facts[choice].seen) > _MOST_CODES:
        return setup.but(alternatives={EVERY_OTHER: Alternative()})
    names, grouping = _names(facts, choice), _grouping(facts, choice)
    if not grouping or len(grouping) < 2:
        codes = _regular(facts, choice, names)
        return setup.but(alternatives=listed(choice, {code: names[code] for code in codes}, {}))
    keys = list(grouping)
    spelled_out = {words(name): code for code, name in names.items() if choice not in facts.names and name}
    known = named_codes(facts, choice, keys) if choice in facts.names else spelled_out
    sure = all(key in known for key in keys)
    alternatives: dict[str, Alternative] = {}
    for key, columns in grouping.items():
        name = names[known[key]] if sure else ""
        name = unused(name if name and not _is_numbering(words(name)) else _name(key), alternatives)
        alternatives[name] = _alternative(facts, columns, known.get(key))
    if not sure:
        matches = weigh_codes(facts, choice, alternatives)
        alternatives = {name: each.but(code=matches[name].code) for name, each in alternatives.items()}
        setup = with_doubt(setup, "codes", choice)
    order = {code: at for at, code in enumerate(names)}
    ordered = sorted(alternatives, key=lambda name: order.get(alternatives[name].code, len(order)))  # type: ignore[arg-type]
    return setup.but(alternatives={name: alternatives[name] for name in ordered})


def listed(column: str, names: dict[Value, str], attributes: dict[str, str]) -> dict[str, Alternative]:
    """An alternative for each code, called as the file calls it or else after the column."""
    if len(names) > MOST_LISTED:
        return {EVERY_OTHER: Alternative(attributes=attributes)}
    nouns = ("mode", "route", "brand", "product", "zone", "option")
    noun = next((word for word in words(column) if word in nouns), "alternative")
    alternatives: dict[str, Alternative] = {}
    for code, name in names.items():
        name = name if name and name != EVERY_OTHER else f"{noun} {spelled(code)}"
        alternatives[unused(name, alternatives)] = Alternative(code=code, attributes=attributes)
    return alternatives


def _is_numbering(key: Words) -> bool:
    return len(key) == 1 and (key[0].isdecimal() or (len(key[0]) == 1 and key[0].isascii()))


def _name(key: Words) -> str:
    return f"option {key[0].upper()}" if _is_numbering(key) else " ".join(key)


def _is_void(fact: Fact) -> bool:
    """Blank or "not applicable" throughout, as the fare of a walk is."""
    return len(fact.seen) < 2 and all(isinstance(each, str) and says_no_answer(each) for each in fact.counts)


def _alternative(facts: Facts, columns: dict[str, str], code: Value | None) -> Alternative:
    offers = [name for name in columns if hints(name, AVAILABLE) and len(facts[columns[name]].seen) <= 12]
    attributes = {
        name if name == column else unused(name, facts.names): column
        for name, column in columns.items()
        if name not in offers[:1] and not _is_void(facts[column])
    }
    return Alternative(code=code, available=columns[offers[0]] if offers else None, attributes=attributes)
