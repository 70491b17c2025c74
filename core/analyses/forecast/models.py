"""The same scenarios by every estimated model, side by side."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.forecast import futures as shared
from core.analyses.forecast.charts import points_chart
from core.analyses.forecast.enumeration import Enumeration, points
from core.analyses.forecast.futures import SCENARIO, OfScenarios
from core.analyses.forecast.shares import change_cells, change_columns
from core.results import Chart, Column, Finding, InputError, Problem, Progress, Table
from core.study.scenarios.future import in_scenario
from core.study.study import Study

_MOST_CHARTS = 6


def _usable(study: Study) -> list[str]:
    return [name for name in study.models if study.is_current(name) and study.results[name].model.fit.converged]


def _models(study: Study, name: str, options: OfScenarios, progress: Progress) -> Finding:
    titles, found, problems = shared.scenarios_of(study, options.scenario), dict[str, Enumeration](), list[Problem]()
    refusals = list[Problem]()
    for model in _usable(study):
        try:
            futures, own = shared.futures_of(study, model, options.scenario, progress)
        except InputError as error:
            refusals += [in_scenario(model, each) for each in error.problems]
            continue
        problems += [in_scenario(model, each) for each in own]
        found[model] = Enumeration([shared.today_of(study, model, progress), *futures], (), progress.part(model))
    problems += shared.left_out(refusals, list(found))

    rows = tuple(
        (future.name, each.names[j], model, *change_cells(each, number, 0, j), float(each.totals[number, 0, 0, j]))
        for model, each in found.items()
        for number, future in enumerate(each.futures)
        for j in each.listed(number)
    )
    order = {key: at for at, key in enumerate(dict.fromkeys(row[:2] for row in rows))}
    first = next(iter(found.values()))
    total = Column("total", shared.choices_label(first.futures[0]), "count")
    columns = (SCENARIO, common.ALTERNATIVE, Column("model", "Model", "text"), *change_columns(first.style), total)
    ordered = tuple(sorted(rows, key=lambda row: order[row[:2]]))
    note = (
        f"A model is left out until it has an up-to-date estimate that converged. {shared.totals_note(first.futures)}"
    )
    table = Table("shares", "Shares by model", columns, ordered, note.strip())
    compared = [_compared(title, found) for title in titles if any(row[0] == title for row in rows)]
    sentences = [sentence for sentence, _ in compared]
    sentences += ["Estimate another model to see how far the forecast depends on this one."] * (len(_usable(study)) < 2)
    method = "Each model's change is from its own prediction for today. Learned models have no intervals."
    charts = [chart for _, chart in compared[:_MOST_CHARTS]]
    return Finding("Models side by side", "\n".join(sentences), (*charts, table), method, tuple(problems))


def _compared(title: str, found: dict[str, Enumeration]) -> tuple[str, Chart]:
    changes = {
        model: dict(zip(each.names, each.changes[number, :, 0].T, strict=True))
        for model, each in found.items()
        for number, future in enumerate(each.futures)
        if number and future.name == title
    }
    first = next(iter(changes.values()))
    ranked = sorted(first, key=lambda name: -abs(first[name][0]))
    names = [name for name in first if name in ranked[:8] and first[name][0]] or ranked[:8]
    series = [(model, np.array([own.get(name, np.zeros(3)) for name in names]).T) for model, own in changes.items()]
    lead = {model: own.get(ranked[0], np.zeros(3))[0] for model, own in changes.items()}
    least, most = min(lead, key=lead.__getitem__), max(lead, key=lead.__getitem__)
    sentence = f"{title}: the share of {ranked[0]} changes by {points(lead[least])} points in {least}"
    sentence += f" and by {points(lead[most])} in {most}." if least != most else "."
    return sentence, points_chart(f"{title}: change in share", names, series)


MODELS = Analysis(
    "shares_by_model",
    "Models side by side",
    "Do the models agree?",
    OfScenarios,
    _models,
    common.unconverged,
    {"scenario": shared.scenario_menu},
    basis=lambda study: shared.basis(study) + repr([(name, study.models[name]) for name in _usable(study)]),
)
