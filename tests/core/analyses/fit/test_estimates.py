import numpy as np
import pytest
import statsmodels.api as sm

from resources.examples import FOLDER
from tests.core import kit
from tests.core.analyses.kit import rows, run, weighted_by_income


def test_a_category_that_is_subtracted_is_not_given_the_direction_of_its_coefficient():
    frame, random = kit.attributes(900)
    frame["job"] = np.resize(["x", "y", "z"], len(frame))
    scores = kit.utilities(frame) + np.outer([0, 1, 0], frame.job == "y") + random.gumbel(size=(3, len(frame)))
    text = kit.model_text(extra={"b": '- y * (job == "y")'}, y="")
    assert "less likely with “job" not in run("estimates", kit.fitted(kit.with_choices(frame, scores), text)).summary


def test_the_main_finding_equals_statsmodels():
    frame = kit.logit_survey(400, 1, modes=("a", "b"))
    x = np.column_stack([np.ones(400), frame.time_b - frame.time_a, frame.cost_b - frame.cost_a])
    theirs = sm.Logit((frame.choice == "b") * 1, x).fit(disp=0, cov_type="HC0")
    finding = run("estimates", kit.fitted(frame, kit.model_text(modes=("a", "b"))))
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
    finding = run("estimates", kit.fitted(frame, text))
    assert rows(finding, "parameters", "parameter")["b_cost"]["t"] > 2
    assert "more likely" not in finding.summary


def test_a_variable_that_matters_only_beyond_a_threshold_is_not_said_to_have_no_effect():
    frame = kit.logit_survey(3000, 1).assign(age=lambda each: 20 + each.id % 60)
    scores = kit.utilities(frame) - 0.1 * np.outer([1, 0, 0], np.maximum(frame.age - 50, 0))
    scores += np.random.default_rng(1).gumbel(size=scores.shape)
    text = kit.model_text(extra={"a": "+ b_age * age + b_old * max(age - 50, 0)"}, b_age="", b_old="")
    finding = run("estimates", kit.fitted(kit.with_choices(frame, scores), text))
    found = rows(finding, "parameters", "parameter")
    assert abs(found["b_age"]["t"]) < 1.96 < -found["b_old"]["t"]
    assert "no clear effect" not in finding.summary


@pytest.mark.parametrize(
    ("levels", "base"), [(("late", "full", "fine"), "fine"), ((3, 2, 1), "1"), ((5, 4, 3, 2, 1, 0), "all other values")]
)
def test_categories_are_told_with_their_base(levels, base):
    frame = kit.logit_survey(3000, 1).assign(bus=np.resize(levels, 3000))
    scores = kit.utilities(frame) - np.outer([1, 0, 0], frame.bus == levels[0])
    scores += np.random.default_rng(1).gumbel(size=scores.shape)
    terms = f"+ b_late * (bus == {levels[0]!r}) + b_full * (bus == {levels[1]!r})".replace("'", '"')
    text = kit.model_text(extra={"a": terms}, b_late="", b_full="")
    finding = run("estimates", kit.fitted(kit.with_choices(frame, scores), text))
    assert f"Choosing a is clearly less likely with “bus: {levels[0]}” than with “bus: {base}”." in finding.summary
    assert f"Categories are measured against “bus: {base}”." in finding.tables["parameters"].note


def test_constants_only_respects_availability_and_weights():
    frame, study = weighted_by_income()
    constants = kit.fit(frame, kit.model_text('weight = "income"', "0", b_time=None, b_cost=None))
    finding = run("estimates", study)
    assert rows(finding, "fit", "measure")["Log-likelihood, constants only"]["value"] == pytest.approx(
        constants.fit.log_likelihood, abs=1e-5
    )
    for mode, row in rows(finding, "shares", "alternative").items():
        assert (row["observed"], row["predicted"]) == pytest.approx(
            [np.average(frame.choice == mode, weights=frame.income)] * 2
        )


@pytest.mark.parametrize(
    ("example", "title", "words"),
    [("neighbours", "with social influence", "clearly go with"), ("fares", "with a control function", "residual")],
)
def test_a_fit_names_the_term_that_the_model_adds(example, title, words):
    finding = run("estimates", kit.estimated(kit.opened(FOLDER / f"{example}.toml")))
    assert finding.title.endswith(title) and words in finding.summary
