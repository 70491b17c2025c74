"""The main result of a route model: what it says, the parameter table and the fit."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.fit import goodness, write_up
from core.analyses.fit.meanings import Meaning
from core.data.network import Roads, Trips
from core.formula import Name, derivative, to_text
from core.models.routes.fitted import RouteModel
from core.models.routes.terms import Term, offered, parameter_of
from core.models.routes.utility import Utility
from core.results import Chart, Column, Finding, Table
from core.results.words import count, listing
from core.study.routes import route_data, route_model
from core.study.study import Study


def route_estimates(study: Study, name: str) -> Finding:
    model, (roads, trips) = route_model(study, name), route_data(study)
    fit, utility = model.fit, Utility(model.spec.model, roads)
    terms = {parameter: term for term in offered(roads) if (parameter := parameter_of(model.spec.model, term))}
    titles = {
        each: terms[each].title if each in terms else to_text(derivative(utility.written, each))
        for each in model.reported.names
    }
    parts: list[Table | Chart] = [_parameters(model, titles), _fit(model, len(utility.names), roads, trips)]
    lines = [write_up.UNCONVERGED]
    if fit.converged:
        parts[1:1] = _plot(model, titles)
        headline = f"The model converged on {count(fit.observations, 'trip')}, with a log-likelihood of "
        lines = [f"{headline}{fit.log_likelihood:,.1f} and a rho² of {goodness.rho_squared(fit):z.3f}."]
        lines += _effects(model, terms, utility.names)
    return Finding(model.spec.model.family_name, "\n".join(lines), tuple(parts), " ".join(_method(model)), fit.problems)


def _effects(model: RouteModel, terms: dict[str, Term], estimated: tuple[str, ...]) -> Iterator[str]:
    """Each estimated term against the first amount that travellers clearly avoid, which is usually time."""
    table = model.reported
    values = dict(zip(table.names, table.values, strict=True))
    unclear = [name for name, t in zip(table.names, table.values / table.errors(), strict=True) if abs(t) < common.Z]
    clear = {name: terms[name] for name in table.names if name in terms and name not in unclear}
    costs = (name for name, term in clear.items() if isinstance(term.factor, Name) and not term.of_turns)
    if yardstick := next((name for name in costs if values[name] < 0), ""):
        unit = clear.pop(yardstick).title
        ratios = {name: values[name] / values[yardstick] for name in clear if name in estimated}
        worths = [
            f"{_noun(terms[name])} counts as {abs(ratio):.3g} {'more' if ratio > 0 else 'less'}"
            for name, ratio in list(ratios.items())[:6]
        ]
        yield f"Travellers avoid {unit}." + f" In units of {unit}, {listing(worths)}." * bool(worths)
    if unclear:
        yield f"The trips show no clear effect of {listing([terms[n].title if n in terms else n for n in unclear])}."


def _noun(term: Term) -> str:
    usual = {"link": "each further link", "left": "a left turn", "right": "a right turn", "uturn": "a U-turn"}
    return (
        f"one more unit of {term.title}"
        if isinstance(term.factor, Name) and term.title == term.factor.name
        else usual.get(term.stem, f"“{term.title}”")
    )


def _parameters(model: RouteModel, titles: dict[str, str]) -> Table:
    term = Column("term", "Term", "text", "What the parameter weighs in the utility of the next link.")
    t = model.reported.values / model.reported.errors()
    notes = [write_up.NO_ERROR] * bool(model.fit.converged and np.isnan(t).any())
    return write_up.parameter_table(model.reported, list(titles.values()), t, notes, term)


def _plot(model: RouteModel, titles: dict[str, str]) -> list[Chart]:
    roles, meant = dict.fromkeys(titles, "coefficient"), {name: Meaning(title) for name, title in titles.items()}
    chart = write_up.coefficient_plot(model.reported, roles, meant, write_up.robust_intervals(model.reported))
    return [chart] if chart else []


def _fit(model: RouteModel, parameters: int, roads: Roads, trips: Trips) -> Table:
    fit, (_, aic, bic) = model.fit, goodness.charged(model.fit, parameters)
    rows = (
        ("Trips", round(fit.observations), "Observed routes in the fit."),
        ("Destinations", len(np.unique(trips.destination)), "Nodes at which they end."),
        ("Links", len(roads.links), "One-way stretches of the network."),
        ("Turns", len(roads.before), "Permitted moves from one link to the next."),
        ("Parameters", parameters, "Numbers that were estimated."),
        ("Log-likelihood, equal shares", fit.null_log_likelihood, "If every next link were equally likely."),
        ("Log-likelihood, final", fit.log_likelihood, "This model. Nearer to 0 is better."),
        ("Rho²", goodness.rho_squared(fit), "The gain over equal shares, from 0 to 1."),
        ("AIC", aic, "For comparing models on the same trips. Lower is better."),
        ("BIC", bic, "As AIC, but harder on parameters."),
    )
    return goodness.measures(rows)


def _method(model: RouteModel) -> Iterator[str]:
    network, discount = model.spec.setup.network, model.spec.model.options.discount
    assert network
    yield "Maximum likelihood over every possible route. A trip's first link is given, and stopping has utility 0."
    if discount < 1:
        yield f"Each further link is discounted by {discount:g}."
    yield f"Robust errors are clustered by {network.columns.person or 'trip'}."
    if network.columns.count:
        yield f"Each path stands for as many trips as {network.columns.count} says."
    yield from write_up.left_out(model.fit.left_out, model.spec.setup)
