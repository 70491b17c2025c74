"""The main result of a fit, written up as suits the way that it was estimated."""

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.fit.maximum import maximum_overview
from core.analyses.learned.overview import overview
from core.analyses.posterior.overview import posterior_overview
from core.analyses.posterior.words import bayesian_model
from core.analyses.routes.estimates import route_estimates
from core.models.contract import Bayesian, Learned
from core.results import Finding, Progress
from core.study.study import Study


def _estimates(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model = study.results[name].model
    if study.setup.network:
        return route_estimates(study, name)
    if isinstance(model, Learned):
        return overview(study, name, model, progress)
    if isinstance(model, Bayesian):
        return posterior_overview(study, name, bayesian_model(study, name), progress)
    return maximum_overview(study, name, progress)


ESTIMATES = Analysis("estimates", "Estimates", "What did the model find?", common.NoOptions, _estimates, reads="either")
