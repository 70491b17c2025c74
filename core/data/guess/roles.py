"""The part that each column plays: attribute, trait, category or none."""

from collections.abc import Collection, Iterable

import numpy as np

from core.data.guess.facts import Facts, columns_in, varying
from core.data.guess.words import CATEGORY, IDENTIFIER, hints, kind_of, unit_of, words
from core.formula import ZERO, quantities
from core.formula.values import as_number
from core.spec import Setup
from core.spec.terms.parameters import parsed

MOST_CATEGORIES = 30
_FEW_LEVELS = 12


def duties(columns: Collection[str], setup: Setup) -> dict[str, str]:
    """The columns that give the data its structure, each with what it does."""
    data, known = setup.data, {*columns, *setup.variables}
    formulas = [
        *(("availability", each.available) for each in setup.alternatives.values()),
        ("weight", data.weight),
        *(("cluster", name) for name in data.cluster),
        *(("situation", name) for name in data.situation),
        *(("person", name) for name in data.person),
        ("alternative", data.alternative),
        ("choice", data.choice),
    ]
    return {
        name: duty for duty, text in formulas for name in columns_in(text, known) if text == name or duty == "choice"
    }


def structural(columns: Collection[str], setup: Setup) -> set[str]:
    """With those that are waiting for the user's word."""
    waiting = (entry.partition(":") for entry in setup.data.unconfirmed)
    return {*duties(columns, setup), *(column for doubt, _, column in waiting if doubt != "missing")}


def sources(text: str, columns: Collection[str], setup: Setup) -> set[str]:
    """The columns and derived columns whose amounts go into a formula."""
    found: set[str] = set()
    waiting = [text] if text in columns or text in setup.variables else _amounts(text)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += _amounts(setup.variables.get(name, "0"))
    return found


def _amounts(formula: str) -> list[str]:
    return list(quantities(parsed(formula) or ZERO))


def attributes_by_column(columns: Collection[str], setup: Setup) -> dict[str, str]:
    """The attribute that each column goes into."""
    pairs = {(name, text): None for each in setup.alternatives.values() for name, text in each.attributes.items()}
    return {column: name for name, text in pairs for column in sources(text, columns, setup)}


def with_roles(facts: Facts, setup: Setup, names: Iterable[str]) -> Setup:
    """Give these columns their roles, and mark the times and costs among the attributes."""
    known, names = set(facts.names), list(names)
    attributes, taken = attributes_by_column(known, setup), structural(known, setup)
    traits = [name for name in names if name not in taken and name not in attributes and _is_trait(facts, name)]
    if setup.data.situation:  # what varies within a situation is no trait, even if it is no attribute
        rows, groups = facts.groups([*setup.data.person, *setup.data.situation])
        traits = [name for name in traits if varying(facts[name].at(rows), groups) < 0.05]
    coded = [
        name for name in names if (name in traits or name in attributes) and _is_coded(facts, name, name in traits)
    ]
    data, fresh, labels = setup.data, set(names), facts.survey.column_labels
    costly = [name for name in data.less_is_better if name in setup.attribute_names or name in known - fresh]
    for column in (name for name in names if name in attributes):
        name = attributes[column]
        kind = kind_of(name) or kind_of(labels.get(column, ""))
        if kind and facts[column].is_amount and not facts[column].is_flag and name not in costly:
            own = (each for each, attribute in attributes.items() if attribute == name and facts[each].size)
            units = {unit_of(f"{each} {labels.get(each, '')}", kind) for each in own}
            agreed = units.pop() if len(units) == 1 else ""
            setup = setup.with_note(name, kind=kind, unit=setup.note(name).unit or agreed)
            costly.append(name)
    return setup.with_data(
        traits=(*(name for name in data.traits if name not in fresh), *traits),
        categorical=(*(name for name in data.categorical if name in setup.variables or name in known - fresh), *coded),
        less_is_better=tuple(costly),
    )


def _is_trait(facts: Facts, name: str) -> bool:
    fact = facts[name]
    if len(fact.seen) <= MOST_CATEGORIES:
        return len(fact.seen) > 1
    counts_rows = len(fact.seen) == len(np.unique(facts.rows)) and fact.seen[-1] - fact.seen[0] <= len(facts.survey)
    numbering = counts_rows or hints(name, CATEGORY) or any(map(IDENTIFIER.fullmatch, words(name)[-1:]))
    return fact.is_amount and not (fact.whole and numbering)


def _is_coded(facts: Facts, name: str, by_name: bool) -> bool:
    fact = facts[name]
    if not fact.is_amount:
        return True
    if fact.labels and len(fact.labels) <= _FEW_LEVELS and not any(abs(as_number(each)) > 0 for each in fact.labels):
        return not kind_of(f"{name} {facts.survey.column_labels.get(name, '')}")  # 2 hours, 1:20 or Free
    labelled = set(fact.seen) <= set(facts.survey.value_labels.get(name, {}))
    return fact.whole and 2 < len(fact.seen) <= MOST_CATEGORIES and (labelled or (by_name and hints(name, CATEGORY)))
