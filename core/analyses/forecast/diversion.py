"""Where demand moves from and to, the arc elasticity of each change, and what people would spend."""

import contextlib
from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast import futures as shared
from core.analyses.forecast.enumeration import percent
from core.analyses.forecast.futures import NO_ALTERNATIVE, SCENARIO, OfScenarios
from core.analyses.forecast.means import compared, weights_by
from core.analyses.forecast.revenue import revenue
from core.analyses.uncertainty.intervals import Intervals, forecast_intervals
from core.formula import Array
from core.results import Axis, Bars, Cell, Chart, Column, Finding, InputError, Progress, Table, floats
from core.results.words import count, listing
from core.study.scenarios.effects import effect_of
from core.study.scenarios.future import Future, settled
from core.study.scenarios.world import World
from core.study.study import Study

Row = tuple[Cell, ...]
Flow = tuple[str, str, str, float, float]  # the scenario, from, to, the choices and their share
_MOST_FLOWS, _MOST_DRAWN = 15, 8


def _flows(future: Future, progress: Progress) -> Array:
    """(from, to), with "no alternative" last. In each situation, losses go to the gains in proportion."""
    before = np.vstack([future.usual(progress), future.before.data.stranded])
    after = np.vstack([future.after.probabilities(progress), future.after.data.stranded])
    gains, losses = np.maximum(after - before, 0), np.maximum(before - after, 0)
    return losses * (future.people.expansion / np.maximum(gains.sum(axis=0), 1e-300)) @ gains.T


def _diversion(study: Study, name: str, options: OfScenarios, progress: Progress) -> Finding:
    futures, problems = shared.futures_of(study, name, options.scenario, progress)
    today = shared.today_of(study, name, progress)
    intervals = forecast_intervals(today.after, 1 + sum(1 + 2 * len(each.steps) for each in futures), progress)
    sentences, moves, charts, arcs = list[str](), list[Row](), list[Chart](), list[Row]()
    for number, future in enumerate(futures):
        progress.report(f"Following the demand in {future.name}", number / len(futures))
        sentence, rows = _moves(future, progress)
        sentences.append(sentence)
        moves += rows
        charts += [_chart(future.name, rows[:_MOST_DRAWN], shared.choices_label(today))] if rows else []
        arcs += _arcs(study, today.start, future, intervals, progress)
    tables = [Table("diversion", "Where demand moves", (SCENARIO, *_move_columns(today)), tuple(moves))] * bool(moves)
    tables += [Table("arc_elasticities", "Arc elasticities", _ARC, tuple(arcs), _ARC_NOTE)] * bool(arcs)
    with contextlib.suppress(InputError):  # where there is no money
        sentence, table = revenue(study, [today, *futures], intervals)
        sentences, tables = [*sentences, sentence], [*tables, table]
    method = (
        "In each situation, the probability that alternatives lose is shared among those that gain, in proportion. "
        f"{shared.totals_note([today, *futures])} {intervals.method()}"
    )
    return Finding("Where demand moves", "\n".join(sentences), (*charts, *tables), method, tuple(problems))


def _chart(scenario: str, flows: list[Flow], across: str) -> Chart:
    _, sources, targets, totals, shares = zip(*flows, strict=True)
    names = tuple(f"{source} to {target}" for source, target in zip(sources, targets, strict=True))
    bars = Bars(floats(range(len(flows))), totals, 0.7, True, texts=tuple(f"{share:.0%}" for share in shares))
    return Chart(f"{scenario}: where demand moves", Axis(across), Axis(categories=names), (bars,))


def _move_columns(today: Future) -> tuple[Column, ...]:
    return (
        Column("from", "From", "text"),
        Column("to", "To", "text"),
        Column("total", shared.choices_label(today), "fixed" if today.people.is_sample else "count"),
        Column("share", "Of all that move", "percent", "This flow's part of all the choices that change."),
    )


def _moves(future: Future, progress: Progress) -> tuple[str, list[Flow]]:
    if not future.steps:
        return f"{future.name} changes nothing for the same people, so nobody's move can be followed.", []
    found, names = _flows(future, progress), (*future.after.data.alternatives, NO_ALTERNATIVE)
    total, everyone = float(found.sum()), future.people.expansion.sum()
    if total < 1e-9 * everyone:
        return f"{future.name}: nobody moves.", []
    pairs = zip(*np.unravel_index(np.argsort(-found, axis=None)[:_MOST_FLOWS], found.shape), strict=True)
    rows = [(future.name, names[i], names[j], float(found[i, j]), float(found[i, j] / total)) for i, j in pairs]
    gains, losses = found.sum(axis=0), found.sum(axis=1)
    lead = int(np.argmax(np.maximum(gains, losses)))
    others, verb = (found[:, lead], "gains from") if gains[lead] >= losses[lead] else (found[lead], "loses to")
    parts = [f"{names[j]} ({others[j] / total:.0%})" for j in np.argsort(-others)[:3] if others[j] > 0]
    moved = f"{count(round(total), 'choice')} ({percent(total / everyone)})"
    sentence = f"{future.name}: {moved} would change; {names[lead]} {verb} {listing(parts)}."
    return sentence, [row for row in rows if row[4] > 1e-6]


_ARC = (
    SCENARIO,
    Column("change", "Change", "text"),
    common.ALTERNATIVE,
    Column(
        "elasticity", "Arc elasticity", tip="The % change in demand over that in the attribute, at their midpoints."
    ),
    common.LOW,
    common.HIGH,
    Column("log_elasticity", "Log form", tip="The change in the logarithm of demand, over that of the attribute."),
)
_ARC_NOTE = "Each is for the people who pass the change's filter, with the scenario's earlier changes already made."


def _arcs(study: Study, today: World, future: Future, intervals: Intervals, progress: Progress) -> Iterator[Row]:
    for number, step in enumerate(future.steps):
        effect = effect_of(step, today, study.setup)
        if not (effect.before * effect.after >= 0 and effect.before != effect.after):
            continue
        size, weights = len(step.after.data.codes), weights_by(future.people.expansion * step.group.any(axis=0))
        start = step.before if number else step.before.with_available(future.before.data.available[:size])
        is_today = not number and not future.interacts  # whose prediction is known already
        worlds = future.start if is_today else settled(start, start, progress), settled(start, step.after, progress)
        before, after = (each[:, 0] for each in compared(worlds, intervals, [weights] * 2))
        with np.errstate(all="ignore"):  # where there is no demand, or no price
            rise = (effect.after - effect.before) / (effect.after + effect.before)
            arcs = intervals.of((after - before) / (after + before) / rise)
            logs = np.log(after[0] / before[0]) / np.log(np.divide(effect.after, effect.before))
        shown = np.argsort(-np.abs(after[0] - before[0]), kind="stable")[: common.MOST_SHOWN]
        for j in sorted(shown):
            log = float(logs[j]) if effect.before * effect.after else None
            yield future.name, effect.words, step.after.data.alternatives[j], *floats(arcs[:, j]), log


DIVERSION = Analysis(
    "diversion",
    "Where demand moves",
    "Who loses what the winner gains?",
    OfScenarios,
    _diversion,
    common.unconverged,
    {"scenario": shared.scenario_menu},
    basis=shared.basis,
)
