"""Who is in which group, and the average of anything over the others there."""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.data.choices import ChoiceData
from core.data.keys import first_in_group
from core.formula import Array, Labels, identity, names, parse
from core.models.utility.endogenous.extended import bare, origin_of
from core.models.utility.fitted import inputs_of
from core.models.utility.structure.structure import Structure
from core.spec import Setup, Spec
from core.spec.endogeneity import SMALL_SAMPLE
from core.spec.scope import Scope

BLANK = 0  # the key of a blank
_HOUSEHOLD = 5  # people, which whole households stay under on average


class Peers:
    """A member is one person in one group. Without a person column, each situation is a person.

    The members are the share `surveyed` of their group.
    """

    def __init__(self, spec: Spec, data: ChoiceData, surveyed: float = 1) -> None:
        origin, places = origin_of(data)
        groups, people = group_keys(spec, origin)[places], person_keys(spec, origin)
        self.member = np.arange(len(data)) if people is None else np.unique(people[places], return_inverse=True)[1]
        self.first = first_in_group(self.member)  # a situation of each member
        self.keys, self.group = np.unique(groups[self.first], return_inverse=True)  # of groups; of each member
        self.grouped = groups[self.first] != BLANK

        total: Array = np.bincount(self.member, data.weight)
        self._share = data.weight / np.where(total > 0, total, 1)[self.member]  # of a situation in its member
        if not data.counts:
            self.weight = own = total / np.bincount(self.member)
        elif people is None:  # a row is several people, who are company for each other
            self.weight, own = total, np.minimum(total, 1)
        else:
            self.weight = own = (total > 0).astype(float)
        self.own, self.total, self.surveyed = own, np.bincount(self.group, self.weight), surveyed
        rest = self.total[self.group] - own
        self.accompanied = self.grouped & (rest > 1e-12 * own)
        self._per_other = self.accompanied / np.where(self.accompanied, rest, 1)
        self.swayed = self.accompanied if surveyed == 1 else self.grouped

    @property
    def sizes(self) -> Array:
        """How many people the data has in each group in which it has company."""
        people = self.weight / np.where(self.own > 0, self.own, 1)
        found = np.bincount(self.group, people * self.accompanied)
        return found[found > 0]

    def company(self, values: Array) -> Array:
        """From (alternatives, situations) to (alternatives, members). It is 0 for someone who is alone in the data."""
        own = self.by_member(values)
        return (_sums(self.group, own * self.weight)[:, self.group] - own * self.own) * self._per_other

    def others(self, values: Array) -> Array:
        """The same, but someone who is alone in a sample stands for their own peers."""
        alone = self.swayed & ~self.accompanied
        return self.company(values) + (self.by_member(values) * alone if alone.any() else 0)

    def everyone(self, values: Array) -> Array:
        """From (alternatives, situations) to (alternatives, groups)."""
        return self.by_group(self.by_member(values))

    def by_member(self, values: Array) -> Array:
        return _sums(self.member, values * self._share)

    def by_group(self, of_members: Array) -> Array:
        return _sums(self.group, of_members * self.weight) / np.where(self.total > 0, self.total, 1)


def share_surveyed(spec: Spec, data: ChoiceData) -> float:
    """Where the model does not say, groups as small as households are whole, and larger ones most likely samples."""
    assert spec.model.influence
    if not isinstance(said := spec.model.influence.surveyed, str):
        return said
    return 1.0 if Peers(spec, origin_of(data)[0]).sizes.mean() < _HOUSEHOLD else SMALL_SAMPLE


def _sums(numbers: Array, values: Array) -> Array:
    return np.array([np.bincount(numbers, row) for row in values])


def group_keys(spec: Spec, data: ChoiceData) -> Array:
    """A hash of each situation's group that is the same in any file; BLANK if it has none."""
    assert spec.model.influence
    return _keys(spec.setup, spec.model.influence.group, data)


def person_keys(spec: Spec, data: ChoiceData) -> Array | None:
    """The same for a person in a group, if the data says who is who."""
    assert spec.model.influence
    setup = spec.setup
    if not setup.data.person or not set(columns_behind(setup, setup.data.person)) <= set(data.columns):
        return None
    return _mixed(group_keys(spec, data), _keys(setup, setup.data.person, data))


def member_keys(spec: Spec, data: ChoiceData) -> Array:
    """Where nobody is named, a person is known by their group and by all that the model reads about them."""
    if (people := person_keys(spec, data)) is not None:
        return people
    inputs = inputs_of(Structure(bare(spec), data.columns, data.alternatives))
    salts = _hashed(np.arange(len(inputs)) + 1.0)[:, None] | np.uint64(1)
    keys = _mixed(group_keys(spec, data), (salts * data.available).sum(axis=0))
    for column in sorted({name for read in inputs for name in read}):
        readers = [j for j, read in enumerate(inputs) if column in read]
        cells = np.broadcast_to(_hashed(data.columns[column]), data.available.shape)[readers]
        keys = _mixed(keys, (cells * salts[readers] * data.available[readers]).sum(axis=0))
    return keys


def columns_behind(setup: Setup, wanted: Sequence[str]) -> list[str]:
    """The columns that a file must have for these names, which may be of derived ones."""
    needed = set(wanted)
    for name, formula in reversed(setup.variables.items()):
        if name in needed:
            needed = needed - {name} | names(parse(formula))
    return sorted(needed)


def _keys(setup: Setup, columns: Sequence[str], data: ChoiceData) -> Array:
    scope, offered, parts = Scope(setup, data.columns), data.available.argmax(axis=0), []
    for name in columns:
        cells = np.broadcast_to(_hashed(data.evaluator().value(scope.column(name, name))), data.available.shape)
        parts.append(cells[offered, np.arange(len(data))])
    return np.where(np.all(parts, axis=0), functools.reduce(_mixed, parts), np.uint64(BLANK))


def _mixed(keys: Array, more: Array) -> Array:
    return pd.util.hash_array(pd.util.hash_array(keys + np.uint64(1)) ^ more)


def _hashed(values: float | str | Array | Labels) -> Array:
    """Equal for values that mean the same, whether a file holds them as numbers or as text."""
    if isinstance(values, Labels):
        meanings = pd.Series(values.values or list(map(identity, values.labels)), dtype=object)
        words = meanings.map(type).eq(str).to_numpy()
        keys = np.where(words, pd.util.hash_array(meanings.astype(str).to_numpy(object)), np.uint64(BLANK))
        keys[~words] = _hashed(meanings[~words].to_numpy(float))
        return np.append(keys, np.uint64(BLANK))[values.codes]
    numbers = np.asarray(values, dtype=float) + 0.0  # -0 becomes 0
    keys = pd.util.hash_array(~numbers.ravel().view(np.uint64)).reshape(numbers.shape)  # it would hash 0 to 0
    return np.where(np.isfinite(numbers), keys, np.uint64(BLANK))
