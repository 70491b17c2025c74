"""Social influence and control functions. Each adds a term to utility, and leaves every fit to the utility engine."""

from core.data.choices import ChoiceData
from core.models.contract import Stored
from core.models.utility.endogenous.controlled import ControlledModel, fit_controlled
from core.models.utility.endogenous.examination import examined
from core.models.utility.endogenous.extended import ExtendedModel
from core.models.utility.endogenous.influenced import InfluencedModel
from core.models.utility.endogenous.pseudo import fit_influenced
from core.models.warm import load_kernels
from core.results import Problem, Progress
from core.spec import Spec


def examine_endogenous(spec: Spec, data: ChoiceData, progress: Progress) -> list[Problem]:
    return examined(spec, data, progress)[0]


def fit_endogenous(spec: Spec, data: ChoiceData, progress: Progress) -> ExtendedModel:
    progress.report("Checking the model")
    problems, stages = examined(spec, data, progress)
    problems.stop_on_errors()
    load_kernels(spec.model, progress)
    if spec.model.control:
        return fit_controlled(spec, data, stages, problems, progress)
    return fit_influenced(spec, data, problems, progress)


def restore_endogenous(spec: Spec, stored: Stored) -> ExtendedModel:
    return (ControlledModel if spec.model.control else InfluencedModel).restored(spec, stored)
