"""The main result of a variational fit: credible intervals in place of tests."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.analyses import common
from core.analyses.fit import goodness, write_up
from core.analyses.fit.meanings import Meaning, base_notes, effect_sentences, meanings
from core.analyses.posterior import words
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.formula import Array, Node, names
from core.models.utility.implied import implied_rows, over_people
from core.models.utility.variational.fitted import BayesianModel, credible_interval
from core.results import Chart, Column, Finding, Progress, Table
from core.results.words import count, listing
from core.study.doctor import review_columns
from core.study.study import Study

_DRAWS_OVER_PEOPLE, _MOST_SITUATIONS = 512, 2000
_COLUMNS = (
    common.PARAMETER,
    write_up.TERM,
    words.MEAN,
    words.SD,
    words.LOW,
    words.HIGH,
    Column("positive", "Above 0", "percent", "The probability that the parameter is positive."),
)


@dataclass(frozen=True)
class _Row:
    centre: float
    sd: float = math.nan
    low: float = math.nan
    high: float = math.nan
    positive: float = math.nan


def posterior_overview(study: Study, name: str, model: BayesianModel, progress: Progress) -> Finding:
    data, fit, formulas = study.choices(), model.fit, implied_rows(model)
    progress.report("Writing up the result")
    roles = {row: role for row, (role, _) in formulas.items()}
    rows, meant = _rows(model, data, formulas), meanings(model, data, study.setup, roles)
    parts: list[Table | Chart] = [_table(model, rows, roles, meant)]
    lines = [write_up.UNCONVERGED]
    if fit.converged:
        shown, intervals = _as_estimates(rows, roles), {key: (row.low, row.high) for key, row in rows.items()}
        parts += filter(None, [write_up.coefficient_plot(shown, roles, meant, intervals, "credible intervals")])
        headline = f"Variational Bayes converged on {count(fit.observations, 'choice')}, with an ELBO of "
        headline += f"{model.inference.trace[-1]:,.1f} and a rho² of {goodness.rho_squared(fit):z.3f}."
        lines = [headline, *effect_sentences(model, shown, roles, meant)]
    shares, over = write_up.predicted_shares(model, data, progress)
    parts += [_fit_table(model, data), *shares]
    method = " ".join([*_method(model), *write_up.sample_sentences(fit, study.setup), over])
    problems = (*fit.problems, *review_columns(study, name))
    return Finding(f"{model.spec.model.family_name}, Bayesian", "\n".join(lines), tuple(parts), method, problems)


def posterior_table(model: BayesianModel, data: ChoiceData) -> Estimates:
    """The centres and standard deviations that the overview shows."""
    rows = _rows(model, data, implied_rows(model))
    covariance = np.diag([row.sd**2 for row in rows.values()])
    return Estimates(tuple(rows), np.array([row.centre for row in rows.values()]), covariance, covariance)


def _rows(model: BayesianModel, data: ChoiceData, formulas: dict[str, tuple[str, Node]]) -> dict[str, _Row]:
    means, rows = dict(zip(model.reported.names, model.reported.values.tolist(), strict=True)), {}
    for name, (role, formula) in formulas.items():
        sample = _sample(model, data, formula)
        # The mean of a lognormal can have so long a tail that its own mean is no guide.
        centre = float(np.median(sample)) if role == "implied" else means[name]
        if not np.ptp(sample):
            rows[name] = _Row(centre)
            continue
        may_vanish = name.endswith(" (s.d.)") and model.intervals.get(name.replace(" (s.d.)", "_sd"), (1,))[0] == 0
        interval = model.intervals.get(name) or credible_interval(sample, 0.0 if may_vanish else None)
        has_sign = role in ("coefficient", "location", "correlation") or name.endswith(" (mean)")
        rows[name] = _Row(centre, float(sample.std()), *interval, float(np.mean(sample > 0)) if has_sign else math.nan)
    return rows


def _sample(model: BayesianModel, data: ChoiceData, formula: Node) -> Array:
    if names(formula) <= set(model.estimates.names):
        return model.sample_of(formula)
    people, named = common.sampled(data, _MOST_SITUATIONS, model.spec.model.options.seed), model.structure().named
    return np.array(
        [over_people(people, formula, named(point)) for point in model.posterior_points(_DRAWS_OVER_PEOPLE)]
    )


def _as_estimates(rows: dict[str, _Row], roles: dict[str, str]) -> Estimates:
    """With errors that make an effect clear exactly where its credible interval leaves out 0, or for a λ 1."""
    errors = [
        (row.centre - row.low if row.centre > (roles[name] == "lambda") else row.high - row.centre) / common.Z
        for name, row in rows.items()
    ]
    covariance = np.diag((np.nan_to_num(errors) * (1 + 1e-9)) ** 2)  # an interval that ends on it does not leave it out
    return Estimates(tuple(rows), np.array([row.centre for row in rows.values()]), covariance, covariance)


def _table(model: BayesianModel, rows: dict[str, _Row], roles: dict[str, str], meant: dict[str, Meaning]) -> Table:
    cells = tuple((name, meant[name].text, *vars(row).values()) for name, row in rows.items())
    notes = ["Given the model and the priors, a parameter lies in its credible interval with a probability of 95%."]
    if model.inference.widened:
        notes.append(f"The posterior is widened for {_design(model)}.")
    if implied := [name for name in rows if roles[name] == "implied"]:
        notes.append(f"{listing(implied)} describe the coefficient as it enters utility, by their posterior medians.")
    if any(math.isnan(row.sd) for row in rows.values()):
        notes.append("A parameter that is fixed has no interval.")
    if model.spec.model.selected:
        notes.append("The advisor's terms were selected on this data, so their intervals overstate the evidence.")
    return Table("parameters", "Parameters", _COLUMNS, cells, " ".join([*notes, *base_notes(meant)]))


def _design(model: BayesianModel) -> str:
    data = model.spec.setup.data
    clusters = data.cluster or (() if model.fit.panel else data.person)
    reasons = [f"choices being alike within {listing(clusters)}"] * bool(clusters)
    return listing(reasons + ["the survey weights"] * bool(data.weight and data.weight_kind != "count"))


def _fit_table(model: BayesianModel, data: ChoiceData) -> Table:
    """Without the measures that hold only at a likelihood's maximum."""
    table = goodness.fit_table(model.fit, len(model.estimates.names), data, goodness.constants_only(data))
    kept = [row for row in table.rows if row[0] not in ("Adjusted rho²", "AIC", "BIC")]
    elbo = ("ELBO", model.inference.trace[-1], "A lower bound on the evidence for the model. Higher is better.")
    return replace(table, rows=(*kept, elbo), note="The log-likelihood and rho² are at the posterior mean.")


def _method(model: BayesianModel) -> Iterator[str]:
    fit, inference, options = model.fit, model.inference, model.spec.model.options
    yield (
        f"Variational Bayes with a full covariance: the ELBO was maximised over {inference.draws:,} fixed draws of "
        f"the parameters (seed {options.seed}), and the covariance corrected for the posterior's shape."
    )
    if fit.draws:
        yield f"The likelihood is simulated with {fit.draws:,} {options.draw_kind.title()} draws."
    if fit.panel:
        yield "It is of each person's whole sequence of choices."
    own = [name for name, prior in inference.priors.items() if not prior.is_default and name in model.roles]
    yield (
        f"Priors are normal, with a standard deviation of {options.prior_scale:g} on the standardised scale"
        + (f", except those given for {listing(own)}." if own else ".")
    )
