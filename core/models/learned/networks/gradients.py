"""How one alternative's probability follows a network's features: at a point, along a path, or by DeepLIFT.

Each result is (the ensemble and then each member, situations, features), with features as `flat` orders them.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.fitted import LearnedModel
from core.models.learned.networks.l_mnl import LearningLogit
from core.models.learned.networks.learner import NetworkPredictor
from core.models.learned.networks.network import Network

_BENDS = {"relu", "softplus", "exp", "cos", "clamp"}  # each acts on one number at a time
_NODES = 32  # of the quadrature that averages the slopes of a softmax; one is exact for a product


def network_of(model: LearnedModel) -> Network:
    assert isinstance(model.predictor, NetworkPredictor)
    return model.predictor.network


def flat(features: Features) -> Array:
    """(situations, features): all but availability."""
    return np.hstack([np.moveaxis(each, 1, 0).reshape(each.shape[1], -1) for each in features[:-1]])


def saliency(network: Network, at: Features, j: int) -> Array:
    leaves = _leaves(network, at)
    return _slopes(network, _chances(network, leaves, j), leaves)


def integrated(network: Network, start: Features, end: Features, j: int, steps: int) -> Array:
    """The mean slope on the straight path (Sundararajan and others, 2017).

    Slopes at points miss the jump at each ReLU. The rescale rule over each short step takes the jumps in.
    """

    def point(step: int) -> Features:
        between = (first + step / steps * (last - first) for first, last in zip(start[:-1], end[:-1], strict=True))
        return Features._make([*between, end.available])

    return sum(_rescaled(network, map(point, range(steps + 1)), j, max(_NODES // steps, 6)), np.zeros(())) / steps


def deeplift(network: Network, start: Features, end: Features, j: int) -> Array:
    """The multipliers of the rescale rule (Shrikumar and others, 2017)."""
    return next(_rescaled(network, (start, end), j, _NODES))


def _rescaled(network: Network, points: Iterable[Features], j: int, nodes: int) -> Iterator[Array]:
    """The multipliers from each point to the next."""
    rule = _Rescale(nodes)
    for number, point in enumerate(points):
        leaves = _leaves(network, point)
        with rule:
            chances = _chances(network, leaves, j)
        rule.advance()
        if number:
            yield _slopes(network, chances, leaves)


def _leaves(network: Network, features: Features) -> Features:
    """A batch in which each member has inputs of its own to take slopes on."""
    batch, members = network.batch(features), network.settings.members
    return Features._make(
        [*(each.repeat_interleave(members, 1).requires_grad_() for each in batch[:-1]), batch.available]
    )


def _chances(network: Network, batch: Features, j: int) -> Tensor:
    scores = network(batch)
    scores = torch.cat([scores.mean(dim=1, keepdim=True), *[scores] * (scores.shape[1] > 1)], dim=1)
    return network.offered(scores, batch.available).softmax(dim=0)[j]


def _slopes(network: Network, chances: Tensor, leaves: Features) -> Array:
    def by_member(target: Tensor) -> Array:
        found = torch.autograd.grad(target.sum(), leaves[:-1], retain_graph=True, materialize_grads=True)
        return torch.cat([each.detach().movedim(0, 2).flatten(2) for each in found], dim=-1).numpy()

    # One pass serves all the members, unless they read each other's inputs, as those of L-MNL do.
    if len(chances) > 1 and not isinstance(network, LearningLogit):
        return np.concatenate([by_member(chances[0]).sum(axis=0, keepdims=True), by_member(chances[1:])])
    return np.array([by_member(each).sum(axis=0) for each in chances])


def _quadrature(steps: int) -> list[tuple[float, float]]:
    nodes, weights = np.polynomial.legendre.leggauss(steps)
    return list(zip(((nodes + 1) / 2).tolist(), (weights / 2).tolist(), strict=True))


class _Rescale(TorchFunctionMode):
    """Records each non-linear step of a pass. On the next pass, its slope is the mean slope from there."""

    def __init__(self, nodes: int) -> None:
        super().__init__()
        self._nodes = {"mul": 1, "softmax": nodes}
        self._baseline: list[tuple[tuple[Any, ...], Tensor]] = []
        self._recorded = self._baseline.copy()

    def advance(self) -> None:
        self._baseline, self._recorded = self._recorded, []

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        value = func(*args, **kwargs)
        varying = [isinstance(each, Tensor) and each.requires_grad for each in args]
        if name not in {*_BENDS, *self._nodes} or sum(varying) < 1 + (name == "mul"):
            return value
        held = tuple(each.detach() if varies else each for each, varies in zip(args, varying, strict=True))
        self._recorded.append((held, value.detach()))
        if not self._baseline:
            return value
        before, was = self._baseline.pop(0)
        if name in _BENDS:
            change = args[0].detach() - before[0]
            moved = change.abs() > 1e-9
            stand_in = torch.where(moved, args[0] * ((value.detach() - was) / change.where(moved, 1)), value)
        else:
            stand_in = torch.zeros(())
            for along, weight in _quadrature(self._nodes[name]):
                between = (a + along * (b - a) if v else b for a, b, v in zip(before, args, varying, strict=True))
                stand_in = stand_in + func(*between, **kwargs) * (weight / along)
        return value.detach() + (stand_in - stand_in.detach())
