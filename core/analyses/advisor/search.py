"""Adds terms one at a time, for as long as a test says that the model so far still lacks something."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from core.analyses.advisor.candidates import Candidate, Sweep
from core.analyses.advisor.scores import Score
from core.analyses.advisor.step import Step
from core.analyses.advisor.variables import Variable
from core.results import Progress

FIRST_LEVEL, LEVEL = 0.01, 0.045  # the chance of a further term where the model is right: at first, and later
_SHORTLIST, _FRESH_EVERY = 300, 4  # between full sweeps, only the best candidates are tested again
_MOST_WEIGHED, _MOST_TRIED = 60, 20  # candidates in one step
_STRIKES = 3


class Search:
    def __init__(self, sweep: Sweep, suggested: Iterable[Candidate], most: int, progress: Progress) -> None:
        self._sweep, self._most, self._progress = sweep, most, progress
        self.candidates = dict.fromkeys([*sweep.first(), *suggested])
        self._refused: set[Candidate] = set()
        self._strikes: Counter[Variable] = Counter()

    def path(self, start: Step) -> list[Step]:
        """The steps after the start."""
        here, steps, shortlist = start, list[Step](), list[Candidate]()
        while here.added < self._most and len(steps) < 2 * self._most:
            self._progress.report("Trying the most promising terms", here.added / self._most)
            after = self._next(here, self._tested(here, shortlist))
            if after is None:
                scores = self._tested(here, self.candidates)
                shortlist = sorted(scores, key=lambda each: -scores[each].merit)[:_SHORTLIST]
                after = self._next(here, scores)
            here.release()
            if after is None:
                break
            steps.append(here := after)
            shortlist = [*shortlist, *self._widened(after)]
            shortlist *= len(steps) % _FRESH_EVERY > 0
        return steps

    def _tested(self, here: Step, candidates: Iterable[Candidate]) -> dict[Candidate, Score]:
        return here.tester.test([each for each in candidates if each not in self._refused], self._progress)

    def _widened(self, step: Step) -> list[Candidate]:
        """Whatever has come in may now interact."""
        assert step.candidate
        factors = step.candidate.factors
        new = [each for factor in factors for each in self._sweep.interactions(factor) if each not in self.candidates]
        self.candidates |= dict.fromkeys(new)
        return new

    def _next(self, here: Step, scores: dict[Candidate, Score]) -> Step | None:
        """The discovery that promises most for each parameter, its main effects included, and keeps the rules."""
        found = self._discoveries(scores, LEVEL if here.start else FIRST_LEVEL)
        found = [each for each in found if not self._is_hopeless(each, scores[each])]
        mains = {each: here.lacking(each) for each in sorted(found, key=lambda c: -scores[c].merit)[:_MOST_WEIGHED]}
        tested = here.tester.test(list(dict.fromkeys(main for own in mains.values() for main in own)), self._progress)
        sizes = {each: 1 + sum(tested[main].is_new for main in own) for each, own in mains.items()}
        for candidate in sorted(mains, key=lambda each: -scores[each].merit / sizes[each])[:_MOST_TRIED]:
            score = scores[candidate]
            if not self._is_hopeless(candidate, score):
                if after := next(here.onward(candidate, score.p, self._most, self._progress), None):
                    return after
                self._refused.add(candidate)
                self._strikes.update(_attributes(candidate) * score.raises)
        return None

    def _discoveries(self, scores: dict[Candidate, Score], level: float) -> list[Candidate]:
        """Benjamini and Hochberg's. There are any only if Simes's test rejects the model as it stands."""
        tested = list(scores)
        adjusted = np.array([scores[each].p * (len(self.candidates) + each.picked_from) for each in tested])
        order = np.argsort(adjusted, kind="stable")
        passing = np.flatnonzero(adjusted[order] <= level * np.arange(1, len(order) + 1))
        return [tested[at] for at in order[: passing.max(initial=-1) + 1]]

    def _is_hopeless(self, candidate: Candidate, score: Score) -> bool:
        """It would weaken an attribute, as several that were refused did."""
        return score.raises and any(self._strikes[each] >= _STRIKES for each in _attributes(candidate))


def _attributes(candidate: Candidate) -> list[Variable]:
    return [factor.variable for factor in candidate.factors if not factor.variable.is_trait]
