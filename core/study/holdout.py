"""The split that a study's models share, and each model fitted again on its training side."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data import splits
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import InputError, Problem, Progress
from core.results.problem import Problems
from core.study.fitting import fit_choices
from core.study.predicting import predicted
from core.study.study import Study

_MOST_REPEATED = 20_000_000  # cells


@dataclass(frozen=True)
class Split:
    share: float = 0.3
    folds: int = 0  # if there are any, each is held out in turn and `share` plays no part
    by_row: bool = False
    seed: int = 1

    def divide(self, data: ChoiceData) -> tuple[ChoiceData, list[Array]]:
        """The data as it is split, and a mask of what each round holds out."""
        if self.by_row or data.cluster is None:  # a row that counts many choices then has some on each side
            data = data.repeated(_MOST_REPEATED / len(data.codes))
        if self.folds:
            masks = splits.folds(data, self.folds, self.seed, self.by_row)
        else:
            masks = [splits.held_out(data, self.share, self.seed, self.by_row)]
        if not all(data.weight[mask].any() and data.weight[~mask].any() for mask in masks):
            raise InputError.of("Every weight on one side of the split is 0.", "Leave out the rows that weigh nothing.")
        return data, masks


_refits: deque[tuple[object, FittedModel]] = deque(maxlen=100)


def on_all_rows(study: Study, name: str, progress: Progress) -> FittedModel:
    if study.is_current(name):
        return _converged(study.choice_model(name))
    return _cached(study, name, None, None, progress)


def _cached(study: Study, name: str, side: object, data: ChoiceData | None, progress: Progress) -> FittedModel:
    key, spec = (study.survey.digest, side), study.spec(name)
    model = next((each for found, each in list(_refits) if found == key and each.spec.fits_like(spec)), None)
    if model is None:
        model = fit_choices(study, name, progress, data)
        _refits.append((key, model))
    return _converged(model)


def _converged(model: FittedModel) -> FittedModel:
    if not model.fit.converged:
        raise InputError(Problem("The fit did not converge."), *model.fit.problems)
    return model


@dataclass(frozen=True)
class Scores:
    """Of predictions against the choices made, one choice at a time, with the data's weights."""

    log_likelihood: float
    cross_entropy: float
    accuracy: float


LEAST_PROBABILITY = 1e-15  # or one choice that a model calls impossible would make its score infinite


def losses(data: ChoiceData, probabilities: Array) -> Array:
    return -np.log(np.maximum(probabilities[data.chosen, np.arange(len(data))], LEAST_PROBABILITY))


def scores(data: ChoiceData, probabilities: Array) -> Scores:
    weight, loss = data.fit_weight, losses(data, probabilities)
    right = probabilities.argmax(axis=0) == data.chosen
    return Scores(*map(float, (-loss @ weight, loss @ weight / weight.sum(), right @ weight / weight.sum())))


@dataclass(frozen=True, eq=False)
class Trial:
    """One model put to the test."""

    name: str
    models: list[FittedModel]  # one for each round
    training: list[Scores]
    probabilities: Array  # for every situation that was held out, from the round that held it out


def trial(study: Study, name: str, split: Split, data: ChoiceData, masks: Sequence[Array], progress: Progress) -> Trial:
    """`data` and `masks` are the split's. Raises InputError if the model can't be fitted or can't predict."""
    models, fitted, probabilities = [], [], np.zeros(data.available.shape)
    for turn, mask in enumerate(masks):
        training, test = splits.part(data, ~mask), splits.part(data, mask)
        model = _cached(study, name, (split, turn), training, progress)
        Problems(model.check(test)).stop_on_errors()
        progress.report("Scoring its predictions")
        probabilities[:, mask] = predicted(model, test, progress)
        if not np.isfinite(probabilities).all():
            raise InputError.of("It has no probability for some held-out rows.", "Check its formulas on those rows.")
        models.append(model)
        fitted.append(scores(training, predicted(model, training, progress)))
    return Trial(name, models, fitted, probabilities[:, np.any(masks, axis=0)])
