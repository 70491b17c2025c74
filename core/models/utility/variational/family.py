"""The distributions among which the posterior is sought.

Each is a multivariate normal, bent parameter by parameter to fit between the bounds. The bend is the quantile
function of a truncated normal: it is straight far from a bound, and near one it lets the density stay above zero
right up to it. A logarithm would not, and would claim that every spread is clearly positive.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.estimation.draws import Shape, shared_draws
from core.formula import Array


def balanced_draws(dimensions: int, count: int, seed: int) -> Array:
    """(count, dimensions) in opposite pairs. Given enough pairs, their covariance is exactly the identity."""
    normal: tuple[Shape, ...] = ("normal",)
    half = shared_draws(normal * dimensions, count // 2, seed).T
    if len(half) >= dimensions:
        left, _, right = np.linalg.svd(half, full_matrices=False)
        half = left @ right * math.sqrt(len(half))
    return np.vstack([half, -half])


@dataclass(frozen=True, eq=False)
class Bend:
    """Takes a standard normal to a normal with this centre and width, cut off at the bounds."""

    centre: Array
    width: Array
    lower: Array
    upper: Array

    def __call__(self, straight: Array) -> tuple[Array, Array, Array]:
        """The parameters, the log of their slopes in `straight`, and the slopes of that."""
        from scipy.special import ndtr, ndtri

        low, high = (self.lower - self.centre) / self.width, (self.upper - self.centre) / self.width
        kept, side = ndtr(high) - ndtr(low), np.where(straight < 0, 1, -1)  # each tail is worked from its own end
        tail = ndtr(np.where(straight < 0, low, -high)) + kept * ndtr(-np.abs(straight))
        bent = np.where(np.isinf(np.where(straight < 0, low, high)) & (kept == 1), straight, side * ndtri(tail))
        log_slope = np.log(kept) + (bent**2 - straight**2) / 2
        values = np.clip(self.centre + self.width * bent, self.lower, self.upper)
        return values, log_slope + np.log(self.width), bent * np.exp(log_slope) - straight


@dataclass(frozen=True, eq=False)
class Posterior:
    bend: Bend
    mean: Array  # of the normal
    root: Array  # root @ root.T is its covariance

    def straight(self, draws: Array) -> Array:
        return self.mean + draws @ self.root.T

    def points(self, count: int, seed: int) -> Array:
        """(count, parameters)"""
        return self.bend(self.straight(balanced_draws(len(self.mean), count, seed)))[0]
