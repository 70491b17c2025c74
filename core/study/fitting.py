"""Estimates a study's model."""

import functools
import platform
from importlib.metadata import version

import core
from core import models
from core.data.choices import ChoiceData
from core.data.guess import unanswered
from core.models.contract import FittedModel
from core.models.routes.fitting import fit_routes
from core.results import InputError, Progress
from core.study.doctor import diagnose, review_columns
from core.study.routes import route_data
from core.study.study import Result, Study

_LEARNING = ("torch", "scikit-learn")


def estimate(study: Study, name: str, progress: Progress, part: ChoiceData | None = None) -> Result:
    """On all the study's choices, or on a `part`. Raises InputError with everything that stands in the way."""
    progress.report("Preparing the data")
    if study.setup.network:
        return Result(fit_routes(study.spec(name), *route_data(study), progress), study.digest, library_versions())
    model = fit_choices(study, name, progress, part)
    return Result(model, study.digest, library_versions(*(_LEARNING if model.fit.training else ())))


def fit_choices(study: Study, name: str, progress: Progress, part: ChoiceData | None = None) -> FittedModel:
    if unanswered(study.survey, study.setup) or any(each.severity == "error" for each in review_columns(study, name)):
        raise InputError(*diagnose(study, name, progress))
    return models.fit(study.spec(name), study.choices() if part is None else part, progress)


@functools.cache
def library_versions(*more: str) -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "pandas", "numba", *more)}
    return {"whichway": core.__version__, "python": platform.python_version(), **libraries}
