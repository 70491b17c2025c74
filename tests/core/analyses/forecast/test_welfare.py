"""Consumer surplus, and the value of time that goes with it, against closed forms."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from tests.core import kit
from tests.core.analyses.kit import column, refusal, run
from tests.core.forecasts import CUT, change, estimates, study_with, with_scenario
from tests.core.forecasts import PANEL as FRAME
from tests.core.kit import fitted, logit, logsum, offered

CHEAPER, OFFERED = FRAME.assign(cost_b=0.8 * FRAME.cost_b), offered(FRAME)
LOGNORMAL = 'distribution = "negative_lognormal"'
NOISE = FRAME.assign(**{f"cost_{mode}": FRAME[f"cost_{mode}"].to_numpy()[::-1] for mode in kit.MODES})


def gain(study, *changes, **options):
    return column(run("welfare", with_scenario(study, *changes or [CUT]), **options), "welfare", "per_choice")[0]


def rise(values, after=CHEAPER, total=logsum):
    return total(kit.utilities(after, **values), offered(after)) - total(kit.utilities(FRAME, **values), OFFERED)


def test_random_coefficients_give_the_quantiles_of_their_ratio_and_their_own_surplus():
    spreads = {"b_time_sd": "fixed = 0.6", "b_cost_sd": "fixed = 0.5"}
    study = study_with(FRAME, tables="[model]\ndraws = 32\n", b_time=LOGNORMAL, b_cost=LOGNORMAL, **spreads)
    values, finding = estimates(study), run("value_of_time", study)
    median, spread = 60 * np.exp(values["b_time"] - values["b_cost"]), np.hypot(0.6, 0.5)
    (row,) = finding.tables["quantiles"].records()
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


def test_the_surplus_where_only_the_taste_for_time_is_random():
    study = study_with(FRAME, tables="[model]\ndraws = 32\n", b_time='distribution = "normal"', b_time_sd="fixed = 0.6")
    values, (nodes, weights) = estimates(study), np.polynomial.hermite_e.hermegauss(21)
    rises = [rise(values | {"b_time": values["b_time"] + 0.6 * node}).mean() for node in nodes]
    assert gain(study) == pytest.approx(np.average(rises, weights=weights) / -values["b_cost"], rel=1e-4)


def test_a_logits_surplus_and_who_gains():
    study = study_with(FRAME.assign(w=FRAME.income), 'weight = "w"', term="b_time * time + b_cost * cost / income")
    changes = CUT.but(where="female"), change("add", "time", "b", 1, where="not female")
    finding, values = run("welfare", with_scenario(study, *changes), segment="female"), estimates(study)
    values["b_cost"] = values["b_cost"] / FRAME.income
    after = FRAME.assign(cost_b=FRAME.cost_b * (1 - 0.2 * FRAME.female), time_b=FRAME.time_b + 1 - FRAME.female)
    gains, women = rise(values, after) / -values["b_cost"], FRAME.female == 1
    (row,) = finding.tables["welfare"].records()
    assert row["per_choice"] == pytest.approx(np.average(gains, weights=FRAME.income))
    assert (row["total"], row["gain"]) == pytest.approx(
        (len(FRAME) * row["per_choice"], np.average(women, weights=FRAME.income))
    )
    loss, win = (np.average(gains[side], weights=FRAME.income[side]) for side in (~women, women))
    assert column(finding, "segments", "per_choice") == pytest.approx([loss, win])
    assert (row["mean_loss"], row["mean_gain"]) == pytest.approx((loss, win))


@pytest.mark.parametrize(("factor", "verb", "sign"), [(0.8, "gain", 1), (1.2, "lose", -1)])
def test_the_sentence_gives_the_tables_gain_or_loss(factor, verb, sign):
    finding = run("welfare", with_scenario(study_with(), CUT.but(value=factor)))
    (row,) = finding.tables["welfare"].records()
    low, mean, high = sorted(sign * row[key] for key in ("low", "per_choice", "high"))
    assert f"people {verb} {mean:.4f} CHF per choice (95% interval {low:.4f} to {high:.4f})" in finding.summary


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
        assert min(column(run("value_of_time", study), "values", "value")) > 0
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


def test_a_change_in_another_year_is_valued_against_that_year():
    study, later = study_with(), kit.attributes(100, seed=3)[0]
    values = estimates(study)
    study = replace(with_scenario(study, CUT, file="later"), tables={"later": kit.survey_of(later)})
    before, after = (kit.utilities(each, **values) for each in (later, later.assign(cost_b=0.8 * later.cost_b)))
    gains = (logsum(after, offered(later)) - logsum(before, offered(later))) / -values["b_cost"]
    found = column(run("welfare", study, segment="female"), "segments", "per_choice")
    assert found == pytest.approx([gains[later.female == each].mean() for each in (0, 1)])
