"""Totals, intervals, revenue and what is exported, against logits worked out by hand."""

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
from tests.core.analyses.kit import column, run
from tests.core.forecasts import CUT, by_hand, change, estimates, with_scenario
from tests.core.forecasts import REGIONAL as FRAME
from tests.core.kit import fitted, logit, logsum, offered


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
    assert column(finding, "arc_elasticities", "log_elasticity") == pytest.approx(np.log(after / before) / np.log(0.8))
    assert column(finding, "diversion", "share", **{"from": "a"}) == pytest.approx(
        [(before - after)[0] / (after - before)[1]]
    )
    revenue = kit.probabilities(cheaper, **estimates(study))[1] @ cheaper.cost_b
    assert column(finding, "revenue", "revenue", scenario="S", alternative="b") == pytest.approx([revenue])
    row = run("demand", study, price="cost[b]").tables["demand"].records()[6]
    assert (row["change"], row["share"], row["revenue"]) == pytest.approx((-0.2, after[1], revenue))


def test_the_price_that_brings_the_most_revenue_is_named():
    study, changes = fitted(FRAME, kit.model_text()), np.arange(-50, 51, 5)
    frames = (FRAME.assign(cost_a=FRAME.cost_a * (1 + each / 100)) for each in changes)
    best = changes[np.argmax([kit.probabilities(each, **estimates(study))[0] @ each.cost_a for each in frames])]
    assert 10 < best < 50
    assert f"is highest with the price {best}% higher" in run("demand", study, span=50).summary
    assert "is still rising with the price 10% higher" in run("demand", study, span=10).summary


def test_an_arc_elasticity_is_of_those_whom_the_change_reaches(study):
    women = FRAME[FRAME.female == 1]
    before, after = by_hand(study, women), by_hand(study, women.assign(cost_b=0.8 * women.cost_b))
    found = column(run("diversion", with_scenario(study, CUT.but(where="female"))), "arc_elasticities", "elasticity")
    assert found == pytest.approx((after - before) / (after + before) / (-0.2 / 1.8))


def test_a_pass_holders_fare_is_no_revenue():
    study = fitted(FRAME, kit.model_text(term="b_time * time + b_cost * cost * female"))
    paid = FRAME.assign(**{f"cost_{mode}": FRAME[f"cost_{mode}"] * FRAME.female for mode in kit.MODES})
    revenue = kit.probabilities(paid, **estimates(study))[0] @ paid.cost_a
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


def test_a_chart_in_percentage_points_has_no_per_cent_signs(study):
    finding = run("shares_by_model", with_scenario(study, CUT))
    (chart,), changes = finding.charts, column(finding, "shares", "change", scenario="S")
    assert not chart.x.percent and chart.marks[1].x == pytest.approx([100 * each for each in changes])
