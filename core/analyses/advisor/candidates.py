"""The systematic sweep: every term that the advisor would be willing to propose."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice

from core.analyses.advisor.factors import Factor, all_factors, plain_factors
from core.analyses.advisor.variables import Variable
from core.spec.terms import Grid

_MOST_PAIRED = 6  # utilities, of which every two may share a trait's coefficient
_MOST_PARTNERS = 40  # traits' factors that are tried in every interaction
_MOST_NESTED = 8


@dataclass(frozen=True)
class Candidate:
    """One coefficient on the product of some factors in some utilities; without factors, a nest of those."""

    keys: tuple[str, ...]
    factors: tuple[Factor, ...] = ()
    # How many others the learned model picked it from, which the test must allow for too.
    picked_from: int = field(default=0, compare=False)

    @property
    def columns(self) -> frozenset[str]:
        return frozenset().union(*(factor.variable.columns for factor in self.factors))

    @property
    def doubt(self) -> float:
        """The part of its test statistic that is put down to luck. A contrived term has more rivals to be lucky."""
        if not self.factors:  # a nest can stand in for many a missing term, so those come first
            return 15.0
        is_step = any(each.form == "over" and not each.variable.levels for each in self.factors)
        is_pooled = len(self.keys) > 1 and all(each.variable.is_trait for each in self.factors)
        is_bent = any(each.form != "linear" and len(each.levels) != 1 for each in self.factors)
        return (4.0 if self.factors[1:] else 3.0 * is_bent) + 3 * (is_step + is_pooled + bool(self.picked_from))

    @property
    def main_effects(self) -> list["Candidate"]:
        """Of an interaction. A trait's must differ between utilities."""
        return [
            Candidate(keys, (factor,))
            for factor in (self.factors if self.factors[1:] else ())
            for keys in ([(key,) for key in self.keys] if factor.variable.is_trait else [self.keys])
        ]


class Sweep:
    def __init__(self, variables: Sequence[Variable], grid: Grid, declared: Collection[str]) -> None:
        """If any traits are `declared`, another interacts only once it has come in by itself."""
        self._grid = grid
        self._keys = keys = [key for key, served in grid.columns.items() if served]
        self._places = [(key,) for key in keys] if len(keys) > 1 else []
        self._traits = [each for each in variables if each.is_trait]
        self._attributes = [each for each in variables if not each.is_trait]
        # Every trait has its first factor tried before any has its second.
        trusted = [each for each in self._traits if each.name in declared or not declared]
        ranked = [(rank > 0, factor) for each in trusted for rank, factor in enumerate(plain_factors(each))]
        self._partners = [factor for _, factor in sorted(ranked, key=lambda each: each[0])][:_MOST_PARTNERS]

    def first(self) -> Iterator[Candidate]:
        pairs = list(combinations(self._keys, 2)) if 4 <= len(self._keys) <= _MOST_PAIRED else []
        pairs = pairs[:3] if len(self._keys) == 4 else pairs  # the other two would say the same
        for trait in self._traits:
            yield from (Candidate(keys, (each,)) for each in all_factors(trait) for keys in (*self._places, *pairs))
        for attribute in self._attributes:
            yield from (Candidate(tuple(attribute.nodes), (each,)) for each in all_factors(attribute))
            for factor in islice(plain_factors(attribute), _MOST_PAIRED):
                yield from self.interactions(factor)
        for factor in self._partners:
            yield from self.interactions(factor)
        yield from self._nests()

    def interactions(self, factor: Factor) -> Iterator[Candidate]:
        """Of one factor, with the plain ones of every other variable."""
        variable = factor.variable
        for other in (each for each in self._partners if each.variable.columns.isdisjoint(variable.columns)):
            if variable.is_trait:
                yield from (joined(keys, factor, other) for keys in self._places)
            else:
                yield joined(tuple(variable.nodes), factor, other)
        for attribute in (each for each in self._attributes if each.columns.isdisjoint(variable.columns)):
            if variable.is_trait or attribute.nodes.keys() == variable.nodes.keys():
                yield joined(tuple(attribute.nodes), factor, next(plain_factors(attribute)))

    def _nests(self) -> Iterator[Candidate]:
        nested = {member for nest in self._grid.model.nests.values() for member in nest.members}
        free = [key for key in self._keys if self._grid.columns[key] == (key,) and key not in nested]
        for size in range(2, min(len(free), len(self._grid.words.alternatives) - 1) + 1):
            if len(free) <= _MOST_NESTED or size == 2:
                yield from map(Candidate, combinations(free, size))


def joined(keys: tuple[str, ...], *factors: Factor, picked_from: int = 0) -> Candidate:
    """In one order, which is how it is written: an attribute first, a condition last."""
    ordered = sorted(factors, key=lambda each: (each.variable.is_trait, each.is_switch, each.variable.name))
    return Candidate(keys, tuple(ordered), picked_from)
