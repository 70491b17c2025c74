"""Shares and totals under each scenario, by sample enumeration."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast import futures as shared
from core.analyses.forecast.changes import changes_table
from core.analyses.forecast.charts import points_chart, shares_chart
from core.analyses.forecast.enumeration import Enumeration, percent, points
from core.analyses.forecast.futures import NO_ALTERNATIVE, SCENARIO, BySegment, OfScenarios
from core.analyses.groups import Groups
from core.results import Cell, Chart, Column, Finding, Progress, Table, floats
from core.results.table import Style
from core.results.words import count
from core.study.scenarios.future import Future
from core.study.study import Study

_NOTHING = 5e-7  # of a share
_LEAST_DIRECT = 1e-4  # a change in share, under which a multiplier would be noise


class Options(BySegment, OfScenarios):
    pass


def _shares(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    scenarios, problems = shared.futures_of(study, name, options.scenario, progress)
    futures = [shared.today_of(study, name, progress), *scenarios]
    segments = shared.segments_of(study, futures, options.segment) if options.segment else []
    found = Enumeration(futures, segments, progress)
    sentences = [_sentence(found, number) for number in range(1, len(futures))]
    parts: list[Table | Chart] = [_chart(found), *_tables(found), changes_table(study, name, scenarios)]
    if segments:
        parts[3:3] = _by_segment(found, segments[0])
    if social := [each for each in scenarios if each.interacts and each.steps]:
        sentence, table = _multipliers(social, progress)
        sentences, parts = [*sentences, sentence], [*parts, table]
    data = futures[0].after.data
    method = f"Sample enumeration over all {count(len(data), 'situation')}. {found.intervals.method()}"
    summary = "\n".join([*sentences, shared.totals_note(futures)])
    return Finding(
        "Shares and totals", summary, tuple(parts), method, (*problems, *shared.advice_on(study, name, scenarios))
    )


def _sentence(found: Enumeration, number: int) -> str:
    (change, low, high), title = found.changes[number, :, 0], found.futures[number].name
    real = np.where([name != NO_ALTERNATIVE for name in found.names], np.abs(change), 0)
    named = found.futures[number].named
    j = int(np.argmax(real * [2 if name in named else 1 for name in found.names]))
    if np.abs(change).max() < _NOTHING:
        return f"{title}: no share changes."
    interval = f", {found.intervals.name} {points(low[j])} to {points(high[j])}" * bool(high[j] - low[j] > _NOTHING)
    before, after = map(percent, found.shares[[0, number], 0, 0, j])
    text = f"{title}: {found.names[j]} goes from {before} to {after} ({points(change[j])} points{interval})."
    if change[rival := int(np.argmax(real * (change * change[j] < 0)))] * change[j] < 0:
        text += f" In turn, {found.names[rival]} {'loses' if change[j] > 0 else 'gains'} {points(change[rival])[1:]}."
    if found.names[-1] == NO_ALTERNATIVE and (stranded := found.shares[number, 0, 0, -1]):
        text += f" In {percent(stranded)} of choices no alternative is left."
    return text


def _chart(found: Enumeration) -> Chart:
    shown = found.moved_most(min(max(36 // len(found.futures), 3), common.MOST_SHOWN))
    series = [(each.name, shares[:, 0, shown]) for each, shares in zip(found.futures, found.shares, strict=True)]
    title = "Predicted shares" + " of the alternatives that move most" * (len(shown) < len(found.names))
    return shares_chart(title, [found.names[j] for j in shown], series)


def change_columns(style: Style) -> tuple[Column, ...]:
    return (
        Column("share", "Share", style, "The weighted average of everyone's probability of choosing it."),
        *common.interval(style),
        Column("change", "Change, points", style, "The difference from today's share, in percentage points."),
        *common.interval(style, "change_"),
    )


def change_cells(found: Enumeration, number: int, group: int, j: int) -> tuple[Cell, ...]:
    changes = floats(found.changes[number, :, group, j]) if number else (None,) * 3
    return (*floats(found.shares[number, :, group, j]), *changes)


def _tables(found: Enumeration) -> Iterator[Table]:
    cells = [(number, j) for number in range(len(found.futures)) for j in found.listed(number)]
    keys, totals = [(found.futures[number].name, found.names[j]) for number, j in cells], found.totals[:, :, 0]
    rows = tuple((*key, *change_cells(found, number, 0, j)) for key, (number, j) in zip(keys, cells, strict=True))
    yield Table("shares", "Shares", (SCENARIO, common.ALTERNATIVE, *change_columns(found.style)), rows)
    columns = (
        Column("total", shared.choices_label(found.futures[0]), "count", "How many times it would be chosen."),
        *common.interval("count"),
        Column("change", "Change", "count", "The difference from today's total."),
    )
    rows = tuple(
        (*key, *floats(totals[number, :, j]), float(totals[number, 0, j] - totals[0, 0, j]) if number else None)
        for key, (number, j) in zip(keys, cells, strict=True)
    )
    yield Table("totals", "Totals", (SCENARIO, common.ALTERNATIVE, *columns), rows, shared.totals_note(found.futures))


def _by_segment(found: Enumeration, groups: Groups) -> list[Table | Chart]:
    lead, shown = found.moved_most(1)[0], found.moved_most()
    series = [(each.name, changes[:, 1:, lead]) for each, changes in zip(found.futures, found.changes, strict=True)]
    title = f"Change in the share of {found.names[lead]}, by {groups.label}"
    rows = tuple(
        (future.name, group, found.names[j], *change_cells(found, number, g, j), float(found.totals[number, 0, g, j]))
        for number, future in enumerate(found.futures)
        for g, group in enumerate(groups.names, 1)
        for j in found.listed(number)
        if j in shown and found.sizes[number, 0, g, 0] > 0
    )
    total = Column("total", shared.choices_label(found.futures[0]), "count")
    segment = Column("segment", groups.label, "text")
    columns = (SCENARIO, segment, common.ALTERNATIVE, *change_columns(found.style), total)
    chart = points_chart(title, groups.names, series[1:])
    return [chart, Table("segments", f"Shares by {groups.label}", columns, rows)]


def _multipliers(futures: Sequence[Future], progress: Progress) -> tuple[str, Table]:
    rows: list[tuple[str, str, float, float, float]] = []
    for future in futures:
        before, after = future.before, future.after
        usual = before.data.shares(future.usual(progress))
        direct, total = (
            after.data.shares(each.probabilities(progress)) - usual
            for each in (replace(after, model=before.model), after)
        )
        ratio = total / np.where(np.abs(direct) < _LEAST_DIRECT, np.nan, direct)
        cells = zip(after.data.alternatives, floats(direct), floats(total), floats(ratio), strict=True)
        rows += [(future.name, *each) for each in cells]
    columns = (
        Column("direct", "Direct change", "percent", "The change in share if nobody reacted to the others."),
        Column("total", "With influence", "percent", "The change once everyone has reacted to everyone else."),
        Column("multiplier", "Multiplier", "fixed", "The change with influence, over the direct change."),
    )
    title, name, _, _, multiplier = max(rows, key=lambda row: abs(row[2]))
    sentence = (
        f"People follow each other, which multiplies the direct change for {name} by {multiplier:.2f} in {title}."
    )
    table = Table("multipliers", "The social multiplier", (SCENARIO, common.ALTERNATIVE, *columns), tuple(rows))
    return sentence * bool(np.isfinite(multiplier)), table


SHARES = Analysis(
    "shares",
    "Shares and totals",
    "How many would choose each alternative?",
    Options,
    _shares,
    common.unconverged,
    {"scenario": shared.scenario_menu, "segment": shared.segment_menu},
    basis=shared.basis,
)
