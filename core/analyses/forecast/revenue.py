"""What people would spend on each alternative, today and in each scenario."""

from collections.abc import Iterator

import numpy as np

from core.analyses import common
from core.analyses.forecast.futures import SCENARIO
from core.analyses.forecast.means import compared, weights_by
from core.analyses.forecast.money import Money, in_money
from core.analyses.uncertainty.intervals import Intervals
from core.formula import Array
from core.results import Cell, Column, Table, floats
from core.spec import Setup
from core.study.scenarios.amounts import faced
from core.study.scenarios.future import Future
from core.study.study import Study


def revenue(study: Study, futures: list[Future], intervals: Intervals) -> tuple[str, Table]:
    """Today comes first. Raises InputError where the model reads no money."""
    money = Money.of(futures[0].after, study.setup)
    spending = list(_spent(futures, study.setup, intervals))
    usual, named = spending[0], {name for each in futures for name in each.named}
    rows, sentences = list[tuple[Cell, ...]](), []
    for future, own in zip(futures, spending, strict=True):
        changes = {name: intervals.of(each - usual.get(name, 0)) for name, each in own.items()}
        priced = [name for name, each in own.items() if each[0] or changes[name][0]]
        priced.sort(key=lambda name: (name not in named, -usual.get(name, own[name])[0]))
        del priced[common.MOST_SHOWN :]
        for name in priced:
            change = (None,) * 3 if own is usual else floats(changes[name])
            rows.append((future.name, name, float(intervals.of(own[name])[0]), *change))
        if moved := {name: float(changes[name][0]) for name in priced if changes[name][0]}:
            lead = max(moved, key=lambda name: (name in future.named, abs(moved[name])))
            by = f"{'rises' if moved[lead] > 0 else 'falls'} by {in_money(abs(moved[lead]), money.unit)}"
            sentences.append(f"In {future.name}, spending on {lead} {by}.")
    columns = (
        SCENARIO,
        common.ALTERNATIVE,
        Column("revenue", f"Spent, {money.unit}", "count", "The cost of each choice times its probability, summed."),
        Column("change", "Change", "count", "The difference from today."),
        *common.interval("count", "change_"),
    )
    note = f"What people pay in {money.label}: an operator's revenue, where that is a fare. {money.guess}"
    title = "Revenue" + " (sample only)" * futures[0].people.is_sample
    return " ".join(sentences), Table("revenue", title, columns, tuple(rows), note.strip())


def _spent(futures: list[Future], setup: Setup, intervals: Intervals) -> Iterator[dict[str, Array]]:
    """In each future, a stack for each alternative."""
    worlds, weights = [each.after for each in futures], [weights_by(each.people.expansion) for each in futures]
    paid = [np.sum([faced(world, setup, each) for each in Money.of(world, setup).costs], axis=0) for world in worlds]
    for world, weight, stack in zip(worlds, weights, compared(worlds, intervals, weights, paid), strict=True):
        yield dict(zip(world.data.alternatives, stack[:, 0].T * weight.sum(), strict=True))
