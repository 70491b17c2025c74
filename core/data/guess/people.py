"""Which column identifies people, which households, and which is a weight."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.guess.doubts import with_doubt
from core.data.guess.facts import Facts, groups_of, varying
from core.data.guess.roles import structural
from core.data.guess.words import HOUSEHOLD, IDENTIFIER, PERSON, WEIGHT, hints, words
from core.formula import Array
from core.spec import Setup

_FEWEST_PEOPLE = 20
_MOST_CHOICES_EACH = 200


@dataclass(frozen=True)
class Units:
    """What some columns would make of the choices, as people."""

    size: float  # choices in each
    steady: tuple[str, ...]  # the columns that never change within one, though they differ between them
    together: bool  # whether the rows of each follow one another


def units(facts: Facts, setup: Setup, columns: Sequence[str]) -> Units:
    rows, groups = facts.groups(columns)
    if not len(rows):
        return Units(0, (), False)
    others = [name for name in facts.names if name not in columns and len(facts[name].seen) > 1]
    steady = [name for name in others if _is_steady(facts[name].at(rows), groups)]
    runs = 1 + np.count_nonzero(np.diff(groups))
    return Units(
        _choices(facts, setup, rows, groups) / (groups.max() + 1), tuple(steady), runs <= 1.05 * (groups.max() + 1)
    )


def _is_steady(values: Array, groups: Array) -> bool:
    return varying(values, groups) < 0.002 and varying(values, np.zeros_like(groups)) > 0.05


def _choices(facts: Facts, setup: Setup, rows: Array, groups: Array) -> int:
    if not setup.data.situation:
        return len(rows)
    return int(groups_of([groups, *(facts[name].at(rows) for name in setup.data.situation)]).max()) + 1


def is_plausible(facts: Facts, columns: Sequence[str], found: Units) -> bool:
    people = np.prod([float(len(facts[name].seen)) for name in columns])
    return bool(people >= _FEWEST_PEOPLE and found.size <= _MOST_CHOICES_EACH)


def is_household(name: str) -> bool:
    return hints(name, HOUSEHOLD) and (len(words(name)) == 1 or hints(name, IDENTIFIER))


def _is_person(name: str) -> bool:
    """Not trip_id or person_age."""
    plain = all(PERSON.fullmatch(word) or IDENTIFIER.fullmatch(word) for word in words(name))
    return hints(name, PERSON) and plain and not is_household(name)


def with_people(facts: Facts, setup: Setup) -> Setup:
    """A person is set where name and data agree; on either alone, the user is asked."""
    taken = structural(facts.names, setup) - set(setup.data.situation)
    taken |= {column for each in setup.alternatives.values() for column in each.attributes.values()}
    keys = [name for name in facts.names if facts[name].whole and len(facts[name].seen) > 1 and name not in taken]
    homes = [name for name in keys if is_household(name) and len(facts[name].seen) >= _FEWEST_PEOPLE]
    named = [name for name in keys if _is_person(name)]
    for name in named or [name for name in keys if len(facts[name].seen) >= _FEWEST_PEOPLE and name not in homes]:
        found = units(facts, setup, [name])
        if found.size < 1.2:
            continue
        if name in named and is_plausible(facts, [name], found) and (found.steady or found.together):
            setup = setup.with_data(person=(name,))
            break
        in_order = found.together and is_plausible(facts, [name], found)
        if name in named or (in_order and (found.steady or name == facts.names[0])):
            setup = with_doubt(setup, "person", name)
            break
    for name in homes[:1]:
        found = units(facts, setup, [name])
        each = units(facts, setup, setup.data.person).size if setup.data.person else 1
        if found.size > 1.05 * each:
            setup = with_doubt(setup, "cluster", name)
    return setup


def with_weight(facts: Facts, setup: Setup) -> Setup:
    taken = {column for each in setup.alternatives.values() for column in each.attributes.values()}
    for name in facts.names:
        fact = facts[name]
        named = hints(name, WEIGHT) or words(name) in (("n",), ("freq",), ("frequency",))
        if named and name not in taken and fact.labels is None and len(fact.seen) > 1 and not fact.is_flag:
            return with_doubt(setup, "weight", name)
    return setup
