"""The main result of a fit by maximum likelihood: what it says, the parameter table, the fit and the shares."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.fit import goodness, write_up
from core.analyses.fit.meanings import Meaning, base_notes, effect_sentences, meanings, t_ratios
from core.estimation.estimates import Estimates
from core.models.contract import Anchored, Selective
from core.models.utility.fitted import UtilityModel
from core.models.utility.implied import implied_estimates
from core.results import Chart, Finding, Progress, Table
from core.results.words import count, listing
from core.spec import Model, Setup
from core.spec.terms.wording import listed
from core.study.doctor import review_columns
from core.study.study import Study


def maximum_overview(study: Study, name: str, progress: Progress) -> Finding:
    model, data = common.utility_model(study, name), study.choices()
    progress.report("Writing up the result")
    fit, (shown, roles) = model.fit, implied_estimates(model, data)
    shares, over = write_up.predicted_shares(model, data, progress)
    constants = goodness.constants_only(data)
    meant = meanings(model, data, study.setup, roles)
    parts: list[Table | Chart] = [_table(model, shown, roles, meant)]
    if fit.converged and (plot := write_up.coefficient_plot(shown, roles, meant, write_up.robust_intervals(shown))):
        parts.append(plot)
    parts.append(goodness.fit_table(fit, len(model.estimates.names), data, constants))
    parts += shares

    lines = [_headline(model, constants)]
    if fit.converged:
        lines += effect_sentences(model, shown, roles, meant)
    lines += _selection(model)
    method = [*_method(model, study.setup), over]
    problems = (*fit.problems, *review_columns(study, name))
    return Finding(_title(model.spec.model), "\n".join(filter(None, lines)), tuple(parts), " ".join(method), problems)


def _title(model: Model) -> str:
    added = " with social influence" if model.influence else " with a control function" if model.control else ""
    return model.family_name + added


def _headline(model: UtilityModel, constants: float) -> str:
    fit = model.fit
    if not fit.converged:
        return write_up.UNCONVERGED
    text = f"The model converged on {count(fit.observations, 'choice')}, "
    text += f"with a log-likelihood of {fit.log_likelihood:,.1f} and a rho² of {goodness.rho_squared(fit):z.3f}."
    if fit.log_likelihood < constants - 1e-3:
        text += " It does worse than knowing only the overall shares: try adding constants."
    return text


def _table(model: UtilityModel, shown: Estimates, roles: dict[str, str], meant: dict[str, Meaning]) -> Table:
    dropped = model.dropped if isinstance(model, Selective) else ()
    marks = dict.fromkeys(model.spec.model.selected, " (selected on this data)") | dict.fromkeys(dropped, " (dropped)")
    terms, notes = [meant[name].text + marks.get(name, "") for name in shown.names], list(_selection(model))
    notes += base_notes(meant)
    notes += ["Each λ is tested against 1, which means no nesting."] * ("lambda" in roles.values())
    if implied := [name for name in shown.names if roles[name] == "implied"]:
        notes.append(f"{listing(implied)} describe the coefficient as it enters utility, not its raw parameters.")
    if model.fit.converged and np.isnan(shown.errors()).sum() > len(dropped):
        notes.append(write_up.NO_ERROR)
    return write_up.parameter_table(shown, terms, t_ratios(shown, roles), notes)


def _selection(model: UtilityModel) -> Iterator[str]:
    if isinstance(model, Selective):
        dropped = f" It dropped {count(len(model.dropped), 'parameter')}, shown last as 0." * bool(model.dropped)
        yield f"The lasso's terms were selected on this data, so their t and p overstate the evidence.{dropped}"
    if selected := model.spec.model.selected:
        yield (
            f"The advisor's terms were selected on this data, so their t and p overstate the evidence: "
            f"{listing(selected, 4)}."
        )


def _method(model: UtilityModel, setup: Setup) -> Iterator[str]:
    fit, clusters, options = model.fit, setup.data.clustered_by, model.spec.model.options
    if fit.draws:
        kind = options.draw_kind.title()
        yield f"Maximum simulated likelihood with {fit.draws:,} {kind} draws (seed {options.seed})."
    else:
        yield "Maximum likelihood."
    if isinstance(model, Selective):
        yield "This is the refit, without a penalty, of the terms that the lasso kept."
    if isinstance(model, Anchored):
        yield model.method
    if fit.stability:
        yield f"On {fit.stability.draws:,} fresh draws the log-likelihood is {fit.stability.log_likelihood:,.2f}."
    if fit.starts:
        yield f"{fit.starts[0]} of {fit.starts[1]} random starts reached this optimum."
    if fit.panel:
        yield "The likelihood is of each person's whole sequence of choices."
    if clusters and not isinstance(model, Anchored):
        yield f"Robust errors are clustered by {listed(clusters, setup)}."
    yield from write_up.sample_sentences(fit, setup)
