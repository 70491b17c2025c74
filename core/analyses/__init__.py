"""One file for each analysis. Each takes a study and gives a finding."""

from typing import Any

from core.analyses.analysis import Analysis
from core.analyses.bootstrap import BOOTSTRAP
from core.analyses.classes import CLASSES
from core.analyses.comparison import COMPARISON
from core.analyses.elasticities import ELASTICITIES
from core.analyses.estimates import ESTIMATES
from core.analyses.explain.ale import ALE
from core.analyses.explain.dependence import DEPENDENCE
from core.analyses.explain.fairness import FAIRNESS
from core.analyses.explain.ice import ICE
from core.analyses.explain.individual import INDIVIDUAL
from core.analyses.explain.lime import LIME
from core.analyses.explain.marginal import MARGINAL
from core.analyses.explain.networks import DEEPLIFT, GRADIENTS, SALIENCY
from core.analyses.explain.networks_maps import ATTENTION, CAM, GRAD_CAM
from core.analyses.explain.pairs import PAIRS
from core.analyses.explain.permutation import PERMUTATION
from core.analyses.explain.shap import SHAP
from core.analyses.explain.shap_dependence import SHAP_DEPENDENCE
from core.analyses.explain.shap_row import SHAP_ROW
from core.analyses.explain.surrogate import SURROGATE
from core.analyses.explain.theory import THEORY
from core.analyses.learned.personal import PERSONAL
from core.analyses.nesting import NESTS
from core.analyses.sensitivity import SENSITIVITY
from core.analyses.tastes import PEOPLE, TASTES

ESTIMATION: tuple[Analysis[Any], ...] = (ESTIMATES, NESTS, TASTES, PEOPLE, PERSONAL, CLASSES, BOOTSTRAP)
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
BY_NAME = {analysis.name: analysis for analysis in (*ESTIMATION, *EXPLANATION, COMPARISON)}
