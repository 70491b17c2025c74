"""Adds terms one at a time, for as long as a test says that the model so far still lacks something."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from core.analyses.advisor.candidates import Candidate, Sweep
from core.analyses.advisor.factors import Factor
from core.analyses.advisor.scores import Score
from core.analyses.advisor.step import Step
from core.analyses.advisor.variables import Variable
from core.results import Progress

FIRST_LEVEL = 0.01  # the chance of any term where the model is right
_FALSE_SHARE = 0.05  # of the terms after that, at most
_SHORTLIST, _FRESH_EVERY = 300, 4  # between full sweeps, only the best candidates are tested again
_MOST_WEIGHED, _MOST_TRIED, _MOST_FITTED = 60, 20, 3  # candidates in one step
_NEAR = 0.9  # of the best worth so far, which a candidate must promise to be fitted too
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
            self._progress.report("Trying the most promising terms", 0.3 + 0.4 * here.added / self._most)
            level = _level(len(steps))
            after = self._next(here, self._tested(here, shortlist), level)
            if after is None:
                scores = self._tested(here, self.candidates)
                shortlist = sorted(scores, key=lambda each: -scores[each].merit)[:_SHORTLIST]
                after = self._next(here, scores, level)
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

    def _next(self, here: Step, scores: dict[Candidate, Score], level: float) -> Step | None:
        """The discovery that gains most for each parameter, its main effects included, and keeps the rules."""
        found = self._discoveries(scores, level)
        found = [each for each in found if not self._is_hopeless(each, scores[each])]
        mains = {each: here.lacking(each) for each in sorted(found, key=lambda c: -scores[c].merit)[:_MOST_WEIGHED]}
        scores = scores | {each: _doubted(here, each, scores[each]) for each in mains}
        tested = here.tester.test(list(dict.fromkeys(main for own in mains.values() for main in own)), self._progress)
        sizes = {each: 1 + sum(tested[main].is_new for main in own) for each, own in mains.items()}
        best, most, fitted = None, -np.inf, 0
        for candidate in sorted(mains, key=lambda each: -scores[each].merit / sizes[each])[:_MOST_TRIED]:
            score = scores[candidate]
            if fitted == _MOST_FITTED or score.merit / sizes[candidate] < _NEAR * most:
                break
            if after := self._tried(here, candidate, score):
                gain, fitted = after.stage.log_likelihood - here.stage.log_likelihood, fitted + 1
                if (worth := score.worth(gain) / max(after.added - here.added, 1)) > most:
                    best, most = after, worth
        return best and self._straightened(here, best, {each: scores[each] for each in found})

    def _straightened(self, here: Step, best: Step, found: dict[Candidate, Score]) -> Step:
        """Score tests rank the forms of a strong effect badly, so a new variable's bend must beat its straight fit."""
        assert best.candidate
        if _is_first(here, best.candidate):
            straight = Candidate(best.candidate.keys, (Factor(best.candidate.factors[0].variable),))
            after = straight != best.candidate and straight in found and self._tried(here, straight, found[straight])
            if after and after.stage.log_likelihood > best.stage.log_likelihood:
                return after
        return best

    def _tried(self, here: Step, candidate: Candidate, score: Score) -> Step | None:
        if self._is_hopeless(candidate, score):
            return None
        after = next(here.onward(candidate, score.p, self._most, self._progress), None)
        if after is None:
            self._refused.add(candidate)
            self._strikes.update(_attributes(candidate) * score.raises)
        return after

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


def _doubted(here: Step, candidate: Candidate, score: Score) -> Score:
    """A variable that the model lacks comes in straight, unless a bend is clearly better."""
    return replace(score, luck=score.luck * (1 + _is_first(here, candidate)))


def _is_first(here: Step, candidate: Candidate) -> bool:
    """Whether it brings in, by itself, a variable that these utilities lack."""
    return len(candidate.factors) == 1 and not here.editor.reads(candidate.factors[0], candidate.keys)


def _level(found: int) -> float:
    """It grows with the terms found, and stays under Benjamini and Gavrilov's level for a false discovery rate."""
    return min(FIRST_LEVEL * (1 + found**2 / 4), _FALSE_SHARE * (1 + found))


def _attributes(candidate: Candidate) -> list[Variable]:
    return [factor.variable for factor in candidate.factors if not factor.variable.is_trait]
