"""More alternatives than a chart shows: modes of which the first is free, and zones."""

import re

import numpy as np
import pytest

from core.analyses.forecast.glance import catalogue
from tests.core import kit
from tests.core.analyses.kit import UNITS, column, run
from tests.core.forecasts import change, estimates, with_scenario

MODES = tuple("abdefghijklmnz")


@pytest.fixture(scope="module")
def study():
    frame = kit.logit_survey(400, modes=MODES).assign(cost_a=0.0)
    return kit.fitted(frame, kit.model_text(tables=UNITS, modes=MODES))


def test_the_chart_keeps_the_last_alternative_if_it_moves_most(study):
    chart = run("shares", with_scenario(study, change("scale", "cost", "z", 0.2))).charts[0]
    assert "z" in {*chart.x.categories, *chart.y.categories} != set(MODES)


def test_no_fare_is_cut_for_a_mode_that_has_none(study):
    assert catalogue(study, "m").suggested.alternatives == ("b",)
    assert "lower, b would be chosen" in run("demand", study).summary


def test_the_sentence_on_moves_has_the_shares_of_the_table(study):
    finding = run("diversion", with_scenario(study, change("scale", "cost", ("b", "z"), 0.5)))
    target, source, percent = re.search(r"(\w) gains from (\w) \((\d+)%\)", finding.summary).groups()
    (share,) = column(finding, "diversion", "share", to=target, **{"from": source})
    assert int(percent) == round(100 * share)


def test_the_data_summary_says_whose_variables_it_lists(study):
    assert "Those of the 6 most chosen are listed." in run("sample", study).tables["amounts"].note


def test_the_strongest_elasticity_may_be_a_rare_alternatives():
    frame = kit.logit_survey(400, modes=MODES)
    frame["time_z"] += 3 * (frame.choice != "z")
    study = kit.fitted(frame[(frame.choice != "z") | (frame.id < 60)], kit.model_text(modes=MODES))
    finding = run("elasticities", study)
    assert f"by {-min(column(finding, 'elasticities', 'elasticity')):.2f}%" in finding.summary
    assert "share of z " in finding.summary


def test_a_map_takes_a_second_input_that_varies(study):
    assert len(set(column(run("pairs", study, input="time_a"), "pairs", "second"))) > 1


def test_a_surrogate_gets_no_credit_for_all_the_others_being_likeliest(study):
    finding = run("surrogate", study, rules=2)
    assert column(finding, "fidelity", "agreement")[0] < 0.5 and "likeliest of the 6 most chosen" in finding.summary


def test_a_surrogate_asks_whether_a_mode_is_there_and_not_about_its_fare():
    frame = kit.logit_survey(200, modes=MODES).assign(av_z=lambda f: f.task).query("choice != 'z'")
    text = kit.model_text(modes=MODES, asc_z="fixed = 20", b_time="fixed = -0.1", b_cost="fixed = -0.1")
    assert "to ask about is whether z is available." in run("surrogate", kit.fitted(frame, text)).summary


def test_a_network_values_the_time_of_a_free_mode_in_anothers_fare():
    frame, random = kit.attributes(1000)
    frame["cost_a"] = 0.0
    frame = kit.with_choices(frame, kit.utilities(frame) + random.gumbel(size=(3, len(frame))))
    tables = UNITS + '[model]\nfamily = "asu_dnn"\n[learning]\nmembers = 2'
    finding = run("value_of_time", kit.fitted(frame, kit.model_text(tables=tables)))
    assert column(finding, "values", "value", alternatives="a") == pytest.approx([60 / 0.6], rel=0.3)
    assert not finding.problems


@pytest.fixture(scope="module")
def zones():
    """Their fees are the same for everyone."""
    names = tuple(f"z{number}" for number in range(24))
    frame, random = kit.attributes(600, 1, modes=names)
    frame = frame.assign(**{f"cost_{name}": at / 3 for at, name in enumerate(names)})
    frame = kit.with_choices(frame, kit.utilities(frame, names) + random.gumbel(size=(24, 600)), names)
    text = """[data]\nsituation = ["id", "task"]\nalternative = "mode"\nchoice = "chosen"
        [alternatives."*"]\nutility = "b_time * time + b_cost * cost"\n[parameters]\nb_time = {}\nb_cost = {}"""
    return kit.fitted(kit.as_long(frame, names), text)


def test_what_differs_only_between_zones_is_shuffled_among_them(zones):
    data, values, random = zones.choices(), estimates(zones), np.random.default_rng(0)

    def loss(cost):
        shares = kit.logit(values["b_time"] * data.columns["time"] + values["b_cost"] * cost, data.available)
        return -np.log(shares[data.chosen, np.arange(len(data))]).mean()

    expected = loss(random.permuted(data.columns["cost"], axis=0)) / loss(data.columns["cost"])
    (row,) = (row for row in run("permutation", zones).tables["permutation"].rows if row[0] == "cost")
    assert 1 < row[2] < expected < row[3]


def test_a_zones_fee_is_judged_by_the_range_of_all_zones(zones):
    within, beyond = (run("shares", with_scenario(zones, change("scale", "cost", "z6", x))) for x in (0.5, 5))
    assert not within.problems and "above the greatest seen, 7.667" in beyond.problems[0].cause


def test_shap_says_which_column_matters_most_as_a_whole():
    frame = kit.as_long(kit.logit_survey(200, modes=MODES).assign(sex=lambda f: f.id % 2), MODES)
    frame["sex"] = np.array(["female", "male"])[frame.sex]
    extra = {"b": '+ g * (sex == "male")'}
    text = kit.model_text(
        modes=MODES, long=True, extra=extra, g="fixed = 4", b_time="fixed = -1", asc_b="fixed = -1", b_cost="fixed = 0"
    )
    finding = run("shap", kit.fitted(frame, text), rows=50, alternative="b")
    assert finding.summary.startswith("sex matters most") and "together, time matters most" in finding.summary
    assert "sex (high: male)" in finding.charts[1].y.categories
