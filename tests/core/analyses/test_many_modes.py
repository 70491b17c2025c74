"""More alternatives than a chart shows, the first of which is free."""

import re

import pytest

from core.analyses.forecast.glance import catalogue
from tests.core import kit
from tests.core.analyses.kit import UNITS, column, run
from tests.core.forecasts import change, with_scenario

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
    assert "to ask about is z." in run("surrogate", kit.fitted(frame, text)).summary


def test_a_network_values_the_time_of_a_free_mode_in_anothers_fare():
    frame, random = kit.attributes(1000)
    frame["cost_a"] = 0.0
    frame = kit.with_choices(frame, kit.utilities(frame) + random.gumbel(size=(3, len(frame))))
    tables = UNITS + '[model]\nfamily = "asu_dnn"\n[learning]\nmembers = 2'
    finding = run("value_of_time", kit.fitted(frame, kit.model_text(tables=tables)))
    assert column(finding, "values", "value", alternatives="a") == pytest.approx([60 / 0.6], rel=0.3)
    assert not finding.problems
