"""Selects a model's terms with the lasso, and fits what remains without a penalty."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.data import splits
from core.data.choices import ChoiceData
from core.estimation.identification import dependent_sets
from core.formula import Array
from core.models.utility.baseline import Baseline
from core.models.utility.diagnosis.identification import check_optimum
from core.models.utility.fitting import fit_utility_model
from core.models.utility.sparse.candidates import Candidates, groups_of
from core.models.utility.sparse.descent import Penalised
from core.models.utility.sparse.examination import examine_sparse
from core.models.utility.sparse.fitted import Selection, SparseModel
from core.models.utility.sparse.path import Path, follow
from core.models.utility.sparse.variables import PlainLogit, Variables
from core.models.warm import load_kernels
from core.results import InputError, Problem, Progress
from core.results.words import count, listing
from core.spec import Spec

_MOST_REPEATED = 20_000_000  # cells of the design
_MOST_HELD = 10


def fit_sparse_model(spec: Spec, data: ChoiceData, progress: Progress) -> SparseModel:
    load_kernels(spec.model, progress)
    began = time.perf_counter()
    progress.report("Checking the model")
    exam = examine_sparse(spec, data, progress)
    exam.problems.stop_on_errors()
    assert exam.candidates
    penalised, rows = exam.candidates.penalised, _as_split(data, len(spec.model.parameters))
    problem = _problem(spec, rows, exam.candidates, progress)
    path = follow(problem, rows, spec.model.lasso, spec.model.options.seed, progress)

    progress.report("Refitting what remains")
    shrunk = {name: float(value) for name, value in zip(path.names, path.values[path.chosen], strict=True) if value}
    redundant = _redundant(problem, rows.fit_weight, path)
    kept = shrunk.keys() - redundant
    selection = _finite(spec, data, tuple(name for name in penalised if name not in kept), shrunk, progress)
    refit = fit_utility_model(spec.but(model=selection.applied(spec.model)), data, progress)
    idle = sorted(set(penalised) - set(path.names), key=penalised.index)
    problems = (*refit.fit.problems, *_advice(idle, redundant, list(selection.held)))
    fit = replace(refit.fit, seconds=time.perf_counter() - began, problems=problems)
    return SparseModel.around(refit, spec, selection, path).restated(spec, fit=fit)


def _as_split(data: ChoiceData, parameters: int) -> ChoiceData:
    """A row that counts many people has some of them in each fold."""
    if data.cluster is None:
        data = data.repeated(_MOST_REPEATED / (len(data.codes) * parameters))
    return data if data.weight.all() else splits.part(data, data.weight > 0)


def _problem(spec: Spec, data: ChoiceData, found: Candidates, progress: Progress) -> Penalised:
    logit = found.logit
    if found.bent:
        baseline = Baseline(spec, data, progress)
        estimates = baseline.structure.named(baseline.solve(lambda value: None).values)
        logit = PlainLogit(spec, data, {name: estimates[name] for name in found.bent})
    problem = Penalised.of(Variables.of(logit, data), data.fit_weight, found.penalised, groups_of(spec, data))
    if not problem.prices.any():
        cause = f"The lasso has nothing to choose from: {listing(found.penalised)} can sway no choice."
        raise InputError.of(cause, "A term must differ between the alternatives, and from the exempt terms.")
    return problem


def _redundant(problem: Penalised, weight: Array, path: Path) -> list[str]:
    """Those kept that follow from others. A penalty can share an effect between them, and a refit can't."""
    names, sizes = problem.variables.names, np.full(len(problem.prices), np.inf)
    sizes[problem.prices > 0] = np.abs(path.values[path.chosen] * path.spreads)
    order = np.argsort(-sizes.round(3), kind="stable")  # of two copies, the first stays
    kept = problem.variables.only(order[sizes[order] > 0])
    last = {kept.names[members[-1]] for members in dependent_sets(kept.information(kept.even, weight))}
    return [name for name in names if name in last and name in path.names]


def _finite(
    spec: Spec, data: ChoiceData, dropped: tuple[str, ...], shrunk: dict[str, float], progress: Progress
) -> Selection:
    """Among many terms, some rule out a few choices perfectly. Those keep their penalised values."""
    held: dict[str, float] = {}
    while True:
        selection = Selection(dropped, held)
        baseline = Baseline(spec.but(model=selection.applied(spec.model)), data, progress)
        try:
            check_optimum(baseline, baseline.solve(lambda value: progress.check()), everything=False)
        except InputError as error:
            suspects = (repair.arguments.get("name") for repair in error.problems[0].repairs)
            name = next((name for name in suspects if name in shrunk), None)
            if name is None:
                raise
            if len(held) == _MOST_HELD:
                cause = f"The lasso kept {count(len(shrunk), 'parameter')}, which predict choices perfectly."
                raise InputError.of(cause, "Raise the penalty, or leave it to cross-validation.") from error
            held[name] = shrunk[name]
        else:
            return selection


def _advice(idle: Sequence[str], redundant: Sequence[str], held: Sequence[str]) -> Iterator[Problem]:
    if idle:
        cause = (
            f"The lasso could not try {listing(idle)}: such a term adds nothing to the exempt ones, or sways no choice."
        )
        remedy = "Check that its column varies, and that a trait has its own coefficient in each alternative but one."
        yield Problem(cause, remedy, "advice")
    if redundant:
        cause = f"{listing(redundant)} followed from other terms that were kept, and had to be dropped for the refit."
        yield Problem(cause, "The coefficients of the others take in the effect.", "advice")
    if held:
        cause = f"Without a penalty, {listing(held)} would grow without limit (separation)."
        remedy = "The table gives its penalised value, with no error. Check that it does not give away the choice."
        yield Problem(cause, remedy, "advice")
