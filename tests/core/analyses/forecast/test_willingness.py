"""The value of time, against closed forms and Biogeme."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from core.results import InputError
from tests.core import kit
from tests.core.analyses.kit import UNITS, column, run, zones
from tests.core.forecasts import PANEL as FRAME
from tests.core.forecasts import estimates, study_with
from tests.core.kit import fitted


@pytest.mark.parametrize("name", ["swissmetro-mnl", "swissmetro-nested"])
def test_the_value_of_time_is_biogemes(shared, name):
    study = kit.estimated(kit.opened(shared / "reference" / f"{name}.toml"))
    expected = json.loads((shared / "reference" / f"{name}.json").read_text())["value_of_time_per_hour"]
    (row,) = run("value_of_time", study, time_unit="minutes").tables["values"].records()
    assert row["value"] == pytest.approx(expected["estimate"], rel=1e-3)
    assert row["robust_std_err"] == pytest.approx(expected["robust_std_err"], rel=1e-3)
    unitless = run("value_of_time", study)
    assert column(unitless, "values", "value") == pytest.approx([expected["estimate"] / 60], rel=1e-3)
    assert f"If that time is in minutes, the value is {expected['estimate']:.2f} per hour" in unitless.summary


def test_cents_and_minutes_give_money_per_hour(shared):
    study = kit.estimated(kit.opened(shared / "reference" / "mtc-mnl.toml"))
    study = study.with_setup(study.setup.with_note("tottime", unit="minutes").with_note("totcost", unit="US cents"))
    finding, found = run("value_of_time", study), json.loads((shared / "reference" / "mtc-mnl.json").read_text())
    expected = 60 * found["parameters"]["b_tottime"]["estimate"] / found["parameters"]["b_totcost"]["estimate"]
    assert column(finding, "values", "value", unit="US cents per hour") == pytest.approx([expected], rel=1e-3)
    assert f"({expected / 100:.2f} dollars) per hour" in finding.summary


def test_the_simulated_interval_is_fiellers():
    study = study_with(FRAME[:200])
    model, (row,) = study.results["m"].model.estimates, run("value_of_time", study).tables["values"].records()
    at = [model.names.index(name) for name in ("b_time", "b_cost")]
    (a, b), spread = model.values[at], 1.96**2 * model.robust_covariance[np.ix_(at, at)]
    ends = 60 * np.sort(np.roots([b * b - spread[1, 1], -2 * (a * b - spread[0, 1]), a * a - spread[0, 0]]))
    assert (row["simulated_low"], row["simulated_high"]) == pytest.approx(ends, rel=0.02)
    assert row["high"] < 0.97 * ends[1]


def test_a_non_linear_value_is_the_mean_ratio_of_slopes_in_each_segment():
    study = study_with(term="b_time * log(time) + b_cost * cost / income")
    finding, values = run("value_of_time", study, segment="female"), estimates(study)
    own = (60 * values["b_time"] / FRAME.time_c / (values["b_cost"] / FRAME.income))[FRAME.av_c == 1]
    assert column(finding, "values", "value", alternatives="c") == pytest.approx([own.mean()])
    assert re.search(r"Nine in ten lie between [\d.]+ and [\d.]+ CHF per hour", finding.summary)
    assert column(finding, "segments", "value", alternatives="c") == pytest.approx(
        own.groupby(FRAME.female).mean().tolist()
    )


def test_people_would_pay_for_more_of_a_good_attribute():
    frame = FRAME.assign(room_b=4 - FRAME.time_b)
    study = fitted(
        frame, kit.model_text(term="b_cost * cost", extra={"b": "+ b_room * room_b"}, b_room="", b_time=None)
    )
    finding, worth = run("value_of_time", study), estimates(study)["b_room"] / -estimates(study)["b_cost"]
    assert column(finding, "values", "value") == pytest.approx([-worth])
    assert f"more of it is worth {worth:.3f}" in finding.summary
    assert "if it is negative, for one unit more" in finding.tables["values"].note


def test_a_cost_in_another_unit_is_valued_in_the_chosen_one():
    tables = UNITS + 'fuel_b = { unit = "p/mile", kind = "cost" }'
    text = kit.model_text(tables=tables, extra={"b": "+ b_fuel * fuel_b"}, b_fuel="")
    study = fitted(FRAME.assign(fuel_b=FRAME.task), text)
    with pytest.raises(InputError, match="Money is"):
        run("value_of_time", study)
    finding, values = run("value_of_time", study, cost="cost"), estimates(study)
    assert column(finding, "values", "unit")[-1] == "CHF per p/mile"
    assert column(finding, "values", "value")[-1] == pytest.approx(values["b_fuel"] / values["b_cost"])


def test_a_cost_worked_out_from_distance_is_still_the_money():
    frame = FRAME.assign(km=5 * FRAME.cost_b)
    study = fitted(frame, kit.model_text().replace('"cost_b"', '"km / 5"'))
    values = estimates(study)
    assert column(run("value_of_time", study), "values", "value") == pytest.approx(
        [values["b_time"] / values["b_cost"]]
    )


def test_the_time_that_lacks_a_unit_is_named():
    study = fitted(FRAME.assign(wait_b=FRAME.task), kit.model_text(tables=UNITS, extra={"b": "+ w * wait_b"}, w=""))
    marked = study.setup.but(columns={**study.setup.columns, "wait_b": study.setup.note("wait_b").but(kind="time")})
    finding = run("value_of_time", kit.estimated(replace(study, setup=marked)))
    assert "No unit is declared for wait_b." in finding.summary


def test_a_network_for_zones_values_time_near_the_truth():
    assert column(run("value_of_time", zones()), "values", "value") == pytest.approx([60 / 0.6], rel=0.35)


def test_it_says_for_how_many_time_has_a_negative_value():
    random = {"b_time": 'distribution = "normal", fixed = -1', "b_time_sd": "fixed = 1"}
    assert "It is negative for 16% of people." in run("value_of_time", study_with(FRAME[:400], **random)).summary
