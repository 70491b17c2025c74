"""What the analyses of scenarios share: their options, and the scenarios worked out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from core.analyses.groups import Groups, group_columns, grouped, picked
from core.data.choices import ChoiceData
from core.data.keys import distinct
from core.formula import Array, Labels, numeric, spelled
from core.results import Column, InputError, Problem, Progress
from core.spec.base import Frozen
from core.spec.forecast import Scenario
from core.spec.scope import Scope
from core.study.scenarios.effects import effect_of, overall_advice
from core.study.scenarios.future import TODAY, Future, blaming, future_of, in_scenario
from core.study.scenarios.world import World
from core.study.study import Study

NO_ALTERNATIVE = "No alternative"
SCENARIO = Column("scenario", "Scenario", "text")


class OfScenarios(Frozen):
    scenario: str = Field("", title="Scenario", description="One scenario, or all of them side by side.")


class BySegment(Frozen):
    segment: str = Field("", title="By segment", description="A column that divides people into groups.")


def scenario_menu(study: Study, name: str) -> dict[str, str]:
    return {"": "All scenarios", **{title: title for title in study.setup.forecast.scenarios}}


def segment_menu(study: Study, name: str) -> dict[str, str]:
    return {"": "Everyone together", **group_columns(study.choices(), study.setup)}


def basis(study: Study) -> str:
    forecast = study.setup.forecast
    digests = [study.tables[file].digest for file in forecast.files if file in study.tables]
    return forecast.model_dump_json(exclude_defaults=True) + "".join(digests)


def scenarios_of(study: Study, title: str) -> dict[str, Scenario]:
    scenarios = study.setup.forecast.scenarios
    if not scenarios:
        remedy = "Build one in the Forecast tab, or under [forecast.scenarios] in the model file."
        raise InputError.of("There is no scenario yet.", remedy)
    return {title: picked(title, scenarios, "scenario")} if title else scenarios


def today_of(study: Study, name: str, progress: Progress) -> Future:
    return future_of(study, name, Scenario(), TODAY, progress)


def futures_of(study: Study, name: str, title: str, progress: Progress) -> tuple[list[Future], list[Problem]]:
    """One that can't be worked out gives its reason, and stops the others only if there are none."""
    futures, problems = list[Future](), list[Problem]()
    for each, scenario in scenarios_of(study, title).items():
        progress.report(f"Working out {each}")
        try:
            futures.append(future_of(study, name, scenario, each, progress))
        except InputError as error:
            problems += error.problems
    return futures, left_out(problems, futures)


def left_out(problems: Sequence[Problem], kept: Sequence[object]) -> list[Problem]:
    if not kept:
        raise InputError(*problems)
    return [replace(each, remedy=f"{each.remedy} It is left out here.".strip(), severity="advice") for each in problems]


def advice_on(study: Study, name: str, futures: Sequence[Future]) -> Iterator[Problem]:
    today = World.of(study, name)
    for future in futures:
        own = [problem for step in future.steps for problem in effect_of(step, today, study.setup).advice]
        for problem in dict.fromkeys([*own, *overall_advice(future, today, study.setup)]):
            yield in_scenario(future.name, problem)


def totals_note(futures: Sequence[Future]) -> str:
    """Today comes first."""
    return " ".join(dict.fromkeys(each.people.source for each in futures))


def choices_label(today: Future) -> str:
    return "Choices (sample only)" if today.people.is_sample else "Choices"


def segments_of(study: Study, futures: Sequence[Future], column: str) -> list[Groups]:
    """For each future, by the unchanged data, with the same bands in every file."""
    own = grouped(study.choices(), study.setup, column)
    if not any(each.scenario.file for each in futures):
        return [own] * len(futures)
    parts = [_values(study, each, column) for each in futures]
    values: Array | Labels = np.concatenate([numeric(part) for part in parts])
    if any(isinstance(part, Labels) for part in parts):
        texts = [np.array([*map(spelled, found), ""])[at] for at, found in map(distinct, parts)]
        labels, codes = np.unique(np.concatenate([[""], *texts]), return_inverse=True)
        values = Labels(codes[1:] - 1, tuple(labels[1:].tolist()))
    weight = np.concatenate([each.people.data.weight / each.people.data.weight.sum() for each in futures])
    nowhere = np.zeros(len(weight), dtype=int)
    joined = ChoiceData({}, {column: values}, nowhere[None], nowhere, nowhere, weight)
    groups = grouped(joined, study.setup.but(variables={}), column)
    ends = np.cumsum([len(each.people.data) for each in futures])
    return [replace(groups, of=of) for of in np.split(groups.of, ends[:-1])]


def _values(study: Study, future: Future, column: str) -> Array | Labels:
    data = future.people.data
    with blaming(future.name):
        value = data.evaluator().value(Scope(study.setup, data.columns).column(column, "the segment"))
        if not isinstance(value, Labels | np.ndarray) or value.ndim != 1:
            raise InputError.of(f"{column} differs between the alternatives of one situation.", "Choose another.")
    return value
