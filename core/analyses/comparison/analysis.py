"""Runs the comparison, and says what it found and how."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses.analysis import Analysis
from core.analyses.comparison import calibration, ranking
from core.analyses.comparison.ranking import Standing
from core.analyses.comparison.ratio import advised_terms, ratio_tests
from core.data.choices import ChoiceData
from core.data.splits import part
from core.results import Chart, Finding, InputError, Problem, Progress, Table
from core.results.problem import Problems
from core.results.words import count, listing
from core.spec.base import Frozen
from core.spec.terms.wording import listed, said
from core.study.holdout import LEAST_PROBABILITY, Split, Trial, trial
from core.study.study import Study


class Options(Frozen):
    held_out: Annotated[int, Field(ge=5, le=80)] = Field(
        30, title="Held out (%)", description="The share of people kept out of every fit, to score the models on."
    )
    folds: Annotated[int, Field(ge=1, le=20)] = Field(
        1, title="Folds", description="With more than 1, that many groups are held out in turn: slower, and steadier."
    )
    seed: Annotated[int, Field(ge=0)] = Field(1, title="Seed", description="Another number holds out other people.")
    by_row: bool = Field(
        False,
        title="Split by row",
        description="Lets one person's choices fall on both sides, as some papers do; it flatters flexible models.",
    )

    @property
    def split(self) -> Split:
        if self.folds > 1:
            return Split(folds=self.folds, by_row=self.by_row, seed=self.seed)
        return Split(self.held_out / 100, by_row=self.by_row, seed=self.seed)


def _compare(study: Study, selected: str, options: Options, progress: Progress) -> Finding:
    Problems(study.choices().problems).stop_on_errors()
    split = options.split
    data, masks = split.divide(study.choices())
    trials, failures = list[Trial](), list[Problem]()
    for number, name in enumerate(study.models):
        try:
            trials.append(trial(study, name, split, data, masks, progress.part(name, number, len(study.models))))
        except InputError as error:
            failures.append(_failure(name, error))
    if not trials:
        raise InputError(*(Problem(each.cause, each.remedy) for each in failures))

    test = part(data, np.any(masks, axis=0))
    advised = [each for each in trials if advised_terms(study.models[each.name])]
    fair = [each for each in trials if each not in advised]
    by_row = split.by_row or data.cluster is None
    side = "held-out rows (split by row)" if by_row else "held-out people"
    tests, caveats = ratio_tests(study, [each.name for each in trials], progress)
    parts: list[Table | Chart] = [*[ranking.unranked(advised, test)] * bool(advised), *tests]
    summary = [_unranked([each.name for each in advised])] if advised else []
    if fair:
        standings = ranking.ranked(fair, test, split.seed, progress)
        fair = [each.trial for each in standings]
        failed = [name for name in study.models if name not in {each.name for each in trials}]
        parts = [
            ranking.table(standings, test, side, failed),
            *[ranking.chart(standings, side)] * (len(standings) > 1),
            ranking.training_table(standings, side),
            *parts,
            *calibration.curves(fair, test, side),
            calibration.confusion(fair, test, side),
        ]
        summary[:0] = _summary(standings, side)
    problems = (*failures, *_warnings(trials, test, split), *caveats)
    method = " ".join(_method(study, split, data, test))
    return Finding("Comparison", "\n".join(summary), tuple(parts), method, problems)


def _unranked(names: list[str]) -> str:
    return (
        f"{listing(names)} {'are' if names[1:] else 'is'} not ranked, since the advisor chose terms on some of the "
        "people who are held out here. For a fair score, see Improve this model, on the model that was advised."
    )


def _failure(name: str, error: InputError) -> Problem:
    errors = [each for each in error.problems if each.severity == "error"]
    cause = f"{name} is left out: it could not be fitted on one side of the split and scored on the other. " + " ".join(
        each.cause for each in errors[:3]
    )
    remedy = next((each.remedy for each in error.problems if each.remedy), "Estimate it to see more.")
    offer = " Estimate it by itself to be offered repairs." * any(each.repairs for each in errors)
    return Problem(cause, remedy + offer, "advice")


def _summary(standings: list[Standing], side: str) -> Iterator[str]:
    best, *others = standings
    score = f"a cross-entropy of {best.test.cross_entropy:.3f} per choice and {best.test.accuracy:.1%} of choices right"
    if not others:
        yield f"On {side}, {best.name} has {score}. There is no other model to rank it against."
        return
    yield f"{best.name} predicts best on {side}, with {score}."
    alike, others = [each.name for each in others if not each.behind], [each for each in others if each.behind]
    clear, close = ([each for each in others if (each.low > 0) == wanted] for wanted in (True, False))
    sentences = [f"{listing(alike)} {'do' if alike[1:] else 'does'} exactly as well."] if alike else []
    if close:
        sentences.append(f"Its lead over {listing([each.name for each in close])} may be chance.")
        sentences += ["Too little was held out to give intervals."] * bool(np.isnan(close[0].low))
    if clear:
        gaps = [f"{each.name} (by {each.behind:.3f})" for each in clear]
        sentences.append(f"It is clearly ahead of {listing(gaps)}.")
    yield " ".join(sentences)


def _warnings(trials: list[Trial], test: ChoiceData, split: Split) -> Iterator[Problem]:
    if split.by_row and test.cluster is not None:
        cause = "This split is by row, so the same people are on both sides. That flatters flexible models."
        yield Problem(cause, "Split by person to see how the models do on new people.", "advice")
    for each in trials:
        ruled_out = each.probabilities[test.chosen, np.arange(len(test))] < LEAST_PROBABILITY
        if ruled_out.any():
            cause = f"{each.name} calls the choice made impossible in {test.where(ruled_out)}."
            yield Problem(cause, f"Its score takes that probability as {LEAST_PROBABILITY:g}.", "advice")


def _method(study: Study, split: Split, data: ChoiceData, test: ChoiceData) -> Iterator[str]:
    settings = study.setup.data
    unit = listed(settings.clustered_by, study.setup)
    how = f"by {unit}" if unit and not split.by_row else "by row" + ", since no column identifies people" * (not unit)
    if split.folds:
        yield f"All {count(data.observations, 'choice')} were split {how} into {split.folds} folds (seed {split.seed})."
        yield "Each fold was predicted by models fitted on the others. Training figures are means over the folds."
    else:
        yield f"The data was split {how} (seed {split.seed}). Every model was fitted again on the same"
        yield f"{count(data.observations - test.observations, 'choice')},"
        yield f"and scored on the other {test.observations:,.0f}."
    yield "Each choice is scored by itself, averaged over tastes, and never using the person's other choices."
    yield f"Intervals are from {ranking.RESAMPLES:,} resamples of the held-out data by {unit or 'row'},"
    yield "and leave out how a fit varies with its training data."
    if settings.weight:
        yield f"Weighted by {said(settings.weight, study.setup)}."


COMPARISON = Analysis(
    "comparison", "Comparison", "Which model predicts best?", Options, _compare, slow=True, of_all_models=True
)
