"""The model families, behind three functions."""

from collections.abc import Callable
from typing import NamedTuple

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
from core.spec import Model, Spec

AnyModel = FittedModel | RouteModel  # of choices among alternatives, or of routes


class _Estimator(NamedTuple):
    check: Callable[[Spec, ChoiceData, Progress], list[Problem]]
    fit: Callable[[Spec, ChoiceData, Progress], FittedModel]
    restore: Callable[[Spec, Stored], FittedModel]


def _estimator(model: Model) -> _Estimator:
    """The first that applies refuses any setting that it can't be combined with."""
    if model.influence or model.control:
        return _Estimator(examine_endogenous, fit_endogenous, restore_endogenous)
    if model.options.method == "variational":
        return _Estimator(lambda *given: examine_bayesian(*given).problems, fit_bayesian_model, BayesianModel.restored)
    if model.options.method == "lasso":
        return _Estimator(lambda *given: examine_sparse(*given).problems, fit_sparse_model, SparseModel.restored)
    if model.family.learned:
        return _Estimator(examine_learned, fit_learned_model, LearnedModel.restored)
    return _Estimator(lambda *given: examine(*given).problems, _fit_plain, UtilityModel.restored)


def _fit_plain(spec: Spec, data: ChoiceData, progress: Progress) -> FittedModel:
    load_kernels(spec.model, progress)
    return fit_utility_model(spec, data, progress)


def check(spec: Spec, data: ChoiceData, progress: Progress) -> list[Problem]:
    """Every problem that can be known without fitting, those of the data included."""
    return _estimator(spec.model).check(spec, data, progress)


def fit(spec: Spec, data: ChoiceData, progress: Progress) -> FittedModel:
    """Raises InputError with all of `check`'s problems if any is an error."""
    return calibrated(_estimator(spec.model).fit(spec, data, progress), data, progress)


def restore(spec: Spec, stored: Stored) -> AnyModel:
    if spec.setup.network:  # it is checked and fitted on routes, by core.study.routes
        return RouteModel.restored(spec, stored)
    return _estimator(spec.model).restore(spec, stored)
