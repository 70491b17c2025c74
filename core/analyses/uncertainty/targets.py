"""At other values of its parameters, a calibrated model would have had other constants, and the same shares today."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel, Parametric
from core.results import Progress
from core.study.scenarios.world import World

_NUDGE = 1e-4  # of utility
_MOST_NUDGED = 12  # constants; more are taken to act as a plain logit's do


class Targets:
    def __init__(self, model: Parametric, today: ChoiceData, points: Array, progress: Progress) -> None:
        """Finds how the constants move at each point, to first order."""
        self._names, self._progress = list(model.offsets), progress
        own, response = [today.alternatives.index(name) for name in self._names], self._response(World(model, today))
        shares = np.array([today.shares(each) for each in model.probabilities_at(today, points)])
        slopes = np.array([today.shares(response(move)) for move in np.eye(len(own))])
        self._moves = np.linalg.lstsq(slopes[:, own].T, (shares[0] - shares)[:, own].T)[0].T  # (points, constants)

    def held(self, world: World, probabilities: Iterable[Array]) -> Iterator[Array]:
        """The world's probabilities at each point, once the constants have moved."""
        response = self._response(world)
        return (each + response(move) for each, move in zip(probabilities, self._moves, strict=True))

    def shifts(self, world: World) -> Array:
        """(points, alternatives): what is added to each utility."""
        return self._moves @ self._owners(world)

    def _owners(self, world: World) -> Array:
        """(constants, alternatives). A new alternative has the constant of the one that it copies."""
        return 1.0 * np.equal.outer(self._names, [world.like.get(name, name) for name in world.data.codes])

    def _response(self, world: World) -> Callable[[Array], Array]:
        """The change in the probabilities, for a small move of the constants."""
        data, owners, usual = world.data, self._owners(world), world.model.probabilities(world.data)
        if len(owners) > _MOST_NUDGED:
            return lambda move: usual * ((move @ owners)[:, None] - move @ owners @ usual)
        slopes = []
        for own in owners:
            self._progress.check()
            slopes.append((_nudged(world.model, data, own).probabilities(data) - usual) / _NUDGE)
        return lambda move: np.tensordot(move, slopes, 1)


def _nudged(model: FittedModel, data: ChoiceData, own: Array) -> FittedModel:
    moved = {name: model.offsets[name] + _NUDGE for name, is_own in zip(data.codes, own, strict=True) if is_own}
    return model.restated(model.spec, offsets={**model.offsets, **moved})
