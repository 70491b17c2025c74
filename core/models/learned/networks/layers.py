"""Linear layers, and sums of them that are described first and worked out afterwards.

Tensors are (alternatives, members, situations, features), with 1 on either of the first axes for what all share.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from core.data.choices import ALL
from core.formula import Array
from core.models.learned.kernels.fused import Part, Program, tiled


class Dense(nn.Module):
    """A linear layer for each owner and member. A weight with a sign of 1 or -1 can never take the other."""

    signs: Tensor | None

    def __init__(self, weight: Tensor, bias: Tensor | None, signs: Tensor | None) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)
        self.bias = None if bias is None else nn.Parameter(bias)
        self.register_buffer("signs", signs, persistent=False)

    def forward(self, x: Tensor, members: slice = ALL) -> Tensor:
        """Once it is trained, it can be that of just one of the `members`."""
        if self.weight.requires_grad:
            weight = self.signed()
            product = x @ weight if len(x) == len(weight) else torch.einsum("jmbi,jmio->jmbo", x, weight)
        else:  # with situations innermost in memory, narrow layers are twice as fast
            product = (self._final[:, members] @ x.mT).mT
        return product if self.bias is None else product.add_(self.bias if members == ALL else self.bias[:, members])

    def of(self, below: "Tensor | Sum") -> "Sum":
        return Sum(((self, below),))

    def signed(self) -> Tensor:
        if self.signs is None:
            return self.weight
        return torch.where(self.signs == 0, self.weight, self.signs * self.weight.abs())

    @cached_property
    def _final(self) -> Tensor:
        """(owners, members, outputs, inputs), once training is over."""
        return self.signed().mT.contiguous()

    @cached_property
    def tiled(self) -> Array:
        return tiled(self._final.numpy(), 0 if self.bias is None else self.bias[:, :, 0].numpy())


class Layers(nn.ModuleList):
    def __iter__(self) -> Iterator[Dense]:
        return cast(Iterator[Dense], super().__iter__())


@dataclass(frozen=True, eq=False)
class Sum:
    """Layers whose outputs add up. Each reads a tensor as it is, or another sum through a ReLU."""

    terms: tuple[tuple[Dense, "Tensor | Sum"], ...]

    def __add__(self, other: "Sum") -> "Sum":
        return Sum(self.terms + other.terms)

    @property
    def needs_slopes(self) -> bool:
        return any(
            layer.weight.requires_grad or (below.needs_slopes if isinstance(below, Sum) else below.requires_grad)
            for layer, below in self.terms
        )

    def fused(self, members: slice = ALL, rectified: bool = False, mixing: Array | None = None) -> Tensor:
        """Its value for these members, in one compiled pass.

        `mixing` is (corners, mixtures). The situations then come in sets of corners, each set takes an owner's place,
        and the result is for these weighted sums of its corners. A first layer is linear, so it reads only those.
        """
        fusion = _Fusion(Program(), members, mixing)
        return torch.from_numpy(fusion.program.run(fusion.add(self, rectified), self.terms[0][0].weight.shape[-1])).mT


@dataclass(frozen=True, eq=False)
class _Fusion:
    """Writes sums into a program. As closures these would form a cycle, and hold its inputs until it was collected."""

    program: Program
    members: slice
    mixing: Array | None

    def add(self, total: Sum, rectified: bool) -> Part:
        return self.program.add([self._product(*term) for term in total.terms], rectified)

    def _product(self, layer: Dense, below: Tensor | Sum) -> tuple[Array, Part]:
        if isinstance(below, Sum):
            return self._own(layer.tiled), self.add(below, True)
        if (mixing := self.mixing) is not None:
            corners = layer.of(below).fused(self.members)[0].unflatten(1, (-1, len(mixing))).transpose(0, 1)
            return tiled(corners.mT.numpy()), self.program.read(id(mixing), mixing[None, None])
        return self._own(layer.tiled), self.program.read(id(below), self._own(below.mT.numpy()))

    def _own(self, values: Array) -> Array:
        return values[:, self.members] if values.shape[1] > 1 else values


def through(layers: Iterable[Dense], below: Tensor | Sum) -> Sum:
    """These layers, each reading the one before."""
    for layer in layers:
        below = layer.of(below)
    assert isinstance(below, Sum)
    return below


def joined(*parts: Tensor) -> Tensor:
    """Their features side by side. Situations that were innermost in memory stay so."""
    shape = np.max([each.shape[:2] for each in parts], axis=0).tolist()
    whole = [each.expand(*shape, -1, -1) for each in parts]
    if any(each.stride(-1) > 1 for each in parts):
        return torch.cat([each.mT for each in whole], dim=-2).mT
    return torch.cat(whole, dim=-1)
