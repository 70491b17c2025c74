"""Estimates a random-utility model."""

import time
from collections.abc import Mapping
from itertools import chain

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates, Fit
from core.estimation.summit import confirm
from core.formula import Array
from core.models.utility.baseline import TOLERANCE, Baseline
from core.models.utility.diagnosis.examination import Examination, examine
from core.models.utility.diagnosis.identification import check_optimum, wrong_sides
from core.models.utility.diagnosis.outcome import outcome_problems, passed_over
from core.models.utility.fitted import UtilityModel
from core.models.utility.random_starts import CLOSE, best_of_many
from core.models.utility.search import Found, Search
from core.models.utility.simpler import without_draws
from core.models.utility.starts import Starts, unseen_shifts
from core.models.utility.structure.structure import Structure
from core.results import Progress
from core.spec import Spec

MOST_COPIES = 200_000  # up to which counts are written out as people


def fit_utility_model(spec: Spec, data: ChoiceData, progress: Progress) -> UtilityModel:
    began = time.perf_counter()
    progress.report("Checking the model")
    exam = examine(spec, data, progress)
    exam.problems.stop_on_errors()
    assert exam.structure and exam.baseline
    structure, search = exam.structure, Search(exam.structure, with_own_draws(exam.structure, data), progress)
    found, starts = _optimum(exam, structure, exam.baseline, search, progress)

    summit = found.summit
    covariance = summit.covariance if summit.converged else np.full_like(summit.covariance, np.nan)
    robust = covariance @ found.likelihood.score_spread(summit.values) @ covariance
    fit = Fit(
        observations=data.observations,
        log_likelihood=summit.value,
        null_log_likelihood=data.null_log_likelihood,
        converged=summit.converged,
        scaled_gradient=summit.gap,
        seconds=time.perf_counter() - began - search.seconds_checking,
        panel=structure.is_panel and data.person is not None,
        draws=found.draws,
        stability=found.stability,
        starts=starts,
        left_out=dict(data.left_out),
        problems=(*outcome_problems(structure, data, summit, found.stability, starts), *exam.problems),
    )
    estimates = Estimates(structure.names, summit.values, covariance, robust)
    return UtilityModel.of(structure, data, exam.idle, estimates, fit)


def with_own_draws(structure: Structure, data: ChoiceData) -> ChoiceData:
    """Where a count stands for separate simulated choices, each copy gets its own draws, as in a repeated file."""
    separate = structure.draw_shapes and not (structure.is_panel and data.person is not None)
    return data.repeated(MOST_COPIES) if separate else data


def _optimum(
    exam: Examination, structure: Structure, baseline: Baseline, search: Search, progress: Progress
) -> tuple[Found, tuple[int, int] | None]:
    spec, data = structure.spec, baseline.data
    is_plain = not (structure.is_panel or structure.is_probit or structure.segments[0].network.is_nested)
    is_plain &= structure.names == baseline.structure.names and not spec.model.random
    report = search.reporter("Searching" if is_plain else "Starting from the plain logit")
    plain = baseline.solve(report)
    check_optimum(baseline, plain, everything=is_plain)
    if is_plain:
        summit = confirm(baseline.likelihood, plain, structure.limits, TOLERANCE, None, report)
        return Found(baseline.likelihood, summit), None

    exam.problems += wrong_sides(spec.model, baseline.structure.named(plain.values))
    starts = starts_from(exam, baseline, plain.values)

    def finish(certain: dict[str, float]) -> Found:
        return climbed(starts.spread_out(structure, certain))

    def climbed(known: Mapping[str, float]) -> Found:
        if not structure.draw_shapes:
            return search.closed_form(known)
        found = search.simulated(known)
        return search.bettered(found, chain(search.other_nests(known, found.summit), starts.turned(structure, known)))

    if not spec.model.classes:
        return finish(starts.inherited(structure)), None
    if structure.draws and starts.differ_only_in_draws(structure):
        search.ordinary = starts.widened(structure, spec.model.classes)
        return search.bettered(climbed(search.ordinary), starts.rivals(structure, {})), None
    certain = Structure(spec.but(model=without_draws(spec.model)), data.columns, data.alternatives, exam.idle)
    apart = starts.scattered(certain, starts.inherited(certain), 1, np.random.default_rng(0))
    search.ordinary = starts.spread_out(structure, apart)
    best, *ordinary = best_of_many(certain, data, starts, progress)
    first = finish(best.values)
    highest = search.bettered(first, starts.rivals(structure, best.values)) if structure.draws else first
    is_close = highest.summit.value < first.summit.value + CLOSE * len(structure.names)
    others = chain([(first, best.starts)] * is_close, ((finish(each.values), each.starts) for each in ordinary))
    for found, recurrences in () if highest.summit.converged else others:
        if found.summit.converged:
            exam.problems.append(passed_over(highest.summit))
            return found, recurrences
    return highest, best.starts if highest is first else None


def starts_from(exam: Examination, baseline: Baseline, values: Array) -> Starts:
    """From the plain logit's estimates."""
    estimates, total = baseline.structure.named(values), baseline.data.fit_weight.sum()
    variances = exam.component_variances | baseline.structure.named(np.diag(baseline.spread_at(values)[0]))
    sizes = {name: float(np.sqrt(total / variance)) for name, variance in variances.items() if variance > 0}
    assert exam.structure
    shifts = dict(unseen_shifts(exam.structure.spec, baseline.data, sizes))
    return Starts(estimates, sizes, estimates.keys() - set(baseline.curved), shifts)
