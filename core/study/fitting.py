"""Estimates a study's model."""

import functools
import platform
from importlib.metadata import version

import core
from core import models
from core.data.guess import unanswered
from core.results import InputError, Progress
from core.study.doctor import diagnose, review_columns
from core.study.study import Result, Study


def estimate(study: Study, name: str, progress: Progress) -> Result:
    """Raises InputError with everything that stands in the way."""
    progress.report("Preparing the data")
    if unanswered(study.survey, study.setup) or any(each.severity == "error" for each in review_columns(study, name)):
        raise InputError(*diagnose(study, name, progress))
    model = models.fit(study.spec(name), study.choices(), progress)
    return Result(model, study.survey.digest, library_versions())


@functools.cache
def library_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "pandas", "numba")}
    return {"whichway": core.__version__, "python": platform.python_version(), **libraries}
