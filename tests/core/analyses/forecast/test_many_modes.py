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
