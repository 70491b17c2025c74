"""Follows the lasso from the penalty that drops everything downwards, on all the data and on each fold."""

import math
from dataclasses import dataclass
from operator import methodcaller

import numpy as np

from core.data import splits
from core.data.choices import ChoiceData
from core.estimation.pool import each
from core.formula import Array
from core.models.utility.sparse.descent import Descent, Penalised
from core.results import Progress
from core.results.words import count
from core.spec.sparsity import Sparsity

_STEPS = 80
_EXACT, _ROUGH, _REFIT = 1e-9, 1e-2, 1e-3  # in log-likelihood: the path that is shown; a fold's path; its refits
_FEWEST_WATCHED = 64
_REFIT_RIDGE = 1e-3  # in log-likelihood: it only keeps a refit finite where a fold's terms are collinear or separate
_HOPELESS, _BEYOND_BEST = 3, 20  # the path ends once it is so many errors worse than its best, with so many more terms


@dataclass(frozen=True, eq=False)
class Path:
    names: tuple[str, ...]  # of the penalised parameters
    spreads: Array  # of their variables
    penalties: Array  # falling
    values: Array  # (penalties, parameters), in the user's units
    losses: Array  # the held-out cross-entropy of each step's refit; empty without cross-validation
    errors: Array  # of each loss's difference from the lowest
    votes: Array  # the share of folds that keep each parameter at the chosen step
    chosen: int


class _Walk:
    """The lasso on one weighting of the situations."""

    def __init__(self, problem: Penalised, weight: Array, share: float, tolerance: float) -> None:
        self._problem, self._share = problem, share
        self.lasso = Descent(problem, weight, tolerance)
        self.lasso.solve(0, 0)
        self.thresholds = problem.thresholds(self.lasso.residuals) / share

    @property
    def kept(self) -> Array:
        return (self.lasso.z != 0) | (self._problem.prices == 0)

    def go_to(self, penalty: float) -> None:
        lasso, solved = self.lasso, False
        while (unwatched := ((self.thresholds > penalty) & ~lasso.watched).any()) or not solved:
            if unwatched:  # watch the next in line too, as each new Hessian is dear
                number = max(2 * int(np.sum(self.kept | (self.thresholds > penalty))), _FEWEST_WATCHED)
                lasso.watch(lasso.watched | (self.thresholds >= np.sort(self.thresholds)[-number:][0]))
            lasso.solve(penalty * self._share, penalty * (1 - self._share))
            if not lasso.watched.all():
                self.thresholds = self._problem.thresholds(lasso.residuals) / self._share
            solved = True


class _Fold(_Walk):
    """It is judged by the refit of what it keeps, since that is the model that the user gets."""

    def __init__(self, problem: Penalised, weight: Array, share: float, held_out: Array) -> None:
        training = weight * ~held_out
        super().__init__(problem, training, share, _ROUGH)
        self.held_out, self._ridge = held_out, _REFIT_RIDGE / training.sum()
        self.refit, self.history = Descent(problem, training, _REFIT), list[Array]()

    def go_to(self, penalty: float) -> None:
        super().go_to(penalty)
        if not self.history or (self.kept != self.history[-1]).any():
            if (self.kept & ~self.refit.watched).any():
                self.refit.watch(self.lasso.watched)
            self.refit.solve(0, self._ridge, self.kept)
        self.history.append(self.kept)


class _Validation:
    """Held-out losses, summed for each person, since one person's choices are alike."""

    def __init__(self, data: ChoiceData) -> None:
        self._weight = data.fit_weight / data.fit_weight.sum()
        self._units = np.arange(len(data)) if data.cluster is None else data.cluster
        self._shares = np.bincount(self._units, self._weight)
        self._people = data.weight if data.counts and data.cluster is None else 1.0  # in each unit
        self._sums: list[Array] = []
        self.losses: list[float] = []

    def add(self, folds: list[_Fold]) -> None:
        losses = np.zeros(len(self._weight))
        for fold in folds:
            np.copyto(losses, fold.refit.losses, where=fold.held_out)
        self._sums.append(np.bincount(self._units, self._weight * losses))
        self.losses.append(float(self._sums[-1].sum()))

    @property
    def best(self) -> int:
        return int(np.argmin(self.losses))

    def error(self, step: int) -> float:
        differences = self._sums[step] - self._sums[self.best]
        return math.sqrt(np.sum((differences - self._shares * differences.sum()) ** 2 / self._people))

    def is_within(self, step: int, errors: float) -> bool:
        return self.losses[step] <= self.losses[self.best] + errors * self.error(step)


def follow(problem: Penalised, data: ChoiceData, settings: Sparsity, seed: int, progress: Progress) -> Path:
    weight, share, penalised = data.fit_weight, settings.lasso_share, problem.prices > 0
    whole, validation = _Walk(problem, weight, share, _EXACT), _Validation(data)
    masks = [] if settings.penalty else splits.folds(data, settings.folds, seed)
    folds = each(lambda mask: _Fold(problem, weight, share, mask), masks, progress)
    walks = [whole, *folds]
    penalties = _penalties(max(walk.thresholds[penalised].max() for walk in walks), weight.sum(), settings.penalty)
    values, sizes = list[Array](), list[int]()
    for step, penalty in enumerate(penalties):
        progress.report(f"Relaxing the penalty: {count(sum(sizes[-1:]), 'parameter')} in", step / len(penalties))
        each(methodcaller("go_to", penalty), walks, progress)
        values.append((whole.lasso.z / problem.spreads)[penalised])
        sizes.append(int(np.count_nonzero(values[-1])))
        if folds:
            validation.add(folds)
            overfits = sizes[-1] >= sizes[validation.best] + _BEYOND_BEST and not validation.is_within(step, _HOPELESS)
            if overfits or (penalty < penalties[0] / 100 and all(walk.kept.all() for walk in walks)):
                break
    steps = range(len(validation.losses))
    chosen = next((s for s in steps if validation.is_within(s, settings.rule == "cautious")), len(values) - 1)
    return Path(
        names=tuple(name for name, each in zip(problem.variables.names, penalised, strict=True) if each),
        spreads=problem.spreads[penalised],
        penalties=penalties[: len(values)],
        values=np.array(values),
        losses=np.array(validation.losses),
        errors=np.array([validation.error(step) for step in steps]),
        votes=np.mean([fold.history[chosen][penalised] for fold in folds], axis=0) if folds else np.zeros(0),
        chosen=chosen,
    )


def _penalties(top: float, choices: float, given: float | None) -> Array:
    """Down to the given one, or else to far below what chance alone would let in."""
    top = max(top * 1.0001, 1e-12)
    if given:
        return np.geomspace(top, given, _STEPS // 2) if given < top else np.array([given])
    return np.geomspace(top, min(top / 100, 0.02 / math.sqrt(choices)), _STEPS)
