"""Welfare and the value of time, against closed forms and Biogeme."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from core.analyses.forecast.money import between, in_money, units_per_hour
from core.results import Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from tests.core import kit
from tests.core.forecasts import (
    CUT,
    UNITS,
    change,
    column,
    estimates,
    fitted,
    logit,
    logsum,
    offered,
    refusal,
    run,
    with_scenario,
)

FRAME = kit.logit_survey(500, 4)
CHEAPER, OFFERED = FRAME.assign(cost_b=0.8 * FRAME.cost_b), offered(FRAME)
LOGNORMAL = 'distribution = "negative_lognormal"'


def study_with(frame=FRAME, data='person = "id"', tables="", **more):
    return fitted(frame, kit.model_text(data, tables=UNITS + tables, **more))


def gain(study, *changes, **options):
    return column(run("welfare", with_scenario(study, *changes or [CUT]), **options), "welfare", "per_choice")[0]


def rise(values, after=CHEAPER, total=logsum):
    return total(kit.utilities(after, **values), offered(after)) - total(kit.utilities(FRAME, **values), OFFERED)


def reference(shared, name):
    study = open_model_file(shared / "reference" / f"{name}.toml")
    return study.with_result(name, estimate(study, name, Progress()))


@pytest.mark.parametrize("name", ["swissmetro-mnl", "swissmetro-nested"])
def test_the_value_of_time_is_biogemes(shared, name):
    study, expected = reference(shared, name), json.loads((shared / "reference" / f"{name}.json").read_text())
    expected, (row,) = (
        expected["value_of_time_per_hour"],
        run("value_of_time", study, name, time_unit="minutes").tables["values"].records(),
    )
    assert (row["value"], row["robust_std_err"]) == pytest.approx(
        (expected["estimate"], expected["robust_std_err"]), rel=1e-3
    )
    unitless = run("value_of_time", study, name)
    assert column(unitless, "values", "value") == pytest.approx([expected["estimate"] / 60], rel=1e-3)
    assert f"If that time is in minutes, the value is {expected['estimate']:.2f} per hour" in unitless.summary


def test_cents_and_minutes_give_money_per_hour(shared):
    study = reference(shared, "mtc-mnl")
    study = study.with_setup(study.setup.with_note("tottime", unit="minutes").with_note("totcost", unit="US cents"))
    finding, found = (
        run("value_of_time", study, "mtc-mnl"),
        json.loads((shared / "reference" / "mtc-mnl.json").read_text()),
    )
    expected = 60 * found["parameters"]["b_tottime"]["estimate"] / found["parameters"]["b_totcost"]["estimate"]
    assert column(finding, "values", "value", unit="US cents per hour") == pytest.approx([expected], rel=1e-3)
    assert f"({expected / 100:.2f} dollars) per hour" in finding.summary


def test_units():
    assert [*map(units_per_hour, ("Minutes", "h", "10 min", "秒", "km"))] == [60, 1, 6, 3600, None]
    assert (in_money(-3.2, "£"), in_money(250, "pence")) == ("−£3.20", "250 pence (2.50 pounds)")
    assert in_money(35, "$1,000") == "$35,000"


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


def test_random_coefficients_give_the_quantiles_of_their_ratio_and_their_own_surplus():
    spreads = {"b_time_sd": "fixed = 0.6", "b_cost_sd": "fixed = 0.5"}
    study = study_with(FRAME, tables="[model]\ndraws = 32\n", b_time=LOGNORMAL, b_cost=LOGNORMAL, **spreads)
    values, finding = estimates(study), run("value_of_time", study)
    median, spread, (row,) = (
        60 * np.exp(values["b_time"] - values["b_cost"]),
        np.hypot(0.6, 0.5),
        finding.tables["quantiles"].records(),
    )
    expected = median * np.exp([*spread * norm.ppf([0.05, 0.5, 0.95]), spread**2 / 2])
    assert (row["p5"], row["p50"], row["p95"], row["mean"]) == pytest.approx(expected, rel=5e-3)
    model = study.results["m"].model.estimates
    slopes = median * np.array([{"b_time": 1, "b_cost": -1}.get(name, 0) for name in model.names])
    assert column(finding, "values", "robust_std_err") == pytest.approx(
        [np.sqrt(slopes @ model.robust_covariance @ slopes)], rel=0.03
    )

    nodes, weights = np.polynomial.hermite_e.hermegauss(9)
    gains = [
        [rise(values | {"b_time": -np.exp(values["b_time"] + 0.6 * y), "b_cost": -money}).mean() / money for y in nodes]
        for money in np.exp(values["b_cost"] + 0.5 * nodes)
    ]
    assert gain(study) == pytest.approx(weights @ gains @ weights / (2 * np.pi), rel=2e-3)


def test_a_logits_surplus_and_who_gains():
    study = study_with(FRAME.assign(w=FRAME.income), 'weight = "w"', term="b_time * time + b_cost * cost / income")
    changes = CUT.but(where="female"), change("add", "time", "b", 1, where="not female")
    finding, values = run("welfare", with_scenario(study, *changes), segment="female"), estimates(study)
    values["b_cost"] = values["b_cost"] / FRAME.income
    after = FRAME.assign(cost_b=FRAME.cost_b * (1 - 0.2 * FRAME.female), time_b=FRAME.time_b + 1 - FRAME.female)
    gains, (row,), women = (
        rise(values, after) / -values["b_cost"],
        finding.tables["welfare"].records(),
        FRAME.female == 1,
    )
    assert row["per_choice"] == pytest.approx(np.average(gains, weights=FRAME.income))
    assert (row["total"], row["gain"]) == pytest.approx(
        (len(FRAME) * row["per_choice"], np.average(women, weights=FRAME.income))
    )
    assert column(finding, "segments", "per_choice")[1] == pytest.approx(
        np.average(gains[women], weights=FRAME.income[women])
    )


def test_a_nests_surplus():
    def nested(utilities, available):
        return np.logaddexp(utilities[0], 0.5 * logsum(utilities[1:] / 0.5, available[1:]))

    study = study_with(tables='[nests.n]\nmembers = ["b", "c"]\nlambda = 0.5\n')
    values = estimates(study)
    assert gain(study) == pytest.approx(rise(values, total=nested).mean() / -values["b_cost"])
    expected = rise(values, FRAME.assign(av_c=0), nested).mean() / -values["b_cost"]
    assert gain(study, change("withdraw", alternatives="c")) == pytest.approx(expected)


def test_each_class_has_its_own_money():
    classes = '[classes.x]\nmembership = "0.5 * income - 1"\n[classes.y]\n'
    study = study_with(tables=classes, b_cost="by_class = true", b_cost_x="fixed = -0.3", b_cost_y="fixed = -1.2")
    values, share = estimates(study), 1 / (1 + np.exp(1 - 0.5 * FRAME.income))
    x, y = (rise(values | {"b_cost": -money}) / money for money in (0.3, 1.2))
    assert gain(study) == pytest.approx(np.mean(share * x + (1 - share) * y))
    worth = -60 * values["b_time"] / np.array([0.3, 1.2])
    assert column(run("value_of_time", study), "values", "value")[1:] == pytest.approx(worth)
    assert "describes people" in refusal("welfare", with_scenario(study, change("scale", "income", value=2)))


def test_a_binary_probits_surplus():
    frame = kit.logit_survey(500, modes=("a", "b"))
    study = study_with(frame, tables='[model]\nfamily = "probit"\n', modes=("a", "b"))
    values = estimates(study)

    def best(frame):
        a, b = kit.utilities(frame, ("a", "b"), **values)
        return a + (b - a) * norm.cdf(b - a) + norm.pdf(b - a)

    expected = np.mean(best(frame.assign(cost_b=0.8 * frame.cost_b)) - best(frame)) / -values["b_cost"]
    assert gain(study) == pytest.approx(expected, rel=1e-3)


def test_those_left_with_nothing_are_left_out_and_counted():
    study = study_with()
    finding = run("welfare", with_scenario(study, change("withdraw", alternatives=("a", "b"))))
    values, kept = estimates(study), FRAME.av_c == 1
    expected = (kit.utilities(FRAME, **values)[2] - logsum(kit.utilities(FRAME, **values), OFFERED))[kept].mean()
    assert column(finding, "welfare", "per_choice") == pytest.approx([expected / -values["b_cost"]])
    assert f"loss in {(~kept).sum()} situations" in finding.summary


NOISE = FRAME.assign(**{f"cost_{mode}": FRAME[f"cost_{mode}"].to_numpy()[::-1] for mode in kit.MODES})


@pytest.mark.parametrize(
    ("model", "words", "has_value"),
    [
        ({"frame": FRAME.assign(**{f"cost_{m}": -FRAME[f"cost_{m}"] for m in kit.MODES})}, "wrong sign", False),
        ({"frame": NOISE, "b_cost": "upper = 1"}, "no different from zero|wrong sign", False),
        ({"tables": '[model]\nfamily = "tree"\n'}, "Trees predict in steps", False),
        ({"term": "b_time * time + b_cost * log(cost)"}, "not linear in cost", True),
        ({"term": "b_time * time + b_cost * cost + g * (cost > 2)", "g": ""}, "not linear in cost", True),
        ({"extra": {"b": "+ g * cost"}, "g": ""}, "worth more in one cost or alternative", True),
        (
            {"tables": "[model]\ndraws = 16\n", "b_cost": 'distribution = "normal"', "b_cost_sd": "fixed = 0.12"},
            "no bound",
            True,
        ),
    ],
)
def test_no_figure_is_given_that_the_model_cannot_support(model, words, has_value):
    study = with_scenario(study_with(**model), CUT)
    assert re.search(words, refusal("welfare", study))
    if has_value:
        assert all(value > 0 for value in column(run("value_of_time", study), "values", "value"))
    else:
        assert re.search(words, refusal("value_of_time", study))


@pytest.mark.parametrize("formula", ["cost_b * female", "cost_b * female / 100", "cost_b * female + toll"])
def test_a_fare_that_is_a_formula_is_paid_and_valued_in_the_files_money(formula):
    frame, scale = FRAME.assign(toll=0.0), 100 if "100" in formula else 1
    text = (
        kit.model_text()
        .replace('"cost_b"', f'"{formula}"')
        .replace("asc_b + b_time * time + b_cost", f"asc_b + b_time * time + {scale} * b_cost")
    )
    study = fitted(frame, text)
    changed = with_scenario(study, CUT, change("add", "cost", "b", 1 / scale))
    before, after = (FRAME.assign(cost_b=cut * FRAME.cost_b * FRAME.female + more) for cut, more in ((1, 0), (0.8, 1)))
    old, new = (kit.utilities(each, **estimates(study)) for each in (before, after))
    revenue = column(run("diversion", changed), "revenue", "revenue", scenario="S", alternative="b")
    assert revenue == pytest.approx([logit(new, OFFERED)[1] @ after.cost_b])
    expected = (logsum(new, OFFERED) - logsum(old, OFFERED)).mean() / -estimates(study)["b_cost"]
    assert column(run("welfare", changed), "welfare", "per_choice") == pytest.approx([expected])


def test_a_cost_worked_out_from_distance_is_still_the_money():
    frame = FRAME.assign(km=5 * FRAME.cost_b)
    study = fitted(frame, kit.model_text().replace('"cost_b"', '"km / 5"'))
    values = estimates(study)
    assert column(run("value_of_time", study), "values", "value") == pytest.approx(
        [values["b_time"] / values["b_cost"]]
    )


def test_a_change_in_another_year_is_valued_against_that_year():
    study, later = study_with(), kit.attributes(100, seed=3)[0]
    values = estimates(study)
    study = replace(with_scenario(study, CUT, file="later"), tables={"later": kit.survey_of(later)})
    before, after = (kit.utilities(each, **values) for each in (later, later.assign(cost_b=0.8 * later.cost_b)))
    gains = (logsum(after, offered(later)) - logsum(before, offered(later))) / -values["b_cost"]
    found = column(run("welfare", study, segment="female"), "segments", "per_choice")
    assert found == pytest.approx([gains[later.female == each].mean() for each in (0, 1)])


@pytest.mark.parametrize(
    ("figures", "unit", "expected"),
    [
        ((0.09466, 0.0907, 0.1104), "£", "£0.09466 (95% £0.09070 to £0.11040)"),
        ((0.12, -0.0312, 0.27), "£", "£0.12 (95% −£0.03 to £0.27)"),
        ((12.0, 9.4567, 14.5), "CHF", "12.00 CHF (95% 9.46 to 14.50)"),
    ],
)
def test_a_value_and_its_interval_have_the_same_decimals(figures, unit, expected):
    assert in_money(figures[0], unit, padded=True) + between(*figures, unit, "95%") == expected


def test_the_time_that_lacks_a_unit_is_named():
    study = fitted(FRAME.assign(wait_b=FRAME.task), kit.model_text(tables=UNITS, extra={"b": "+ w * wait_b"}, w=""))
    marked = study.setup.but(columns={**study.setup.columns, "wait_b": study.setup.note("wait_b").but(kind="time")})
    assert (
        "No unit is declared for wait_b." in run("value_of_time", kit.estimated(replace(study, setup=marked))).summary
    )


def test_a_chart_in_percentage_points_has_no_per_cent_signs():
    finding = run("shares_by_model", with_scenario(study_with(), CUT))
    (chart,), changes = (
        finding.charts,
        column(finding, "shares", "change", scenario=column(finding, "shares", "scenario")[-1]),
    )
    assert not chart.x.percent and chart.marks[1].x == pytest.approx([100 * each for each in changes])
