"""The analyses of the Forecast tab."""

from typing import Any

from core.analyses.analysis import Analysis
from core.analyses.forecast.calibrate import CALIBRATE
from core.analyses.forecast.changes import SCENARIOS
from core.analyses.forecast.coefficients import COEFFICIENTS
from core.analyses.forecast.demand import DEMAND
from core.analyses.forecast.diversion import DIVERSION
from core.analyses.forecast.models import MODELS
from core.analyses.forecast.shares import SHARES
from core.analyses.forecast.welfare import WELFARE
from core.analyses.forecast.willingness import WILLINGNESS

FORECAST: tuple[Analysis[Any], ...] = (
    SCENARIOS,
    SHARES,
    DIVERSION,
    DEMAND,
    WELFARE,
    WILLINGNESS,
    MODELS,
    CALIBRATE,
    COEFFICIENTS,
)
STANDARD: tuple[Analysis[Any], ...] = (SHARES, DIVERSION, WELFARE, WILLINGNESS)  # of a standard report
