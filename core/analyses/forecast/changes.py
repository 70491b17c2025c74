"""What each scenario changes, with the means before and after."""

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast.futures import SCENARIO, OfScenarios, advice_on, basis, futures_of, scenario_menu
from core.results import Cell, Column, Finding, Progress, Table
from core.results.words import count
from core.study.scenarios.effects import effect_of
from core.study.scenarios.future import Future
from core.study.scenarios.world import World
from core.study.study import Study


def changes_table(study: Study, name: str, futures: list[Future]) -> Table:
    today, rows = World.of(study, name), list[tuple[Cell, ...]]()
    for future in futures:
        if future.scenario.file:
            words = f"The situations of {future.people.survey.name}"
            rows.append((future.name, words, len(future.people.data), None, None, ""))
        for effect in (effect_of(step, today, study.setup) for step in future.steps):
            rows.append((future.name, effect.words, effect.situations, effect.before, effect.after, effect.unit))
    columns = (
        SCENARIO,
        Column("change", "Change", "text"),
        Column("situations", "Situations", "count", "How many choice situations the change reaches."),
        Column("before", "Mean before", tip="The weighted mean over the situations that the change reaches."),
        Column("after", "Mean after", tip="The same mean, once the change is made."),
        Column("unit", "Unit", "text"),
    )
    return Table("changes", "What each scenario changes", columns, tuple(rows))


def _changes(study: Study, name: str, options: OfScenarios, progress: Progress) -> Finding:
    futures, problems = futures_of(study, name, options.scenario, progress)
    table = changes_table(study, name, futures)
    summary = f"{count(len(futures), 'scenario')}, with {count(len(table.rows), 'change')}."
    method = (
        "Changes are made in order, and filters are judged on the unchanged data. Means leave out unavailable "
        "alternatives, and values that the model ignores, such as a pass holder's fare."
    )
    return Finding("Scenarios", summary, (table,), method, (*problems, *advice_on(study, name, futures)))


SCENARIOS = Analysis(
    "scenarios",
    "Scenarios",
    "What would change?",
    OfScenarios,
    _changes,
    common.unconverged,
    {"scenario": scenario_menu},
    basis=basis,
)
