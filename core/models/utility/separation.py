"""A model taken apart into terms that each read one alternative's inputs, and the links that join them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.quadrature import reaches, rule
from core.formula import Array, Evaluator, addends, names
from core.models.utility.structure.nests import Graph
from core.models.utility.structure.structure import Structure
from core.models.utility.structure.utilities import Group, layers_of

_CACHED = 256  # draws that are worked on side by side


class Link(NamedTuple):
    """From one latent class's terms to its probabilities: utility is Σ term × basis, under a graph of nests."""

    graph: Graph
    basis: Array  # (batches, terms, draws in a batch)
    weights: Array  # (batches, draws in a batch)
    rules: Array  # the first batch of each rule for averaging over draws, and then the end
    reaches: Array  # each rule serves while the second term differs by no more than this between alternatives
    first: int  # the place of its first term
    number: int
    classes: int  # 0 where there are none. Their memberships are the first terms of all

    @property
    def is_nested(self) -> bool:
        return len(self.graph.lambdas) > 1

    @property
    def draws(self) -> int:
        """How many its longest rule has."""
        return int(self.rules[-1] - self.rules[-2]) * self.basis.shape[2]

    @classmethod
    def of(cls, graph: Graph, basis: Array, first: int, number: int, classes: int) -> "Link":
        """From a `basis` of (terms, draws), whose first row is 1."""
        basis = basis[:, np.abs(basis).max(axis=0).argsort()]  # one extreme draw sends its whole batch the slow way
        steepest, rules = np.array([np.inf]), [rule(basis[1:])]
        if len(basis) == 2:
            steepest = reaches(basis[1:]) * graph.lambdas.min()
            rules = [rule(basis[1:], each) for each in range(len(steepest))]
        sizes = [len(each.weights) for each in rules]
        lanes, (points, weights) = math.gcd(*sizes, _CACHED), map(np.hstack, zip(*rules, strict=True))
        batches = np.vstack([np.ones(len(weights)), points]).reshape(len(basis), -1, lanes).swapaxes(0, 1).copy()
        starts = np.cumsum([0, *sizes]) // lanes
        return cls(graph, batches, weights.reshape(-1, lanes), starts, steepest, first, number, classes)

    @classmethod
    def logit(cls, alternatives: int) -> "Link":
        root = Graph(np.array([0, alternatives]), np.arange(alternatives), np.ones(1), np.zeros(alternatives))
        return cls.of(root, np.ones((1, 1)), 0, 0, 0)


@dataclass(frozen=True)
class Separation:
    together: list[frozenset[str]]  # each term is a sum of parts, and no part reads beyond one of these sets
    terms: Callable[[ChoiceData], Array]  # (alternatives, terms, situations)
    links: tuple[Link, ...] = ()  # with none, each term is an ensemble member's utility in a plain logit

    @property
    def is_logit(self) -> bool:
        return not any(link.is_nested or link.classes or link.basis.size > 1 for link in self.links)


def separation(structure: Structure, values: Array, draws: int) -> Separation | None:
    """None for a probit, whose simulator is all of its time, and where draws and data can't be pulled apart."""
    if structure.is_probit:
        return None
    given, drawn, segments = structure.named(values), structure.drawn(draws), structure.segments
    tastes = Evaluator((given | drawn).__getitem__)
    everyone, classes = tuple(range(len(structure.alternatives))), len(segments) * (len(segments) > 1)
    terms, links = [[Group(everyone, each.membership)] for each in segments[:classes]], []
    for number, segment in enumerate(segments):
        layers, tangled = layers_of(segment.utilities, drawn, given)
        if tangled:
            return None
        basis = np.array(np.broadcast_arrays(*map(tastes.numbers, layers)), dtype=float).reshape(len(layers), -1)
        links.append(Link.of(segment.network.at(values), basis, len(terms), number, classes))
        terms += layers.values()

    def evaluated(data: ChoiceData) -> Array:
        found = np.zeros((len(everyone), len(terms), len(data)))
        for number, groups in enumerate(terms):
            for group in groups:
                found[group.index, number] = data.evaluator(group.index, given).numbers(group.formula)
        return found

    together = [names(part) for groups in terms for group in groups for part in addends(group.formula)]
    return Separation(together, evaluated, tuple(links))
