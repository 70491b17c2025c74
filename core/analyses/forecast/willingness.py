"""The value of time, and willingness to pay for the other attributes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast.futures import BySegment, segment_menu
from core.analyses.forecast.levels import with_levels
from core.analyses.forecast.money import Money, between, cost_menu, in_money, one_of, short, units_per_hour
from core.analyses.forecast.ratios import LEVELS, SIMULATED, Ratio, Valuer, load_draws
from core.analyses.forecast.slopes import Member, Slopes, without_money
from core.analyses.groups import Groups, grouped
from core.analyses.tastes.spread import histogram
from core.results import Axis, Cell, Chart, Column, Finding, InputError, Points, Problem, Progress, Rule, Table, floats
from core.results.numbers import brief, quantity
from core.results.words import listing
from core.study.scenarios.amounts import Amount, amounts, mean
from core.study.scenarios.world import World
from core.study.study import Study

_MOST_AMOUNTS, _MOST_IN_WORDS = 40, 4
_MANY_NEGATIVE = 0.05  # of people
_ATTRIBUTE = (Column("attribute", "Attribute", "text"), Column("alternatives", "For", "text"))
_UNIT = Column("unit", "Unit", "text")
_SIGN = "What people would pay for one unit less; if it is negative, for one unit more."
_OF_CATEGORY = "What people would pay to have it; if it is negative, to avoid it."


class Options(BySegment):
    cost: str = Field("", title="Money is", description="The cost that measures money; by default each one's own.")
    time_unit: Literal["minutes", "hours", "seconds"] | None = Field(
        None, title="Time is in", description="For a time that has no unit in the Data tab."
    )


@dataclass(frozen=True, eq=False)
class Worth:
    label: str
    whose: str
    money: str
    per: str  # as "per hour", or for a category "in place of" its base
    factor: float  # from the data's unit to `per`
    is_time: bool
    is_category: bool
    members: list[Member]
    ratios: list[Ratio]  # for everyone, and then for each class

    @property
    def unit(self) -> str:
        return f"{self.money} {self.per}"

    @property
    def sign(self) -> str:
        return _OF_CATEGORY if self.is_category else _SIGN

    def named(self, ratio: Ratio) -> tuple[str, str]:
        return self.label, self.whose + f", class {ratio.group}" * bool(ratio.group)

    def figures(self, ratio: Ratio) -> tuple[float, ...]:
        reach = common.Z * ratio.error
        found = (ratio.value, ratio.error, ratio.value - reach, ratio.value + reach, *ratio.simulated)
        return floats(self.factor * each for each in found)


def _worths(valuer: Valuer, bases: dict[Amount, str], options: Options, progress: Progress) -> Iterator[Worth]:
    slopes, data = valuer.slopes, valuer.slopes.world.data
    shown, count = common.largest(data, 20), len(slopes.amounts) - len(slopes.money.costs)
    members = [(n, j) for n in range(count) for j in slopes.amounts[n].positions if j in shown]
    for own in valuer.alike(members):
        found = list(dict.fromkeys(slopes.amounts[n] for n, _ in own))
        amount, label = found[0], listing(list(dict.fromkeys(each.label for each in found)), 3)
        progress.report(f"Valuing {label}")
        names = list(dict.fromkeys(data.alternatives[j] for _, j in own))
        hourly = units_per_hour(amount.unit or (options.time_unit or "") * (amount.kind == "time"))
        per = "hour" if hourly else one_of(amount.unit) or f"unit of {amount.label}"
        per = f"in place of {bases[amount]}" if amount in bases else f"per {per}"
        whose = "all" if len(names) == len(shown) else listing(names, 3)
        if ratios := list(valuer.ratios(own, np.ones(len(data), dtype=bool))):
            is_time = amount.kind == "time" or bool(hourly)
            yield Worth(label, whose, slopes.money.unit, per, hourly or 1, is_time, amount in bases, own, ratios)


def _willingness(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    world = World.of(study, name)
    money = Money.of(world, study.setup, options.cost)
    others = [each for each in amounts(world, study.setup) if each not in money.costs]
    valued = [each for each in others if each.kind != "cost" or each.unit not in ("", money.unit)]  # such as p/mile
    world, bases = with_levels(world, study.setup)
    valued = sorted([*valued, *bases], key=lambda each: each.kind != "time")[:_MOST_AMOUNTS]
    valuer = Valuer(Slopes(world, money, valued), progress)
    if not (worths := list(_worths(valuer, bases, options, progress))):
        raise InputError.of("The model reads no attribute besides cost.", "Add a time, or another, to a utility.")
    refusals = dict.fromkeys(each.ratios[0].refusal for each in worths if each.ratios[0].refusal)
    remedy = "A ratio to it would mean nothing. Check the cost's data and its term, or choose another cost."
    problems = [Problem(f"No value can be measured in {money.label}: {why}.", remedy, "advice") for why in refusals]
    if all(ratio.refusal for each in worths for ratio in each.ratios):
        raise InputError(*(Problem(each.cause, each.remedy) for each in problems))

    given = [each for each in worths if not each.ratios[0].refusal]
    main = [each for each in given if each.is_time] or given
    sentences = [_sentence(each, valuer) for each in main[:_MOST_IN_WORDS]]
    sentences = sentences or ["There is a figure only for some classes, and so none for everyone."]
    if bare := list(dict.fromkeys(each.label for each in main if each.is_time and each.per.startswith("per unit of"))):
        remedy = "Choose one under “Time is in”, or give it in the Data tab."
        sentences.append(f"No unit is declared for {listing(bare)}. {remedy}")
    guessed = list(dict.fromkeys(each.name for each in valued if each.is_guess))
    sentences.append(f"{money.guess} {f'Time is taken to be {listing(guessed)}.' * bool(guessed)}".strip())
    if wrong := [each.label for each in main if each.is_time and each.ratios[0].value < 0]:
        cause = f"The value of {listing(wrong)} is negative: in this model, people like more of it."
        problems.append(Problem(cause, "Do not use it for appraisal. Check that term.", "advice"))

    kinds = ([each for each in worths if each.is_category == is_category] for is_category in (False, True))
    parts: list[Table | Chart] = [_table(own, valuer) for own in kinds if own]
    if options.segment and main:
        alike = [each for each in main[:_MOST_IN_WORDS] if each.is_category == main[0].is_category]
        parts += _by_segment(alike, grouped(world.data, study.setup, options.segment), valuer)
    parts += _spread(worths, main)
    return Finding("Value of time", "\n".join(filter(None, sentences)), tuple(parts), _method(valuer), tuple(problems))


def _sentence(worth: Worth, valuer: Valuer) -> str:
    ratio = worth.ratios[0]
    value, _, low, high, *simulated = worth.figures(ratio)
    low, high = simulated if valuer.intervals.is_posterior else (low, high)
    average = "" if ratio.spread is None else " to the median person" if ratio.is_median else " on average"
    whose = f" ({worth.whose})" * (worth.whose != "all")
    sign = 1 if worth.is_time or worth.is_category or value > 0 else -1
    change = "saving it" if worth.is_time else "less of it" if sign > 0 else "more of it"
    text = f"“{worth.label}”{whose} is worth " if worth.is_category else f"{worth.label}{whose}: {change} is worth "
    low, high = sorted((sign * low, sign * high))
    text += f"{in_money(sign * value, worth.money, padded=True)} {worth.per}{average}"
    text += f"{between(sign * value, low, high, worth.money, valuer.intervals.name)}."
    if ratio.spread is not None:
        ends = sorted(sign * worth.factor * ratio.spread[[0, -1]])
        least, most = short(ends[0], worth.money), quantity(ends[1], worth.money)
        text += f" Nine in ten lie between {least} and {most} {worth.per}."
    if worth.is_time and ratio.spread is not None and ratio.negative > _MANY_NEGATIVE:
        text += f" It is negative for {ratio.negative:.0%} of people."
    text += f" That leaves out the {ratio.indifferent:.1%} who do not mind cost." * (ratio.indifferent > 0)
    if worth.is_time and worth.per.startswith("per unit of"):
        unit, factor = ("hours", 1) if _looks_like_hours(worth, valuer.slopes) else ("minutes", 60)
        text += f" If that time is in {unit}, the value is {brief(factor * value)} per hour."
    return text


def _looks_like_hours(worth: Worth, slopes: Slopes) -> bool:
    (number, j), world = worth.members[0], slopes.world
    return mean(world.values(slopes.amounts[number].name, [j]), world.data.available, world.data.weight) < 2


def _figures(valuer: Valuer, tip: str) -> dict[int, Column]:
    """By their place among a worth's figures."""
    found = {0: Column("value", "Value", tip=tip)}
    if valuer.intervals.is_posterior:
        return found | {4: common.LOW, 5: common.HIGH}
    drawn = "The interval from drawing the parameters many times (Krinsky and Robb), which allows for skew."
    more = (
        Column("robust_std_err", "Robust s.e.", tip="Its uncertainty, by the delta method."),
        common.LOW,
        common.HIGH,
        Column("simulated_low", "Simulated from", tip=drawn),
        Column("simulated_high", "Simulated to", tip=drawn),
    )
    return found | dict(enumerate(more * valuer.has_errors, 1))


def _table(worths: list[Worth], valuer: Valuer) -> Table:
    """Of amounts or of categories, whose signs are read in opposite ways."""
    columns = _figures(valuer, sign := worths[0].sign)
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (*each.named(ratio), each.unit, *(each.figures(ratio)[at] for at in columns))
        for each in worths
        for ratio in each.ratios
    )
    medians = any(ratio.is_median and ratio.spread is not None for each in worths for ratio in each.ratios)
    note = "Where people differ, the value is their " + ("median." if medians else "weighted mean.")
    note *= any(ratio.spread is not None for each in worths for ratio in each.ratios)
    note = f"{sign} {note}".strip() if any(ratio.value < 0 for each in worths for ratio in each.ratios) else note
    key, which = ("categories", " for categories") if worths[0].is_category else ("values", "")
    return Table(key, f"Willingness to pay{which}", (*_ATTRIBUTE, _UNIT, *columns.values()), rows, note)


def _spread(worths: list[Worth], main: list[Worth]) -> Iterator[Table | Chart]:
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (*each.named(ratio), *floats(each.factor * np.append(ratio.spread, ratio.mean)), ratio.negative)
        for each in worths
        for ratio in each.ratios
        if ratio.spread is not None
    )
    columns = (
        *(Column(f"p{100 * at:.0f}", f"{at:.0%}", tip=f"{at:.0%} of people lie below it.") for at in LEVELS),
        Column("mean", "Mean", tip="There is none where the effect of cost can come near zero."),
        Column(
            "negative",
            "Negative",
            "percent",
            "The share of people who would pay for more of it, or to avoid a category.",
        ),
    )
    if rows:
        yield Table("quantiles", "How it differs between people", (*_ATTRIBUTE, *columns), rows)
    for each in main[:2]:
        if (sample := each.ratios[0].sample) is not None and len(np.unique(sample)) > 20:
            title = f"{each.label} ({each.whose}): how its value differs"
            yield histogram(title, each.unit, each.factor * sample, each.factor * each.ratios[0].mean)


def _by_segment(worths: list[Worth], groups: Groups, valuer: Valuer) -> Iterator[Table | Chart]:
    columns, rows = _figures(valuer, worths[0].sign), list[tuple[Cell, ...]]()
    drawn = np.full((len(groups.names), 6), np.nan)
    for each in worths:
        for g, group in enumerate(groups.names):
            if ratio := next(valuer.ratios(each.members, groups.of == g), None):
                rows.append((each.label, each.whose, group, *(each.figures(ratio)[at] for at in columns)))
                drawn[g] = each.figures(ratio) if each is worths[0] else drawn[g]
    points = Points(floats(drawn[:, 0]), floats(range(len(drawn))), floats(drawn[:, 4]), floats(drawn[:, 5]))
    first, segment = worths[0], Column("segment", groups.label, "text")
    everyone = Rule(first.factor * first.ratios[0].value, label="everyone")
    title = f"{first.label} ({first.whose}): value by {groups.label}"
    yield Chart(title, Axis(first.unit, covers=(0,)), Axis(categories=groups.names), (everyone, points))
    note = "Segments differ only where the model lets them. A dash means that cost has no clear effect there."
    yield Table("segments", f"Value by {groups.label}", (*_ATTRIBUTE, segment, *columns.values()), tuple(rows), note)


def _method(valuer: Valuer) -> str:
    text = "The slope of utility in each attribute over its slope in cost, wherever the alternative is available."
    if not valuer.slopes.preferences:
        text = "The change in each alternative's log odds for a modest change in its attribute, over that for its cost."
    text += " One with no cost of its own is valued in the first cost that each person faces."
    if valuer.intervals.is_posterior:
        return f"{text} Values are posterior medians, with 95% credible intervals from {SIMULATED:,} draws."
    if not valuer.has_errors:
        return f"{text} This model has no standard errors, so there are no intervals."
    return f"{text} Intervals use robust errors: by the delta method, and simulated from {SIMULATED:,} draws."


WILLINGNESS = Analysis(
    "value_of_time",
    "Value of time",
    "What would people pay to save an hour?",
    Options,
    _willingness,
    without_money,
    {"segment": segment_menu, "cost": cost_menu},
    load=load_draws,
)
