"""Utility formulas in the file's own columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from core.formula import ONE, ZERO, Array, Node, separate
from core.results import InputError, Problem
from core.results.problem import Problems
from core.results.words import listing
from core.spec import EVERY_OTHER, Spec
from core.spec.scope import Scope


@dataclass(frozen=True)
class Group:
    """Alternatives that share a formula, which is then evaluated once across them."""

    positions: tuple[int, ...]
    formula: Node

    @property
    def index(self) -> slice | Array:
        return self.index_of(self.positions)

    @staticmethod
    def index_of(positions: tuple[int, ...]) -> slice | Array:
        """A slice where possible, since that copies nothing."""
        in_a_run = positions[-1] - positions[0] + 1 == len(positions)
        return slice(positions[0], positions[-1] + 1) if in_a_run else np.array(positions)


def layers_of(
    utilities: Sequence[Group], draws: Collection[str], parameters: Collection[str]
) -> tuple[dict[Node, list[Group]], list[Group]]:
    """What multiplies each function of the draws, 1 first; and what is left where draws and data are tangled."""
    layers: dict[Node, list[Group]] = {ONE: []}
    tangled = []
    for group in utilities:
        terms, rest = separate(group.formula, set(draws), set(parameters))
        for factor, data in terms.items():
            layers.setdefault(factor, []).append(Group(group.positions, data))
        if rest != ZERO:
            tangled.append(Group(group.positions, rest))
    return layers, tangled


def by_owner(spec: Spec, alternatives: Sequence[str]) -> dict[str, list[int]]:
    """The alternatives' positions, by whose attributes and utility they have: their own, or those of "*"."""
    owners: dict[str, list[int]] = {}
    for position, name in enumerate(alternatives):
        own = name in spec.setup.alternatives or name in spec.model.utilities
        owners.setdefault(name if own else EVERY_OTHER, []).append(position)
    return owners


def resolved_utilities(spec: Spec, scope: Scope, alternatives: Sequence[str]) -> list[Group]:
    model, owners, problems = spec.model, by_owner(spec, alternatives), Problems()
    if lacking := [name for name in owners if not (model.utility(name) or "").strip()]:
        problems.append(Problem(f"No utility is given for {listing(lacking)}.", 'Give one; "0" will do for a base.'))
    groups: dict[Node, list[int]] = {}
    for name, positions in owners.items():
        with problems.gathering():
            place = "the shared utility" if name == EVERY_OTHER else f"the utility of {name}"
            formula = scope.resolve((model.utility(name) or "").strip() or "0", place, name, model.parameters)
            groups.setdefault(formula, []).extend(positions)
    if problems:
        raise InputError(*problems)
    return [Group(tuple(sorted(positions)), formula) for formula, positions in groups.items()]
