"""Sorts the columns of a wide table by alternative: TRAIN_TT, price.beach, tt1, dur_pt_access."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

import numpy as np

from core.data.guess.facts import Facts
from core.data.guess.words import (
    ALTERNATIVE,
    AVAILABLE,
    CHOICE,
    MODE,
    PERSONAL,
    SPELLED_OUT,
    Words,
    canonical,
    hints,
    kind_of,
    words,
)

_LONGEST_KEY = 3  # words, unless the file itself sets them apart
_BREAK = re.compile(r"\s[-–—|]\s|:\s")  # as in "Large plug-in hybrid: price"
_FILLERS = {"alt", "alternative", "opt", "option", "route", "mode"}  # as in alt1_time
Families = dict[Words, dict[Words, str]]  # what is left of the name: the alternative's key: the column
Grouping = dict[Words, dict[str, str]]  # the alternative's key: the attribute: the column


def cut(name: str, labels: Sequence[Words]) -> Words:
    """A name's words. Scripts without spaces, and names such as cartime, are cut around a known label."""
    pieces = words(name)
    for label in labels if len(pieces) == 1 and pieces not in labels else ():
        text = "".join(label)
        if (len(text) > 1 or not text.isascii()) and pieces[0] != f"{text}s":  # cars is a count, not car's s
            if pieces[0].startswith(text):
                return (*label, pieces[0].removeprefix(text))
            if pieces[0].endswith(text):
                return (pieces[0].removesuffix(text), *label)
    return pieces


def _spans(pieces: Words, phrases: Container[Words]) -> Iterator[tuple[int, int]]:
    """Where in a name an alternative may be named: earlier places first, and longer ones."""
    for start in range(len(pieces)):
        for end in range(len(pieces), start, -1):
            if end - start < len(pieces) and (end - start <= _LONGEST_KEY or pieces[start:end] in phrases):
                yield start, end


class Grouper:
    """Finds the sets of words that could name the alternatives, and weighs them against a choice column."""

    def __init__(self, facts: Facts, columns: Sequence[str], labels: Sequence[str] = ()) -> None:
        self._facts = facts
        known = sorted(map(words, [*labels, *MODE]), key=lambda key: -len("".join(key)))
        known += [] if labels else map(words, _shared_ends(columns))
        self._names = {name: cut(name, known) for name in columns}
        self._labels = [words(label) for label in labels]
        phrases = {*self._labels, *(words(part) for name in columns for part in _BREAK.split(name))}
        self._spans = {name: list(_spans(pieces, phrases)) for name, pieces in self._names.items()}
        families: Families = defaultdict(dict)
        for name, pieces in self._names.items():
            for start, end in self._spans[name]:
                families[(*pieces[:start], "*", *pieces[end:])][pieces[start:end]] = name
        self._families = {stem: each for stem, each in families.items() if self._is_family(stem, each)}
        self._merits = {keys: self._merit(keys) for keys in dict.fromkeys(self._key_sets())}
        self._found: dict[tuple[str, ...], Grouping | None] = {}

    def best(self, codes: Sequence[str]) -> Grouping | None:
        """The likeliest grouping for a choice column with these values, each as text."""
        if (asked := tuple(codes)) not in self._found:  # a questionnaire has hundreds of columns with the same codes
            scores = {keys: merit * _fit(keys, codes) for keys, merit in self._merits.items()}
            keys = max(scores, key=scores.__getitem__, default=None)
            self._found[asked] = self._columns_of(keys) if keys and scores[keys] >= 2 else None
        return self._found[asked]

    def _is_family(self, stem: Words, family: dict[Words, str]) -> bool:
        if len(family) < 2:
            return False
        facts = [self._facts[name] for name in family.values()]
        if all(fact.is_flag and fact.labels is None for fact in facts):  # not the dummies of one category
            return bool(np.nansum([fact.sample for fact in facts], axis=0).max() > 1) or _offers(stem)
        return True

    def _key_sets(self) -> Iterator[tuple[Words, ...]]:
        if self._labels:
            yield tuple(self._labels)
        for keys in dict.fromkeys(tuple(family) for family in self._families.values()):
            yield keys
            yield tuple(dict.fromkeys(key[:1] for key in keys))
            related = (each for each in self._families.values() if len(each.keys() & keys) > 1)
            wider = dict.fromkeys([*keys, *(key for family in related for key in family)])
            yield tuple(wider)
            yield tuple(dict.fromkeys(key[:1] for key in wider))

    def _merit(self, keys: tuple[Words, ...]) -> float:
        """How much these keys look like alternatives, whatever the choice column is."""
        covered: dict[str, tuple[bool, float]] = {}
        for stem, members in self._members(keys).items():
            covered |= dict.fromkeys(members, (_is_telling(stem), self._likeness(members)))
        telling, others = (sum(size for kind, size in covered.values() if kind == each) for each in (True, False))
        others = min(others, 2 + np.log1p(others))  # or a grid of survey questions would outweigh times and costs
        amounts = np.mean([_is_telling(key) for key in keys if key] or 0)
        brevity = 1 - 0.01 * max(map(len, keys))
        return float((1.5 * telling + others) * (1 - 0.7 * amounts) * brevity)

    def _members(self, keys: Sequence[Words]) -> dict[Words, list[str]]:
        """The families in which two or more of these keys have a column."""
        wanted = set(keys)
        found = {stem: [each[key] for key in each if key in wanted] for stem, each in self._families.items()}
        return {stem: members for stem, members in found.items() if len(members) > 1}

    def _likeness(self, members: list[str]) -> float:
        """1 where the columns hold amounts of one size, as one attribute does."""
        sizes = [size for name in members if (size := self._facts[name].size)]
        return 1 / (1 + float(np.std(np.log10(sizes)))) if sizes else 1.0

    def _columns_of(self, keys: Sequence[Words]) -> Grouping:
        """Each key's columns by attribute, in the order of the file."""
        places: dict[str, tuple[Words, Words, bool]] = {}
        known = {canonical(key): key for key in keys} | {key: key for key in keys}
        support = {stem: self._likeness(members) * len(members) for stem, members in self._members(keys).items()}
        for name, pieces in self._names.items():
            spots = {
                (*pieces[:start], "*", *pieces[end:]): key
                for start, end in self._spans[name]
                if (key := known.get(pieces[start:end], known.get(canonical(pieces[start:end]))))
            }
            if not spots and (label := words(self._facts.survey.column_labels.get(name, ""))):  # Fuel, headed Car
                spots = {("*", *pieces): key for key in keys if label[: len(key) + len(pieces)] == (*key, *pieces)}
            if spots:  # in x1_2, either number could be the alternative's
                stem = max(spots, key=lambda stem: support.get(stem, 0))
                places[name] = spots[stem], tuple(word for word in stem if word != "*"), stem[0] == "*"
        stems = Counter(stem for _, stem, _ in places.values())
        shared = {(stem, leads) for _, stem, leads in places.values() if stems[stem] > 1}
        grouped: Grouping = {key: {} for key in keys}
        for name, (key, stem, leads) in places.items():
            if (stem, leads) in shared or self._belongs(name, key, stem, leads, shared):
                grouped[key][_attribute(stem, name, grouped[key])] = name
        common = {attribute for each in grouped.values() for attribute in each}
        return {key: _aligned(each, common) for key, each in grouped.items() if each}

    def _belongs(self, name: str, key: Words, stem: Words, leads: bool, shared: set[tuple[Words, bool]]) -> bool:
        """Whether a column that only one alternative has describes it (SM_SEATS), not the person."""
        if _offers(stem):
            return True
        if hints(" ".join(stem), PERSONAL):
            return False
        if kind_of(" ".join(stem)) or any(set(stem) & set(other) for other, _ in shared):
            return True
        if name.isascii() and len(words(name)) == 1 and stem != words(name):  # business has nothing to do with the bus
            return False
        is_word = len("".join(key)) > 1 and not key[0].isdecimal()
        return is_word and (leads in {each for _, each in shared} or not self._facts[name].is_flag)


def _fit(keys: Sequence[Words], codes: Sequence[str]) -> float:
    """How well the keys go with a choice column's values."""
    values = {canonical(words(code)) for code in codes}
    hinted = sum(2 * (canonical(key) in values) + (key[0] in MODE) for key in keys) / len(keys)
    return (1 + hinted) * (min(len(keys), len(codes)) / max(len(keys), len(codes))) ** 2


def _is_telling(stem: Words) -> bool:
    return _offers(stem) or bool(kind_of(" ".join(stem)))


def _shared_ends(columns: Sequence[str]) -> list[str]:
    """Endings that several names share, in scripts that put no space between words."""
    names = [name for name in columns if len(words(name)) == 1 and name.lower() == name.upper()]
    ends = Counter(name[at:] for name in names for at in range(1, len(name) - 1))
    return sorted((end for end in ends if ends[end] > 1), key=lambda end: (-ends[end], -len(end)))


def _offers(stem: Words) -> bool:
    return hints(" ".join(stem), AVAILABLE)


def _attribute(stem: Words, column: str, taken: dict[str, str]) -> str:
    idle = _FILLERS | {"0"} if "000" in column else _FILLERS  # all that is left of "(£000)"
    name = "_".join([word for word in stem if word not in idle] or stem)
    spelled = "_".join(SPELLED_OUT.get(word, word) for word in name.split("_"))
    return next((each for each in (spelled, name) if each not in taken), column)


def _aligned(attributes: dict[str, str], common: set[str]) -> dict[str, str]:
    """An alternative's only cost, say cost_fuel, is its `cost`."""
    heads = [name.split("_")[0] for name in attributes]
    return {
        head if head in common and heads.count(head) == 1 else name: column
        for head, (name, column) in zip(heads, attributes.items(), strict=True)
    }


def one_hot_choice(facts: Facts) -> dict[str, str]:
    """Columns such as choice_car and choice_bus, or car and bus, of which one is 1 in each row: label to column."""
    names = [name for name in facts.names if hints(name, CHOICE)]
    if not names and not any(hints(name, ALTERNATIVE) for name in facts.names):
        names = [name for name in facts.names if name.casefold() in MODE]
    names = [name for name in names if facts[name].is_flag]
    if len(names) < 2 or np.mean(np.nansum([facts[name].numbers for name in names], axis=0) == 1) < 0.9:
        return {}
    common = set.intersection(*(set(words(name)) for name in names))
    return {" ".join(word for word in words(name) if word not in common) or name: name for name in names}
