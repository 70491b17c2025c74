"""Whose choices are forecast, and how many each situation stands for."""

from dataclasses import dataclass, replace

from core.data.choices import ChoiceData
from core.data.prepare import for_prediction, weighted
from core.data.review import code_problems
from core.data.survey import Survey
from core.formula import Array
from core.models.contract import FittedModel
from core.results import InputError, Problem
from core.results.problem import Problems
from core.results.words import count
from core.spec.forecast import Scenario
from core.spec.scope import Scope
from core.spec.terms.wording import said
from core.study.study import Study
from core.study.usage import usage_in


@dataclass(frozen=True, eq=False)
class People:
    survey: Survey
    data: ChoiceData
    expansion: Array  # the number of choices that each situation stands for
    is_sample: bool  # whether totals are for the sample only
    source: str  # where the totals come from, as a sentence
    advice: tuple[Problem, ...] = ()


def surveyed(study: Study) -> People:
    data, forecast = study.choices(), study.setup.forecast
    if forecast.population:
        source = f"Totals are for a population of {count(forecast.population, 'choice')}."
        return People(study.survey, data, _scaled(data, forecast.population), False, source)
    if (weight := study.setup.data.weight) and (data.counts or forecast.expansion):
        source = f"Totals use the {'counts' if data.counts else 'expansion weights'}, {said(weight, study.setup)}."
        return People(study.survey, data, data.weight, False, source)
    source = f"Totals are for the sample only: {count(len(data), 'choice')}."
    return People(study.survey, data, _scaled(data, len(data)), True, source)


def _scaled(data: ChoiceData, total: float) -> Array:
    return data.weight * (total / data.weight.sum())


def readable(model: FittedModel, survey: Survey) -> tuple[ChoiceData, Problems]:
    """Every situation of a table, in its order, and any advice. It needs no choices, and `keep` is not applied."""
    data = for_prediction(survey, model.spec.setup, model.codes)
    problems = Problems([*data.problems, *model.check(data)])
    problems.stop_on_errors()
    problems += code_problems(usage_in(model, data))
    problems.stop_on_errors()
    return data, problems


def people_of(study: Study, model: FittedModel, scenario: Scenario) -> People:
    today = surveyed(study)
    if not scenario.file:
        return today
    if scenario.file not in study.tables:
        raise InputError.of("Its file has not been read.", "Choose the file again.")
    survey, settings = study.tables[scenario.file], study.setup.data
    data, advice = readable(model, survey)
    weight = scenario.weight or settings.weight
    if weight and not scenario.weight and not _has(study, survey, weight):
        cause, weight = f"{survey.name} lacks the weight {weight}, so its rows count alike.", None
        advice.append(Problem(cause, "Choose its own weight, if it has one.", "advice"))
    if weight:
        data = weighted(data, survey, study.setup.with_data(weight=weight))
        Problems(data.problems).stop_on_errors()
        data = replace(data, counts=today.data.counts).as_origin()
    if settings.keep or settings.leave_out:
        cause = f"All {count(len(data), 'situation')} of {survey.name} are used: the survey's filters are not applied."
        advice.append(Problem(cause, "Check that it holds the same kind of people and trips.", "advice"))

    if scenario.population:
        expansion, source = _scaled(data, scenario.population), f"its population of {scenario.population:,.0f}"
    elif weight and (today.data.counts or study.setup.forecast.expansion):
        # Where today's weights were scaled to a population, the same factor keeps the growth that these show.
        factor = today.expansion.sum() / today.data.weight.sum() if settings.weight else 1
        expansion, source = data.weight * factor, f"its own weights, {weight}"
    else:
        expansion, source = _scaled(data, today.expansion.sum()), "the same number of choices as today"
    is_sample = today.is_sample and not scenario.population
    return People(survey, data, expansion, is_sample, f"Those of {survey.name} are for {source}.", tuple(advice))


def _has(study: Study, survey: Survey, formula: str) -> bool:
    try:
        return bool(Scope(study.setup, survey.columns).column(formula, "the weight"))
    except InputError:
        return False
