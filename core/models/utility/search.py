"""Finds the optimum of a model with nests, classes or draws, in stages from the plain logit."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Stability
from core.estimation.likelihood import Likelihood
from core.estimation.optimiser import Climb, climb
from core.estimation.summit import Summit, confirm
from core.formula import Array
from core.models.utility.assembly import Assembly
from core.models.utility.structure.structure import Structure
from core.results import InputError, Progress
from core.results.words import count

EXACT, SIMULATED, ROUGH = 1e-8, 1e-4, 1e-1  # tolerances on the scaled gradient
_OTHER_LAMBDAS, _COLLAPSED = (0.5, 0.25, 0.95), 0.05
SAME_OPTIMUM = 0.02  # in log-likelihood
_ROUGH_DRAWS = 64


@dataclass(frozen=True)
class Found:
    likelihood: Likelihood
    summit: Summit
    draws: int = 0


class Search:
    def __init__(self, structure: Structure, data: ChoiceData, progress: Progress) -> None:
        self._structure, self._data, self._progress = structure, data, progress
        self._seed = structure.spec.model.options.seed
        self._reference: Array | None = None

    def likelihood(self, draws: int = 0, fresh: bool = False) -> Likelihood:
        return Assembly(self._structure, self._data, draws, self._seed + fresh).likelihood(self._progress)

    def reporter(self, message: str) -> Callable[[float], None]:
        return lambda value: self._progress.report(message, value=value)

    def from_start(self, known: Mapping[str, float], draws: int = 0) -> Found:
        """Most of the way on a few draws, and the rest on all of them."""
        few = min(draws, max(2 ** round(math.log2(draws / 8)), _ROUGH_DRAWS)) if draws else 0
        likelihood = self.likelihood(few)
        start = self._better_start(likelihood, known)
        message = f"Searching with {count(few, 'draw')}" if draws else "Searching"
        tolerance = ROUGH if few < draws else SIMULATED if draws else EXACT
        reached = climb(likelihood, start, self._structure.limits, tolerance, report=self.reporter(message))
        if few < draws:
            return self.onward(reached.values, reached.curvature, draws)
        return self._confirmed(likelihood, reached, draws)

    def with_second_thoughts(self, known: Mapping[str, float]) -> Found:
        """A closed form. Where a nest collapses, the optimum may be a local one, so other λs are tried."""
        structure, found = self._structure, self.from_start(known)
        lambdas = [name for name, unknown in structure.unknowns.items() if unknown.role == "lambda"]
        for start in _OTHER_LAMBDAS if lambdas else ():
            reached = structure.named(found.summit.values)
            if found.summit.converged and min(reached[name] for name in lambdas) > _COLLAPSED:
                break
            other = self.from_start({**known, **dict.fromkeys(lambdas, start)})
            found = max(found, other, key=lambda each: each.summit.value + SAME_OPTIMUM * each.summit.converged)
        return found

    def onward(self, values: Array, curvature: Array, draws: int) -> Found:
        likelihood, report = self.likelihood(draws), self.reporter(f"Refining with {count(draws, 'draw')}")
        reached = climb(likelihood, values, self._structure.limits, SIMULATED, curvature, report)
        return self._confirmed(likelihood, reached, draws)

    def stability(self, found: Found, draws: int) -> Stability:
        self._progress.report(f"Checking the result on {count(draws, 'fresh draw')}")
        at, covariance = self.likelihood(draws, fresh=True)(found.summit.values), found.summit.covariance
        errors = np.sqrt(np.diag(covariance))
        moves = np.abs(covariance @ at.gradient)[errors > 0] / errors[errors > 0]
        return Stability(draws, at.value, float(moves.max(initial=0)))

    def _better_start(self, likelihood: Likelihood, known: Mapping[str, float]) -> Array:
        """Ours, or ours with the user's starts put in."""
        structure = self._structure
        theirs = {name: value for name, value in known.items() if structure.unknowns[name].start is None}
        candidates = [structure.start(each) for each in ([known, theirs] if theirs != known else [known])]
        if np.isnan(candidates[0]).any():
            cause = "No values meet all the bounds, given that a nest's λ stays under its parent's."
            raise InputError.of(cause, "Loosen the bounds on the nests' parameters.")
        evaluations = [likelihood(start, informed=True) for start in candidates]
        best = int(np.argmax([at.value if at.is_finite else -np.inf for at in evaluations]))
        if not evaluations[best].is_finite:
            cause = "The likelihood has no value at the parameters' starting values."
            raise InputError.of(cause, "Check that allocations are positive and that formulas hold for every draw.")
        self._reference = evaluations[best].information
        return candidates[best]

    def _confirmed(self, likelihood: Likelihood, reached: Climb, draws: int) -> Found:
        self._progress.report("Computing standard errors", value=reached.at.value)
        limits, tolerance = self._structure.limits, SIMULATED if draws else EXACT
        summit = confirm(likelihood, reached, limits, tolerance, self._reference, self.reporter("Refining"))
        return Found(likelihood, summit, draws)
