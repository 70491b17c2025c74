"""Short ways to build a scenario and read what it gives, and logits worked out by hand."""

import numpy as np
import pytest

from core.analyses import BY_NAME
from core.analyses.forecast.calibrate import calibrated_result
from core.results import InputError, Progress
from core.spec.forecast import Change, Forecast, Scenario
from tests.core import kit

UNITS = '[columns]\ntime = { unit = "minutes", kind = "time" }\ncost = { unit = "CHF", kind = "cost" }\n'


def change(action, attribute="", alternatives=(), value=None, **more):
    return Change(action=action, attribute=attribute, alternatives=alternatives, value=value, **more)


CUT = change("scale", "cost", "b", 0.8)


def fitted(frame, text):
    return kit.estimated(kit.study_of(frame, text))


def with_scenario(study, *changes, forecast=None, **scenario):
    forecast = Forecast(**forecast or {}, scenarios={"S": Scenario(changes=changes, **scenario)})
    return study.with_setup(study.setup.but(forecast=forecast))


def run(analysis, study, name="m", **options):
    return BY_NAME[analysis].run(study, name, BY_NAME[analysis].parse(options), Progress())


def refusal(analysis, study, **options):
    with pytest.raises(InputError) as caught:
        run(analysis, study, **options)
    return str(caught.value)


def column(finding, table, key, **where):
    return [row[key] for row in finding.tables[table].records() if where.items() <= row.items()]


def shares(study, *changes, **scenario):
    return column(run("shares", with_scenario(study, *changes, **scenario)), "shares", "share", scenario="S")


def with_calibrated(study, targets):
    """The calibrated model is called n."""
    result = calibrated_result(study, "m", run("calibrate", study, targets=targets))
    return study.with_model("n", result.model.spec.model).with_result("n", result)


def advice(finding):
    return " ".join(problem.message for problem in finding.problems)


def estimates(study):
    return kit.values(study.results["m"].model)


def offered(frame):
    return np.array([frame[f"av_{mode}"] == 1 for mode in kit.MODES])


def logit(utilities, available):
    weights = np.exp(utilities) * available
    return weights / np.maximum(weights.sum(axis=0), 1e-300)


def logsum(utilities, available):
    return np.log((np.exp(utilities) * available).sum(axis=0))


def by_hand(study, frame, weights=None):
    """The plain logit's shares."""
    return np.average(logit(kit.utilities(frame, **estimates(study)), offered(frame)), axis=1, weights=weights)
