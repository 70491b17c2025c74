"""The log-posterior, and the search for the peak from which the variational fit sets out."""

from collections.abc import Callable, Iterable

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.likelihood import Evaluation, Likelihood, Part
from core.estimation.pool import each
from core.formula import Array
from core.models.utility.kernels.mixed import MixedPart
from core.models.utility.search import Search
from core.models.utility.structure.structure import Structure
from core.models.utility.variational.priors import Prior
from core.results import Progress


class Beliefs:
    """The priors as arrays."""

    def __init__(self, priors: Iterable[Prior]) -> None:
        from scipy.special import log_ndtr

        self.mean, self.sd, self.lower, self.upper = np.array([(each.mean, each.sd, *each.ends) for each in priors]).T
        low, high = (self.lower - self.mean) / self.sd, (self.upper - self.mean) / self.sd
        outer, inner = log_ndtr(np.minimum(high, -low)), log_ndtr(np.minimum(low, -high))
        kept = outer + np.log(-np.expm1(inner - outer))  # the log of the share that lies within the bounds
        self._constant = -np.sum(kept + np.log(self.sd) + np.log(2 * np.pi) / 2)

    def density(self, values: Array) -> tuple[Array, Array]:
        """The log-prior and its gradient, at a point or at each row."""
        standard = (values - self.mean) / self.sd
        return self._constant - (standard**2).sum(axis=-1) / 2, -standard / self.sd

    def barrier(self, values: Array) -> tuple[float, Array, Array]:
        """The log of the distances to the bounds, with its slopes and minus its second derivatives."""
        room = np.array([values - self.lower, self.upper - values])
        if not (room > 0).all():
            return -np.inf, np.zeros(len(values)), np.zeros(len(values))
        return float(np.log(room[np.isfinite(room)]).sum()), 1 / room[0] - 1 / room[1], (room**-2.0).sum(axis=0)


class LogPosterior(Likelihood):
    """Called, it includes a barrier at the bounds: a peak on a bound would say nothing of the posterior's width."""

    def __init__(self, likelihood: Likelihood, beliefs: Beliefs) -> None:
        super().__init__(likelihood.parts, likelihood.progress)
        self.newton, self.likelihood, self.beliefs = likelihood.newton, likelihood, beliefs

    def __call__(self, values: Array, informed: bool = False) -> Evaluation:
        at, (prior, pull) = self.likelihood(values, informed), self.beliefs.density(values)
        barrier, push, bend = self.beliefs.barrier(values)
        information = None if at.information is None else at.information + np.diag(self.beliefs.sd**-2 + bend)
        return Evaluation(at.value + float(prior) + barrier, at.gradient + pull + push, information)

    def curvature(self, values: Array) -> Array | None:
        known = self.likelihood.curvature(values)
        return None if known is None else known + np.diag(self.beliefs.sd**-2 + self.beliefs.barrier(values)[2])

    def at_each(self, points: Array, around: Array) -> tuple[Array, Array]:
        """The log of likelihood × prior at rows that lie around a point, and its gradient, with no barrier."""

        def work(part: Part) -> Array:
            part = part.focused(around) if isinstance(part, MixedPart) else part
            out = np.empty((len(points), 1 + points.shape[1]))
            for row, values in zip(out, points, strict=True):
                self.progress.check()
                logs, scores = part.contributions(values)
                row[0], row[1:] = logs @ part.block.weight, scores @ part.block.weight
            return out

        total, (prior, pull) = np.sum(each(work, self.parts), axis=0), self.beliefs.density(points)
        return total[:, 0] + prior, total[:, 1:] + pull


class PeakSearch(Search):
    """The search for a likelihood's optimum, on the log-posterior."""

    def __init__(self, structure: Structure, data: ChoiceData, beliefs: Beliefs, progress: Progress) -> None:
        super().__init__(structure, data, progress.quiet())
        self._beliefs, self._report = beliefs, progress.report

    def reporter(self, message: str) -> Callable[[float], None]:
        """Without values, since the live curve is the ELBO's."""
        return lambda value: self._report(f"Finding the posterior's peak: {message[0].lower()}{message[1:]}")

    def _likelihood(self, draws: int, fresh: bool = False) -> LogPosterior:
        return LogPosterior(super()._likelihood(draws, fresh), self._beliefs)
