"""One file for each analysis. Each takes a study and gives a finding."""

from typing import Any

from core.analyses.advisor.analysis import ADVICE
from core.analyses.analysis import Analysis
from core.analyses.comparison import COMPARISON
from core.analyses.endogeneity import ENDOGENEITY
from core.analyses.explain.curves.ale import ALE
from core.analyses.explain.curves.dependence import DEPENDENCE
from core.analyses.explain.curves.ice import ICE
from core.analyses.explain.curves.pairs import PAIRS
from core.analyses.explain.fairness.gaps import FAIRNESS
from core.analyses.explain.importance.permutation import PERMUTATION
from core.analyses.explain.importance.surrogate import SURROGATE
from core.analyses.explain.individual import INDIVIDUAL
from core.analyses.explain.lime import LIME
from core.analyses.explain.marginal import MARGINAL
from core.analyses.explain.networks.gradients import DEEPLIFT, GRADIENTS, SALIENCY
from core.analyses.explain.networks.maps import ATTENTION, CAM, GRAD_CAM
from core.analyses.explain.shap.dependence import SHAP_DEPENDENCE
from core.analyses.explain.shap.overview import SHAP
from core.analyses.explain.shap.waterfall import SHAP_ROW
from core.analyses.explain.theory import THEORY
from core.analyses.fit.bootstrap import BOOTSTRAP
from core.analyses.fit.estimates import ESTIMATES
from core.analyses.fit.nests import NESTS
from core.analyses.forecast import FORECAST
from core.analyses.learned.personal import PERSONAL
from core.analyses.posterior.densities import POSTERIOR
from core.analyses.posterior.trace import ELBO
from core.analyses.reporting import REPORTING
from core.analyses.response.elasticities import ELASTICITIES
from core.analyses.response.sensitivity import SENSITIVITY
from core.analyses.routes import ROUTES
from core.analyses.sparsity import SELECTION
from core.analyses.tastes.classes import CLASSES
from core.analyses.tastes.personal import PEOPLE
from core.analyses.tastes.spread import TASTES

ESTIMATION: tuple[Analysis[Any], ...] = (
    ESTIMATES,
    SELECTION,
    POSTERIOR,
    ELBO,
    *ENDOGENEITY,
    NESTS,
    TASTES,
    PEOPLE,
    PERSONAL,
    CLASSES,
    BOOTSTRAP,
)
EXPLANATION: tuple[Analysis[Any], ...] = (
    SHAP,
    PERMUTATION,
    SURROGATE,
    SHAP_ROW,
    LIME,
    THEORY,
    DEPENDENCE,
    ICE,
    ALE,
    PAIRS,
    ELASTICITIES,
    INDIVIDUAL,
    MARGINAL,
    SENSITIVITY,
    SHAP_DEPENDENCE,
    FAIRNESS,
    GRADIENTS,
    DEEPLIFT,
    SALIENCY,
    ATTENTION,
    CAM,
    GRAD_CAM,
)
BY_NAME = {
    analysis.name: analysis
    for analysis in (*ESTIMATION, *EXPLANATION, *FORECAST, *ROUTES, *REPORTING, COMPARISON, ADVICE)
}
