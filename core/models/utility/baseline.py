"""The plain logit inside a model. It shows what the data can identify, and gives every family its start."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.identification import dependent_sets
from core.estimation.optimiser import Climb, Quadratic, climb
from core.estimation.pool import each
from core.formula import Array, derivative, names
from core.models.utility.assembly import Assembly
from core.models.utility.kernels.design import scores_of, utilities_of
from core.models.utility.kernels.logit import LogitPart
from core.models.utility.simpler import plain_logit
from core.models.utility.structure.structure import Structure
from core.results import InputError, Progress
from core.spec import Spec

TOLERANCE = 1e-9
_ROUGH = 1.0
_OTHER_STARTS = (-0.1, 0.1, 1.0, -1.0)
_MAGNITUDES = (0, 1, 1e2, 1e4, 1e-2, 1e-4, -1e-2, -1e-4)  # a rate or a range follows its column's units


class Baseline:
    def __init__(self, spec: Spec, data: ChoiceData, progress: Progress) -> None:
        self.data, self._progress = data, progress
        self.structure = Structure(spec.but(model=plain_logit(spec.model)), data.columns, data.alternatives)
        self.likelihood = Assembly(self.structure, data, 0, 0).likelihood(progress)
        self.parts = [part for part in self.likelihood.parts if isinstance(part, LogitPart)]
        self.curved = self.parts[0].design.plan.curved
        self.likelihood.exact = not self.curved
        self._classes = spec.model.classes

    def spread(self, values: Array) -> tuple[Array, Array]:
        """At equal shares: the information, and each parameter's raw mean square, to judge it against."""

        def work(part: LogitPart) -> Array:
            return np.array(part.spread(part.design.at(values), _equal_shares(part)))

        squares, means = sum(each(work, self.parts, self._progress), np.zeros((2, 1, 1)))
        return np.nan_to_num(squares) - np.nan_to_num(means), np.diag(squares)

    @cached_property
    def first_spread(self) -> tuple[Array, Array]:
        return self.spread(self.structure.start({}))

    def spread_at(self, values: Array) -> tuple[Array, Array]:
        return self.spread(values) if self.curved else self.first_spread

    def margins(self, values: Array, step: Array) -> Array:
        """How a step from these values changes the chosen utility's lead over each available alternative."""

        def work(part: LogitPart) -> Array:
            terms = part.design.at(values)
            slopes = terms._replace(values=terms.slopes, coefficients=np.append(step, 0))
            changes = utilities_of(slopes, len(part.block.available))
            return (changes[part.block.chosen, np.arange(changes.shape[1])] - changes) * part.block.available

        return np.hstack(each(work, self.parts, self._progress))

    def partners(self, name: str) -> set[str]:
        """The parameters on which its effect depends."""
        slopes = (derivative(group.formula, name) for group in self.structure.groups)
        return {other for slope in slopes for other in names(slope)}.intersection(self.structure.names)

    @cached_property
    def inner(self) -> list[str]:
        """The parameters inside a power, an exponential or a divisor."""
        return [name for name in self.curved if name in self.partners(name)]

    def solve(self, report: Callable[[float], None]) -> Climb:
        best, limits = None, self.structure.limits.holding(self._scales())
        for start in self._starts():
            reached = climb(self.likelihood, limits.nearest(start), limits, TOLERANCE, report=report)
            best = reached if best is None or reached.at.value > best.at.value else best
            if best is reached and self._is_settled(reached):
                break
        if best is None or not best.at.is_finite:
            cause = "The utilities have no value at the parameters' starting values."
            raise InputError.of(cause, "Give a start to each parameter that is inside a log, a power or a divisor.")
        return best

    def _scales(self) -> dict[int, float]:
        """Factors that only one class's fixed value identifies. Left free, they and their partners take any sign."""
        structure, declared = self.structure, self.structure.spec.model.parameters
        copies = ((name, declared.get(f"{name}_{each}")) for name in self.curved for each in self._classes)
        fixed = {structure.names.index(name): copy.fixed for name, copy in copies if copy and copy.fixed}
        tied = dependent_sets(self.spread(structure.start(dict.fromkeys(self.curved, 1.0)))[0]) if fixed else []
        return {at: fixed[at] for members in tied for at in sorted(fixed.keys() & members)[-1:]}

    def _is_settled(self, reached: Climb) -> bool:
        if not self.curved or not reached.at.is_finite:
            return reached.at.is_finite
        # A product of parameters can stall where one factor is 0 and the other runs away.
        scale = np.sqrt(np.diag(reached.curvature))
        telling = scale.all() and np.linalg.eigvalsh(reached.curvature / np.outer(scale, scale))[0] > 1e-6
        return reached.gap < 1e-6 and bool(telling)

    def _starts(self) -> Iterator[Array]:
        structure = self.structure
        if not self.curved:  # there is one optimum, so the start is ours to choose
            yield self._levelled(structure.start(dict.fromkeys(structure.names, 0.0)))
            return
        unset = [name for name in self.curved if structure.unknowns[name].start is None]
        if inner := [name for name in unset if name in self.inner]:
            yield max((self._held_at(inner, size) for size in _MAGNITUDES), key=lambda each: each.at.value).values
        yield structure.start({})
        for value in _OTHER_STARTS:
            yield structure.start(dict.fromkeys(unset or self.curved, value))

    def _held_at(self, inner: list[str], value: float) -> Climb:
        """The best that the others can do, while these have this value."""
        structure = self.structure
        start = structure.start(dict.fromkeys(inner, value))
        limits = structure.limits.holding({at: start[at] for at in map(structure.names.index, inner)})
        return climb(self.likelihood, start, limits, _ROUGH)

    def _levelled(self, values: Array) -> Array:
        """Where utilities are as nearly equal as they can be, whatever fixed terms they have."""

        def work(part: LogitPart) -> Array:
            terms, even = part.design.at(values), _equal_shares(part)
            utilities = utilities_of(terms, len(even))
            return scores_of(terms, even * ((even * utilities).sum(axis=0) - utilities)) @ part.block.weight

        if not values.any() and not self.parts[0].design.plan.has_offset:
            return values
        pull = sum(each(work, self.parts, self._progress), np.zeros(len(values)))
        return values + Quadratic(self.first_spread[0]).step(values, pull, self.structure.limits)


def _equal_shares(part: LogitPart) -> Array:
    return part.block.available / part.block.available.sum(axis=0)
