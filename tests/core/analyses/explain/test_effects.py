"""Dependence, marginal effects and individual elasticities, against closed forms and scikit-learn."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn.inspection import partial_dependence, permutation_importance

from core.analyses import BY_NAME
from core.analyses.explain import unseen
from core.analyses.explain.curves.changes import change_points
from core.data.splits import part
from core.results import InputError, Progress, Rule
from core.study.fitting import estimate
from core.study.opening import open_model_file
from tests.core import kit
from tests.core.analyses.explain.known import DATA, Logit, column, fitted, logit, survey, text
from tests.core.analyses.kit import run
from tests.simulators.commuters import BENDS

CURVES = ["dependence", "ice", "ale", "pairs"]


METHODS = [*CURVES, "individual_elasticities", "marginal_effects", "permutation", "surrogate", "fairness"]


EXAMPLE = Path(__file__).parents[4] / "resources/examples/commuters.toml"


def test_dependence_and_ice_are_those_of_scikit_learn_and_skip_placeholders():
    frame, study, b = fitted()
    found, has = run("dependence", study, input="time_c"), frame[frame.av_c == 1]
    grid = column(found, "dependence", "value")
    assert set(grid) <= set(has.time_c) and len(grid) > 20
    expected = partial_dependence(
        Logit(b), has, ["time_c"], custom_values={"time_c": grid}, sample_weight=has.w, kind="both"
    )
    for j, mode in enumerate(kit.MODES):
        assert column(found, "dependence", f"curve_{mode}") == pytest.approx(expected["average"][j], abs=1e-9)
    for centred in (False, True):
        strands = next(
            m for m in run("ice", study, input="time_c", centred=centred).charts[0].marks if m.kind == "strands"
        )
        curves = expected["individual"][2][has.index.get_indexer(np.array(strands.rows) - 1)]
        assert np.array(strands.ys) == pytest.approx(curves - centred * curves[:, :1], abs=1e-9)


def test_two_way_dependence_is_that_of_scikit_learn():
    frame, study, b = fitted()
    surface = run("pairs", study, input="time_a", second="income", rows=len(frame)).charts[0].marks[0]
    grids = {"income": surface.y[::4], "time_a": surface.x[::4]}
    expected = partial_dependence(Logit(b), frame, list(grids), custom_values=grids, sample_weight=frame.w)
    assert np.array(surface.values)[::4, ::4] == pytest.approx(expected["average"][0], abs=1e-9)


def test_dependence_on_categories_and_by_group():
    frame, study, b = fitted()
    has = frame[frame.av_c == 1]
    for row in run("dependence", study, input="area").tables["dependence"].records():
        assert row["curve_c"] == pytest.approx(np.average(logit(has.assign(area=row["value"]), b)[:, 2], weights=has.w))
    row, town = (
        run("dependence", study, input="cost_b", group="area").tables["dependence"].records()[5],
        frame.query("area == 'town'"),
    )
    assert row["curve_town"] == pytest.approx(
        np.average(logit(town.assign(cost_b=row["value"]), b)[:, 1], weights=town.w)
    )


def test_local_effects_follow_the_conditional_slope_where_inputs_are_correlated():
    frame, random = kit.attributes(3000, 1)
    frame = frame.assign(time_b=frame.time_a, cost_a=1.0 + frame.female, cost_b=1.0, av_c=0)
    frame.loc[:299, "time_b"] += 0.3 * random.normal(size=300)
    frame = kit.with_choices(frame, kit.utilities(frame) + random.gumbel(size=(3, len(frame))))
    fixed = {"b_time": "fixed = -1", "b_cost": "fixed = 0"}
    study = kit.fitted(frame, kit.model_text(modes=("a", "b"), **fixed))
    found, share = run("ale", study, input="time_a"), (frame.choice == "a").mean()
    x, y = (column(found, "ale", key) for key in ("value", "curve_a"))
    # The times move together, so the probability, and with it the slope b P (1 - P), is the same all along.
    assert y - y[0] == pytest.approx(-share * (1 - share) * (x - x[0]), abs=0.01)
    assert column(found, "ale", "data") @ y == pytest.approx(0, abs=1e-12)


def test_a_local_effect_of_over_100_points_is_given_as_a_rate():
    frame = kit.attributes(3000, 1)[0].assign(time_b=lambda rows: rows.time_a, av_c=0)
    frame["choice"] = ["a", "b"] * 1500
    fixed = {"b_time": "fixed = -2", "b_cost": "fixed = 0"}
    study = kit.fitted(frame, kit.model_text(modes=("a", "b"), **fixed))
    points = re.search(r"falls by ([\d.]+) points for each 0.4 more", run("ale", study, input="time_a").summary)
    assert float(points[1]) == pytest.approx(100 * 2 * 0.5 * 0.5 * 0.4, abs=0.5)


def test_marginal_effects_and_their_intervals_have_the_closed_form():
    frame, study, b = fitted()
    estimates = study.results["m"].model.estimates

    def effects(values):
        b = dict(zip(estimates.names, values, strict=True))
        p = logit(frame, b)
        town, city = (logit(frame.assign(area=area), b)[:, 2] for area in ("town", "city"))
        each = [b["b_time"] * p[:, 2] * (1 - p[:, 2]), -b["b_time"] * p[:, 2] * p[:, 0], town - city]
        return 100 * np.average(each, axis=1, weights=frame.w)

    slopes = np.array([effects(estimates.values + 1e-6 * e) - effects(estimates.values) for e in np.eye(len(b))]) / 1e-6
    errors = np.sqrt(np.diag(slopes.T @ estimates.robust_covariance @ slopes))
    rows = {row[:3]: row[3:] for row in run("marginal_effects", study).tables["marginal_effects"].rows}
    found = np.array(
        [rows[key] for key in [("time (c)", "+1", "c"), ("time (c)", "+1", "a"), ("area", "city → town", "c")]]
    )
    assert found[:, 0] == pytest.approx(effects(estimates.values), rel=1e-4)
    assert found[:, 2] - found[:, 0] == pytest.approx(1.96 * errors, rel=0.01)


def test_individual_elasticities_have_the_closed_form():
    frame, study, b = fitted()
    has = frame[frame.av_c == 1]
    p = logit(has, b)[:, 2]
    each = b["b_cost"] * has.cost_c * (1 - p)
    rows = run("individual_elasticities", study).tables["individual_elasticities"].records()
    row = next(row for row in rows if row["input"] == "cost (c)")
    expected = np.quantile(each, [0.05, 0.5, 0.95], weights=has.w, method="inverted_cdf")
    assert [row["p5"], row["p50"], row["p95"]] == pytest.approx(expected, rel=1e-4)
    assert row["aggregate"] == pytest.approx(np.average(each, weights=has.w * p), rel=1e-4)


@pytest.mark.parametrize("error", ["cross_entropy", "rmse", "error_rate"])
def test_permutation_importance_is_that_of_scikit_learn_on_held_out_people(error):
    frame, study, _ = fitted(weighted=False)
    data, mask = unseen.held_out(study)
    b, test = kit.values(estimate(study, "m", Progress(), part(data, ~mask)).model), frame[mask]
    assert not set(test.id) & set(frame.id[~mask])

    def score(model, times, chosen):
        p, y = model.predict_proba(test.assign(time_a=times[:, 0])), np.equal.outer(chosen, kit.MODES)
        scores = {"cross_entropy": -np.log(p[y]).mean(), "rmse": np.sqrt(((p - y) ** 2).mean())}
        return -scores.get(error, (p[y] < p.max(axis=1)).mean())

    given = Logit(b), test[["time_a"]].to_numpy(), test.choice.to_numpy(str)
    rises = permutation_importance(*given, scoring=score, n_repeats=40, random_state=0).importances[0] / -score(*given)
    rows = run("permutation", study, error=error, repeats=40).tables["permutation"].records()
    row = next(row for row in rows if row["input"] == "time (a)")
    assert row["ratio"] == pytest.approx(1 + rises.mean(), abs=3 * rises.std() * np.sqrt(2 / 40))
    assert 1 < row["low"] < row["ratio"] < row["high"]


def test_correlated_inputs_are_shuffled_together_on_request():
    frame = survey().assign(cost_a=lambda f: f.time_a + 0.3 * f.cost_a)
    study = kit.fitted(frame, text())
    names = column(run("permutation", study, correlated=True, together="income,area"), "permutation", "input")
    assert sorted(sorted(name.split(" and ")) for name in names if " and " in name) == [
        ["area", "income"],
        ["cost (a)", "time (a)"],
    ]


@pytest.mark.parametrize("name", METHODS)
def test_placeholders_change_nothing(name):
    options = {"input": "time_c"} if "input" in BY_NAME[name].options.model_fields else {}
    one, other = (run(name, fitted(placeholder=value)[1], **options) for value in (0, 999))
    assert [t.texts() for t in one.tables.values()] == [t.texts() for t in other.tables.values()]
    assert one.charts and one.summary and "situations" in one.method


@pytest.mark.parametrize("name", [each for each in METHODS if each != "permutation"])
def test_long_data_gives_the_same(name):
    _, wide, _ = fitted()
    found = [run(name, study) for study in (wide, as_long())]
    one, other = ([sorted(row[1:] for row in t.texts()) for t in each.tables.values()] for each in found)
    assert one == other


@cache
def as_long():
    return kit.fitted(kit.as_long(survey()), text('weight = "w"', long=True))


def test_surrogate_rules_hold_in_the_users_units_and_fidelity_is_on_unseen_rows():
    frame, random = kit.attributes(1500, 1)
    frame = frame.assign(area=random.choice(["city", "town", "farm"], 1500), av_c=1, income=frame.income.round())
    rich, town = frame.income > 3, frame.area == "town"
    frame = kit.with_choices(frame, np.array([0 * rich, 3.0 * rich, 2.0 * town]) + random.gumbel(size=(3, 1500)))
    steps = {"b": "+ b_time * (income > 3)", "c": '+ b_cost * (area == "town")'}
    notes = '[columns]\nincome = { label = "Pay", unit = "k" }'
    study = kit.fitted(
        frame, kit.model_text(DATA, "0", steps, notes).replace("(income > 3)", "(income > 3) + 0 * income")
    )
    found = run("surrogate", study, rules=4)
    rules = {row["rule"]: row for row in found.tables["rules"].records()}
    assert set(rules) == {f"Pay: {a} 3 k; area: {b}town" for a in ("up to", "over") for b in ("", "not ")}
    assert rules["Pay: over 3 k; area: town"]["share_b"] == pytest.approx(
        (frame.choice[rich & town] == "b").mean(), abs=0.04
    )
    assert found.tables["fidelity"].rows[0][1:] == pytest.approx((450, 1, 1))
    assert run("surrogate", study, rules=2).tables["fidelity"].records()[0]["r_squared"] < 0.9


def marked(study, **options):
    return [mark.at for mark in run("dependence", study, rows=300, **options).charts[0].marks if isinstance(mark, Rule)]


def commuters(family):
    study = open_model_file(EXAMPLE)
    model = study.models["commuters"]
    return kit.estimated(
        study.without("commuters").with_model("m", model.but(options=model.options.but(family=family)))
    )


def test_change_points_are_the_planted_ones_and_a_linear_logit_has_none():
    linear, trees = commuters("logit"), commuters("boosted_trees")
    for bend in BENDS.values():
        options = {"input": bend.column, "alternative": bend.alternative}
        assert marked(linear, **options) == []
        assert marked(trees, **options) == pytest.approx([bend.threshold], rel=0.1)


def test_a_mixture_of_linear_logits_has_no_change_points():
    frame, random = kit.attributes(300, 6)
    utilities = kit.utilities(frame, b_time=random.normal(-2, 3, 300).repeat(6))
    frame = kit.with_choices(frame, utilities + random.gumbel(size=utilities.shape))
    text = kit.model_text('person = "id"', tables="[model]\ndraws = 64", b_time='distribution = "normal"')
    assert marked(kit.fitted(frame, text), input="time_a") == []


def test_change_points_tell_bends_from_steps():
    x, weight = np.arange(31.0), np.ones(31)
    first, second = change_points(x, -0.1 * x - 0.3 * np.maximum(x - 10, 0) + 0.4 * np.maximum(x - 22, 0), weight)
    assert (first.at, first.before, first.after, second.at, second.after) == pytest.approx((10, -0.1, -0.4, 22, 0))
    (step,) = change_points(x, 0.02 * x + (x > 12), weight)
    assert 12 <= step.at <= 13 and step.step == pytest.approx(1)
    assert change_points(x, 0.1 * x + np.random.default_rng(0).normal(0, 0.1, 31), weight) == []


def test_a_date_and_time_serves_as_a_seed():
    study = kit.fitted(survey(100), text(tables="[model]\nseed = 20270102123456"))
    assert "rules capture" in run("surrogate", study).summary


@pytest.mark.parametrize("family", ["f_dnn", "tree"])
def test_learned_models_show_a_rough_finding_and_the_range_of_their_members(family):
    tables = f'[model]\nfamily = "{family}"\n[learning]\nepochs = 3\nmembers = 2\nwidth = 8'
    study, steps = kit.fitted(survey(200), text(tables=tables)), []
    for name in METHODS:
        assert BY_NAME[name].obstacle(study.results["m"].model) or run(name, study).charts
    row = BY_NAME["permutation"].run(study, "m", None, Progress(steps.append)).tables["permutation"].records()[0]
    assert any(step.rough for step in steps)
    assert row["least"] < row["most"] if family == "f_dnn" else "least" not in row


def test_many_zones_keep_to_the_largest():
    zones = tuple(f"z{number}" for number in range(25))
    frame = kit.as_long(kit.logit_survey(400, 1, modes=zones), zones)
    study = kit.fitted(frame, kit.model_text(modes=("z0",), long=True).replace("alternatives.z0", 'alternatives."*"'))
    found = {name: run(name, study) for name in METHODS}
    assert list(column(found["permutation"], "permutation", "input")) == ["time", "cost"]
    assert len(found["dependence"].tables["dependence"].columns) <= 9
    assert len(found["marginal_effects"].charts[0].y.categories) == 16
    with pytest.raises(InputError, match="of the 20 most chosen"):
        run("dependence", study, input=f"time[{study.choices().alternatives[study.choices().shares().argmin()]}]")
