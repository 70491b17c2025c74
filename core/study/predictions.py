"""A fitted model's probabilities for every situation of a table."""

import pandas as pd

from core.data.prepare import for_prediction
from core.data.review import code_problems
from core.data.survey import Survey
from core.models.contract import FittedModel
from core.results import Problem
from core.results.problem import Problems
from core.results.table import inert
from core.study.usage import usage_of


def predictions(model: FittedModel, survey: Survey) -> tuple[pd.DataFrame, tuple[Problem, ...]]:
    """A row for each situation, in the table's order, and any advice. The table needs no choices."""
    data = for_prediction(survey, model.spec.setup, model.codes)
    problems = Problems([*data.problems, *model.check(data)])
    problems.stop_on_errors()
    problems += code_problems(usage_of(model.spec, data))
    if data.stranded.any():
        cause = f"No alternative is available in {data.where(data.stranded)}."
        problems.append(Problem(cause, "Every probability there is 0.", "advice"))
    problems.stop_on_errors()
    return pd.DataFrame(model.probabilities(data).T, columns=list(data.alternatives)), tuple(problems)


def predictions_csv(table: pd.DataFrame) -> str:
    return table.rename(columns=inert).to_csv(index=False, lineterminator="\n")
