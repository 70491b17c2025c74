"""Which value of a wide table's choice column stands for which alternative, and on what evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.data.guess.facts import Fact, Facts, Value
from core.data.guess.words import Words, canonical, kind_of, words
from core.data.keys import distinct
from core.data.no_answer import says_no_answer
from core.formula import Array, identity, spelled
from core.results.words import count
from core.spec import Alternative

MOST_WEIGHED = 30  # with more alternatives, only names and order count
TELLING = 5  # choices that chance would have given, where there are none


@dataclass(frozen=True)
class Match:
    code: Value
    reason: str


def is_stray(code: Value, counts: Mapping[Value, int]) -> bool:
    """Whether a code looks like "no answer": it is a customary one, or rare and apart from the others."""
    if not isinstance(code, str) and (code < 0 or code in (99, 999)) and 2 < len(counts) < 90:
        return True
    if counts[code] > 0.02 * sum(counts.values()):
        return False
    if isinstance(code, str):
        return not words(code) or says_no_answer(code)
    return code <= 0 or (set(str(code)[:-1]) <= {"9"} and code >= 9 and code - 1 not in counts)


def named_codes(facts: Facts, choice: str, keys: Sequence[Words]) -> dict[Words, Value]:
    """The keys that the choice column spells out, by its values or their labels."""
    texts = {
        code: words(facts.value_name(choice, code) or spelled(code))
        for code in facts[choice].counts
        if isinstance(code, str) or code >= 0
    }
    exact = {text: code for code, text in texts.items()} | {words(str(code)): code for code in texts}
    found = {key: exact[key] for key in keys if key in exact}
    for key in (key for key in keys if key not in found):
        within = [code for code, text in texts.items() if set(canonical(key)) <= set(canonical(text))]
        if len(within) == 1 and within[0] not in found.values():
            found[key] = within[0]
    return found


def weigh_codes(facts: Facts, choice: str, alternatives: Mapping[str, Alternative]) -> dict[str, Match]:
    """The likeliest code for each alternative: by its name, its availability, its times and costs, its place."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    counts = facts[choice].counts
    codes = list(counts)
    regular = [code for code in codes if not is_stray(code, counts)]
    regular = regular if len(regular) >= len(alternatives) else codes
    highest = max((code for code in codes if not isinstance(code, str)), default=0)
    codes += [highest + step + 1 for step in range(len(alternatives) - len(codes))]  # chosen by nobody
    position = {identity(code): at for at, code in enumerate(codes)}
    by_name = named_codes(facts, choice, [words(name) for name in alternatives])
    scores = np.zeros((len(alternatives), len(codes)))
    reasons: dict[tuple[int, int], str] = {}
    for j, code in zip(range(len(alternatives)), regular, strict=False):
        scores[j, position[identity(code)]] = 1
        reasons[j, position[identity(code)]] = "Its columns come in this order in the file."
    if len(alternatives) <= MOST_WEIGHED:
        positions, found = distinct(facts[choice].values)
        chosen = np.array([*(position[identity(code)] for code in found), len(codes)])[positions]
        appeal = _appeal(facts, list(alternatives.values()), chosen[facts.rows], len(codes))
        scores += 3 * appeal
        for j, at in np.argwhere(appeal > 0.1).tolist():
            reasons[j, at] = f"It is quicker or cheaper than usual when {spelled(codes[at])} is chosen."
        for j, column in enumerate(each.available for each in alternatives.values()):
            for at, score, reason in _exclusions(facts[column], column, chosen, codes) if column else ():
                scores[j, at] += score * (codes[at] in regular)  # a rare stray code misses those rows as well
                reasons[j, at] = reason
    for j, name in enumerate(alternatives):
        if words(name) in by_name and not (name[-1].isdecimal() and len(by_name) < len(alternatives)):
            at = position[identity(by_name[words(name)])]
            scores[j, at] += 100
            reasons[j, at] = "The file calls it so."
    picks = linear_sum_assignment(scores, maximize=True)[1].tolist()
    return {
        name: Match(codes[at], reasons.get((j, at), "It is the code that is left."))
        for j, (name, at) in enumerate(zip(alternatives, picks, strict=True))
    }


def _exclusions(fact: Fact, column: str, chosen: Array, codes: list[Value]) -> list[tuple[int, float, str]]:
    """Codes that are never chosen at some value of an availability column, and those that rule it out."""
    found: list[tuple[int, float, str]] = []
    shares = np.bincount(chosen, minlength=len(codes) + 1)[:-1] / len(chosen)
    for value, rows in fact.counts.items() if 1 < len(fact.seen) <= 6 else ():
        there = np.bincount(chosen[fact.holds(value)], minlength=len(codes) + 1)
        for at, code in enumerate(codes):
            if shares[at] * rows >= TELLING and there[at] <= 0.01 * shares[at] * rows:
                often = "never" if there[at] == 0 else "hardly ever"
                where = f"in the {count(rows, 'row')} where {column} is {spelled(value)}"
                found.append((at, 10, f"{spelled(code)} is {often} chosen {where}."))
    return found


def _appeal(facts: Facts, alternatives: Sequence[Alternative], chosen: Array, codes: int) -> Array:
    """How far an alternative's times and costs fall, against the others', where each code is chosen."""
    appeal = np.zeros((len(alternatives), codes))
    amounts = {name for each in alternatives for name in each.attributes if kind_of(name)}
    for name in sorted(amounts):
        owners = [j for j, each in enumerate(alternatives) if name in each.attributes]
        values = np.array([facts[alternatives[j].attributes[name]].numbers for j in owners])
        known = ((values > 0) & np.isfinite(values)).all(axis=0)
        if len(owners) < 2 or known.sum() < 30:
            continue
        logs = np.log(values[:, known])
        gaps = logs - logs.mean(axis=0)
        gaps = (gaps - gaps.mean(axis=1, keepdims=True)) / (gaps.std(axis=1, keepdims=True) + 1e-9)
        sizes = np.bincount(chosen[known], minlength=codes + 1)
        for j, gap in zip(owners, gaps, strict=True):  # a rare code's mean is drawn towards nothing
            appeal[j] -= (np.bincount(chosen[known], gap, codes + 1) / (sizes + 30))[:-1]
    return appeal
