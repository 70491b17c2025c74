"""Where parameters may lie: within bounds, and within linear limits such as λ child ≤ λ parent."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.formula import Array


@dataclass(frozen=True)
class Limits:
    lower: Array
    upper: Array
    rows: Array  # rows @ values <= ceilings
    ceilings: Array

    @cached_property
    def _all(self) -> tuple[Array, Array]:
        identity = np.eye(len(self.lower))
        rows = np.vstack([-identity, identity, self.rows])
        ceilings = np.concatenate([-self.lower, self.upper, self.ceilings])
        return rows[np.isfinite(ceilings)], ceilings[np.isfinite(ceilings)]

    def binding(self, values: Array) -> Array:
        """The rows of the limits that these values touch."""
        rows, ceilings = self._all
        return rows[ceilings - rows @ values <= 1e-9 * (np.abs(rows) @ np.abs(values) + np.abs(ceilings))]

    def within_reach(self, values: Array) -> "Limits":
        """For one step. A scale or a share that leaps to its edge tends to stick there, so it goes part of the way."""
        if not len(self.rows) and not (self.lower > 0).any():
            return self
        lower = np.where(self.lower > 0, np.maximum(self.lower, 0.6 * values), self.lower)
        room = self.ceilings - self.rows @ values
        return Limits(lower, self.upper, self.rows, self.ceilings - np.where(room > 0.02, room / 2, 0))

    def holding(self, held: Mapping[int, float]) -> "Limits":
        """With the parameters at these positions kept at these values."""
        lower, upper = self.lower.copy(), self.upper.copy()
        lower[list(held)] = upper[list(held)] = list(held.values())
        return Limits(lower, upper, self.rows, self.ceilings)

    def nearest(self, target: Array, root: Array | None = None) -> Array:
        """The permitted point target + root @ u with the shortest u. It is NaN where there is none."""
        rows, ceilings = self._all
        room = ceilings - rows @ target
        if (room >= 0).all():
            return target
        from scipy.optimize import nnls

        # Least-distance programming through its non-negative dual (Lawson and Hanson).
        root = np.eye(len(target)) if root is None else root
        normals = rows @ root
        lengths = np.linalg.norm(normals, axis=1)
        reach = np.max(-room / lengths)
        system = -np.vstack([normals.T, room / reach]) / lengths
        last = np.eye(len(system))[-1]
        multipliers = nnls(system, last)[0]
        residual = system @ multipliers - last
        if residual[-1] > -1e-14:
            return np.full(len(target), np.nan)
        point = target - root @ residual[:-1] / residual[-1] * reach
        return self._settled(point, rows[multipliers > 0], ceilings[multipliers > 0])

    def _settled(self, point: Array, rows: Array, ceilings: Array) -> Array:
        """Exactly on the limits that stopped it, whatever the rounding."""
        for row, ceiling in zip(rows, ceilings, strict=True):
            last = np.flatnonzero(row)[-1]
            point[last] = 0
            point[last] = (ceiling - row @ point) / row[last] + 0.0
        return np.clip(point, self.lower, self.upper)
