"""What the scenario builder shows: the things that can be changed, and the shares while a slider moves."""

import functools
from dataclasses import dataclass

import numpy as np

from core.analyses import common
from core.data.choices import ChoiceData
from core.formula import Labels
from core.models.calibration import shares_today
from core.models.contract import FittedModel
from core.results import Problem, Progress
from core.spec.forecast import Change, Scenario
from core.study.scenarios.amounts import amounts, bearers
from core.study.scenarios.changes import cannot_introduce
from core.study.scenarios.effects import Effect, effect_of, overall_advice
from core.study.scenarios.future import future_of
from core.study.scenarios.world import World
from core.study.study import Study

_WHILE_MOVING = 8e5  # the work for one position of a slider, in logit probabilities
_MOST_CATEGORIES = 200


@dataclass(frozen=True)
class Catalogue:
    alternatives: tuple[str, ...]
    labels: dict[str, str]  # of all that can be changed, attributes first
    owners: dict[str, tuple[str, ...]]  # the alternatives that have each attribute
    categories: dict[str, tuple[str, ...]]  # of the columns of text
    suggested: Change  # a first change, which is a fare cut if there is a fare
    no_introducing: str  # why no alternative can be added, or ""


def catalogue(study: Study, name: str) -> Catalogue:
    setup, data, model = study.setup, study.choices(), study.choice_model(name)
    world, roles = World(model, data), setup.data
    read = [column for inputs in model.inputs(data) for column in inputs]
    rest = (
        each for each in data.columns if each not in (roles.choice, roles.alternative, *roles.person, *roles.situation)
    )
    names = dict.fromkeys([*setup.attribute_names, *read, *setup.variables, *rest])
    labels = {key: key if setup.label(key) == key else f"{setup.label(key)} ({key})" for key in names}
    labels |= {key: setup.label(key) for key in setup.attribute_names}
    owners = {
        key: tuple(each for each in data.alternatives if key in setup.alternative(each).attributes)
        for key in setup.attribute_names
        if key not in data.columns
    }
    texts = {key: data.columns[key] for key in study.survey.columns if study.survey.is_text(key)}
    categories = {
        key: values.labels
        for key, values in texts.items()
        if isinstance(values, Labels) and len(values.labels) <= _MOST_CATEGORIES and np.isnan(values.numbers).all()
    }
    suggested = Change(action="scale", attribute=next(iter(labels), ""), value=0.8)
    found = sorted(amounts(world, setup), key=lambda each: each.kind != "cost")
    if first := next(((each.name, data.alternatives[j]) for each in found for j in bearers(world, each)), None):
        suggested = suggested.but(attribute=first[0], alternatives=first[1])
    return Catalogue(data.alternatives, labels, owners, categories, suggested, cannot_introduce(world))


@dataclass(frozen=True)
class Glance:
    scenario: Scenario
    today: dict[str, float]
    shares: dict[str, float]
    stranded: float
    effects: tuple[Effect, ...]
    advice: tuple[Problem, ...]
    is_rough: bool


@functools.lru_cache(maxsize=1)
def _today(model: FittedModel, data: ChoiceData) -> dict[str, float]:
    return dict(zip(data.alternatives, shares_today(model, data).tolist(), strict=True))


def glance(study: Study, name: str, title: str, scenario: Scenario, moving: bool, progress: Progress) -> Glance:
    """While a slider is `moving`, a slow model's change is taken from a sample."""
    today = World.of(study, name)
    future = future_of(study, name, scenario, title, progress)
    usual = _today(today.model, today.data)  # type: ignore[arg-type]
    after, size = future.after, common.affordable(today.model, today.data, 2, _WHILE_MOVING)
    if is_rough := moving and size < len(after.data) / 2:
        few, before = (common.sampled(each.data, size, 0) for each in (after, future.before))
        found = few.shares(after.model.probabilities(few))
        if not scenario.file:
            start = np.array([usual.get(each, 0) for each in few.alternatives])
            found = np.clip(start + found - before.shares(future.before.model.probabilities(before)), 0, 1)
    else:
        found = after.data.shares(after.probabilities(progress))
    return Glance(
        scenario,
        usual,
        dict(zip(after.data.alternatives, found.tolist(), strict=True)),
        float(np.average(after.data.stranded, weights=after.data.weight)),
        tuple(effect_of(step, today, study.setup) for step in future.steps),
        tuple(overall_advice(future, today, study.setup)),
        is_rough,
    )
