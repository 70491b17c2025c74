"""What several analyses need."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.formula import Array
from core.models import AnyModel
from core.models.contract import FittedModel
from core.models.utility.fitted import UtilityModel
from core.results import Column, Finding, Progress
from core.results.table import Style
from core.results.words import count
from core.spec.base import Frozen
from core.study.study import Study

Z = 1.959963984540054  # a 95% interval spans this many standard errors each way
GLANCE = 3e6  # the work for a rough finding, in logit probabilities
_MOST_ROUGH = 4000  # situations
MOST_SHOWN = 12  # alternatives in a chart

PARAMETER = Column("parameter", "Parameter", "text", "The name that it has in the utility equations.")
ALTERNATIVE = Column("alternative", "Alternative", "text")
AVAILABLE = Column("available", "Available", "percent", "The share of situations in which it was on offer.")
ESTIMATE = Column("estimate", "Estimate", tip="The value that makes the observed choices most likely.")
ROBUST = Column(
    "robust_std_err", "Robust s.e.", tip="The estimate's uncertainty, allowing for one person's choices being alike."
)
T = Column("t", "t", "fixed", "The estimate in robust standard errors; beyond ±2 it is clearly not zero.")
P = Column("p", "p", "p", "How likely so large a t would be if there were truly no effect.")
LOW = Column("low", "95% from", tip="The lower end of the 95% interval.")
HIGH = Column("high", "95% to", tip="The upper end of the 95% interval.")
CROSS_ENTROPY = Column(
    "cross_entropy", "Cross-entropy", tip="How surprised the model is by the average choice: lower is better."
)
ACCURACY = Column("accuracy", "Accuracy", "percent", "How often the likeliest alternative was the one chosen.")


class NoOptions(Frozen):
    pass


def interval(style: Style, prefix: str = "") -> tuple[Column, Column]:
    """LOW and HIGH in another style, with a prefix to their keys."""
    return replace(LOW, key=f"{prefix}low", style=style), replace(HIGH, key=f"{prefix}high", style=style)


def unconverged(model: AnyModel) -> str:
    return "" if model.fit.converged else "The fit did not converge. Deal with its problems, and estimate it again."


def not_estimated(model: FittedModel) -> str:
    """Why an analysis of a likelihood's optimum can't be run."""
    if model.fit.training:
        return f"This is for logits and probits, and the model's family is {model.spec.model.family_name}."
    return unconverged(model)


def utility_model(study: Study, name: str) -> UtilityModel:
    model = study.results[name].model
    assert isinstance(model, UtilityModel)
    return model


def p_value(t: float) -> float:
    return math.erfc(abs(t) / math.sqrt(2))


def largest(data: ChoiceData, most: int = MOST_SHOWN) -> list[int]:
    """The positions of the most chosen alternatives, in their own order."""
    return sorted(np.argsort(-data.shares(), kind="stable")[:most].tolist())


def in_view(data: ChoiceData, few: int = 6) -> list[int]:
    """All the alternatives if a chart can show them, or else a few of the most chosen."""
    return largest(data, MOST_SHOWN if len(data.codes) <= MOST_SHOWN else few)


def sampled(data: ChoiceData, size: float, seed: int) -> ChoiceData:
    """An even sample, whose rows are to be looked at. `uncertainty.sampling` has one for weighted sums."""
    return data if len(data) <= size else data.take(sample_rows(len(data), size, seed))


def sample_rows(rows: int, size: float, seed: int) -> Array:
    """At most `size` of so many, in order."""
    return np.sort(np.random.default_rng(seed).choice(rows, min(int(size), rows), replace=False))


def affordable(model: FittedModel, data: ChoiceData, predictions: int, cells: float, fewest: int = 100) -> int:
    """How many situations can be predicted so many times, for the work of `cells` logit probabilities."""
    return max(int(cells / (max(predictions, 1) * len(data.codes) * model.effort)), fewest)


def refined(
    model: FittedModel,
    data: ChoiceData,
    predictions: int,
    size: int,
    progress: Progress,
    work: Callable[[int], Finding],
) -> Finding:
    """`work` takes a number of situations, each to be predicted so many times. A rough finding comes first."""
    few = min(affordable(model, data, predictions, GLANCE, 10), _MOST_ROUGH)
    if progress.watched and few < min(size, len(data)) / 2:
        progress.show(work(few))
    return work(size)


def rows_used(sample: ChoiceData, data: ChoiceData) -> str:
    if len(sample) == len(data):
        return f"all {count(len(data), 'situation')}"
    return f"a random {len(sample):,} of the {count(len(data), 'situation')}"
