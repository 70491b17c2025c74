"""What a learned model reads: the set-up's attributes and traits, as formulas of the file's own columns."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from core.data.choices import ChoiceData
from core.formula import Array, Name, Node, Value, names
from core.models.utility.structure.utilities import Group, resolved_utilities
from core.spec import Setup, Spec
from core.spec.scope import Scope


@dataclass(frozen=True)
class Input:
    name: str
    is_trait: bool
    groups: tuple[Group, ...]  # the alternatives that have it, by formula
    marked_categorical: bool
    less_is_better: bool

    @property
    def columns(self) -> frozenset[str]:
        return frozenset().union(*(names(group.formula) for group in self.groups))

    def read(self, data: ChoiceData) -> Iterator[tuple[Group, Value, Array]]:
        """Each group, its values, and the mask of its cells in use, against which the values broadcast."""
        for group in self.groups:
            used = ~data.stranded[None] if self.is_trait else data.available[group.index]
            yield group, data.evaluator(group.index).value(group.formula), used


def inputs_of(spec: Spec, columns: Collection[str], alternatives: Sequence[str]) -> list[Input]:
    """What the family's learned part reads, attributes first."""
    scope = Scope(spec.setup, columns)
    attributes, traits = attributes_of(spec.setup, scope, alternatives), _traits(spec.setup, scope, alternatives)
    match spec.model.options.family:
        case "reslogit":
            return []
        case "tastenet":
            return traits
        case "l_mnl":  # a network that saw the utilities' columns would take over their coefficients' meaning
            explained = frozenset().union(*(names(g.formula) for g in resolved_utilities(spec, scope, alternatives)))
            return [each for each in (*attributes, *traits) if each.columns.isdisjoint(explained)]
    return [*attributes, *traits]


def attributes_of(setup: Setup, scope: Scope, alternatives: Sequence[str]) -> list[Input]:
    owners: dict[str, dict[str, list[int]]] = {name: {} for name in setup.attribute_names}
    for position, alternative in enumerate(alternatives):
        for name, text in setup.alternative(alternative).attributes.items():
            owners[name].setdefault(text, []).append(position)
    found = []
    for name, texts in owners.items():
        groups = [Group(tuple(own), scope.column(text, f"the attribute {name}")) for text, own in texts.items()]
        known_as = {name, *texts, *(each for group in groups for each in _column(group.formula))}
        categorical, falls = (not known_as.isdisjoint(x) for x in (setup.data.categorical, setup.data.less_is_better))
        found += [Input(name, False, tuple(groups), categorical and not falls, falls)] * bool(groups)
    return found


def _traits(setup: Setup, scope: Scope, alternatives: Sequence[str]) -> list[Input]:
    everyone = tuple(range(len(alternatives)))
    return [
        Input(name, True, (Group(everyone, scope.column(name, "the traits")),), name in setup.data.categorical, False)
        for name in dict.fromkeys(setup.data.traits)
    ]


def _column(formula: Node) -> list[str]:
    return [formula.name] if isinstance(formula, Name) else []
