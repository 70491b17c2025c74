"""The graph of nests, checked and flattened into the integer arrays that the kernel reads."""

import graphlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.data.choices import ChoiceData
from core.formula import ONE, ZERO, Array, Call, Name, Node, Number, add, names, negate, parse
from core.models.utility.structure.formulas import Formulas
from core.models.utility.structure.parameters import Parameters, Unknown
from core.models.utility.structure.tastes import Tastes
from core.spec import Model, Nest

LEAST_LAMBDA = 0.01
_LEAST_ALLOCATION = 1e-6
_START_LAMBDA = 0.8  # under 1, or allocations would have no effect at the start


class Graph(NamedTuple):
    """Nests from the bottom up, the root last. A child is an alternative's position, or a nest's after those."""

    starts: Array  # each nest's first edge, and then the end
    children: Array
    lambdas: Array
    log_allocations: Array


@dataclass(frozen=True)
class Branch:
    lambda_: Node
    children: dict[int, Node]  # each with its allocation


class Network:
    def __init__(self, branches: Sequence[Branch], parameters: Sequence[str]) -> None:
        self.is_nested = len(branches) > 1
        self._starts = np.cumsum([0, *(len(branch.children) for branch in branches)], dtype=np.int64)
        self._children = np.array([child for branch in branches for child in branch.children], dtype=np.int64)
        allocations = (allocation for branch in branches for allocation in branch.children.values())
        logs = (ZERO if allocation == ONE else Call("log", allocation) for allocation in allocations)
        self._formulas = Formulas([*(branch.lambda_ for branch in branches), *logs], parameters)
        self.used = self._formulas.used

    def at(self, values: Array) -> Graph:
        numbers, nests = self._formulas.values(values), len(self._starts) - 1
        return Graph(self._starts, self._children, numbers[:nests], numbers[nests:])

    def add_scores(self, values: Array, nest_slopes: Array, scores: Array) -> None:
        if self.used:
            scores[self.used] += self._formulas.slopes(values) @ nest_slopes


def bottom_up(nests: Mapping[str, Nest]) -> list[str]:
    """Raises graphlib.CycleError where a nest lies inside itself."""
    inner = {name: [member for member in nest.members if member in nests] for name, nest in nests.items()}
    return list(graphlib.TopologicalSorter(inner).static_order())


def idle_nests(model: Model, data: ChoiceData) -> tuple[str, ...]:
    """Nests that never offer two members at once, so that their λ has no effect."""
    offered = dict(zip(data.alternatives, data.available, strict=True))
    idle = []
    for name in bottom_up(model.nests):
        members = sum((offered[member] for member in model.nests[name].members), np.zeros(len(data), dtype=int))
        offered[name] = members > 0
        idle += [name] * bool(members.max() < 2)
    return tuple(idle)


def branches(
    model: Model, alternatives: Sequence[str], idle: Collection[str], tastes: Tastes, parameters: Parameters
) -> list[Branch]:
    nests, order = model.nests, bottom_up(model.nests)
    node_of = {name: position for position, name in enumerate([*alternatives, *order])}
    working = {parse(nest.lambda_) for name, nest in nests.items() if name not in idle}
    above: dict[str, list[Node]] = {name: [] for name in order}  # the λ of the nearest working nests
    depth = dict.fromkeys(order, 1)
    made: dict[str, Branch] = {}
    for name in reversed(order):
        written = parse(nests[name].lambda_)
        if written in working:
            lambda_ = tastes.apply(written, Unknown("", "lambda", _START_LAMBDA ** depth[name], LEAST_LAMBDA, 1))
        else:
            lambda_ = ONE
            for held in names(written):
                parameters.report(tastes.own_name(held), Unknown(held, "lambda"), ONE)
        for parent in above[name] if name not in idle else ():
            parameters.keep_nonnegative(add(parent, negate(lambda_)))
        children = {}
        for member, text in nests[name].members.items():
            if (allocation := _allocation(model, member, parse(text), tastes, parameters)) != ZERO:
                children[node_of[member]] = allocation
            if member in nests:
                above[member] += above[name] if name in idle else [lambda_]
                depth[member] = max(depth[member], depth[name] + 1)
        made[name] = Branch(lambda_, children)
    nested = {member for nest in nests.values() for member in nest.members}
    root = Branch(ONE, {node: ONE for name, node in node_of.items() if name not in nested})
    return [*(made[name] for name in order), root]


def _allocation(model: Model, member: str, written: Node, tastes: Tastes, parameters: Parameters) -> Node:
    if isinstance(written, Name):
        homes = sum(member in nest.members for nest in model.nests.values())
        allocation = tastes.apply(written, Unknown("", "allocation", 1 / max(homes, 2)))
    else:
        allocation = tastes.apply(written, Unknown("", "allocation"))
    parameters.keep_nonnegative(add(allocation, Number(-_LEAST_ALLOCATION)))
    return allocation
