"""Minimises a logit's mean loss plus a penalty, by proximal Newton steps."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.formula import Array
from core.models.utility.sparse.kernels import descended, residuals_of
from core.models.utility.sparse.variables import Variables

_MOST_STEPS = 100
_DAMPING = 1e-12  # keeps a step finite where a fold says nothing of a parameter
_SLOW = 0.1  # an old Hessian serves while each step leaves less than this share of the gain


@dataclass(frozen=True, eq=False)
class Penalised:
    """Variables with their penalties. It works in z, each parameter times its variable's spread."""

    variables: Variables
    spreads: Array
    groups: Array  # each parameter's; the members of one are neighbours
    prices: Array  # of each parameter's group: the root of its size, or 0 if it is exempt

    @classmethod
    def of(
        cls, variables: Variables, weight: Array, penalised: Collection[str], keys: Mapping[str, Hashable]
    ) -> "Penalised":
        """It leaves out what sways no choice."""
        exempt = ~np.isin(variables.names, list(penalised))
        spreads, numbers = variables.spreads(weight, exempt), dict[Hashable, int]()
        owners = [(name, "exempt") if free else keys[name] for name, free in zip(variables.names, exempt, strict=True)]
        groups = np.array([numbers.setdefault(key, len(numbers)) for key in owners])
        order = np.argsort(groups, kind="stable")
        order = order[spreads[order] > 0]
        prices = np.sqrt(np.bincount(groups[order])[groups[order]]) * ~exempt[order]
        return cls(variables.only(order), spreads[order], groups[order], prices)

    def only(self, mask: Array) -> "Penalised":
        variables = self.variables.only(np.flatnonzero(mask))
        return replace(
            self, variables=variables, **{k: getattr(self, k)[mask] for k in ("spreads", "groups", "prices")}
        )

    @cached_property
    def bounds(self) -> Array:
        return self.variables.bounds * self.spreads

    def norms(self, values: Array) -> Array:
        """For each parameter, the length of its whole group."""
        return np.sqrt(np.bincount(self.groups, values * values))[self.groups]

    def cost(self, z: Array) -> float:
        return float(self.norms(z) @ np.divide(1, self.prices, np.zeros(len(z)), where=self.prices > 0))

    def thresholds(self, residuals: Array) -> Array:
        """The lasso penalty under which each parameter's group would leave 0."""
        pull = self.variables.products(residuals) / self.spreads
        pull = np.where(np.where(pull < 0, *self.bounds) == 0, 0, pull)  # a bound at 0 stops it
        return np.divide(self.norms(pull), self.prices, np.full(len(pull), np.inf), where=self.prices > 0)


class Descent:
    """One fit as it follows a path. It moves only the watched parameters, and keeps their Hessian while that serves."""

    def __init__(self, whole: Penalised, weight: Array, tolerance: float) -> None:
        """`tolerance` is in log-likelihood."""
        self._whole, self._weight, self._tolerance = whole, weight / weight.sum(), tolerance / weight.sum()
        self.z = np.clip(0, *whole.bounds)
        self.watch(whole.prices == 0)

    def watch(self, watched: Array) -> None:
        self.watched, self._part = watched, self._whole.only(watched)
        self._hessian: Array | None = None
        self._move(self.z[watched], *self._predicted(self.z[watched]))

    def solve(self, lasso: float, ridge: float, free: Array | None = None) -> None:
        """The watched parameters that are not `free` are 0."""
        part, z = self._part, self.z[self.watched]
        moving = np.ones(len(z), dtype=bool) if free is None else free[self.watched]
        if z[~moving].any():
            self._move(z * moving, *self._predicted(z * moving))
        ridges, earlier = ridge * (part.prices > 0), np.inf

        def penalty(z: Array) -> float:
            return (lasso and lasso * part.cost(z)) + ridges @ (z * z) / 2

        for _ in range(_MOST_STEPS):
            z, is_fresh = self.z[self.watched], self._hessian is None
            step = self._step(z, lasso, ridges, moving)
            now = penalty(z)
            gain = self._pull @ step + now - penalty(z + step)
            if gain <= self._tolerance:
                return
            now += self.losses @ self._weight
            for length in 0.5 ** np.arange(50 if is_fresh else 1):
                trial = z + length * step
                losses, shares = self._predicted(trial)
                if improved := losses @ self._weight + penalty(trial) <= now - 0.01 * length * gain + 1e-15:
                    self._move(trial, losses, shares)
                    break
            if is_fresh and not improved:
                return
            if not improved or length < 1 or (gain > _SLOW * earlier and not is_fresh):
                self._hessian = None
            earlier = float(gain)

    def _predicted(self, z: Array) -> tuple[Array, Array]:
        return self._part.variables.predicted(z / self._part.spreads)

    def _move(self, z: Array, losses: Array, shares: Array) -> None:
        self.z[self.watched], self.losses, self._shares = z, losses, shares
        self.residuals = residuals_of(shares, self._part.variables.chosen, self._weight)
        self._pull = self._part.variables.products(self.residuals) / self._part.spreads

    def _step(self, z: Array, lasso: float, ridges: Array, moving: Array) -> Array:
        """What has no kink or bound is solved for exactly, so that constants do not slow the sweeps over the rest."""
        part = self._part
        if self._hessian is None:
            self._hessian = part.variables.information(self._shares, self._weight) / np.outer(*[part.spreads] * 2)
        curvature, pull = self._hessian + np.diag(ridges + _DAMPING), self._pull - ridges * z
        kinked = (lasso * part.prices > 0) | np.isfinite(part.bounds).any(axis=0)
        hard, easy = np.flatnonzero(moving & kinked), np.flatnonzero(moving & ~kinked)
        across, step = curvature[easy][:, hard], np.zeros(len(z))
        solved = np.linalg.solve(curvature[easy][:, easy], np.column_stack([pull[easy], across]))
        if len(hard):
            groups = part.groups[hard] if lasso else hard
            edges = np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1], [True]]))
            step[hard] = -z[hard] + descended(
                np.ascontiguousarray(curvature[hard][:, hard] - across.T @ solved[:, 1:]),
                pull[hard] - across.T @ solved[:, 0],
                z[hard],
                edges,
                lasso * part.prices[hard[edges[:-1]]],
                np.ascontiguousarray(part.bounds[:, hard]),
                self._tolerance / 1000,
            )
        step[easy] = solved[:, 0] - solved[:, 1:] @ step[hard]
        return step
