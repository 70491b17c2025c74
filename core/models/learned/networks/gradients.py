"""How one alternative's probability follows a network's features: at a point, along a path, or by DeepLIFT.

Each result is (the ensemble and then each member, situations, features), with features as `flat` orders them.
Of the alternatives' own features, it has those of the `kept` ones.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from core.data.choices import ALL, Index
from core.formula import Array
from core.models.learned.encoder import Features
from core.models.learned.fitted import LearnedModel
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


def saliency(network: Network, at: Features, j: int, kept: Index) -> Array:
    leaves = _leaves(network, at)
    return _flattened(_slopes(_chances(network, leaves, j), leaves, kept))


def integrated(network: Network, start: Features, end: Features, j: int, steps: int, kept: Index) -> Array:
    """The mean slope on the straight path (Sundararajan and others, 2017).

    Slopes at points miss the jump at each ReLU. The rescale rule over each short step takes the jumps in. With just
    one step, these are DeepLIFT's multipliers (Shrikumar and others, 2017).
    """
    rule, total = _Rescale(max(_NODES // steps, 6)), list[Tensor]()
    for step in range(steps + 1):
        between = (first + step / steps * (last - first) for first, last in zip(start[:-1], end[:-1], strict=True))
        leaves = _leaves(network, Features._make([*between, end.available]))
        with rule:
            chances = _chances(network, leaves, j)
        rule.advance()
        if step:
            found = _slopes(chances, leaves, kept)
            total = [a.add_(b) for a, b in zip(total, found, strict=True)] if total else [x.clone() for x in found]
    return _flattened(total) / steps


def _leaves(network: Network, features: Features) -> Features:
    """A batch in which each member has inputs of its own to take slopes on."""
    batch, members = network.batch(features), network.settings.members
    return Features._make(
        [*(each.expand(-1, members, *each.shape[2:]).requires_grad_() for each in batch[:-1]), batch.available]
    )


def _chances(network: Network, batch: Features, j: int) -> Tensor:
    scores = network(batch)
    scores = torch.cat([scores.mean(dim=1, keepdim=True), *[scores] * (scores.shape[1] > 1)], dim=1)
    return network.offered(scores, batch.available).softmax(dim=0)[j]


def _slopes(chances: Tensor, leaves: Features, kept: Index) -> list[Tensor]:
    """The ensemble's on each leaf, and then any members': (owners, 1 or members, features, situations)."""

    def by_member(target: Tensor) -> list[Tensor]:
        found = torch.autograd.grad(target.sum(), leaves[:-1], retain_graph=True, materialize_grads=True)
        with_features = (each if each.ndim == 4 else each[..., None] for each in found)
        return [each.detach()[kept if len(each) > 1 else ALL].mT for each in with_features]

    whole = [each.sum(dim=1, keepdim=True) for each in by_member(chances[0])]
    return whole + by_member(chances[1:]) if len(chances) > 1 else whole


def _flattened(slopes: list[Tensor]) -> Array:
    leaves = len(Features._fields) - 1
    by_leaf = (torch.cat(slopes[number::leaves], dim=1) for number in range(leaves))
    return torch.cat([each.movedim(0, 1).flatten(1, 2) for each in by_leaf], dim=1).mT.numpy()


class _WithSlope(torch.autograd.Function):
    """Gives `value`, as if it followed `x` with this slope."""

    @staticmethod
    def forward(context: Any, x: Tensor, value: Tensor, slope: Tensor) -> Tensor:
        context.slope = slope
        return value

    @staticmethod
    def backward(context: Any, *above: Tensor) -> tuple[Tensor, None, None]:
        return above[0] * context.slope, None, None


@cache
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
        if name == "relu":  # by far the commonest, and it needs no care where nothing moves
            slope = (value.detach() + was).div_((held[0].abs() + before[0].abs()).add_(1e-300))
            return _WithSlope.apply(args[0], value.detach(), slope)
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
