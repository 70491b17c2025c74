"""A fitted model's probabilities for every situation of a table, or of a scenario."""

import numpy as np
import pandas as pd

from core.data.choices import ChoiceData
from core.data.guess.words import unused, words
from core.data.keys import distinct
from core.data.survey import Survey
from core.data.table import TableReader
from core.formula import spelled
from core.models.contract import Bayesian, FittedModel
from core.models.preferences import logsums
from core.results import Problem, Progress
from core.results.table import inert
from core.spec import Setup
from core.spec.forecast import Scenario
from core.study.scenarios.future import future_of
from core.study.scenarios.population import readable
from core.study.study import Study

Predictions = tuple[pd.DataFrame, tuple[Problem, ...]]


def predictions(model: FittedModel, survey: Survey, detailed: bool = False) -> Predictions:
    """A row for each situation, in the table's order, and any advice. If `detailed`, with ids and logsums."""
    data, problems = readable(model, survey)
    table = _detailed(model, data, survey) if detailed else _probabilities(model, data)
    return table, (*problems, *_stranded(data))


def scenario_predictions(study: Study, name: str, title: str, scenario: Scenario, progress: Progress) -> Predictions:
    """For the situations that the scenario's shares are of. Σ weight × probability gives its totals."""
    future = future_of(study, name, scenario, title, progress)
    progress.report(f"Predicting {title}")
    table = _detailed(future.after.model, future.after.data, future.people.survey)
    table[unused("weight", table.columns)] = future.people.expansion
    return table, (*future.people.advice, *_stranded(future.after.data))


def _probabilities(model: FittedModel, data: ChoiceData) -> pd.DataFrame:
    """A calibration holds at the posterior's mean, and not averaged over it."""
    found = model.predictive(data) if isinstance(model, Bayesian) and not model.offsets else model.probabilities(data)
    return pd.DataFrame(found.T, columns=list(data.alternatives))


def _detailed(model: FittedModel, data: ChoiceData, survey: Survey) -> pd.DataFrame:
    table = _probabilities(model, data)
    rows = data.first_rows
    reader = TableReader(survey, model.spec.setup)
    for name in reversed(_identifiers(model.spec.setup, reader, data)):
        positions, found = distinct(reader.column(name)[rows])
        texts = np.array([*(inert(spelled(value)) for value in found), ""], dtype=object)
        table.insert(0, unused(name, table.columns), texts[positions])
    table.insert(0, unused("row", [*table.columns]), rows + 1)
    if (found_logsums := logsums(model, data)) is not None:
        table[unused("logsum", table.columns)] = found_logsums
    return table


def _identifiers(setup: Setup, reader: TableReader, data: ChoiceData) -> list[str]:
    """Those of the set-up that the table has, and any other column that ends in "id"."""
    declared = [*setup.data.cluster, *setup.data.person, *setup.data.situation]
    named = [name for name in reader.survey.columns if words(name)[-1:] == ("id",) and data.columns[name].ndim == 1]
    return [name for name in dict.fromkeys([*declared, *named]) if name in reader.scope.known()]


def _stranded(data: ChoiceData) -> list[Problem]:
    if not data.stranded.any():
        return []
    cause = f"No alternative is available in {data.where(data.stranded)}."
    return [Problem(cause, "Every probability there is 0.", "advice")]


def predictions_csv(table: pd.DataFrame) -> str:
    return table.rename(columns=inert).to_csv(index=False, lineterminator="\n")
