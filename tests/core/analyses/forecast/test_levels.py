"""Willingness to pay for a category, against the ratio of the estimates and the truth."""

import numpy as np
import pytest

from tests.core import kit
from tests.core.analyses.kit import UNITS, column, rows, run
from tests.core.forecasts import estimates

SEATS = {"standard": 0.0, "first": 1.2, "standing": -0.9}
TERM = 'b_time * time + b_cost * cost + b_first * (seat == "first") + b_standing * (seat == "standing")'


def survey():
    frame, random = kit.attributes(500, 4)
    seats = {f"seat_{mode}": random.choice(list(SEATS), len(frame)) for mode in kit.MODES}
    frame = frame.assign(**seats)
    comfort = np.array([frame[name].map(SEATS) for name in seats])
    return kit.with_choices(frame, kit.utilities(frame) + comfort + random.gumbel(size=comfort.shape))


FRAME = survey()


def study_with(term=TERM, tables="", data="", **declared):
    text = kit.model_text(data, term, tables=UNITS + tables, **{"b_first": "", "b_standing": ""} | declared)
    for mode in kit.MODES:
        text = text.replace(f'cost = "cost_{mode}"', f'cost = "cost_{mode}", seat = "seat_{mode}"')
    return kit.fitted(FRAME, text)


def worths(study, **options):
    finding = run("value_of_time", study, **options)
    tables = (rows(finding, key, "attribute") for key in ("values", "categories") if key in finding.tables)
    return {name: row for table in tables for name, row in table.items()}


def test_a_category_is_worth_its_coefficient_over_that_of_cost():
    study = study_with()
    found, values, model = worths(study), estimates(study), study.results["m"].model.estimates
    assert list(found) == ["time", "seat: first", "seat: standing"]
    for level in ("first", "standing"):
        row, own, cost = found[f"seat: {level}"], values[f"b_{level}"], values["b_cost"]
        at, slopes = [model.names.index(name) for name in (f"b_{level}", "b_cost")], np.array([-1, own / cost]) / cost
        assert (row["value"], row["unit"]) == (pytest.approx(-own / cost), "CHF in place of “seat: standard”")
        error = np.sqrt(slopes @ model.robust_covariance[np.ix_(at, at)] @ slopes)
        assert row["robust_std_err"] == pytest.approx(error, rel=1e-3)
        assert abs(row["value"] - SEATS[level] / 0.6) < 3 * error


def test_long_data_gives_the_same_and_says_it_in_words():
    long = kit.as_long(FRAME)
    seats = FRAME.set_index(["id", "task"])[["seat_a", "seat_b", "seat_c"]].stack()
    long["seat"] = seats[list(zip(long.id, long.task, "seat_" + long["mode"], strict=True))].to_numpy()
    term, declared = TERM.removeprefix("b_time * time + "), {"b_first": "", "b_standing": "", "b_time": None}
    finding = run("value_of_time", kit.fitted(long, kit.model_text("", term, tables=UNITS, long=True, **declared)))
    wide = worths(study_with(term, b_time=None))
    assert column(finding, "categories", "value") == pytest.approx([row["value"] for row in wide.values()], rel=1e-6)
    assert f"“seat: first” is worth {wide['seat: first']['value']:.3f} CHF in place of" in finding.summary


def test_an_alternative_without_the_attribute_is_no_part_of_its_base():
    text = kit.model_text("", TERM, tables=UNITS, b_first="", b_standing="")
    for mode, seat in zip(kit.MODES, ("0", "seat_b", "seat_c"), strict=True):
        text = text.replace(f'cost = "cost_{mode}"', f'cost = "cost_{mode}", seat = "{seat}"')
    assert worths(kit.fitted(FRAME, text))["seat: first"]["unit"] == "CHF in place of “seat: standard”"


def test_an_interaction_counts_for_those_whom_it_concerns():
    more = ' + g_first * (seat == "first") * female + g_standing * (seat == "standing") * female'
    study = study_with(TERM + more, g_first="", g_standing="")
    values, available = estimates(study), 2 + FRAME.av_c
    expected = np.average(values["b_first"] + values["g_first"] * FRAME.female, weights=available) / -values["b_cost"]
    assert worths(study)["seat: first"]["value"] == pytest.approx(expected)


def test_a_random_coefficient_gives_the_spread_of_the_value():
    random = {"b_first": 'distribution = "normal"', "b_first_sd": "fixed = 0.6"}
    study = study_with(tables="[model]\ndraws = 32", data='person = "id"', **random)
    values, row = estimates(study), rows(run("value_of_time", study), "quantiles", "attribute")["seat: first"]
    assert row["p95"] == pytest.approx((values["b_first"] + 1.645 * 0.6) / -values["b_cost"], rel=2e-3)


def test_in_willingness_to_pay_space_it_is_the_coefficient():
    term = 'b_cost * cost + b_cost * b_first * (seat == "first") + b_cost * b_standing * (seat == "standing")'
    study = study_with(term, b_time=None, b_cost="start = -0.5")
    assert worths(study)["seat: first"]["value"] == pytest.approx(-estimates(study)["b_first"])


@pytest.mark.parametrize(
    "tables",
    [
        '[model]\nfamily = "probit"',
        '[model]\nmethod = "lasso"\n[lasso]\npenalty = 0.0001',
        '[model]\nfamily = "l_mnl"\n[learning]\nepochs = 15\nmembers = 1',
    ],
)
def test_other_families_agree_with_the_logit(tables):
    values = estimates(study_with())
    found = worths(study_with(tables=tables))["seat: first"]["value"]
    assert found == pytest.approx(-values["b_first"] / values["b_cost"], rel=0.01)


@pytest.mark.parametrize("more", ['g * time * (seat != "first")', 'g * exp(cost * (seat == "first") / 9)'])
def test_a_category_that_another_term_reads_is_not_valued(more):
    assert not any("seat" in name for name in worths(study_with(f"{TERM} + {more}", g="")))


@pytest.mark.parametrize("family", ["reslogit", "asu_dnn"])
def test_a_network_gives_no_value_per_unit_of_a_category(family):
    study = study_with(tables=f'[model]\nfamily = "{family}"\n[learning]\nepochs = 10\nmembers = 1')
    assert set(worths(study)) == {"time"}


def test_a_trait_is_not_valued():
    text = kit.model_text(tables=UNITS, extra={"b": "+ g * (task == 1)"}, g="")
    assert list(worths(kit.fitted(FRAME, text))) == ["time"]
