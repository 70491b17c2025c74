"""Recognises a long table: groups of rows of which exactly one is marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.guess.facts import Fact, Facts, Value, columns_in, groups_of, plain, varying
from core.data.guess.wide import MOST_LISTED, listed
from core.data.guess.words import ALTERNATIVE, AVAILABLE, CHOICE, IDENTIFIER, PERSON, SITUATION, hints, words
from core.data.table import TableReader
from core.formula import Array, Evaluator, Number, Text, is_missing, literal, parse, quoted, walk
from core.spec import Setup
from core.spec.families import MOST_DISTINCT

_MOSTLY = 0.9  # a few faulty situations are for the doctor to report
_HALF = 0.5  # is enough where names agree: "none of these" often has no row
_FEW_DOUBLES = 0.05  # groups with several marks, for each that has one
_MOST_ROWS = 100_000  # in a few groups: too many for situations or people
_MOST_TRIED = 20  # markers, and columns that may number a person's tasks


@dataclass(frozen=True)
class Long:
    choice: str  # a column, or a formula where its values don't say which means chosen
    situation: tuple[str, ...]
    alternative: str | None
    fit: float  # the share of situations with exactly one chosen row


def long_layouts(facts: Facts, choice: str | None = None) -> list[Long]:
    """Every column that could mark the chosen row, likeliest first."""
    keys = _keys(facts)
    markers = list(_markers(facts, [choice] if choice else list(facts.names), given=bool(choice)))
    named = [marker for marker in markers if hints(marker[0], CHOICE)]
    found = _search(facts, named, keys) or _search(facts, [m for m in markers if m not in named], keys)
    return sorted(found, key=lambda each: -each.fit)


def patchy_layout(facts: Facts, columns: Sequence[str]) -> Long | None:
    """Groups of rows that have one mark or none. A rare "yes" in a wide table looks the same, so the user is asked."""
    markers = sorted(_markers(facts, list(columns), given=False), key=lambda marker: not hints(marker[0], CHOICE))
    found = []
    for situation, rows, groups in _groupings(facts) if markers else ():
        for column, marker in (each for each in markers[:_MOST_TRIED] if each[0] not in situation):
            marked = _marked(facts, marker, rows)
            marks = np.bincount(groups, marked)
            ones, doubles = np.sum(marks == 1), np.sum(marks > 1)
            if ones >= 3 and doubles <= _FEW_DOUBLES * ones:
                found.append((doubles / ones, column, marker, situation, rows, float(ones / len(marks))))
    found.sort(key=lambda each: (not hints(each[1], CHOICE), each[0]))
    for _, column, marker, situation, rows, fit in found[:_MOST_TRIED]:
        alternative = alternative_column(facts, situation, column)
        is_dummy = alternative and _follows(_marked(facts, marker, rows), facts[alternative].at(rows))
        if (alternative or hints(column, CHOICE)) and not is_dummy:
            return Long(_choice(column, marker), situation, alternative, fit)
    return None


def _groupings(facts: Facts) -> Iterator[tuple[tuple[str, ...], Array, Array]]:
    """One or two keys that put a few rows together: the keys, some rows, and the group of each."""
    keys = _keys(facts)
    starts = _starts(facts, keys)[:_MOST_TRIED]
    some = {start: facts[start].rows_of_some_groups() for start in starts}
    pairs = [(start, key) for start in _likeliest(facts, starts) for key in keys[:_MOST_TRIED] if key != start]
    for situation in (*((start,) for start in starts), *pairs):
        if 0 < len(rows := some[situation[0]]) <= _MOST_ROWS:
            groups = groups_of(facts[name].at(rows) for name in situation)
            if _could_be_situations(groups):
                yield situation, rows, groups


def _could_be_situations(groups: Array) -> bool:
    """There are several, and most have more than one row."""
    return bool(3 <= groups.max() + 1 <= len(groups) / 1.5)


def _keys(facts: Facts) -> list[str]:
    keys = [name for name in facts.names if facts[name].whole and len(facts[name].seen) > 1]
    return sorted(keys, key=lambda name: (-hints(name, SITUATION), -_is_named_key(name)))


def _starts(facts: Facts, keys: list[str]) -> list[str]:
    fewest = max(20, len(facts.survey) / 1000)  # values, in a column that only its data could show to be a key
    return [name for name in keys if len(facts[name].seen) >= fewest or _is_named_key(name)]


def _marked(facts: Facts, marker: str, rows: Array) -> Array:
    return Evaluator(lambda name: facts[name].values[rows]).numbers(parse(marker)) == 1


def _choice(column: str, marker: str) -> str:
    return marker if any(isinstance(node, Number | Text) for node in walk(parse(marker))) else column


def _is_named_key(name: str) -> bool:
    return hints(name, SITUATION) or hints(name, PERSON) or hints(name, IDENTIFIER)


def _markers(facts: Facts, columns: list[str], given: bool) -> Iterator[tuple[str, str]]:
    for name in columns:
        fact = facts[name]
        if fact.is_flag:
            if 0 < np.nansum(fact.numbers) <= 0.55 * len(fact.numbers) or given:
                yield name, quoted(name)
        elif (given or hints(name, CHOICE)) and fact.whole:
            for other in facts.names:  # the chosen alternative's code in every row, or one more for "none"
                if other != name and hints(other, ALTERNATIVE) and len(facts[other].seen) >= len(fact.seen) - 1:
                    yield name, f"{quoted(name)} == {quoted(other)}"
            if len(fact.seen) == 1:  # a cross in the chosen row
                yield name, f"not missing({quoted(name)})"
            elif len(fact.seen) == 2:
                for value in sorted(fact.counts, key=fact.counts.__getitem__):
                    yield name, f"{quoted(name)} == {literal(plain(value))}"


def _search(facts: Facts, markers: list[tuple[str, str]], keys: list[str]) -> list[Long]:
    found: dict[str, Long] = {}
    starts = _starts(facts, keys)
    for combine in (False, True) if markers else ():
        for start in starts if not combine else _likeliest(facts, starts):
            rows = facts[start].rows_of_some_groups()
            if len(rows) > _MOST_ROWS:
                continue
            groups = groups_of([facts[start].at(rows)])
            for column, marker in markers:
                if column in found or column == start:
                    continue
                marked = _marked(facts, marker, rows)
                others = [name for name in keys if name not in (start, column)]
                added, split = _split(facts, rows, groups, marked, others if combine else [])
                marks = np.bincount(split, marked)
                fit = float(np.mean(marks == 1))
                if fit < _HALF or np.mean(marks <= 1) < _MOSTLY or not _could_be_situations(split):
                    continue
                situation = (start, *added)
                alternative = alternative_column(facts, situation, column)
                if fit < _MOSTLY and not (hints(column, CHOICE) and hints(alternative or "", ALTERNATIVE)):
                    continue
                if alternative is None or not _follows(marked, facts[alternative].at(rows)):
                    found[column] = Long(_choice(column, marker), situation, alternative, fit)
        if found:
            break
    return list(found.values())


def _likeliest(facts: Facts, starts: list[str]) -> list[str]:
    """The columns that may be people, whose task numbers start again."""
    return sorted(starts, key=lambda name: (not hints(name, PERSON), not _is_named_key(name)))[:6]


def _split(facts: Facts, rows: Array, groups: Array, marked: Array, keys: list[str]) -> tuple[list[str], Array]:
    """Add key columns for as long as they leave a chosen row in every group."""
    added: list[str] = []
    while keys and groups.max() + 1 < marked.sum() * 0.99 and _served(groups, marked):
        splits = {name: groups_of([groups, facts[name].at(rows)]) for name in keys}
        keys = [name for name, each in splits.items() if each.max() > groups.max() and _served(each, marked, name)]
        if keys:
            added.append(max(keys, key=lambda name: (_is_named_key(name), splits[name].max())))
            groups = splits[added[-1]]
    return added, groups


def _served(groups: Array, marked: Array, key: str = "") -> bool:
    return bool(np.mean(np.bincount(groups, marked) > 0) >= (_HALF if hints(key, SITUATION) else _MOSTLY))


def _follows(marked: Array, alternative: Array) -> bool:
    """Whether the mark is only a dummy for one alternative."""
    return varying(marked.astype(float), groups_of([alternative])) == 0


def alternative_column(facts: Facts, situation: tuple[str, ...], choice: str) -> str | None:
    """The column whose values recur between situations but never within one."""
    rows, groups = facts.groups(situation)
    ranks = {}
    for name in facts.names:
        fact = facts[name]
        if name in (*situation, choice) or not fact.whole or not len(rows):
            continue
        values = fact.at(rows)
        distinct, named = len(np.unique(values)), hints(name, ALTERNATIVE)
        apart = groups_of([groups, values]).max() + 1 >= len(rows) * (_MOSTLY if named else 0.99)
        if apart and distinct <= len(rows) / 2 and (named or distinct <= 3 * np.bincount(groups).max()):
            ranks[name] = (distinct, fact.labels is None, not named)
    return min(ranks, key=ranks.__getitem__, default=None)


def with_long_alternatives(facts: Facts, setup: Setup) -> Setup:
    """Each value of the alternative column, or each place in a situation, with the columns that vary within one."""
    data = setup.data
    if not data.is_long:
        return setup.but(alternatives={})
    naming = (
        facts[data.alternative]
        if data.alternative
        else Fact(TableReader(facts.survey, setup).alternatives(), facts.rows)
    )
    rows, groups = facts.groups([*data.person, *data.situation]) if data.situation else (np.arange(0), None)
    attributes = [
        name for name in facts.names if groups is not None and _describes(facts, setup, name, naming, rows, groups)
    ]
    offers = [name for name in attributes if hints(name, AVAILABLE) and len(facts[name].seen) <= 12]
    offers += [name for name in facts.names if words(name) in (("av",), ("avail",), ("available",))]
    codes: list[Value] = naming.seen.tolist() if len(naming.seen) > MOST_LISTED else list(naming.counts)
    names = {code: facts.value_name(data.alternative or "", code) for code in codes}
    alternatives = listed(
        data.alternative or "option", names, {name: name for name in attributes if name not in offers[:1]}
    )
    available = offers[0] if offers else None
    blanks = {name: is_missing(facts[name].values) for name in attributes if np.isnan(facts[name].sample).any()}
    for key, each in alternatives.items():
        own = naming.holds(each.code) if blanks and each.code is not None else slice(None)
        # Blank in all of its rows, as the time of "neither" is, an attribute does not apply.
        read = {name: "0" if name in blanks and blanks[name][own].all() else name for name in each.attributes}
        alternatives[key] = each.but(available=available, attributes=read)
    return setup.but(alternatives=alternatives)


def _describes(facts: Facts, setup: Setup, name: str, naming: Fact, rows: Array, groups: Array) -> bool:
    """Whether a column is an attribute: not a row number, nor just another spelling of the alternative."""
    fact, data = facts[name], setup.data
    if name == data.alternative or name in columns_in(data.choice, facts.names):
        return False
    values = fact.at(rows)
    known = ~np.isnan(values)
    if varying(values[known], groups[known]) < 0.001:
        return False
    if fact.whole and len(rows) > 50 and len(np.unique(values)) == len(rows):
        return False
    fixed = varying(values, groups_of([naming.at(rows)])) == 0
    if not fixed or len(naming.seen) > MOST_LISTED:
        return True
    # Zones may get no constants, and then an amount such as floor space is all that sets one apart.
    is_code = not fact.is_amount or (fact.whole and (np.ptp(fact.seen) <= len(naming.seen) or hints(name, IDENTIFIER)))
    return len(naming.seen) > MOST_DISTINCT and not is_code
