"""Short ways to build a scenario and read what it gives."""

import numpy as np

from core.analyses.forecast.calibrate import calibrated_result
from core.spec.forecast import Change, Forecast, Scenario
from tests.core import kit
from tests.core.analyses.kit import UNITS, column, run

PANEL = kit.logit_survey(500, 4)
REGIONAL = kit.logit_survey(400).assign(
    w=lambda frame: 100 * frame.income, region=lambda frame: np.where(frame.id % 3, "north", "south")
)


def study_with(frame=PANEL, data='person = "id"', tables="", **more):
    return kit.fitted(frame, kit.model_text(data, tables=UNITS + tables, **more))


def change(action, attribute="", alternatives=(), value=None, **more):
    return Change(action=action, attribute=attribute, alternatives=alternatives, value=value, **more)


CUT = change("scale", "cost", "b", 0.8)


def with_scenario(study, *changes, forecast=None, **scenario):
    forecast = Forecast(**forecast or {}, scenarios={"S": Scenario(changes=changes, **scenario)})
    return study.with_setup(study.setup.but(forecast=forecast))


def shares(study, *changes, **scenario):
    return column(run("shares", with_scenario(study, *changes, **scenario)), "shares", "share", scenario="S")


def with_calibrated(study, targets):
    """The calibrated model is called n."""
    result = calibrated_result(study, "m", run("calibrate", study, targets=targets))
    return study.with_model("n", result.model.spec.model).with_result("n", result)


def estimates(study):
    return kit.values(study.results["m"].model)


def by_hand(study, frame, weights=None):
    """The plain logit's shares."""
    return np.average(kit.probabilities(frame, **estimates(study)), axis=1, weights=weights)
