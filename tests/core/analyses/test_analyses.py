import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from core.analyses import BY_NAME
from core.analyses.fit.nest_diagram import nest_diagram
from core.results import Boxes, InputError, Links, Progress
from core.study.opening import open_model_file
from resources.examples import FOLDER
from tests.core import kit
from tests.core.models.families import BY_CLASS, CLASSES, FAMILIES, LOGNORMAL, MODES, NEST, NORMAL, text


def run(analysis, study, **options):
    return BY_NAME[analysis].run(study, "m", BY_NAME[analysis].parse(options), Progress())


def rows(finding, table, *keys):
    return {
        tuple(row[key] for key in keys) if keys[1:] else row[keys[0]]: row for row in finding.tables[table].records()
    }


def shares_of(frame, **values):
    odds = np.exp(kit.utilities(frame, **values)) * [frame[f"av_{mode}"] for mode in "abc"]
    return odds / odds.sum(axis=0)


@pytest.fixture(scope="module")
def logit():
    frame = kit.logit_survey(500)
    return frame, kit.estimated(kit.study_of(frame, kit.model_text('person = "id"\nweight = "income"')))


@pytest.fixture(scope="module")
def varied():
    """Two kinds of people, who also differ among themselves, and a nest."""
    frame, random = kit.attributes(400, 8, 2, MODES)
    frame["true_time"] = -np.exp(random.normal(0, 0.6, 400)).repeat(8)
    frame["true_cost"] = np.where(random.logistic(-2 + 0.6 * frame.income[::8]) > 0, -2, -0.2).repeat(8)
    errors = random.gumbel(size=(4, len(frame))) + np.outer([0, 2, 2, 0], random.normal(size=len(frame)))
    return kit.with_choices(
        frame, kit.utilities(frame, MODES, b_time=frame.true_time, b_cost=frame.true_cost) + errors, MODES
    )


def test_the_main_finding_equals_statsmodels():
    frame = kit.logit_survey(400, 1, modes=("a", "b"))
    x = np.column_stack([np.ones(400), frame.time_b - frame.time_a, frame.cost_b - frame.cost_a])
    theirs = sm.Logit((frame.choice == "b") * 1, x).fit(disp=0, cov_type="HC0")
    finding = run("estimates", kit.estimated(kit.study_of(frame, kit.model_text(modes=("a", "b")))))
    table = [[row[key] for key in ("t", "p", "low", "high")] for row in finding.tables["parameters"].records()]
    np.testing.assert_allclose(table, np.column_stack([theirs.tvalues, theirs.pvalues, theirs.conf_int()]), rtol=1e-5)
    fit = {name: row["value"] for name, row in rows(finding, "fit", "measure").items()}
    found = fit["Log-likelihood, constants only"], fit["Rho², against constants"], fit["AIC"], fit["BIC"]
    assert found == pytest.approx((theirs.llnull, theirs.prsquared, theirs.aic, theirs.bic))
    assert "less likely with a rise in time and cost." in finding.summary


def test_a_part_of_a_total_is_not_said_to_attract():
    frame = kit.logit_survey(2000, 1, modes=("a", "b"))
    text = kit.model_text(modes=("a", "b")).replace("b_time * time", "b_time * total_X")
    for mode in "ab":
        text = text.replace("total_X", f"total_{mode}", 1)
    text += '\n[variables]\ntotal_a = "time_a + 3 * cost_a"\ntotal_b = "time_b + 3 * cost_b"\n'
    finding = run("estimates", kit.estimated(kit.study_of(frame, text)))
    assert rows(finding, "parameters", "parameter")["b_cost"]["t"] > 2
    assert "more likely" not in finding.summary


def test_a_variable_that_matters_only_beyond_a_threshold_is_not_said_to_have_no_effect():
    frame = kit.logit_survey(3000, 1).assign(age=lambda each: 20 + each.id % 60)
    scores = kit.utilities(frame) - 0.1 * np.outer([1, 0, 0], np.maximum(frame.age - 50, 0))
    scores += np.random.default_rng(1).gumbel(size=scores.shape)
    text = kit.model_text(extra={"a": "+ b_age * age + b_old * max(age - 50, 0)"}, b_age="", b_old="")
    finding = run("estimates", kit.estimated(kit.study_of(kit.with_choices(frame, scores), text)))
    found = rows(finding, "parameters", "parameter")
    assert abs(found["b_age"]["t"]) < 1.96 < -found["b_old"]["t"]
    assert "no clear effect" not in finding.summary


def test_constants_only_respects_availability_and_weights(logit):
    frame, study = logit
    constants = kit.fit(frame, kit.model_text('weight = "income"', "0", b_time=None, b_cost=None))
    finding = run("estimates", study)
    assert rows(finding, "fit", "measure")["Log-likelihood, constants only"]["value"] == pytest.approx(
        constants.fit.log_likelihood, abs=1e-5
    )
    for mode, row in rows(finding, "shares", "alternative").items():
        assert (row["observed"], row["predicted"]) == pytest.approx(
            [np.average(frame.choice == mode, weights=frame.income)] * 2
        )


def test_elasticities_and_intervals_equal_the_logits_closed_form(logit):
    frame, study = logit
    model, found = study.results["m"].model, rows(run("elasticities", study), "elasticities", "variable", "alternative")
    for changed, j in np.ndindex(3, 3):

        def elasticity(values, changed=changed, j=j):
            named = dict(zip(model.estimates.names, values, strict=True))
            p, x = shares_of(frame, **named), frame[f"cost_{'abc'[changed]}"]
            return np.average(named["b_cost"] * x * ((changed == j) - p[changed]), weights=p[j] * frame.income)

        slope = optimize.approx_fprime(model.estimates.values, elasticity)
        row = found[f"cost_{'abc'[changed]}", "abc"[j]]
        assert row["elasticity"] == pytest.approx(elasticity(model.estimates.values), abs=1e-5)
        error = np.sqrt(slope @ model.estimates.robust_covariance @ slope)
        assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * error, rel=0.01)


@pytest.mark.parametrize("name", ["swissmetro-mnl", "swissmetro-nested"])
def test_elasticities_equal_biogemes(shared, name):
    study = kit.estimated(open_model_file(shared / "reference" / f"{name}.toml").renamed(name, "m"))
    found = rows(run("elasticities", study), "elasticities", "alternative", "variable")
    expected = json.loads((shared / "reference" / f"{name}.json").read_text())["elasticities"]
    expected = {(mode, column): value for mode, each in expected.items() for column, value in each.items()}
    assert {key: row["elasticity"] for key, row in found.items()} == pytest.approx(expected, abs=1e-3)


def test_long_elasticities_are_the_wide_ones_and_a_threshold_does_not_jump():
    frame = kit.logit_survey(300).round(0)
    tables = []
    for data, long in ((frame, False), (kit.as_long(frame), True)):
        model = kit.model_text(term="b_time * time + b_cost * cost + g * (time > 2)", long=long, g="")
        tables.append(
            rows(
                run("elasticities", kit.estimated(kit.study_of(data, model))), "elasticities", "variable", "alternative"
            )
        )
    wide, long = tables
    assert long["time[b]", "a"]["elasticity"] == pytest.approx(wide["time_b", "a"]["elasticity"], rel=1e-6)
    assert max(abs(row["elasticity"]) for row in wide.values()) < 3


def test_the_sensitivity_curve_ignores_placeholders(logit):
    frame, study = logit
    coded = kit.estimated(
        kit.study_of(
            frame.assign(cost_c=frame.cost_c.where(frame.av_c == 1, -999)), kit.model_text('weight = "income"')
        )
    )
    last = run("sensitivity", coded, variable="cost_c", span=30).tables["sensitivity"].records()[-1]
    expected = shares_of(frame.assign(cost_c=frame.cost_c * 1.3), **kit.values(study.results["m"].model))
    assert [last[f"share_{mode}"] for mode in "abc"] == pytest.approx(
        np.average(expected, axis=1, weights=frame.income)
    )
    assert last["mean"] == pytest.approx(1.3 * np.average(frame.cost_c, weights=frame.income * frame.av_c))
    with pytest.raises(InputError, match="Did you mean cost_c"):
        run("sensitivity", coded, variable="cost_cc")


def test_a_lognormal_is_shown_as_the_coefficient_that_it_implies(varied):
    study = kit.estimated(kit.study_of(varied, text(tables="[model]\ndraws = 256", b_time=LOGNORMAL)))
    raw = kit.values(study.results["m"].model)
    law = stats.lognorm(raw["b_time_sd"], scale=np.exp(raw["b_time"]))
    table = rows(run("estimates", study), "parameters", "parameter")
    assert (table["b_time (mean)"]["estimate"], table["b_time (s.d.)"]["estimate"]) == pytest.approx(
        (-law.mean(), law.std())
    )
    (row,) = run("tastes", study).tables["tastes"].records()
    assert (row["median"], row["p5"], row["negative"]) == pytest.approx((-law.median(), -law.ppf(0.95), 1), rel=1e-3)
    people = run("people", study).tables["people"].records()
    assert [row["id"] for row in people] == list(map(str, range(400)))
    assert np.mean([row["b_time"] for row in people]) == pytest.approx(-law.mean(), rel=0.02)  # total expectation


@pytest.mark.parametrize("side", ["truncated", "rayleigh"])
def test_other_skewed_coefficients_have_scipys_moments(varied, side):
    study = kit.estimated(
        kit.study_of(
            varied,
            FAMILIES[side].replace("b_time * time", "b_time * time" if side == "truncated" else "-b_time * time"),
        )
    )
    m, s = (kit.values(study.results["m"].model)[name] for name in ("b_time", "b_time_sd"))
    law = stats.truncnorm(-np.inf, -m / s, m, s) if side == "truncated" else stats.rayleigh(m, s)
    table = rows(run("estimates", study), "parameters", "parameter")
    assert (table["b_time (mean)"]["estimate"], table["b_time (s.d.)"]["estimate"]) == pytest.approx(
        (law.mean(), law.std())
    )


def test_a_persons_coefficient_is_the_posterior_mean():
    frame, random = kit.attributes(150, 6)
    frame = kit.with_choices(
        frame, kit.utilities(frame, b_time=random.normal(-1, 0.8, 150).repeat(6)) + random.gumbel(size=(3, 900))
    )
    study = kit.estimated(
        kit.study_of(frame[::-1], kit.model_text('person = "id"', tables="[model]\ndraws = 2048", b_time=NORMAL))
    )
    found, person, grid = kit.values(study.results["m"].model), frame[frame.id == 7], np.linspace(-6, 4, 801)
    chosen = person.choice.map("abc".index), range(6)
    weights = [shares_of(person, **found | {"b_time": b})[chosen].prod() for b in grid]
    expected = np.average(grid, weights=weights * stats.norm.pdf(grid, found["b_time"], found["b_time_sd"]))
    assert rows(run("people", study), "people", "id")["7"]["b_time"] == pytest.approx(expected, abs=2e-3)


def test_class_profiles_find_who_is_in_each_class(varied):
    model = text(tables=CLASSES, delta="", g="", b_cost="by_class = true")
    finding = run("classes", kit.estimated(kit.study_of(varied, model)))
    keen = min(("class_x", "class_y"), key=rows(finding, "tastes", "parameter")["b_cost"].get)
    truth, profile = varied[::8].query("true_cost == -2"), rows(finding, "profiles", "trait")
    assert profile["Share of people"][keen] == pytest.approx(len(truth) / 400, abs=0.08)
    assert profile["income"][keen] == pytest.approx(truth.income.mean(), abs=0.15)
    assert profile["income"]["everyone"] == pytest.approx(varied.income.mean())


def test_lambda_is_tested_against_one(varied):
    study = kit.estimated(kit.study_of(varied, FAMILIES["nested"]))
    model = study.results["m"].model
    t = (kit.values(model)["l"] - 1) / kit.errors(model)["l"]
    assert rows(run("nests", study), "nests", "nest")["n"]["t"] == pytest.approx(t)
    assert rows(run("estimates", study), "parameters", "parameter")["l"]["t"] == pytest.approx(t)
    assert "closer substitutes within n" in run("nests", study).summary


def test_the_diagram_has_every_node_and_edge():
    chart = nest_diagram(kit.parse_spec(FAMILIES["network"]).model, MODES)
    places = [place for mark in chart.marks if isinstance(mark, Boxes) for place in zip(mark.x, mark.y, strict=True)]
    assert len(set(places)) == 8
    assert [len(mark.ends) for mark in chart.marks if isinstance(mark, Links)] == [8]


def test_the_bootstrap_resamples_people_not_rows():
    frame = kit.logit_survey(400, 1)
    copies = kit.estimated(kit.study_of(frame.loc[frame.index.repeat(4)], kit.model_text('person = "id"')))
    expected = kit.errors(kit.fit(frame, kit.model_text()))
    found = rows(run("bootstrap", copies, repeats=400), "bootstrap", "parameter")
    assert {name: row["bootstrap_std_err"] for name, row in found.items()} == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize("family", ["box-cox", "correlated", "everything", "probit"])
def test_every_analysis_runs_or_says_why_not(varied, family):
    everything = text(tables=CLASSES + NEST + "[model]\ndraws = 32", l="", b_time=NORMAL, **BY_CLASS)
    model = FAMILIES.get(family, everything)
    model += '\n[forecast.scenarios.cut]\nchanges = [{ action = "scale", attribute = "cost", value = 0.8 }]'
    study = kit.estimated(kit.study_of(varied[:1600], model))
    for name, analysis in BY_NAME.items():
        if analysis.reads == "routes":
            with pytest.raises(InputError, match="is for routes"):
                run(name, study)
        elif (family, name) == ("everything", "welfare"):  # one class barely minds cost
            with pytest.raises(InputError, match="no different from zero"):
                run(name, study)
        elif reason := analysis.obstacle(study.results["m"].model):
            assert "converge" not in reason
        else:
            finding = run(name, study, **{"repeats": 20} if name == "bootstrap" else {})
            assert finding.summary and "nan" not in finding.summary
            assert all(table.texts() for table in finding.tables.values())


@pytest.mark.parametrize(
    ("example", "title", "words"),
    [("neighbours", "with social influence", "clearly go with"), ("fares", "with a control function", "residual")],
)
def test_a_fit_names_the_term_that_the_model_adds(example, title, words):
    finding = run("estimates", kit.estimated(open_model_file(FOLDER / f"{example}.toml").renamed(example, "m")))
    assert finding.title.endswith(title) and words in finding.summary


def test_an_out_of_date_result_is_not_analysed(logit):
    study = logit[1]
    assert run("estimates", study.with_setup(study.setup.with_note("time", label="Journey time"))).summary.count(
        "Journey"
    )
    with pytest.raises(InputError, match="Estimate it"):
        run("estimates", study.with_setup(study.setup.with_data(keep="income > 2")))
