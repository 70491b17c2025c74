"""What a change reaches, against logits worked out by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.project import open_project, save_project
from core.results import Progress
from core.spec.file import parse_spec, spec_text
from core.spec.scope import Scope
from core.study.predictions import scenario_predictions
from tests.core import kit
from tests.core.forecasts import (
    CUT,
    advice,
    by_hand,
    change,
    column,
    estimates,
    fitted,
    logit,
    logsum,
    offered,
    refusal,
    run,
    shares,
    with_scenario,
)

FRAME = kit.logit_survey(400).assign(w=lambda f: 100 * f.income, region=lambda f: np.where(f.id % 3, "north", "south"))


@pytest.fixture(scope="module", params=["wide", "long"])
def study(request):
    long = request.param == "long"
    return fitted(kit.as_long(FRAME) if long else FRAME, kit.model_text(long=long))


@pytest.mark.parametrize(
    ("changes", "columns"),
    [
        ([CUT], {"cost_b": 0.8 * FRAME.cost_b}),
        ([change("add", "time", ("a", "c"), 2)], {"time_a": FRAME.time_a + 2, "time_c": FRAME.time_c + 2}),
        ([change("set", "cost", value=1)], dict.fromkeys(("cost_a", "cost_b", "cost_c"), 1)),
        ([CUT.but(where='region == "south"')], {"cost_b": FRAME.cost_b * np.where(FRAME.id % 3, 1, 0.8)}),
        (
            [change("add", "cost", "b", 5), CUT.but(where="cost > 2")],  # the filter sees the unchanged cost
            {"cost_b": (FRAME.cost_b + 5) * np.where(FRAME.cost_b > 2, 0.8, 1)},
        ),
        ([change("withdraw", alternatives="b", where="female")], {"av_b": 1 - FRAME.female}),
    ],
)
def test_shares_are_those_of_the_edited_file(study, changes, columns):
    assert shares(study, *changes) == pytest.approx(by_hand(study, FRAME.assign(**columns)), abs=1e-12)


def test_a_shared_column_changes_only_for_the_named_alternative():
    study = fitted(FRAME, kit.model_text().replace('"cost_c"', '"cost_b"'))
    expected = by_hand(study, FRAME.assign(cost_c=FRAME.cost_b, cost_b=0.8 * FRAME.cost_b))
    for attribute in ("cost", "cost_b"):
        assert shares(study, CUT.but(attribute=attribute)) == pytest.approx(expected, abs=1e-12)


def test_a_change_reaches_all_that_is_derived_from_it_and_nothing_upstream():
    derived = '[variables]\nfare = "cost_b * (1 - female)"\nburden = "fare / income"\n'
    text = kit.model_text(extra={"a": "+ g * burden"}, tables=derived, g="").replace('cost = "cost_b"', 'cost = "fare"')
    study = fitted(FRAME, text)
    for attribute, fare in (
        ("cost", FRAME.cost_b * (1 - FRAME.female) + 1),
        ("cost_b", (FRAME.cost_b + 1) * (1 - FRAME.female)),
    ):
        utilities = kit.utilities(FRAME.assign(cost_b=fare), **estimates(study))
        utilities[0] += estimates(study)["g"] * fare / FRAME.income
        found = shares(study, change("add", attribute, "b" if attribute == "cost" else (), 1))
        assert found == pytest.approx(logit(utilities, offered(FRAME)).mean(axis=1), abs=1e-12)


def test_an_attribute_that_is_a_formula_changes_as_a_whole():
    text = kit.model_text(extra={"b": "+ g * income"}, g="").replace('"time_b"', '"time_b + income"')
    study = fitted(FRAME, text)
    finding = run("shares", with_scenario(study, change("set", "time", "b", 3), change("scale", "time", "b", 0.5)))
    utilities = kit.utilities(FRAME.assign(time_b=1.5), **estimates(study))
    utilities[1] += estimates(study)["g"] * FRAME.income
    assert column(finding, "shares", "share", scenario="S") == pytest.approx(logit(utilities, offered(FRAME)).mean(1))
    assert "also reads income other than through time" in advice(finding)


def test_placeholders_stay_out_of_means_and_ranges_and_open_nothing():
    frame = FRAME.assign(time_c=np.where(FRAME.av_c, FRAME.time_c, 999))
    study = fitted(frame, kit.model_text().replace('"av_c"', '"time_c < 900"'))
    finding, real = (
        run("shares", with_scenario(study, change("scale", "time", "c", 0.5))),
        FRAME.time_c[FRAME.av_c == 1],
    )
    assert column(finding, "changes", "before") + column(finding, "changes", "after") == pytest.approx(
        [real.mean(), real.mean() / 2]
    )
    assert f"in {(real / 2 < real.min()).sum()} situations" in advice(finding)
    assert f"(50%) below the least seen, {real.min():.4g}" in advice(finding)
    expected = by_hand(study, FRAME.assign(time_c=FRAME.time_c / 2))
    assert column(finding, "shares", "share", scenario="S") == pytest.approx(expected)


@pytest.mark.parametrize("long", [False, True])
def test_availability_follows_a_real_limit(long):
    frame = FRAME.assign(av_c=1, limit=(FRAME.time_c < 3) * 1).query("limit == 1 or choice != 'c'")
    text = kit.model_text(long=long).replace('available = "av_c"\n', "")
    study = fitted(
        kit.as_long(frame) if long else frame,
        text.replace("[alternatives.c]", '[alternatives.c]\navailable = "time < 3"'),
    )
    faster = frame.assign(time_c=0.8 * frame.time_c, av_c=(0.8 * frame.time_c < 3) * 1)
    assert shares(study, change("scale", "time", "c", 0.8)) == pytest.approx(by_hand(study, faster), abs=1e-12)


def test_a_column_that_only_decides_availability_is_not_called_unread():
    said = advice(run("shares", with_scenario(fitted(FRAME, kit.model_text()), change("set", "av_c", value=1))))
    assert "availability of c follows" in said and "never reads" not in said


def test_the_filter_of_rows_is_not_applied_again():
    study = fitted(FRAME, kit.model_text('keep = "cost_b < 3"'))
    kept = FRAME[FRAME.cost_b < 3]
    assert shares(study, change("add", "cost", "b", 2)) == pytest.approx(
        by_hand(study, kept.assign(cost_b=kept.cost_b + 2))
    )


def test_people_with_no_alternative_are_counted(study):
    closed = with_scenario(study, change("withdraw", alternatives=("a", "b")))
    finding = run("shares", closed)
    assert column(finding, "shares", "share", scenario="S") == pytest.approx(
        [0, 0, FRAME.av_c.mean(), 1 - FRAME.av_c.mean()]
    )
    assert f"No alternative is left in {(1 - FRAME.av_c).sum()} situations" in advice(finding)
    assert sum(column(run("diversion", closed), "diversion", "total", to="No alternative")) == pytest.approx(
        (1 - FRAME.av_c).sum()
    )


def test_a_category_can_be_set_and_an_unread_column_is_named():
    study = fitted(FRAME, kit.model_text(extra={"b": '+ g * (region == "south")'}, g=""))
    utilities = kit.utilities(FRAME, **estimates(study)) + np.array([[0], [estimates(study)["g"]], [0]])
    assert shares(study, change("set", "region", value="South")) == pytest.approx(
        logit(utilities, offered(FRAME)).mean(1)
    )
    assert "never reads income" in advice(run("shares", with_scenario(study, change("scale", "income", value=2))))


def test_a_new_alternative_has_its_models_constant_and_nest():
    study = fitted(FRAME, kit.model_text(tables='[nests.n]\nmembers = ["b", "c"]\nlambda = 0.5'))
    utilities = kit.utilities(FRAME, **estimates(study))
    utilities = np.vstack([utilities, utilities[2] - estimates(study)["b_time"] * FRAME.time_c.to_numpy() / 2])
    available = offered(FRAME)[[0, 1, 2, 2]]
    upper = logit(np.array([utilities[0], 0.5 * logsum(utilities[1:] / 0.5, available[1:])]), True)
    expected = np.vstack([upper[0], upper[1] * logit(utilities[1:] / 0.5, available[1:])]).mean(axis=1)
    found = shares(study, change("introduce", alternatives="d", like="c"), change("scale", "time", "d", 0.5))
    assert found == pytest.approx(expected, abs=1e-12)


def test_one_of_many_zones_changes_alone():
    text = '[data]\nsituation = ["id", "task"]\nalternative = "mode"\nchoice = "chosen"\n[alternatives."*"]\n'
    text += 'attributes = { price = "cost / 10" }\nutility = "b_time * time + b_cost * 10 * price"\n'
    text += "[parameters]\nb_time = {}\nb_cost = {}"
    study = fitted(kit.as_long(FRAME), text)
    utilities = kit.utilities(FRAME.assign(cost_b=FRAME.cost_b + 1), asc_b=0, asc_c=0, **estimates(study))
    assert shares(study, change("add", "price", "b", 0.1)) == pytest.approx(logit(utilities, offered(FRAME)).mean(1))


@pytest.mark.parametrize(
    ("data", "forecast", "total", "words"),
    [
        ('weight = "w"', {}, len(FRAME), "sample only"),
        ('weight = "w"', {"expansion": True}, FRAME.w.sum(), "expansion weights"),
        ('weight = "w"', {"population": 5e6}, 5e6, "population of 5,000,000"),
        ('weight = "w"\nweight_kind = "count"', {}, FRAME.w.sum(), "counts"),
    ],
)
def test_totals_are_expanded_only_on_the_users_word(data, forecast, total, words):
    study = with_scenario(fitted(FRAME, kit.model_text(data)), CUT, forecast=forecast)
    finding, cheaper = run("shares", study, segment="region"), FRAME.assign(cost_b=0.8 * FRAME.cost_b)
    assert column(finding, "totals", "total", scenario="S") == pytest.approx(total * by_hand(study, cheaper, FRAME.w))
    assert words in finding.summary
    south = cheaper[cheaper.region == "south"]
    assert column(finding, "segments", "share", scenario="S", segment="south") == pytest.approx(
        by_hand(study, south, south.w)
    )


def test_a_forecast_year_has_no_choices_and_its_own_weights(tmp_path):
    later = kit.attributes(150, seed=5)[0].assign(size=lambda f: 10 + f.id, region="south")
    study = fitted(FRAME, kit.model_text('weight = "w"\nkeep = "task == 0"'))
    study = with_scenario(study, CUT, file="2035.csv", weight="size", forecast={"expansion": True})
    save_project(replace(study, tables={"2035.csv": kit.survey_of(later)}), tmp_path / "p.whichway")
    finding = run("shares", open_project(tmp_path / "p.whichway"), segment="region")
    expected = later["size"].sum() * by_hand(study, later.assign(cost_b=0.8 * later.cost_b), later["size"])
    assert column(finding, "totals", "total", scenario="S") == pytest.approx(expected)
    assert column(finding, "segments", "total", scenario="S", segment="south") == pytest.approx(expected)
    assert parse_spec(spec_text(study.spec("m"))) == study.spec("m")


def test_intervals_are_those_of_drawing_the_parameters(study):
    model, finding = study.results["m"].model, run("shares", with_scenario(study, CUT))
    draws = np.random.default_rng(0).multivariate_normal(
        model.estimates.values, model.estimates.robust_covariance, 1500
    )

    def share(frame, draw):
        return logit(kit.utilities(frame, **dict(zip(model.estimates.names, draw, strict=True))), available)[1].mean()

    frame, available = {name: FRAME[name].to_numpy() for name in FRAME}, offered(FRAME)
    changes = [share(frame | {"cost_b": 0.8 * frame["cost_b"]}, draw) - share(frame, draw) for draw in draws]
    low, high = (column(finding, "shares", key, scenario="S")[1] for key in ("change_low", "change_high"))
    assert (high - low) / 3.92 == pytest.approx(np.std(changes), rel=0.06)


def test_diversion_elasticity_revenue_and_the_demand_curve(study):
    cheaper = FRAME.assign(cost_b=0.8 * FRAME.cost_b)
    before, after = by_hand(study, FRAME), by_hand(study, cheaper)
    finding = run("diversion", with_scenario(study, CUT))
    assert column(finding, "diversion", "total", **{"from": "a"}) == pytest.approx([len(FRAME) * (before - after)[0]])
    assert column(finding, "arc_elasticities", "elasticity") == pytest.approx(
        (after - before) / (after + before) / (-0.2 / 1.8)
    )
    revenue = logit(kit.utilities(cheaper, **estimates(study)), offered(FRAME))[1] @ cheaper.cost_b
    assert column(finding, "revenue", "revenue", scenario="S", alternative="b") == pytest.approx([revenue])
    row = run("demand", study, price="cost[b]").tables["demand"].records()[6]
    assert (row["change"], row["share"], row["revenue"]) == pytest.approx((-0.2, after[1], revenue))


def test_a_pass_holders_fare_is_no_revenue():
    study = fitted(FRAME, kit.model_text(term="b_time * time + b_cost * cost * female"))
    paid = FRAME.assign(**{f"cost_{mode}": FRAME[f"cost_{mode}"] * FRAME.female for mode in kit.MODES})
    revenue = logit(kit.utilities(paid, **estimates(study)), offered(FRAME))[0] @ paid.cost_a
    assert run("demand", study).tables["demand"].records()[10]["revenue"] == pytest.approx(revenue)


def test_rows_are_exported_with_ids_and_logsums(study):
    scenario = with_scenario(study, CUT).setup.forecast.scenarios["S"]
    table = scenario_predictions(study, "m", "S", scenario, Progress())[0]
    utilities = kit.utilities(FRAME.assign(cost_b=0.8 * FRAME.cost_b), **estimates(study))
    assert table.id.tolist() == FRAME.id.astype(str).tolist()
    assert table.logsum.to_numpy() == pytest.approx(logsum(utilities, offered(FRAME)))
    assert pytest.approx(logit(utilities, offered(FRAME))) == table[list(kit.MODES)].to_numpy().T


def test_the_flat_coefficients_give_the_utilities():
    study = fitted(
        FRAME, kit.model_text(term="b_time * boxcox(time, p) + b_cost * cost / 10", p="start = 1", asc_c="fixed = -0.3")
    )
    rows, values = run("coefficients", study).tables["coefficients"].records(), estimates(study)
    data, scope = study.choices(), Scope(study.setup, study.survey.columns)
    found = sum(
        row["value"] * data.evaluator().numbers(scope.column(row["variable"], ""))
        for row in rows
        if row["alternative"] == "c"
    )
    expected = (
        -0.3 + values["b_time"] * (FRAME.time_c ** values["p"] - 1) / values["p"] + values["b_cost"] * FRAME.cost_c / 10
    )
    assert found == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (CUT.but(attribute="cots"), "S: cots is not an attribute or a column. Did you mean cost?"),
        (CUT.but(alternatives="bus"), "no alternative called bus"),
        (CUT.but(value="cheap"), "needs a number"),
        (CUT.but(where="incom > 1"), "Did you mean income?"),
        (change("scale", "region", value=2), "holds categories"),
        (change("introduce", alternatives="a", like="b"), "name of its own"),
    ],
)
def test_a_mistake_is_named(study, wrong, words):
    assert words in refusal("shares", with_scenario(study, wrong))


def test_a_utility_with_no_value_is_refused():
    study = fitted(FRAME, kit.model_text(term="b_time * time + b_cost * log(cost)"))
    assert "log(cost_b) has no finite value" in refusal("shares", with_scenario(study, change("set", "cost", "b", 0)))


def test_a_twin_can_take_the_place_of_what_was_withdrawn(study):
    found = shares(study, change("withdraw", alternatives="c"), change("introduce", alternatives="d", like="c"))
    assert found == pytest.approx(np.insert(by_hand(study, FRAME), 2, 0))


def test_small_shares_of_many_zones_keep_their_digits():
    random, situation = np.random.default_rng(0), np.arange(200).repeat(150)
    frame = pd.DataFrame({"id": situation, "mode": [f"z{number}" for number in range(150)] * 200})
    frame["cost"] = random.uniform(1, 4, len(frame))
    utility = random.gumbel(size=len(frame)) - frame.cost
    frame["chosen"] = (utility == utility.groupby(situation).transform("max")) * 1
    text = '[data]\nsituation = "id"\nalternative = "mode"\nchoice = "chosen"\n[alternatives."*"]\n'
    study = fitted(frame, text + 'utility = "b * cost"\n[parameters]\nb = {}')
    finding = run("shares", with_scenario(study, change("scale", "cost", "z7", 0.95)))
    table = finding.tables["shares"]
    (at,) = (at for at, row in enumerate(table.rows) if row[:2] == ("S", "z7"))
    assert table.texts()[at][5] == f"{table.rows[at][5]:.3%}" and f"to {table.rows[at][2]:.2%}" in finding.summary
