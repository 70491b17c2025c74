"""The main result of a fit: what it says, the parameter table, the fit and the shares."""

import math
from collections.abc import Iterator

import numpy as np

from core.analyses import common, goodness, write_up
from core.analyses.analysis import Analysis
from core.analyses.effects import Meaning, effect_sentences, meanings, t_ratios
from core.analyses.learned.overview import overview
from core.analyses.posterior.overview import posterior_overview
from core.analyses.routes.estimates import route_estimates
from core.estimation.estimates import Estimates, Fit
from core.models.contract import Learned
from core.models.utility.endogenous.extended import ExtendedModel
from core.models.utility.fitted import UtilityModel
from core.models.utility.implied import implied_estimates
from core.models.utility.sparse.fitted import SparseModel
from core.models.utility.variational.fitted import BayesianModel
from core.results import Chart, Column, Finding, Progress, Table, floats
from core.results.words import count, listing
from core.study.doctor import review_columns
from core.study.study import Study


def _estimates(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    if study.setup.network:
        return route_estimates(study, name)
    if isinstance(trained := study.results[name].model, Learned):
        return overview(study, name, trained, progress)
    if isinstance(trained, BayesianModel):
        return posterior_overview(study, name, trained, progress)
    model, data = common.utility_model(study, name), study.choices()
    progress.report("Writing up the result")
    fit, (shown, roles) = model.fit, implied_estimates(model, data)
    shares, over = write_up.predicted_shares(model, data)
    constants = goodness.constants_only(data)
    meant = meanings(model, data, study.setup, roles)
    parts: list[Table | Chart] = [_table(model, shown, roles, meant)]
    intervals = dict(zip(shown.names, map(_interval, shown.names, shown.values, shown.errors()), strict=True))
    if fit.converged and (plot := write_up.coefficient_plot(shown, roles, meant, intervals)):
        parts.append(plot)
    parts.append(goodness.fit_table(fit, len(model.estimates.names), data, constants))
    parts += shares

    lines = [_headline(model, constants)]
    if fit.converged:
        lines += effect_sentences(model, shown, roles, meant)
    lines += _selection(model)
    method = [*_method(model), over]
    problems = (*fit.problems, *review_columns(study, name))
    return Finding(
        model.spec.model.family_name, "\n".join(filter(None, lines)), tuple(parts), " ".join(method), problems
    )


def _headline(model: UtilityModel, constants: float) -> str:
    fit = model.fit
    if not fit.converged:
        return "The fit did not converge. These values are only where the search stopped: do not report them."
    text = f"The model converged on {count(fit.observations, 'choice')}, "
    text += f"with a log-likelihood of {fit.log_likelihood:,.1f} and a rho² of {goodness.rho_squared(fit):z.3f}."
    if fit.log_likelihood < constants - 1e-3:
        text += " It does worse than knowing only the overall shares: try adding constants."
    return text


def _table(model: UtilityModel, shown: Estimates, roles: dict[str, str], meant: dict[str, Meaning]) -> Table:
    columns = (
        common.PARAMETER,
        Column("term", "Term", "text", "What the parameter weighs, and for which alternatives."),
        common.ESTIMATE,
        common.ROBUST,
        Column("std_err", "Classical s.e.", tip="The estimate's uncertainty if the model is exactly right."),
        common.T,
        common.P,
        common.LOW,
        common.HIGH,
    )
    rows, selected = [], {name for name, each in model.spec.model.parameters.items() if each.selected}
    dropped = set(model.dropped if isinstance(model, SparseModel) else ())
    numbers = shown.values, shown.errors(), shown.errors(robust=False), t_ratios(shown, roles)
    for name, value, robust, classical, t in zip(shown.names, *map(floats, numbers), strict=True):
        interval = _interval(name, value, robust)
        term = meant[name].text + (" (dropped)" if name in dropped else " (selected on this data)" * (name in selected))
        rows.append((name, term, value, robust, classical, t, common.p_value(t), *interval))
    notes = ["t, p and the interval use the robust error.", *_selection(model)]
    notes += ["Each λ is tested against 1, which means no nesting."] * ("lambda" in roles.values())
    if implied := [name for name in shown.names if roles[name] == "implied"]:
        notes.append(f"{listing(implied)} describe the coefficient as it enters utility, not its raw parameters.")
    if model.fit.converged and np.isnan(shown.errors()).sum() > len(dropped):
        notes.append("A parameter that is fixed, or on a bound, has no error.")
    return Table("parameters", "Parameters", columns, tuple(rows), " ".join(notes))


def _selection(model: UtilityModel) -> Iterator[str]:
    if isinstance(model, SparseModel):
        dropped = f" It dropped {count(len(model.dropped), 'parameter')}, shown last as 0." * bool(model.dropped)
        yield f"The lasso's terms were selected on this data, so their t and p overstate the evidence.{dropped}"
    if selected := [name for name, each in model.spec.model.parameters.items() if each.selected]:
        yield (
            f"The advisor's terms were selected on this data, so their t and p overstate the evidence: "
            f"{listing(selected, 4)}."
        )


def _interval(name: str, value: float, error: float) -> tuple[float, float]:
    """That of a skewed coefficient's spread is taken in logs, and so stays above 0."""
    reach = common.Z * error
    if name.endswith("(s.d.)") and reach < 50 * value:
        return value * math.exp(-reach / value), value * math.exp(reach / value)
    return value - reach, value + reach


def _method(model: UtilityModel) -> Iterator[str]:
    fit: Fit = model.fit
    data, options = model.spec.setup.data, model.spec.model.options
    if fit.draws:
        kind = options.draw_kind.title()
        yield f"Maximum simulated likelihood with {fit.draws:,} {kind} draws (seed {options.seed})."
    else:
        yield "Maximum likelihood."
    if isinstance(model, SparseModel):
        yield "This is the refit, without a penalty, of the terms that the lasso kept."
    if isinstance(model, ExtendedModel):
        yield model.method
    if fit.stability:
        yield f"On {fit.stability.draws:,} fresh draws the log-likelihood is {fit.stability.log_likelihood:,.2f}."
    if fit.starts:
        yield f"{fit.starts[0]} of {fit.starts[1]} random starts reached this optimum."
    if fit.panel:
        yield "The likelihood is of each person's whole sequence of choices."
    if (clusters := data.cluster or data.person) and not isinstance(model, ExtendedModel):
        yield f"Robust errors are clustered by {listing(clusters)}."
    yield from write_up.sample_sentences(model)


ESTIMATES = Analysis("estimates", "Estimates", "What did the model find?", common.NoOptions, _estimates, reads="either")
