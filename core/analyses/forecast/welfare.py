"""The change in consumer surplus under each scenario, and who gains and who loses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast import futures as shared
from core.analyses.forecast.charts import changes_chart
from core.analyses.forecast.futures import SCENARIO, BySegment, OfScenarios
from core.analyses.forecast.means import group_means, weights_by, weights_of
from core.analyses.forecast.money import Money, between, cost_menu, in_money
from core.analyses.forecast.ratios import load_draws
from core.analyses.forecast.surplus import Surplus, require_one_worth, without_surplus
from core.analyses.groups import Groups
from core.analyses.uncertainty.few import Few
from core.analyses.uncertainty.intervals import Intervals, forecast_intervals, stacked
from core.formula import Array
from core.models.preferences import Preferences
from core.results import Axis, Cell, Chart, Column, Finding, InputError, Points, Problem, Progress, Rule, Table, floats
from core.results.words import count
from core.study.scenarios.future import Future, blaming
from core.study.scenarios.world import World
from core.study.study import Study

_DEARER = 10  # how much more work a surplus is than a prediction
_REPORT_EVERY = 2000  # situations


class Options(BySegment, OfScenarios):
    cost: str = Field("", title="Money is", description="The cost that measures money; by default all of them.")


@dataclass(frozen=True, eq=False)
class _Outcome:
    """Arrays end in an axis for everyone and then each segment."""

    future: Future
    mean: Array  # (3, groups): for each choice, with its interval
    choices: Array  # that are counted
    sides: Array  # (4, groups): the shares that gain and lose, and their mean gain and loss
    stranded: float  # the share of choices that is not


def _outcome(
    surplus: Surplus, intervals: Intervals, groups: Groups | None, report: Callable[[float], None]
) -> _Outcome:
    future, data = surplus.future, surplus.future.after.data
    expansion = future.people.expansion
    weights = weights_by(expansion * surplus.counted, groups)
    gains = np.empty(len(data))
    for rows in np.array_split(np.arange(len(data)), 1 + len(data) // _REPORT_EVERY):
        report(rows[0] / len(data))
        gains[rows] = surplus.gains(intervals.points[0], rows)
    few = intervals.over(data, [(weights.toarray(), np.array([gains, surplus.counted]))])
    rows, sampled = few.sample.rows, weights_of(few, weights)
    at_points = zip(intervals.points, _recalibration(future, few), strict=True)
    rough = [group_means(sampled, surplus.gains(values, rows, more)) for values, more in at_points]
    mean = intervals.of(stacked(group_means(weights, gains), np.array(rough)))
    sides = np.array([1, -1])[:, None] * gains > 1e-9 * np.abs(gains).max()
    shares, sums = group_means(weights, sides * 1.0).T, group_means(weights, sides * gains).T
    both = np.vstack([shares, sums / np.where(shares > 0, shares, np.nan)])
    return _Outcome(future, mean, weights.sum(axis=1), both, float(np.average(~surplus.counted, weights=expansion)))


def _recalibration(future: Future, few: Few) -> Array:
    """(points, situations): what moving a calibration's constants adds to the change in the logsum.

    The slope of a logsum in a constant is that alternative's probability.
    """
    if not few.targets:
        return np.zeros((len(few.points), len(few.sample.rows)))
    before, after = (each.model.probabilities(few.sample.of(each.data)) for each in (future.before, future.after))
    return few.targets.shifts(future.after) @ (after - before)


def _welfare(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    futures, problems = shared.futures_of(study, name, options.scenario, progress)
    world = World.of(study, name)
    money = Money.of(world, study.setup, options.cost)
    require_one_worth(world, money, progress)
    preferences = Preferences(world.model, world.data)
    today = shared.today_of(study, name, progress)
    intervals = forecast_intervals(today.after, _DEARER * len(futures), progress, preferences.estimates)
    segments = shared.segments_of(study, [today, *futures], options.segment) if options.segment else []
    outcomes, refusals = list[_Outcome](), list[Problem]()

    def report(number: int, done: float) -> None:
        progress.report(f"Valuing {futures[number - 1].name}", (number - 1 + done) / len(futures))

    for number, future in enumerate(futures, 1):
        groups = segments[number] if segments else None
        try:
            with blaming(future.name):
                surplus = Surplus(future, study.setup, options.cost, progress)
                outcomes.append(_outcome(surplus, intervals, groups, partial(report, number)))
        except InputError as error:
            refusals += error.problems
    problems += [*shared.left_out(refusals, outcomes), *shared.advice_on(study, name, [o.future for o in outcomes])]

    totals = shared.totals_note([today, *(each.future for each in outcomes)])
    sentences = [
        *(_sentence(each, money.unit, intervals) for each in outcomes),
        f"{totals} {money.guess}".strip(),
    ]
    method = (
        f"The change in each situation's {'expected best utility' if preferences.structure.is_probit else 'logsum'}, "
        f"over the marginal utility of {money.label}"
        + ", within each class" * (len(preferences.structure.segments) > 1)
        + f", at each of {preferences.lanes:,} draws" * (preferences.lanes > 1)
        + f". It leaves out what operators and others gain or lose. {intervals.method()}"
    )
    parts = tuple(_parts(outcomes, next(iter(segments), None), money.unit, today.people.is_sample))
    return Finding("Consumer surplus", "\n".join(sentences), parts, method, tuple(problems))


def _sentence(outcome: _Outcome, unit: str, intervals: Intervals) -> str:
    (mean, low, high), (gain, lose, _, _) = outcome.mean[:, 0], outcome.sides[:, 0]
    text = "nobody gains or loses."
    if gain > 0 or lose > 0:
        low, high = (low, high) if mean >= 0 else (-high, -low)
        each, interval = in_money(abs(mean), unit, padded=True), between(mean, low, high, unit, intervals.name)
        text = (
            f"people {'gain' if mean >= 0 else 'lose'} {each} per choice{interval}, or "
            f"{in_money(abs(mean) * outcome.choices[0], unit)} in all. There is a gain in {gain:.0%} of choices, and a "
            f"loss in {lose:.0%}."
        )
    if outcome.stranded:
        left = count(int((outcome.future.after.data.stranded).sum()), "situation")
        text = text * (outcome.stranded < 1) + f" The loss in {left} with no alternative has no bound, and is left out."
    against = ", against the same file without its changes" * bool(outcome.future.scenario.file)
    return f"{outcome.future.name}{against}: {text.strip()}"


def _parts(outcomes: list[_Outcome], groups: Groups | None, unit: str, is_sample: bool) -> Iterator[Table | Chart]:
    columns = (
        Column("per_choice", "Per choice", tip="The average gain in each choice; a loss is negative."),
        common.LOW,
        common.HIGH,
        Column("total", "Total (sample only)" if is_sample else "Total", "count", "The gains less the losses."),
        Column("gain", "Gain", "percent", "The share of choices in which people can expect to be better off."),
        Column("lose", "Lose", "percent", "The share of choices in which they can expect to be worse off."),
        Column("mean_gain", "Mean gain", tip="Per choice, among those who gain."),
        Column("mean_loss", "Mean loss", tip="Per choice, among those who lose."),
    )

    def cells(each: _Outcome, g: int) -> tuple[Cell, ...]:
        return floats((*each.mean[:, g], np.nan_to_num(each.mean[0, g]) * each.choices[g], *each.sides[:, g]))

    across = Axis(f"Gain per choice, {unit}")
    if len(outcomes) > 1:
        mean, low, high = map(floats, np.array([each.mean[:, 0] for each in outcomes]).T)
        names, points = tuple(each.future.name for each in outcomes), Points(mean, floats(range(len(mean))), low, high)
        yield Chart("Change in consumer surplus", across, Axis(categories=names), (Rule(0), points))
    rows = tuple((each.future.name, *cells(each, 0)) for each in outcomes)
    yield Table("welfare", f"Change in consumer surplus, {unit}", (SCENARIO, *columns), rows)
    if groups:
        series = [(each.future.name, each.mean[:, 1:]) for each in outcomes]
        title = f"Who gains and who loses, by {groups.label}"
        yield changes_chart(title, across, groups.names, series)
        rows = tuple((o.future.name, group, *cells(o, g)) for o in outcomes for g, group in enumerate(groups.names, 1))
        yield Table("segments", title, (SCENARIO, Column("segment", groups.label, "text"), *columns), rows)


WELFARE = Analysis(
    "welfare",
    "Consumer surplus",
    "Who gains and who loses?",
    Options,
    _welfare,
    without_surplus,
    {"scenario": shared.scenario_menu, "segment": shared.segment_menu, "cost": cost_menu},
    load=load_draws,
    basis=shared.basis,
)
