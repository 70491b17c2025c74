"""What a model with social influence, or with a control function, has to show."""

from core.analyses.endogeneity.control import CONTROL
from core.analyses.endogeneity.influence import INFLUENCE

ENDOGENEITY = (INFLUENCE, CONTROL)
