"""A fit's parameter table and the facts about how it went."""

from dataclasses import dataclass, field

import numpy as np

from core.formula import Array
from core.results import Problem


@dataclass(frozen=True)
class Stability:
    """The fit, looked at again with fresh and more numerous draws."""

    draws: int
    log_likelihood: float
    shift: float  # how far the estimates would move, in standard errors
    is_stable: bool


@dataclass(frozen=True)
class Training:
    """How a learned model's training went. Losses are weighted cross-entropies per choice."""

    parameters: int  # of one member; for trees, the leaves
    members: int
    held_out: float | None  # each member on the people whom it did not train on; None without early stopping
    held_out_null: float | None  # equal shares on the same situations
    held_out_situations: int
    history: tuple[tuple[float, float, float | None], ...]  # passes made, training loss, held-out loss
    kept: float  # the pass at which the model was kept
    device: str = "cpu"


@dataclass(frozen=True)
class Fit:
    observations: float
    log_likelihood: float
    null_log_likelihood: float
    converged: bool
    scaled_gradient: float
    seconds: float
    panel: bool = False  # the likelihood is of each person's whole sequence of choices
    draws: int = 0
    stability: Stability | None = None
    starts: tuple[int, int] | None = None  # how many reached the best optimum, and how many were tried
    left_out: dict[str, int] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    training: Training | None = None  # of a learned model, whose log-likelihood flatters it


@dataclass(frozen=True, eq=False)
class Estimates:
    """Covariances are NaN where none can be trusted, and 0 for a parameter that was held."""

    names: tuple[str, ...]
    values: Array
    covariance: Array
    robust_covariance: Array

    @property
    def arrays(self) -> dict[str, Array]:
        """As a project keeps them."""
        return {"values": self.values, "covariance": self.covariance, "robust_covariance": self.robust_covariance}

    @classmethod
    def restored(cls, names: tuple[str, ...], arrays: dict[str, Array]) -> "Estimates":
        found, size = cls(names, **arrays), len(names)
        if [each.shape for each in found.arrays.values()] != [(size,), (size, size), (size, size)]:
            raise ValueError("the estimates do not match their names")
        return found

    def errors(self, robust: bool = True) -> Array:
        variances = np.diag(self.robust_covariance if robust else self.covariance)
        return np.sqrt(np.where(variances > 0, variances, np.nan))

    def transformed(self, names: tuple[str, ...], values: Array, jacobian: Array) -> "Estimates":
        """Functions of these estimates, with errors by the delta method."""
        covariances = (jacobian @ each @ jacobian.T for each in (self.covariance, self.robust_covariance))
        return Estimates(names, values, *covariances)

    def neighbours(self, nudge: float) -> Array:
        """Points `nudge` standard errors away, along axes of independent uncertainty.

        The variance of any smooth result is the sum of its squared changes at these points, over nudge².
        """
        errors = np.nan_to_num(self.errors())
        varies = np.flatnonzero(errors)
        correlation = self.robust_covariance[np.ix_(varies, varies)] / np.outer(errors[varies], errors[varies])
        variances, axes = np.linalg.eigh(correlation)
        moves = np.zeros((len(varies), len(errors)))
        moves[:, varies] = (axes * np.sqrt(np.maximum(variances, 0))).T * errors[varies]
        return self.values + nudge * moves
