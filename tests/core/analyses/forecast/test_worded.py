"""Prices in words give what their numbers give, also where a test quotes them."""

import pytest

from core.spec.forecast import Change
from tests.core import kit
from tests.core.analyses.kit import column, run
from tests.core.forecasts import shares


@pytest.mark.parametrize("long", [False, True])
def test_a_free_fare_stays_free_in_a_scenario_and_an_explanation(long):
    frame = kit.logit_survey()
    frame = frame.assign(cost_a=frame.cost_a // 1, cost_b=frame.cost_b // 2, cost_c=0.0)
    frame = kit.as_long(frame) if long else frame
    words = frame.assign(
        **{name: frame[name].map(lambda x: f"{x:g}" if x else "Free") for name in frame.filter(like="cost")}
    )
    found = []
    for each, free in ((frame, "0"), (words, '"Free"')):
        term = f"b_time * time + b_cost * cost + b_free * (cost == {free})"
        study = kit.fitted(each, kit.model_text(term=term, long=long, b_free=""))
        changed = shares(study, Change(action="scale", attribute="cost", value=1.5))
        found.append([*changed, *column(run("shap", study, rows=3), "values", "value")])
    assert found[1] == pytest.approx(found[0])
