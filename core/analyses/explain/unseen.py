"""A model fitted again without some people, so that it can be judged on them."""

from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import InputError, Problem, Progress
from core.study.holdout import Split, trial
from core.study.study import Study

SPLIT = Split()  # the comparison's default, so that either reuses the other's fit


def held_out(study: Study) -> tuple[ChoiceData, Array]:
    """The data as it is split, and a mask of what is held out."""
    data, masks = SPLIT.divide(study.choices())
    return data, masks[0]


def trained_without(study: Study, name: str, data: ChoiceData, mask: Array, progress: Progress) -> FittedModel:
    try:
        return trial(study, name, SPLIT, data, [mask], progress.part("without the held-out people")).models[0]
    except InputError as error:
        cause = f"{name} could not be fitted and scored with {SPLIT.share:.0%} of the people held out."
        raise InputError(Problem(cause), *error.problems) from error


def who(data: ChoiceData) -> str:
    return f"the {SPLIT.share:.0%} of {'situations' if data.cluster is None else 'people'} held out (seed {SPLIT.seed})"
