"""Newton steps to a resample's optimum. It only weighs each unit anew, so its slope is a sum of known scores.

The likelihood is nearly even in a small spread s, and so quadratic in s² and not in s. Only the unevenness of the
draws adds a term in s itself, the tilt.
"""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.blocks import Block
from core.estimation.likelihood import Evaluation, Likelihood
from core.estimation.limits import Limits
from core.estimation.optimiser import Quadratic, climb
from core.estimation.pool import each
from core.formula import Array
from core.models.utility.fitted import UtilityModel
from core.models.utility.structure.formulas import Formulas
from core.results import Progress

_SMALL = 25  # a spread's distance from 0, in standard errors
_NUDGE, _CLOSE, _FAR = 1e-2, 0.03, 2  # standard errors of its square


class Steps:
    def __init__(self, model: UtilityModel, data: ChoiceData, progress: Progress) -> None:
        estimates, structure = model.estimates, model.structure()
        self._data, self._limits, self._progress = data, structure.limits, progress
        self._parts = model.assembly(data).likelihood(progress).parts
        self._table = Formulas([formula for _, formula in structure.reported.values()], estimates.names)
        self._first = np.concatenate([_heaviest(part.block) for part in self._parts])
        self._values, self._small = model.restart, _small_spreads(model)
        self._centre = self._squared(self._values)
        self._scores, self._tilts = self._parted(self._values)
        self._covariance, self._errors = estimates.covariance, estimates.errors()
        self._bends = np.zeros((len(self._values), len(self._small)))
        if self._small:
            self._covariance = _inverse(self._curvature(_inverse(estimates.covariance)))
            self._errors[self._small] = np.sqrt(np.diag(self._covariance))[self._small]
            self._bends = np.column_stack([self._bend(at) for at in self._small])

    def reported(self, resample: ChoiceData, steps: int) -> Array:
        values = next(islice(self._path(self._times(resample)), steps - 1, None))
        return self._table.values(self._limits.nearest(values))

    def moves(self, resample: ChoiceData) -> Iterator[Array]:
        """The second step, the third and so on, in standard errors."""
        return (move / self._errors for move in self._moves(self._times(resample)))

    def _moves(self, times: Array) -> Iterator[Array]:
        return (after - before for before, after in pairwise(map(self._squared, self._path(times))))

    def _path(self, times: Array) -> Iterator[Array]:
        """Where each step ends. Only the later ones evaluate the likelihood. One that is past a limit never settles."""
        small, values, tilts = self._small, self._values, self._tilts @ times
        aim = self._centre + self._covariance @ (self._scores @ times)
        aim += self._bends @ (np.maximum(aim, 0) - self._centre)[small] ** 2
        while True:
            yield (values := self._peak(aim, tilts, values))
            slopes, spreads = self._scores_at(self._limits.nearest(values)) @ times, values[small]
            # What slope is left in a spread is put down to its square, but close to 0, where it can only be tilt.
            in_squares = slopes[small] * spreads / (spreads**2 + _CLOSE * self._errors[small]) / 2
            tilts, slopes[small] = tilts + slopes[small] - 2 * spreads * in_squares, in_squares
            aim = aim + self._covariance @ slopes

    def _bend(self, at: int) -> Array:
        """What a step misses grows as the square of its move. It is measured on weights that raise this spread."""
        pulls, move = self._covariance[at] @ self._scores, _FAR * self._errors[at]
        return next(self._moves(1 + (move - pulls.sum()) * pulls / (pulls @ pulls))) / move**2

    def _peak(self, aim: Array, tilts: Array, start: Array) -> Array:
        if small := self._small:
            profile = _Profile(aim[small], np.linalg.inv(self._covariance[np.ix_(small, small)]), tilts)
            spreads = profile.peak(start[small])
            aim = aim - self._covariance[:, small] @ profile.pull(spreads)
            aim[small] = spreads
        return aim

    def _squared(self, values: Array) -> Array:
        squared = values.copy()
        squared[self._small] **= 2
        return squared

    def _parted(self, values: Array) -> tuple[Array, Array]:
        """The scores, with those of small spreads in their squares; and the tilts that are then left over."""
        scores = self._scores_at(values)
        tilts = np.empty((len(self._small), scores.shape[1]))
        for row, at in enumerate(self._small):
            mirrored = self._scores_at(np.where(np.arange(len(values)) == at, -values, values))[at]
            tilts[row], scores[at] = (scores[at] + mirrored) / 2, (scores[at] - mirrored) / (4 * values[at])
        return scores, tilts

    def _curvature(self, known: Array) -> Array:
        """The fit's own, with the rows of small spreads worked out anew in their squares."""
        for at in self._small:
            nudge, moved = _NUDGE / np.linalg.norm(self._scores[at]), self._values.copy()
            moved[at] = np.copysign(np.sqrt(moved[at] ** 2 + nudge), moved[at])
            known[at] = known[:, at] = (self._scores - self._parted(moved)[0]).sum(axis=1) / nudge
        return known

    def _scores_at(self, values: Array) -> Array:
        """(parameters, units), weighted."""
        found = each(lambda part: part.contributions(values)[1] * part.block.weight, self._parts, self._progress)
        return np.hstack(found)

    def _times(self, resample: ChoiceData) -> Array:
        """How often each unit was drawn."""
        weight = self._data.weight
        drawn = np.bincount(_places(resample), resample.weight, len(weight))
        return (drawn / np.where(weight > 0, weight, 1))[self._first]


class _Profile(Likelihood):
    """In the small spreads, with all else at its best. The squares that it `wants` may be negative."""

    newton = True

    def __init__(self, wants: Array, curvature: Array, tilts: Array) -> None:
        self._wants, self._curvature, self._tilts = wants, curvature, tilts

    def __call__(self, values: Array, informed: bool = False) -> Evaluation:
        pull = self.pull(values)
        value = self._tilts @ values + pull @ (values**2 - self._wants) / 2
        information = 4 * np.outer(values, values) * self._curvature - 2 * np.diag(pull)
        return Evaluation(value, self._tilts + 2 * values * pull, information)

    def pull(self, spreads: Array) -> Array:
        return self._curvature @ (self._wants - spreads**2)

    def peak(self, start: Array) -> Array:
        free = np.full(len(start), np.inf)
        return climb(self, start, Limits(-free, free, np.empty((0, len(start))), np.empty(0)), 1e-9).values


def _small_spreads(model: UtilityModel) -> list[int]:
    """Of those whose sign means nothing. It does mean something where a later coefficient shares the draws."""
    unknowns, shared = model.structure().unknowns.values(), model.spec.model.options.correlated[:-1]
    distances = np.abs(model.estimates.values) / model.estimates.errors(robust=False)
    return [
        at
        for at, one in enumerate(unknowns)
        if one.role == "spread" and one.lower <= 0 and one.origin not in shared and distances[at] < _SMALL
    ]


def _inverse(matrix: Array) -> Array:
    root = Quadratic(matrix).root()
    return root @ root.T


def _heaviest(block: Block) -> Array:
    """One situation of each unit. Not simply the first, whose count may be 0."""
    units = np.repeat(np.arange(block.units), np.diff(block.starts))
    return _places(block.data)[np.lexsort((-block.data.weight, units))[block.starts[:-1]]]


def _places(data: ChoiceData) -> Array:
    assert data.places is not None
    return data.places
