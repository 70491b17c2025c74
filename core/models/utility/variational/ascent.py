"""Maximises the evidence lower bound (ELBO) over the posterior's mean and Cholesky factor, by natural gradients.

The expectation is over fixed draws, so the ELBO is an ordinary smooth function that every step must raise. The
draws' first three moments are exact, and so is the answer wherever the true posterior is normal.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.formula import Array
from core.models.utility.variational.family import Bend, Posterior
from core.models.utility.variational.peak import Beliefs, LogPosterior
from core.results import InputError, Progress

CONVERGED = 2e-3  # the squared length of the next step, in posterior standard deviations
_MOST_STEPS, _HALVINGS = 200, 12


@dataclass(frozen=True)
class Foothold:
    posterior: Posterior
    elbo: float
    slopes: Array  # in the mean (first column) and the factor, both measured in the posterior's own axes
    unexplained: Array  # at each draw, the log-posterior's gradient less the normal's own, in the same axes

    @property
    def step(self) -> Array:
        """The natural gradient, which is the whole way to the top where the true posterior is normal."""
        return self.slopes / (1 + np.eye(len(self.slopes), len(self.slopes) + 1, 1))

    @property
    def gap(self) -> float:
        return float(np.vdot(self.slopes, self.step))


def around_peak(peak: Array, covariance: Array, beliefs: Beliefs) -> Posterior:
    """A first guess. Each bend is centred where the peak would be without the barrier."""
    _, push, steepness = beliefs.barrier(peak)
    precision = 1 / np.diag(covariance)
    own = np.maximum(precision - steepness, precision / 3)
    bend = Bend(peak - push / own, own**-0.5, beliefs.lower, beliefs.upper)
    correlation = covariance * np.sqrt(np.outer(precision, precision))
    return Posterior(bend, np.zeros(len(peak)), np.linalg.cholesky(correlation))


def ascend(target: LogPosterior, start: Posterior, draws: Array, progress: Progress) -> tuple[Foothold, list[float]]:
    """The best posterior, and the ELBO at each step."""
    here, rate = _first_foothold(target, start, draws), 1.0
    trace = [here.elbo]
    while len(trace) < 2 or (here.gap >= CONVERGED and len(trace) <= _MOST_STEPS):
        progress.report(f"Raising the ELBO, step {len(trace)}", value=here.elbo)
        rate = min(rate, 1 / max(np.abs(here.step).max(), 1e-9))
        for _ in range(_HALVINGS):
            there = _foothold(target, _moved(here.posterior, rate * here.step), draws)
            if there.elbo >= here.elbo - 1e-13 * abs(here.elbo):
                break
            rate /= 2
        else:
            break
        # Barzilai and Borwein: the next rate is the one that would have been best for this step.
        change = here.step - there.step
        fall, turn = np.vdot(here.slopes, change), np.vdot(here.slopes - there.slopes, change)
        rate = min(rate * fall / turn, 4.0) if fall > 0 else 1.0
        here = there
        trace.append(here.elbo)
    return here, trace


def _first_foothold(target: LogPosterior, start: Posterior, draws: Array) -> Foothold:
    for halvings in range(_HALVINGS):
        if (found := _foothold(target, replace(start, root=start.root / 2**halvings), draws)).elbo > -math.inf:
            return found
    cause = "The utilities have no value for parameters close to the best ones."
    raise InputError.of(cause, "Give bounds to each parameter that is inside a log, a power or a divisor.")


def _foothold(target: LogPosterior, posterior: Posterior, draws: Array) -> Foothold:
    size = len(posterior.mean)
    with np.errstate(all="ignore"):  # a trial step may overflow
        points, log_slopes, log_slope_slopes = posterior.bend(posterior.straight(draws))
        logs, gradients = target.at_each(points, posterior.bend(np.zeros(size))[0])  # a fixed point keeps it smooth
        gradients = (gradients * np.exp(log_slopes) + log_slope_slopes) @ posterior.root
        entropy = np.log(np.diag(posterior.root)).sum() + size * (1 + math.log(2 * math.pi)) / 2
        elbo = float(logs.mean() + log_slopes.sum(axis=1).mean() + entropy)
        slopes = np.column_stack([gradients.mean(axis=0), np.tril(gradients.T @ draws / len(draws) + np.eye(size))])
    return Foothold(posterior, elbo if np.isfinite(elbo + slopes.sum()) else -math.inf, slopes, gradients + draws)


def _moved(posterior: Posterior, step: Array) -> Posterior:
    stretch = np.tril(step[:, 1:], -1) + np.diag(np.exp(np.diag(step, 1)))
    return replace(posterior, mean=posterior.mean + posterior.root @ step[:, 0], root=posterior.root @ stretch)
