"""Likelihood-ratio tests, for the pairs of models in which one is provably a special case of the other."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from scipy.linalg import null_space
from scipy.special import chdtrc

from core.analyses.comparison.restriction import Restriction, restriction
from core.models.utility.fitted import UtilityModel
from core.results import Cell, Column, InputError, Problem, Progress, Table
from core.spec import Model
from core.study.holdout import on_all_rows
from core.study.study import Study

_COLUMNS = (
    Column("restricted", "Simpler model", "text"),
    Column("unrestricted", "Richer model", "text"),
    Column("statistic", "Statistic", "fixed", "Twice the richer model's gain in log-likelihood."),
    Column("df", "d.f.", "count", "Degrees of freedom: how many more parameters the richer model has."),
    Column("correction", "Correction", "fixed", "What the statistic is divided by, for weights and repeated choices."),
    Column("p", "p", "p", "How likely so large a gain would be if the simpler model were right."),
    Column("reading", "Reading", "text"),
)


def advised_terms(model: Model) -> set[str]:
    return set(model.selected if model.family.uses_utilities else ())


def ratio_tests(study: Study, names: Sequence[str], progress: Progress) -> tuple[list[Table], list[Problem]]:
    data, rows, problems, any_edge = study.choices(), [], [], False
    estimated = [name for name in study.models if name in names and not study.models[name].family.learned]
    estimated = [name for name in estimated if study.models[name].options.method == "likelihood"]  # of a maximum
    for simpler, richer in permutations(estimated, 2):
        progress.check()
        if data.person is not None and bool(study.models[simpler].random) != bool(study.models[richer].random):
            continue  # one likelihood is of whole people, and the other of single choices
        if advised_terms(study.models[richer]) - advised_terms(study.models[simpler]):
            continue  # those terms were picked because they pass such a test
        proof = restriction(study.spec(simpler), study.spec(richer), data)
        if proof is None or restriction(study.spec(richer), study.spec(simpler), data):
            continue
        try:
            small, large = (on_all_rows(study, name, progress.part(name)) for name in (simpler, richer))
        except InputError as error:
            cause = f"{simpler} can't be tested against {richer} on all rows. {error.problems[0].cause}"
            problems.append(Problem(cause, severity="advice"))
            continue
        assert isinstance(small, UtilityModel) and isinstance(large, UtilityModel)
        if len(large.estimates.names) > len(small.estimates.names):
            plain = data.cluster is None and (data.counts or not study.setup.data.weight)
            rows.append((simpler, richer, *_test(small, large, proof, plain)))
            any_edge |= proof.on_boundary
    note = "Both models are fitted on all rows. The correction is Rao and Scott's, from the robust errors."
    note += (
        " Where a λ, a spread or a bounded parameter is held at the edge of its range, p is from an even mixture "
        "of χ² with d.f. and d.f. − 1, which errs on the safe side if there are several."
    ) * any_edge
    return [Table("likelihood_ratio", "Likelihood-ratio tests", _COLUMNS, tuple(rows), note)] * bool(rows), problems


def _test(small: UtilityModel, large: UtilityModel, proof: Restriction, plain: bool) -> tuple[Cell, ...]:
    statistic = 2 * (large.fit.log_likelihood - small.fit.log_likelihood)
    df = len(large.estimates.names) - len(small.estimates.names)
    correction = 1.0 if plain else _design_effect(small, large, proof)
    scaled = max(statistic, 0) / correction
    p = float(chdtrc(df, scaled))
    if proof.on_boundary and scaled > 1e-6:
        p = (p + (float(chdtrc(df - 1, scaled)) if df > 1 else 0)) / 2
    return statistic, df, correction, p, "The richer fits clearly better" if p < 0.05 else "The simpler will do"


def _design_effect(small: UtilityModel, large: UtilityModel, proof: Restriction) -> float:
    """The mean ratio of robust to classical variance, over the directions that the restriction closes."""
    becomes = []
    for name, unknown in large.structure().unknowns.items():
        target = proof.targets.get(unknown.origin)
        becomes.append(target + name.removeprefix(unknown.origin) if target else name)
    ties = np.equal.outer(np.array(small.estimates.names, dtype=str), np.array(becomes))
    closed = null_space(np.vstack([ties, np.zeros(len(becomes))]).astype(float))
    covariances = large.estimates.covariance, large.estimates.robust_covariance
    classical, robust = (closed.T @ each @ closed for each in covariances)
    rank = np.linalg.matrix_rank(classical)  # a parameter that rests on a bound has no variance
    return float(np.trace(np.linalg.pinv(classical) @ robust) / rank) if rank else 1.0
