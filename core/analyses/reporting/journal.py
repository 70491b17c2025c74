"""Every estimated model in one table, as journals print it: errors in brackets, stars, and the fit beneath."""

import math
from dataclasses import replace
from typing import Literal, cast

from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.fit import goodness
from core.analyses.fit.meanings import t_ratios
from core.analyses.posterior.overview import posterior_table
from core.analyses.reporting.sample import estimated
from core.estimation.estimates import Estimates
from core.models import AnyModel
from core.models.contract import Bayesian, Learned, Parametric
from core.models.routes.fitted import RouteModel
from core.models.routes.utility import Utility
from core.models.utility.fitted import UtilityModel
from core.models.utility.implied import implied_estimates, implied_rows
from core.models.utility.variational.fitted import BayesianModel
from core.results import Cell, Column, Finding, InputError, Progress, Table, floats
from core.results.numbers import significant
from core.results.words import listing
from core.spec.base import Frozen
from core.study.routes import route_data
from core.study.study import Study

_LEVELS = (0.1, 0.05, 0.01)  # a star for each
_FIT = ("Observations", "Parameters", "Log-likelihood", "Rho²", "Adjusted rho²", "AIC", "BIC")


class Options(Frozen):
    brackets: Literal["errors", "t"] = Field(
        "errors", title="In brackets", description="What stands under each estimate: its robust error, or its t-ratio."
    )


def _journal(study: Study, selected: str, options: Options, progress: Progress) -> Finding:
    models = {name: study.results[name].model for name in study.models if study.is_current(name)}
    converged = {name: _cells(model, study, options) for name, model in models.items() if model.fit.converged}
    cells = {name: found for name, found in converged.items() if found}
    if not cells:
        raise InputError.of("No estimated model has a table of parameters.", "Estimate a logit or a probit.")
    rows = list[tuple[Cell, ...]]()
    for parameter in dict.fromkeys(parameter for each in cells.values() for parameter in each):
        values, beneath = zip(*(each.get(parameter, ("", "")) for each in cells.values()), strict=True)
        rows += [(parameter, *values), *[("", *beneath)] * any(beneath)]
    rows += zip(_FIT, *(_fit(models[name], study) for name in cells), strict=True)

    tested = [models[name] for name in cells if not isinstance(models[name], Bayesian)]
    brackets = "standard errors" if options.brackets == "errors" else "t-ratios"
    notes = [f"Robust {brackets} in brackets. * p < 0.1, ** p < 0.05, *** p < 0.01."] * bool(tested)
    notes += ["Each λ is tested against 1."] * any(model.spec.model.nests for model in tested)
    notes += [f"{name}: {line}" for name in cells if (line := _caveat(models[name]))]
    notes += [
        f"{name}: {listing(skewed)} describe the coefficient as it enters utility, not its raw parameters."
        for name in cells
        if (skewed := _skewed(models[name]))
    ]
    columns = (common.PARAMETER, *(Column(f"model_{name}", name) for name in cells))
    summary = "; ".join(f"{name}: {models[name].spec.model.family_name}" for name in cells) + "."
    absent = {
        "not estimated": [name for name in study.models if name not in models],
        "not converged": [name for name in models if name not in converged],
        "no parameters to list": [name for name in converged if name not in cells],
    }
    if reasons := [f"{listing(names)} ({reason})" for reason, names in absent.items() if names]:
        summary += f"\nLeft out: {'; '.join(reasons)}."
    table = Table("journal", "Estimates of each model", columns, tuple(rows), " ".join(notes))
    return Finding("Models side by side", summary, (table,))


def _skewed(model: AnyModel) -> list[str]:
    """Parameters, such as a lognormal's, whose raw values could not be set beside another model's."""
    if not isinstance(model, UtilityModel):
        return []
    rows = zip(model.roles, implied_rows(model).values(), strict=True)
    return [name for name, (role, _) in rows if role == "implied"]


def _estimates(model: AnyModel, study: Study) -> Estimates | None:
    """As in the model's own table of parameters, under names that other models share."""
    if isinstance(model, UtilityModel) and _skewed(model):
        data = study.choices()
        shown = posterior_table(model, data) if isinstance(model, BayesianModel) else implied_estimates(model, data)[0]
        return replace(shown, names=tuple(model.roles))
    return model.table if isinstance(model, Learned) else cast(Parametric | RouteModel, model).reported


def _cells(model: AnyModel, study: Study, options: Options) -> dict[str, tuple[str, str]]:
    if (table := _estimates(model, study)) is None:
        return {}
    ratios = t_ratios(table, model.roles) if isinstance(model, Parametric) else table.values / table.errors()
    is_tested, cells = not isinstance(model, Bayesian), {}
    for name, value, error, t in zip(table.names, *map(floats, (table.values, table.errors(), ratios)), strict=True):
        stars = "*" * is_tested * sum(common.p_value(t) < level for level in _LEVELS)
        beneath = ""
        if not math.isnan(error):
            beneath = f"({t:.2f})" if is_tested and options.brackets == "t" else f"({significant(error)})"
        cells[name] = significant(value) + stars, beneath
    return cells


def _fit(model: AnyModel, study: Study) -> tuple[Cell, ...]:
    fit = model.fit
    if isinstance(model, Learned):
        return round(fit.observations), *[None] * (len(_FIT) - 1)
    free = model.estimates if isinstance(model, Parametric) else Utility(model.spec.model, route_data(study)[0])
    size, final = len(free.names), fit.log_likelihood
    if isinstance(model, Bayesian):  # the charges for parameters are for a maximum
        return round(fit.observations), size, final, goodness.rho_squared(fit), None, None, None
    return round(fit.observations), size, final, goodness.rho_squared(fit), *goodness.charged(fit, size)


def _caveat(model: AnyModel) -> str:
    if model.fit.training:
        return "a learned model's fit on its own rows flatters it, so none is given."
    spec = model.spec.model
    if spec.options.method == "lasso" or spec.selected:
        return "terms were selected on this data, so their stars overstate the evidence."
    return "posterior means, with posterior standard deviations in brackets." * isinstance(model, Bayesian)


JOURNAL = Analysis(
    "journal",
    "Models side by side",
    "How do the models' estimates compare?",
    Options,
    _journal,
    of_all_models=True,
    basis=estimated,
    reads="either",
)
