"""Demand for one alternative, and its revenue, as its price is scaled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast import futures as shared
from core.analyses.forecast.enumeration import percent
from core.analyses.forecast.means import means, weights_by
from core.analyses.forecast.money import MARK, in_money
from core.analyses.groups import picked
from core.analyses.response.interpolation import STEPS, along
from core.analyses.uncertainty.intervals import forecast_intervals
from core.analyses.uncertainty.sampling import FOR_EACH
from core.formula import Array, quantities
from core.results import Axis, Chart, Column, Finding, InputError, Line, Problem, Progress, Rule, Table, floats
from core.results.words import listing
from core.spec.base import Frozen
from core.spec.forecast import Change, Scenario
from core.study.predicting import repredicted
from core.study.scenarios.amounts import Amount, amounts, bearers, faced, felt, mean
from core.study.scenarios.extrapolation import excursions
from core.study.scenarios.future import TODAY, Future, future_of
from core.study.scenarios.world import World
from core.study.study import Study


class Options(Frozen):
    price: str = Field("", title="Price", description="The cost that is scaled, for everyone who pays it.")
    scenario: str = Field("", title="Starting from", description="The scenario in which the price is scaled.")
    span: Annotated[int, Field(ge=1, le=95)] = Field(
        50, title="Range (± %)", description="How far the price is scaled down and up, in per cent."
    )


def _prices(study: Study, world: World) -> dict[str, tuple[Amount, str]]:
    """Each with the alternative that it is paid for."""
    data, found = world.data, {}
    shown = {*common.largest(study.choices(), 20), *range(len(study.choices().codes), len(data.codes))}
    for each in (each for each in amounts(world, study.setup) if each.kind == "cost"):
        for name in (data.alternatives[j] for j in bearers(world, each) if j in shown):
            found[f"{each.name}[{name}]" if len(each.positions) > 1 else each.name] = each, name
    return found


def _price_menu(study: Study, name: str) -> dict[str, str]:
    prices = _prices(study, World.of(study, name))
    return {key: f"{amount.label} ({owner})" for key, (amount, owner) in prices.items()}


@dataclass(frozen=True, eq=False)
class _Curve:
    """Each array ends in an axis of steps."""

    amount: Amount
    owner: str
    start: Future
    changes: Array  # in price, as a share of it
    prices: Array  # on average
    demand: Array  # (3, steps), with its interval
    revenue: Array  # the same
    outside: tuple[float, ...]  # at each end, the share of situations with a price unlike any that was surveyed
    method: str

    @property
    def unit(self) -> str:
        return self.amount.unit or f"units of {self.amount.label}"


def _curve(study: Study, name: str, options: Options, today: Future, progress: Progress) -> _Curve:
    title, setup = options.scenario or TODAY, study.setup
    scenario = shared.scenarios_of(study, title)[title] if options.scenario else Scenario()
    start, surveyed = future_of(study, name, scenario, title, progress), _prices(study, today.start)
    if not (offered := _prices(study, start.after) | surveyed):
        raise InputError.of("The model reads nothing that is marked as a cost.", f"If it does read one: {MARK}")
    amount, owner = picked(options.price or next(iter(surveyed or offered)), offered, "price")
    j, expansion = start.after.data.alternatives.index(owner), start.people.expansion
    intervals, weights = forecast_intervals(today.after, STEPS, progress), weights_by(expansion)
    changes, paying, outside = np.linspace(-1, 1, STEPS) * options.span / 100, felt(start.after, amount.name, [j]), []

    def priced(factor: float) -> World:
        scaled = Change(action="scale", attribute=amount.name, alternatives=(owner,), value=factor)
        return future_of(study, name, scenario.with_change(len(scenario.changes), scaled), title, progress).after

    def paid(world: World) -> Array:
        return faced(world, setup, replace(amount, positions=(j,)))

    now, usual = priced(1), start.after.probabilities(progress)
    sums = [(expansion, usual[j] * each) for each in (1, paid(now)[j] * (1 - usual[j]))]
    few = intervals.over(now.data, sums, FOR_EACH * (4 if now.model.offsets else 1))  # a known share leaves little band

    def at(step: int) -> Array:
        """(points, 3): the average price, the choices and the revenue."""
        world, known = now, usual
        if step != STEPS // 2:
            world = priced(float(1 + changes[step]))
            known = repredicted(world.model, now.data, usual, world.data, progress)
        if step in (0, STEPS - 1):
            found = excursions(today.start, world, setup, amount.name, [j], paying)
            outside.append(sum(each.outside.mean() for each in found))
        price = paid(world)
        totals = means(world, known, few, weights, [None, price])[:, :, 0, j] * expansion.sum()
        return np.insert(totals, 0, mean(price, paying, expansion), axis=1)

    moved = {column for formula in now.formulas(amount.name, [j]) for column in quantities(formula)}
    stacks, interpolated = along(now.model, now.data, moved, at, f"Demand as {amount.label} changes", progress)
    demand, revenue = (np.maximum(intervals.of(stacks[..., each].T), 0) for each in (1, 2))
    method = f"All else stays as it is, and nobody gives up the trip.{interpolated} {intervals.method()}"
    return _Curve(amount, owner, start, changes, stacks[:, 0, 0], demand, revenue, tuple(outside), method)


def _demand(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    today = shared.today_of(study, name, progress)
    curve = _curve(study, name, options, today, progress)
    summary = f"{_summary(curve, options.span)} {shared.totals_note([today, curve.start])}"
    sides = zip(curve.outside, ("lower", "higher"), strict=True)
    ends = [f"in {percent(share)} of situations when it is {options.span}% {side}" for share, side in sides if share]
    cause = f"The price leaves the range of the estimation data {listing(ends)}."
    advice = [Problem(cause, "There the curve is an extrapolation.", "advice")] * bool(ends)
    return Finding("Demand curve", summary, tuple(_parts(curve, options.scenario)), curve.method, tuple(advice))


def _summary(curve: _Curve, span: int) -> str:
    demand, revenue, now = curve.demand[0], curve.revenue[0], STEPS // 2
    top = int(np.argmax(revenue))
    change = f"with the price {abs(curve.changes[top]):.0%} {'lower' if top < now else 'higher'}"
    state = "still rising" if top in (0, STEPS - 1) else "highest"
    peak = "which is its highest" if top == now else f"and is {state} {change}, at {in_money(revenue[top], curve.unit)}"
    return (
        f"With its price {span}% lower, {curve.owner} would be chosen {demand[0]:,.0f} times, against "
        f"{demand[now]:,.0f} now and {demand[-1]:,.0f} with it {span}% higher.\n"
        f"Revenue is {in_money(revenue[now], curve.unit)} now, {peak}."
    )


def _parts(curve: _Curve, scenario: str) -> Iterator[Chart | Table]:
    amount, people, colour = curve.amount, curve.start.people, curve.start.after.data.alternatives.index(curve.owner)
    sample, shares = " (sample only)" * people.is_sample, curve.demand[0] / people.expansion.sum()
    across = Axis(f"{amount.label} of {curve.owner}, on average" + f", {amount.unit}" * bool(amount.unit))
    now = Rule(float(curve.prices[STEPS // 2]), label=scenario or "today")
    demand, revenue = (
        Line(floats(curve.prices), floats(value), floats(low), floats(high), colour=colour)
        for value, low, high in (curve.demand, curve.revenue)
    )
    yield Chart("Demand against price", across, Axis(f"Choices of {curve.owner}{sample}"), (now, demand))
    yield Chart("Revenue against price", across, Axis(f"Revenue, {curve.unit}{sample}"), (now, revenue), beside=True)
    columns = (
        Column("change", "Change in price", "percent"),
        Column("price", "Average price", tip="Over those who pay it and have the alternative available."),
        Column("share", "Share", "percent" if shares.min() > 0.02 else "fine_percent"),
        Column("demand", f"Choices{sample}", "count"),
        Column("revenue", f"Revenue, {curve.unit}", "count", "The price of each choice times its probability, summed."),
        *common.interval("count", "revenue_"),
    )
    rows = np.array([curve.changes, curve.prices, shares, curve.demand[0], *curve.revenue]).T
    yield Table("demand", "Demand and revenue", columns, tuple(map(floats, rows)))


DEMAND = Analysis(
    "demand",
    "Demand curve",
    "What price brings the most revenue?",
    Options,
    _demand,
    common.unconverged,
    {"price": _price_menu, "scenario": lambda study, name: shared.scenario_menu(study, name) | {"": TODAY}},
    basis=shared.basis,
)
