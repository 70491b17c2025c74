"""Short ways to read what the doctor says, and to follow it."""

from core.results import InputError
from tests.core import kit


def repaired(frame, text, which=0):
    """The fit after taking a repair for each error in turn."""
    study = kit.study_of(frame, text)
    for _ in range(9):
        try:
            return kit.estimated(study).results["m"].model
        except InputError as error:
            study = study.repaired("m", error.problems[0].repairs[which])
    raise AssertionError("the repairs did not help")


def only(problems):
    (problem,) = problems
    return problem.message
