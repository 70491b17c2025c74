"""A control function's first stage, whether its instruments are strong, and whether it was needed."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.endogeneity.plain import beside, without_term
from core.data.choices import ChoiceData
from core.formula import names
from core.models.contract import FittedModel
from core.models.utility.endogenous.controlled import ControlledModel, owners_of
from core.models.utility.endogenous.stages import WEAK, Regression, Stage
from core.models.utility.fitted import UtilityModel
from core.results import Axis, Chart, Column, Finding, Points, Progress, Rule, Table, floats
from core.results.numbers import significant
from core.spec.terms import Grid, Vocabulary
from core.spec.terms.wording import listed
from core.study.study import Study

_FOR = Column("alternatives", "For", "text", "The alternatives in this regression: those that share a utility.")
_STRENGTH = (
    _FOR,
    Column("cells", "Rows", "count", "One for each situation in which an alternative is available."),
    Column("r_squared", "R²", "fixed", "The share of the attribute's variation that the regression explains."),
    Column("partial_r_squared", "Partial R²", "fixed", "The instruments' share of what the other terms leave."),
    Column("f", "F", "fixed", f"How clearly the instruments move the attribute; under {WEAK} they are weak."),
    Column("p", "p", "p", "How likely so large an F would be if they did not move it at all."),
    Column("reading", "Reading", "text"),
)
_FIRST_STAGE = (
    _FOR,
    Column("term", "Term", "text"),
    Column("role", "Role", "text", "An instrument moves the attribute, and has no part in utility."),
    Column("estimate", "Estimate", tip="How much the attribute rises with one unit of the term."),
    common.ROBUST,
    common.T,
    common.P,
)
_TEST = (
    Column("statistic", "χ²", "fixed", "How far the residuals' coefficients are from 0, by the bootstrap's errors."),
    Column("df", "d.f.", "count", "Degrees of freedom: the number of those coefficients."),
    Column("p", "p", "p", "How likely so large a χ² would be if the attribute were exogenous."),
    Column("reading", "Reading", "text"),
)
_RESCALED = (
    "The residual takes some noise out of the error, which scales every coefficient up alike. "
    "Compare ratios, such as a value of time, rather than single coefficients."
)


def _control(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model, data = study.choice_model(name), study.choices()
    assert isinstance(model, ControlledModel)
    plain, (statistic, df, p) = without_term(model, data, progress), _wald(model)
    reading = "Endogenous: keep the correction" if p < 0.05 else "No clear endogeneity"
    parts: tuple[Table | Chart, ...] = (
        Table("instruments", "Strength of the instruments", _STRENGTH, tuple(map(_strength, model.stages))),
        Table("endogeneity", "Test of endogeneity", _TEST, ((statistic, df, p, reading if df else "–"),)),
        beside(model, plain, "With and without the correction", _RESCALED),
        _first_stage(model),
    )
    lines = [_verdict(model, p), _instruments(model)]
    if weighing := _coefficient(model.control.attribute, plain, data):
        before, after = (significant(_estimate(weighing, each)[0]) for each in (plain, model))
        lines[0] += f" Without the correction {weighing} is {before}, and with it {after}."
        parts = (_chart(weighing, (plain, model)), *parts)
    method = (
        "The first stage is weighted least squares over the available alternatives, with errors and F clustered by "
        f"{listed(study.setup.data.clustered_by, study.setup) or 'situation'}. {model.method}"
    )
    return Finding("Control function", "\n".join(lines), parts, method, model.fit.problems)


def _regression(stage: Stage) -> Regression:
    assert stage.regression
    return stage.regression


def _strength(stage: Stage) -> tuple[str | float, ...]:
    fit = _regression(stage)
    reading = "Strong" if fit.f >= WEAK else "Weak"
    return owners_of(stage), fit.cells, fit.r_squared, fit.partial_r_squared, fit.f, fit.p, reading


def _chart(name: str, models: tuple[UtilityModel, UtilityModel]) -> Chart:
    values, errors = np.transpose([_estimate(name, model) for model in models])
    points = Points(floats(values), (0.0, 1.0), floats(values - common.Z * errors), floats(values + common.Z * errors))
    sides = Axis(categories=("Without the correction", "With it"))
    return Chart(f"{name}, with 95% intervals", Axis("Estimate"), sides, (Rule(0), points))


def _estimate(name: str, model: UtilityModel) -> tuple[float, float]:
    at = model.reported.names.index(name)
    return model.reported.values[at], model.reported.errors()[at]


def _first_stage(model: ControlledModel) -> Table:
    rows, label = [], model.spec.setup.label
    for stage in model.stages:
        fit = _regression(stage)
        terms = [("Constant" if each == "1" else label(each), "From the utility") for each in stage.exogenous]
        terms += [(label(each), "Instrument") for each in stage.instruments]
        for term, value, error in zip(terms, fit.estimates, fit.errors, strict=True):
            t = value / error if error else np.nan
            rows.append((owners_of(stage), *term, value, error, t, common.p_value(t)))
    return Table("first_stage", f"First stage: what explains {model.attribute}", _FIRST_STAGE, tuple(rows))


def _wald(model: ControlledModel) -> tuple[float, int, float]:
    from scipy.special import chdtrc

    table = model.reported
    at = [number for number, name in enumerate(table.names) if name in model.titles and table.errors()[number] > 0]
    statistic = float(table.values[at] @ np.linalg.solve(table.robust_covariance[np.ix_(at, at)], table.values[at]))
    return statistic, len(at), float(chdtrc(len(at), statistic)) if at else np.nan


def _verdict(model: ControlledModel, p: float) -> str:
    if all(_regression(stage).f < WEAK for stage in model.stages):
        return f"These instruments can't show whether {model.attribute} is endogenous."
    if np.isnan(p):
        return "The residual's coefficient is not estimated, so there is no test of endogeneity."
    chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    if p < 0.05:
        return f"The data clearly shows that {model.attribute} is endogenous ({chance}): it goes with something unseen."
    return f"There is no clear sign that {model.attribute} is endogenous ({chance}), so the plain model may do."


def _coefficient(attribute: str, plain: UtilityModel, data: ChoiceData) -> str:
    """The first that weighs the attribute, if one does so plainly."""
    grid = Grid.read(plain.spec.model, Vocabulary(plain.spec.setup, data.alternatives, data.columns))
    cells = (cell for term in grid.terms for cell in term.cells.values())
    own = (name for cell in cells if attribute in names(cell.variable) for name in cell.coefficients)
    return next((name for name in own if plain.roles.get(name) == "coefficient" and plain.fit.converged), "")


def _instruments(model: ControlledModel) -> str:
    least = min(_regression(stage).f for stage in model.stages)
    figure = f"{'the lowest ' * (len(model.stages) > 1)}F is {least:,.1f}"
    if least < WEAK:
        return f"The instruments are weak: {figure}, under {WEAK}. Do not rely on the correction."
    return (
        f"The instruments are strong: {figure}, and under {WEAK} would be weak. That they sway choices only by way of "
        f"{model.attribute} is your assumption, which these figures can't confirm."
    )


def _obstacle(model: FittedModel) -> str:
    if not isinstance(model, ControlledModel):
        return "The model has no control function. Add one on the Specification tab's Influence page."
    return common.unconverged(model)


CONTROL = Analysis("control", "Control function", "Is the attribute endogenous?", common.NoOptions, _control, _obstacle)
