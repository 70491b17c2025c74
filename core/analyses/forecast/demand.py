"""Demand for one alternative, and its revenue, as its price is scaled."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast import futures as shared
from core.analyses.forecast.intervals import Intervals, weights_by
from core.analyses.forecast.money import MARK, in_money
from core.analyses.groups import picked
from core.results import Axis, Chart, Column, Finding, InputError, Line, Problem, Progress, Rule, Table, floats
from core.spec.base import Frozen
from core.spec.forecast import Change, Scenario
from core.study.scenarios.amounts import Amount, amounts, faced, felt, mean
from core.study.scenarios.effects import beyond
from core.study.scenarios.future import TODAY, future_of
from core.study.scenarios.world import World
from core.study.study import Study

_STEPS = 21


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
    for each in amounts(world, study.setup):
        for name in (data.alternatives[j] for j in each.positions if j in shown and each.kind == "cost"):
            found[f"{each.name}[{name}]" if len(each.positions) > 1 else each.name] = each, name
    return found


def _price_menu(study: Study, name: str) -> dict[str, str]:
    prices = _prices(study, World(study.results[name].model, study.choices()))
    return {key: f"{amount.label} ({owner})" for key, (amount, owner) in prices.items()}


def _demand(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    title, today = options.scenario or TODAY, World(study.results[name].model, study.choices())
    scenario = shared.scenarios_of(study, title)[title] if options.scenario else Scenario()
    start = future_of(study, name, scenario, title, progress)
    if not (prices := _prices(study, start.after) | _prices(study, today)):
        raise InputError.of("The model reads nothing that is marked as a cost.", f"If it does read one: {MARK}")
    amount, owner = picked(options.price or next(iter(_prices(study, today) or prices)), prices, "price")
    j, expansion = start.after.data.alternatives.index(owner), start.people.expansion
    intervals, weights = Intervals(today.model, _STEPS, progress), weights_by(expansion)
    changes, found, levels, advice = np.linspace(-1, 1, _STEPS) * options.span / 100, [], [], list[Problem]()
    paying = felt(start.after, amount.name, [j])
    for step, change in enumerate(changes):
        progress.report(f"Demand as {amount.label} changes", step / _STEPS)
        scaled = Change(action="scale", attribute=amount.name, alternatives=(owner,), value=float(1 + change))
        world = future_of(study, name, scenario.with_change(len(scenario.changes), scaled), title, progress).after
        price = faced(world, study.setup, replace(amount, positions=(j,)))
        found.append(intervals.of(intervals.means(world, weights, [1.0, price])[:, :, 0, j]) * expansion.sum())
        levels.append(mean(price, paying, expansion))
        advice += beyond(today, world, study.setup, amount.name, [j], paying) if step in (0, _STEPS - 1) else ()
    demand, revenue = np.maximum(np.transpose(found, (2, 1, 0)), 0)

    unit, sample = amount.unit or f"units of {amount.name}", " (sample only)" * start.people.is_sample
    across = Axis(f"{amount.label} of {owner}, on average" + f", {amount.unit}" * bool(amount.unit))
    now = Rule(levels[_STEPS // 2], label=title if options.scenario else "today")
    charts = (
        Chart(
            f"{what} against price",
            across,
            Axis(up),
            (now, Line(floats(levels), floats(y), floats(low), floats(high), colour=j)),
            beside,
        )
        for what, up, (y, low, high), beside in (
            ("Demand", f"Choices of {owner}{sample}", demand, False),
            ("Revenue", f"Revenue, {unit}{sample}", revenue, True),
        )
    )
    columns = (
        Column("change", "Change in price", "percent"),
        Column("price", "Average price", tip="Over those who pay it and have the alternative available."),
        Column("share", "Share", "percent" if demand[0].min() > 0.02 * expansion.sum() else "fine_percent"),
        Column("demand", f"Choices{sample}", "count"),
        Column("revenue", f"Revenue, {unit}", "count", "The price of each choice times its probability, summed."),
        Column("revenue_low", "95% from", "count", common.LOW.tip),
        Column("revenue_high", "95% to", "count", common.HIGH.tip),
    )
    rows = tuple(map(floats, np.array([changes, levels, demand[0] / expansion.sum(), demand[0], *revenue]).T))
    top, usual = int(np.argmax(revenue[0])), revenue[0, _STEPS // 2]
    peak = f"is highest with the price {abs(changes[top]):.0%} {'lower' if changes[top] < 0 else 'higher'}"
    if top in (0, _STEPS - 1):
        peak = f"is still rising with the price {options.span}% {'higher' if top else 'lower'}"
    summary = (
        f"With its price {options.span}% lower, {owner} would be chosen {demand[0, 0]:,.0f} times, against "
        f"{demand[0, _STEPS // 2]:,.0f} now and {demand[0, -1]:,.0f} with it {options.span}% higher.\n"
        f"Revenue is {in_money(usual, unit)} now, "
        + (f"and {peak}, at {in_money(revenue[0, top], unit)}." if top != _STEPS // 2 else "which is its highest.")
        + f" {shared.totals_note([shared.today_of(study, name, progress), start])}"
    )
    method = f"All else stays as it is, and nobody gives up the trip. {intervals.method(start.after.data)}"
    table = Table("demand", "Demand and revenue", columns, rows)
    return Finding("Demand curve", summary, (*charts, table), method, tuple(advice))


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
