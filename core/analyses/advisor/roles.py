"""What the file's columns are: whose attribute each is, and whether it is a time or a cost."""

from collections.abc import Iterable
from functools import cached_property

from core.analyses.advisor.spelling import unjoined
from core.data.choices import ChoiceData
from core.data.guess import words as hint
from core.data.keys import distinct, first_in_group
from core.formula import Array, Call, Labels, Name, Node, names, numeric, quantities, to_text, walk
from core.spec import EVERY_OTHER
from core.spec.terms import Grid

_MOST_NAMED = 30  # alternatives whose names are looked for in a column's


class Roles:
    """A utility is named by its column in the grid. Nothing here looks at the choices."""

    def __init__(self, grid: Grid, data: ChoiceData) -> None:
        self.grid, self.data, self.setup = grid, data, grid.words.setup
        self.utilities = tuple(key for key, alternatives in grid.columns.items() if alternatives)
        self.traits = {node.name for name in self.setup.data.traits if isinstance(node := self.meaning(name), Name)}
        self.declared: dict[str, set[str]] = {}  # the utilities that have each column as an attribute
        self._readers: dict[str, set[str]] = {}  # or read it as an amount
        self._partial: set[str] = set()  # attributes of only some alternatives that share a utility
        self.read: set[str] = set()  # by the model
        self._named_after: dict[str, set[str]] = {column: {column} for column in data.columns}
        self.derived: dict[str, Node] = {}  # attributes that are formulas, by their text
        for key in self.utilities:
            self._note(key)
        for name in self.setup.variables:
            self._amounts(name, self.meaning(name), is_attribute=False)
        readers = self._readers | self.declared
        self._alone = {key: [column for column, keys in readers.items() if keys == {key}] for key in self.utilities}
        self._spelled = unjoined(data.columns, {} if self.setup.data.is_long else self._alone)

    def _words(self, name: str) -> hint.Words:
        return self._spelled.get(name) or hint.words(name)

    def is_vouched_for(self, column: str) -> bool:
        """Whether the user, or its name, says that it was known before the choice."""
        is_declared = column in self.read or column in self.declared or column in self.traits
        return is_declared or hint.hints(column, hint.PERSONAL)

    def _note(self, key: str) -> None:
        model, attributes = self.grid.model, []
        for name in {id(self.setup.alternative(name)): name for name in self.grid.columns[key]}.values():
            utility = self.grid.words.scope.resolve(model.utility(name) or "0", "a utility", name, model.parameters)
            self.read |= names(utility).difference(model.parameters)
            for column in self.read.intersection(quantities(utility)):
                self._readers.setdefault(column, set()).add(key)
            texts = self.setup.alternative(name).attributes.items()
            attributes.append({column for each, text in texts for column in self._amounts(each, self.meaning(text))})
        self._partial |= set.union(*attributes) - set.intersection(*attributes)
        for column in set.union(*attributes):
            self.declared.setdefault(column, set()).add(key)

    def meaning(self, name: str) -> Node:
        return self.grid.words.scope.column(name, name)

    def _amounts(self, name: str, node: Node, is_attribute: bool = True) -> set[str]:
        """A time's parts are times too; the income that divides a cost is not a cost."""
        found = set(quantities(node)) - (self.traits if isinstance(node, Call) else set())
        for column in found - _divisors(node):
            self._named_after[column].add(name)
        if isinstance(node, Call) and any(quantities(node)) and (is_attribute or name not in self.setup.data.traits):
            self.derived[text := to_text(node)] = node
            self._named_after.setdefault(text, set()).add(name)
        return found

    @cached_property
    def falling(self) -> frozenset[str]:
        """Times and costs: marked as such, or named so."""
        marked = {*self.setup.data.less_is_better, *(name for name, note in self.setup.columns.items() if note.kind)}
        own = {word for alternative in self.data.alternatives[:_MOST_NAMED] for word in hint.words(alternative)}

        def is_named_so(name: str) -> bool:
            return bool(hint.kind_of("_".join(word for word in self._words(name) if word not in own)))

        def is_amount(column: str) -> bool:
            return column in self.derived or (self.is_amount(column) and bool({*self.levels(column)[1]} - {0, 1}))

        return frozenset(
            column
            for column, known_as in self._named_after.items()
            if known_as & marked or (any(map(is_named_so, known_as)) and is_amount(column))
        )

    def owners(self, column: str) -> frozenset[str] | None:
        """The utilities that may read it; None for a trait, which any may."""
        everyone, falls = frozenset(self.utilities), column in self.falling
        declared, readers = self.declared.get(column, set()), self._readers.get(column, set())
        if self.data.columns[column].ndim == 2:
            return everyone
        if column in self.traits and not falls:
            return None
        if column in self._partial or not (declared or self._pooled.isdisjoint(hint.words(column))):
            return frozenset()
        if declared:
            return frozenset(declared) if falls or declared != everyone else None
        named = frozenset(key for key, marks in self._marks.items() if marks & set(hint.canonical(self._words(column))))
        if falls:
            return named | readers or (None if column in self.traits else frozenset())
        if hint.hints(column, hint.PERSONAL):
            return None
        is_lone = len(readers) == 1 < len(everyone) and len(self.levels(column)[1]) > 2
        return named or (frozenset(readers) if is_lone and not self._is_personal(column) else None)

    @cached_property
    def _pooled(self) -> set[str]:
        """In wide data, the words that tell apart the alternatives that share a utility."""
        pooled = () if self.setup.data.is_long else self.grid.columns.get(EVERY_OTHER, ())
        spelled = [set(hint.words(name)) for name in pooled]
        return set.union(*spelled) - set.intersection(*spelled) if spelled else set()

    def stem(self, name: str, key: str) -> hint.Words:
        """The same for TRAIN_HE and SM_HE."""
        return tuple(word for word in hint.canonical(self._words(name)) if word not in self._marks[key])

    @cached_property
    def _marks(self) -> dict[str, set[str]]:
        """The words that only one alternative has, in its name or in all of its own columns: SM in SM_TT and SM_CO."""
        found = {}
        for key, alone in self._alone.items():
            own = [column for column in alone if column in self.falling or column in self.declared] or alone
            spelled = [set(hint.canonical(self._words(column))) for column in own]
            common = set.intersection(*spelled) if spelled else set()
            found[key] = set(hint.canonical(hint.words(key))) | {word for word in common if not hint.kind_of(word)}
        return {key: own.difference(*(found[other] for other in found if other != key)) for key, own in found.items()}

    def is_amount(self, column: str) -> bool:
        values = self.data.columns[column]
        return column not in self.setup.data.categorical and (not isinstance(values, Labels) or values.is_amount)

    def levels(self, column: str) -> tuple[Array, list[float | str]]:
        """As `distinct` gives them, leaving out the cells of unavailable alternatives."""
        values = self.data.columns[column]
        values = numeric(values) if self.is_amount(column) else values
        return distinct(values[self.data.available] if values.ndim == 2 else values)

    def _is_personal(self, column: str) -> bool:
        """Whether people make several choices, and it never changes between them."""
        person, positions = self.data.person, self.levels(column)[0]
        if person is None or person.max() + 1 > len(person) / 2:
            return hint.hints(column, hint.CATEGORY)
        return bool((positions == positions[first_in_group(person)][person]).all())

    def joint_owners(self, columns: Iterable[str]) -> frozenset[str] | None:
        """For a formula of these columns."""
        found = [each for each in map(self.owners, columns) if each is not None]
        return frozenset.intersection(*found) if found else None


def _divisors(node: Node) -> set[str]:
    return {name for each in walk(node) if isinstance(each, Call) and each.op == "/" for name in names(each.args[1])}
