"""What a route model says."""

from typing import Any

from core.analyses.analysis import Analysis
from core.analyses.routes.flows import BUSIEST, FLOWS
from core.analyses.routes.likeliest import LIKELIEST
from core.analyses.routes.scenario import SCENARIO

ROUTES: tuple[Analysis[Any], ...] = (FLOWS, LIKELIEST, SCENARIO, BUSIEST)
