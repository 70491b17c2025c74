"""The model families, behind three functions."""

from typing import cast

from core.data.choices import ChoiceData
from core.models.calibration import calibrated
from core.models.contract import FittedModel, Stored
from core.models.learned.examination import examine_learned
from core.models.learned.fitted import LearnedModel
from core.models.learned.fitting import fit_learned_model
from core.models.routes.fitted import RouteModel
from core.models.utility.diagnosis.examination import examine
from core.models.utility.endogenous import examine_endogenous, fit_endogenous, restore_endogenous
from core.models.utility.fitted import UtilityModel
from core.models.utility.fitting import fit_utility_model
from core.models.utility.sparse.examination import examine_sparse
from core.models.utility.sparse.fitted import SparseModel
from core.models.utility.sparse.fitting import fit_sparse_model
from core.models.utility.variational.fitted import BayesianModel
from core.models.utility.variational.fitting import fit_bayesian_model
from core.models.utility.variational.preparation import examine_bayesian
from core.models.warm import load_kernels
from core.results import Problem, Progress
from core.spec import Spec


def check(spec: Spec, data: ChoiceData, progress: Progress) -> list[Problem]:
    """Every problem that can be known without fitting, those of the data included."""
    if spec.model.influence or spec.model.control:
        return examine_endogenous(spec, data, progress)
    if spec.model.options.method == "variational":
        return examine_bayesian(spec, data, progress).problems
    if spec.model.options.method == "lasso":
        return examine_sparse(spec, data, progress).problems
    if spec.model.family.learned:
        return examine_learned(spec, data, progress)
    return examine(spec, data, progress).problems


def fit(spec: Spec, data: ChoiceData, progress: Progress) -> FittedModel:
    """Raises InputError with all of `check`'s problems if any is an error."""
    return calibrated(_estimated(spec, data, progress), data, progress)


def _estimated(spec: Spec, data: ChoiceData, progress: Progress) -> FittedModel:
    if spec.model.influence or spec.model.control:
        return fit_endogenous(spec, data, progress)
    if spec.model.options.method == "variational":
        return fit_bayesian_model(spec, data, progress)
    if spec.model.options.method == "lasso":
        return fit_sparse_model(spec, data, progress)
    if spec.model.family.learned:
        return fit_learned_model(spec, data, progress)
    load_kernels(spec.model, progress)
    return fit_utility_model(spec, data, progress)


def restore(spec: Spec, stored: Stored) -> FittedModel:
    if spec.setup.network:
        return cast(FittedModel, RouteModel.restored(spec, stored))
    if spec.model.influence or spec.model.control:
        return restore_endogenous(spec, stored)
    if spec.model.options.method == "variational":
        return BayesianModel.restored(spec, stored)
    if spec.model.options.method == "lasso":
        return SparseModel.restored(spec, stored)
    return (LearnedModel if spec.model.family.learned else UtilityModel).restored(spec, stored)
