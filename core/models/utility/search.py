"""Finds the optimum of a model with nests, classes or draws, from the estimates of a simpler one."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Stability
from core.estimation.likelihood import Likelihood
from core.estimation.optimiser import Climb, Quadratic, climb
from core.estimation.summit import Summit, confirm
from core.formula import Array
from core.models.utility.assembly import Assembly
from core.models.utility.structure.structure import Structure
from core.results import InputError, Progress
from core.results.words import count

SAME_OPTIMUM = 0.02  # in log-likelihood
_EXACT, _SIMULATED, _ROUGH = 1e-8, 1e-4, 1e-1  # tolerances on the scaled gradient
_TIGHT = 0.2  # a λ
_OTHER_LAMBDAS, _OTHER_SHARES = (0.5, 0.25, 0.95), 4  # starts for all λs alike, and a number of random ones
_ROUGH_DRAWS, _FIRST_PROBIT_DRAWS, _FIRST_DRAWS, _MOST_DEFAULT_DRAWS = 64, 128, 512, 8192
_ROUGH_LOSS = 5  # in log-likelihood: the most that an optimum on a few draws is credited with regaining
_MORE = 4  # times the draws, for the check and for the next round


@dataclass(frozen=True)
class Found:
    likelihood: Likelihood
    summit: Summit
    draws: int = 0
    stability: Stability | None = None


class Search:
    def __init__(self, structure: Structure, data: ChoiceData, progress: Progress) -> None:
        self._structure, self._data, self._progress = structure, data, progress
        self._reference: Array | None = None
        self.seconds_checking = 0.0
        self.ordinary: Mapping[str, float] = {}  # values by which to judge flatness, where the start may have run away

    def reporter(self, message: str) -> Callable[[float], None]:
        return lambda value: self._progress.report(message, value=value)

    def closed_form(self, known: Mapping[str, float]) -> Found:
        likelihood = self._likelihood(0)

        def summit_from(*starts: Mapping[str, float]) -> Summit:
            return self._confirmed(likelihood, self._first_climb(likelihood, starts, _EXACT, "Searching"), _EXACT)

        first = summit_from(*self._with_theirs(known))
        summits = (first, *map(summit_from, self.other_nests(known, first)))
        return Found(likelihood, max(summits, key=lambda each: each.value + SAME_OPTIMUM * each.converged))

    def other_nests(self, known: Mapping[str, float], summit: Summit) -> Iterator[dict[str, float]]:
        """Other starts, if this optimum may be a local one: a nest is very tight, or a member has left one."""
        structure, random = self._structure, np.random.default_rng(0)
        roles, names = np.array([each.role for each in structure.unknowns.values()], str), np.array(structure.names)
        lambdas, shares = roles == "lambda", roles == "allocation"
        is_tight, has_left = summit.values[lambdas] < _TIGHT, structure.limits.binding(summit.values)[:, shares]
        if lambdas.any() and (is_tight.any() or has_left.any() or not summit.converged):
            yield from ({**known, **dict.fromkeys(names[lambdas], start)} for start in _OTHER_LAMBDAS)
            for _ in range(_OTHER_SHARES * shares.any()):
                yield {**known, **{name: random.uniform(0.1, 0.9) for name in names[lambdas | shares]}}

    def simulated(self, known: Mapping[str, float]) -> Found:
        """Most of the way on a few draws, and the rest on as many as were asked for or as it takes."""
        structure, asked = self._structure, self._structure.spec.model.options.draws
        few, draws = self._first_draws()
        stage = f"Searching with {count(few, 'draw')}"
        reached = self._first_climb(self._likelihood(few), self._with_theirs(known), _ROUGH, stage)
        while True:
            likelihood, report = self._likelihood(draws), self.reporter(f"Refining with {count(draws, 'draw')}")
            reached = climb(likelihood, reached.values, structure.limits, _SIMULATED, reached.curvature, report)
            stability = self._stability(reached, draws * _MORE)
            if asked or draws >= _MOST_DEFAULT_DRAWS or stability.is_stable or reached.gap > _ROUGH:
                return Found(likelihood, self._confirmed(likelihood, reached, _SIMULATED), draws, stability)
            draws *= _MORE

    def bettered(self, found: Found, rivals: Iterable[Mapping[str, float]]) -> Found:
        """Each rival start climbs on a few draws, and the best goes on if it promises to be higher on them all."""
        if not (rivals := list(rivals)):
            return found
        rough, bar, best = self._likelihood(self._first_draws()[0]), found.summit.value + SAME_OPTIMUM, None
        for number, known in enumerate(rivals, 1):
            report = self.reporter(f"Trying other start {number}")
            reached = climb(rough, self._structure.start(known), self._structure.limits, _ROUGH, report=report)
            if (at := found.likelihood(reached.values)).is_finite:
                model = Quadratic(reached.curvature)
                gain = model.gain(at.gradient, model.step(reached.values, at.gradient, self._structure.limits))
                if (height := at.value + min(gain, _ROUGH_LOSS)) > bar:
                    bar, best = height, reached.values
        other = found if best is None else self.simulated(self._structure.named(best))
        return max(found, other, key=lambda each: each.summit.value)

    def _first_draws(self) -> tuple[int, int]:
        """For most of the way, and for the rest."""
        usual = _FIRST_PROBIT_DRAWS if self._structure.is_probit else _FIRST_DRAWS
        draws = self._structure.spec.model.options.draws or usual
        return min(draws, max(2 ** round(math.log2(draws / 8)), _ROUGH_DRAWS)), draws

    def _likelihood(self, draws: int, fresh: bool = False) -> Likelihood:
        seed = self._structure.spec.model.options.seed + fresh
        return Assembly(self._structure, self._data, draws, seed).likelihood(self._progress)

    def _with_theirs(self, known: Mapping[str, float]) -> list[Mapping[str, float]]:
        """Our start, and ours with the user's starts put in."""
        theirs = {name: value for name, value in known.items() if self._structure.unknowns[name].start is None}
        return [known, theirs] if theirs != known else [known]

    def _first_climb(
        self, likelihood: Likelihood, starts: Iterable[Mapping[str, float]], tolerance: float, stage: str
    ) -> Climb:
        """From the likeliest of the starts."""
        structure = self._structure
        candidates = [structure.start(each) for each in starts]
        if np.isnan(candidates[0]).any():
            cause = "No values meet all the bounds, given that a nest's λ stays under its parent's."
            raise InputError.of(cause, "Loosen the bounds on the nests' parameters.")
        evaluations = [likelihood(start, informed=True) for start in candidates]
        best = int(np.argmax([at.value if at.is_finite else -np.inf for at in evaluations]))
        if not evaluations[best].is_finite:
            cause = "The likelihood has no value at the parameters' starting values."
            raise InputError.of(cause, "Check that allocations are positive and that formulas hold for every draw.")
        ordinary = [likelihood(structure.start(self.ordinary), informed=True)] if self.ordinary else []
        self._reference = np.nansum(np.array([at.information for at in (evaluations[best], *ordinary)]), axis=0)
        return climb(likelihood, candidates[best], structure.limits, tolerance, report=self.reporter(stage))

    def _stability(self, reached: Climb, draws: int) -> Stability:
        began = time.perf_counter()
        self._progress.report(f"Checking the result on {count(draws, 'fresh draw')}")
        at, model = self._likelihood(draws, fresh=True)(reached.values), Quadratic(reached.curvature)
        shifts = model.step(reached.values, at.gradient, self._structure.limits) / np.linalg.norm(model.root(), axis=1)
        shift, change = float(np.abs(shifts).max(initial=0)), abs(at.value - reached.at.value)
        self.seconds_checking += time.perf_counter() - began
        return Stability(draws, at.value, shift, shift < 0.33 and change < max(1, 5e-4 * abs(at.value)))

    def _confirmed(self, likelihood: Likelihood, reached: Climb, tolerance: float) -> Summit:
        self._progress.report("Computing standard errors", value=reached.at.value)
        limits, report = self._structure.limits, self.reporter("Refining")
        return confirm(likelihood, reached, limits, tolerance, self._reference, report)
