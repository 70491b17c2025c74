"""The columns that no utility should read: the choice, ids, weights and availability."""

import re
from collections.abc import Iterator

import numpy as np

from core.analyses.advisor.roles import Roles
from core.data.choices import ChoiceData
from core.data.guess import words as hint
from core.data.keys import distinct, first_in_group
from core.formula import Array, Name, names, numeric

_MOST_CODES = 30  # a column of whole numbers with more values than this may be an id
_MANY = 200  # whole numbers in an unbroken run, which no measurement gives among so few people
_ROUNDED = 0.02
_SCALED = 0.03  # how far from 1 the mean or the sum of weights may lie, once some rows are left out
_VAGUE = ("count", "w", "y", "val")  # a weight or the choice only as a whole name
_ID_WORDS = (hint.IDENTIFIER, hint.PERSON, hint.HOUSEHOLD, hint.SITUATION, hint.CATEGORY, hint.ALTERNATIVE)
_WEIGHT_WORD = re.compile(r"wt\w+|\w+wt|\w*wgh?t\w*|expan\w*|expf\w*|fexp\w*|fac|factor|rak(ed?|ing)|multiplier")


def forbidden_columns(roles: Roles) -> frozenset[str]:
    """As the set-up names them, and by their looks."""
    data, scope = roles.setup.data, roles.grid.words.scope
    texts = [data.choice, data.alternative, data.weight, *data.person, *data.cluster, *data.situation]
    found = set().union(*(names(roles.meaning(text)) for text in texts if text))
    for name, alternative in roles.setup.alternatives.items():
        if isinstance(offered := scope.column(alternative.available or "1", "", name), Name):
            found.add(offered.name)
    in_use = {*roles.read, *roles.declared, *roles.falling}
    return frozenset(found.union(each for each in roles.data.columns if each not in in_use and _looks_so(roles, each)))


def _looks_so(roles: Roles, column: str) -> bool:
    is_trait = column in roles.traits
    if not is_trait and (_is_named_so(column) or _is_weight(roles.data, column)):
        return True
    return _is_id(roles, column, is_trait)


def _is_named_so(column: str) -> bool:
    words = hint.words(column)
    telling = "_".join(word for word in words if len(words) == 1 or word not in _VAGUE)
    is_id = "id" in words and not hint.hints(column, hint.CATEGORY)
    return is_id or any(hint.hints(telling, each) for each in (hint.WEIGHT, hint.CHOICE, hint.AVAILABLE))


def _is_weight(data: ChoiceData, column: str) -> bool:
    """It follows the declared one; or it is above 0, and is scaled as weights are or named like one."""
    values, weight = numeric(data.columns[column]), data.weight
    if np.ptp(weight) and np.allclose(values * weight.mean(), weight * values.mean(), _ROUNDED, 0):
        return True
    if values.ndim == 2 or not 0 < values.min() < values.max() or hint.hints(column, hint.PERSONAL):
        return False
    units = [values] if data.person is None else [values, values[first_in_group(data.person)]]
    is_scaled = any(np.isclose([each.mean(), each.sum()], 1, _SCALED, 0).any() for each in units)
    return is_scaled or any(map(_WEIGHT_WORD.fullmatch, hint.words(column)))


def _is_id(roles: Roles, column: str, is_trait: bool) -> bool:
    """Many whole numbers, which are in order or one to a person; or, unless a trait, unbroken or named as ids."""
    positions, found = roles.levels(column)
    if len(found) <= _MOST_CODES or not roles.is_amount(column) or (np.array(found, dtype=float) % 1).any():
        return False
    is_named = any(hint.hints(column, each) for each in _ID_WORDS) and not hint.hints(column, hint.PERSONAL)
    units = len(positions) if roles.data.person is None else roles.data.person.max() + 1
    is_in_order = len(found) > units / 10 and any(_is_sorted(positions[each]) for each in _orders(roles, column))
    is_numbering = len(found) > max(units / 4, _MANY) and np.ptp(np.array(found, dtype=float)) < len(found)
    return ((is_named or is_numbering) and not is_trait) or is_in_order or len(found) in (units, len(positions))


def _orders(roles: Roles, column: str) -> Iterator[Array | slice]:
    """That of the file, and that of each id: a household's number often follows its people's."""
    yield slice(None)
    data, columns = roles.setup.data, roles.data.columns
    for name in (*data.person, *data.cluster, *data.situation):
        if name in columns and columns[name].ndim == columns[column].ndim == 1:
            yield np.argsort(distinct(columns[name])[0], kind="stable")


def _is_sorted(positions: Array) -> bool:
    steps = np.diff(positions)
    return bool((steps >= 0).all() or (steps <= 0).all())
