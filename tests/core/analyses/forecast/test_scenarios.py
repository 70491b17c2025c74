"""What a change reaches, against logits worked out by hand."""

import numpy as np
import pytest

from tests.core import kit
from tests.core.analyses.kit import advice, column, refusal, run
from tests.core.forecasts import CUT, by_hand, change, estimates, shares, with_scenario
from tests.core.forecasts import REGIONAL as FRAME
from tests.core.kit import fitted, logit, logsum, offered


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
    finding = run("shares", with_scenario(study, change("scale", "time", "c", 0.5)))
    real = FRAME.time_c[FRAME.av_c == 1]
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
