"""How well a model fits, against two benchmarks."""

import math
from collections.abc import Iterable

import numpy as np

from core.analyses import common
from core.data.choices import ChoiceData
from core.estimation.estimates import Fit
from core.formula import Array
from core.results import Axis, Bars, Cell, Chart, Column, Table, floats


def constants_only(data: ChoiceData) -> float:
    """The log-likelihood of a logit with nothing but constants, by iterative proportional fitting."""
    packed = np.ascontiguousarray(np.packbits(data.available, axis=0).T)
    _, first, pattern = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], return_index=True, return_inverse=True)
    offered, weight = data.available[:, first].astype(float), np.bincount(pattern, data.fit_weight)
    chosen = np.bincount(data.chosen, data.fit_weight, len(data.codes))
    offered, weight, chosen = offered[chosen > 0][:, weight > 0], weight[weight > 0], chosen[chosen > 0]
    odds, value = chosen.copy(), -math.inf
    for _ in range(5000):
        totals = odds @ offered
        earlier, value = value, float(chosen @ np.log(odds) - weight @ np.log(totals))
        if value - earlier < 1e-11 * abs(value):
            break
        odds = chosen / (offered @ (weight / totals))
    return value


def rho_squared(fit: Fit) -> float:
    return 1 - fit.log_likelihood / fit.null_log_likelihood if fit.null_log_likelihood else 0.0


def charged(fit: Fit, parameters: int) -> tuple[float, float, float]:
    """The measures that charge for parameters: adjusted rho², AIC and BIC."""
    final = fit.log_likelihood
    adjusted = 1 - (final - parameters) / (fit.null_log_likelihood or math.nan)
    return adjusted, 2 * parameters - 2 * final, parameters * math.log(fit.observations) - 2 * final


def measures(rows: Iterable[tuple[str, Cell, str]], name: str = "fit", title: str = "Fit") -> Table:
    """Each row is a measure, its value and its meaning."""
    columns = (Column("measure", "Measure", "text"), Column("value", "Value"), Column("meaning", "Meaning", "text"))
    return Table(name, title, columns, tuple(rows))


def fit_table(fit: Fit, parameters: int, data: ChoiceData, constants: float) -> Table:
    final, null = fit.log_likelihood, fit.null_log_likelihood
    adjusted, aic, bic = charged(fit, parameters)
    people = [] if data.person is None else [("People", len(np.unique(data.person)), "Respondents who made them.")]
    rows = (
        ("Choices", round(fit.observations), "Choice situations in the fit."),
        *people,
        ("Parameters", parameters, "Numbers that were estimated."),
        ("Log-likelihood, equal shares", null, "If every available alternative were equally likely."),
        ("Log-likelihood, constants only", constants, "If only the overall shares were known."),
        ("Log-likelihood, final", final, "This model. Nearer to 0 is better."),
        ("Rho²", rho_squared(fit), "The gain over equal shares, from 0 to 1."),
        ("Adjusted rho²", adjusted, "The same, with a charge for each parameter."),
        ("Rho², against constants", 1 - final / (constants or math.nan), "The gain over knowing the shares."),
        ("AIC", aic, "For comparing models on the same rows. Lower is better."),
        ("BIC", bic, "As AIC, but harder on extra parameters."),
    )
    return measures(rows)


def shares(data: ChoiceData, predicted: Array) -> tuple[Chart, Table]:
    observed, shown = data.shares(), common.largest(data)
    places = np.arange(len(shown))
    chart = Chart(
        "Observed and predicted shares" + f" of the {len(shown)} most chosen" * (len(shown) < len(observed)),
        Axis("Share of choices", percent=True),
        Axis(categories=tuple(data.alternatives[j] for j in shown)),
        (
            Bars(floats(places - 0.18), floats(observed[shown]), 0.36, True, name="Observed", colour="muted"),
            Bars(floats(places + 0.18), floats(predicted[shown]), 0.36, True, name="Predicted"),
        ),
    )
    columns = (
        common.ALTERNATIVE,
        common.AVAILABLE,
        Column("observed", "Observed", "percent", "The share of situations in which it was chosen."),
        Column("predicted", "Predicted", "percent", "Its average probability in the model."),
    )
    offered = data.shares(data.available)
    rows = tuple(zip(data.alternatives, floats(offered), floats(observed), floats(predicted), strict=True))
    return chart, Table("shares", "Shares", columns, rows)
