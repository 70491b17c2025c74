"""The models in order of held-out cross-entropy, with intervals on how far each is behind the best."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from core.analyses import common
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel, Parametric
from core.results import Axis, Cell, Chart, Column, Points, Progress, Rule, Table, floats
from core.study.holdout import Scores, Trial, losses, scores

RESAMPLES, _FEWEST = 2000, 10
_ALIKE = 1e-6  # a gap that is only rounding; then the model with fewer parameters comes first

MODEL = Column("model", "Model", "text")
_LOG_LIKELIHOOD = "The sum over choices of the log of the probability given to the choice made."


@dataclass(frozen=True, eq=False)
class Standing:
    trial: Trial
    test: Scores
    behind: float  # its cross-entropy less the best's
    low: float
    high: float

    @property
    def name(self) -> str:
        return self.trial.name


def ranked(trials: Sequence[Trial], test: ChoiceData, seed: int, progress: Progress) -> list[Standing]:
    scored = sorted(((each, scores(test, each.probabilities)) for each in trials), key=lambda x: x[1].cross_entropy)
    best = scored[0][1].cross_entropy
    tied = sum(score.cross_entropy - best < _ALIKE for _, score in scored)
    scored[:tied] = sorted(scored[:tied], key=lambda x: _parameters(x[0].models[0]))
    loss = np.array([losses(test, each.probabilities) for each, _ in scored])
    progress.report("Resampling the held-out data")
    low, high = intervals(loss - loss[0], test, seed, progress)
    low[0] = high[0] = math.nan
    gaps = np.array([[score.cross_entropy - best for _, score in scored], low, high]).T
    gaps[np.abs(gaps) < _ALIKE] = 0
    return [Standing(each, score, *floats(own)) for (each, score), own in zip(scored, gaps, strict=True)]


def intervals(values: Array, data: ChoiceData, seed: int, progress: Progress) -> Array:
    """95% percentile intervals of each row's weighted mean, resampling whole people: (2, rows). NaN if too few."""
    units = np.arange(len(data)) if data.cluster is None else data.cluster
    totals = np.array([np.bincount(units, row * data.weight) for row in (*values, 1.0)])
    totals = totals[:, totals[-1] > 0]
    random, size, means = np.random.default_rng(seed), totals.shape[1], []
    if size < _FEWEST:
        return np.full((2, len(values)), np.nan)
    for _ in range(RESAMPLES):
        progress.check()
        sums = totals @ np.bincount(random.integers(size, size=size), minlength=size)
        means.append(sums[:-1] / sums[-1])
    return np.quantile(means, (0.025, 0.975), axis=0)


def table(standings: Sequence[Standing], test: ChoiceData, side: str, failed: Sequence[str]) -> Table:
    columns = (
        MODEL,
        Column("family", "Family", "text"),
        common.CROSS_ENTROPY,
        Column("difference", "Behind best", tip="Its cross-entropy less that of the best model."),
        common.LOW,
        common.HIGH,
        common.ACCURACY,
        Column("share_error", "Share error", "percent", "The widest gap between a predicted and an observed share."),
        Column(
            "parameters",
            "Parameters",
            "count",
            "Numbers estimated, or learned by each member of an ensemble; a tree's leaves.",
        ),
        Column("seconds", "Seconds", "fixed", "How long one fit took."),
    )
    rows = tuple(
        (
            each.name,
            each.trial.models[0].spec.model.family_name,
            each.test.cross_entropy,
            each.behind,
            each.low,
            each.high,
            each.test.accuracy,
            float(np.abs(test.shares(each.trial.probabilities) - test.shares()).max()),
            round(np.mean([_parameters(model) for model in each.trial.models])),
            float(np.mean([model.fit.seconds for model in each.trial.models])),
        )
        for each in standings
    )
    blanks = tuple((name, "Could not be scored", *[None] * (len(columns) - 2)) for name in failed)
    guessing = np.average(np.log(test.available.sum(axis=0)), weights=test.weight)
    note = f"Lower cross-entropy is better; giving every available alternative an equal chance scores {guessing:.3f}."
    return Table("comparison", f"Scores on {side}", columns, rows + blanks, note)


def unranked(trials: Sequence[Trial], test: ChoiceData) -> Table:
    columns = (
        MODEL,
        Column("flattered_cross_entropy", "Cross-entropy, flattered", tip=common.CROSS_ENTROPY.tip),
        Column("flattered_accuracy", "Accuracy, flattered", "percent", common.ACCURACY.tip),
    )
    rows = tuple((each.name, *astuple(scores(test, each.probabilities))[1:]) for each in trials)
    note = "Their terms were chosen partly on these people, so expect them to do worse on new ones."
    return Table("advised", "Advised models, which are not ranked", columns, rows, note)


def _parameters(model: FittedModel) -> int:
    if training := model.fit.training:
        return training.parameters
    return len(model.estimates.names) if isinstance(model, Parametric) else 0


def chart(standings: Sequence[Standing], side: str) -> Chart:
    behind, low, high = zip(*((each.behind, each.low, each.high) for each in standings), strict=True)
    return Chart(
        f"How far each model is behind the best on {side}, with 95% intervals",
        Axis("Extra cross-entropy per choice"),
        Axis(categories=tuple(each.name for each in standings)),
        (Rule(0.0), Points(behind, floats(range(len(standings))), low, high)),
    )


def training_table(standings: Sequence[Standing], side: str) -> Table:
    measures = Column("log_likelihood", "LL", "fixed", _LOG_LIKELIHOOD), common.CROSS_ENTROPY, common.ACCURACY
    columns = (
        Column(
            f"{key}_{each.key}",
            f"{word} {each.label if each is measures[0] else each.label.lower()}",
            each.style,
            each.tip,
        )
        for key, word in (("train", "Training"), ("test", "Held-out"))
        for each in measures
    )
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (each.name, *floats(np.mean([astuple(s) for s in each.trial.training], axis=0)), *astuple(each.test))
        for each in standings
    )
    note = (
        "A model that does much better on its training rows has memorised them. LL is the log-likelihood, choice "
        "by choice, so for a panel model it differs from the one in its own results."
    )
    return Table("training", f"Training rows against {side}", (MODEL, *columns), rows, note)
