import math

import pytest

from tests.core import kit
from tests.core.analyses.kit import run
from tests.core.models.families import NEST
from tests.core.report.studies import fitted, found, several


def test_several_models_stand_side_by_side_as_in_a_journal():
    study = several()
    rows = found(study, "journal").tables["journal"].rows
    full, at = study.results["full"].model, [row[0] for row in rows].index("b_cost")
    assert rows[at] == ("b_cost", f"{kit.values(full)['b_cost']:.3f}***", "")
    assert float(rows[at + 1][1].strip("()")) == pytest.approx(kit.errors(full)["b_cost"], rel=5e-3)
    fit = {row[0]: row[1:] for row in rows}
    assert fit["Parameters"] == (4, 3)
    assert fit["BIC"][0] == pytest.approx(4 * math.log(300) - 2 * full.fit.log_likelihood)
    ratios = run("journal", study, brackets="t").tables["journal"].rows
    assert ratios[at + 1][1] == f"({kit.values(full)['b_cost'] / kit.errors(full)['b_cost']:.2f})"


@pytest.mark.parametrize("method", ["", 'method = "variational"'])
def test_a_lognormal_coefficient_stands_in_the_journal_as_it_enters_utility(method):
    text = kit.model_text('person = "id"', tables=f"[model]\n{method}", b_cost='distribution = "negative_lognormal"')
    study = kit.fitted(kit.logit_survey(150, 4), text)
    table = run("journal", study).tables["journal"]
    shown = {row[0]: float(row[1].rstrip("*")) for row in table.rows if row[0].startswith("b_")}
    raw = kit.values(study.results["m"].model)
    if not method:  # a posterior's median has no closed form
        assert shown["b_cost"] == pytest.approx(-math.exp(raw["b_cost"] + raw["b_cost_sd"] ** 2 / 2), abs=1e-3)
    assert shown["b_time"] == pytest.approx(raw["b_time"], abs=1e-3)
    assert "b_cost and b_cost_sd describe" in table.note
    own = {row[0]: row[2] for row in run("estimates", study).tables["parameters"].rows}
    assert (shown["b_cost"], shown["b_cost_sd"]) == pytest.approx(
        (own["b_cost (mean)"], own["b_cost (s.d.)"]), abs=1e-3
    )


def test_a_bayesian_model_gets_no_stars_and_no_information_criteria():
    study = kit.estimated(fitted().with_model("m", fitted().models["m"].with_options(method="variational")))
    table = run("journal", study).tables["journal"]
    assert "*" not in repr(table) and dict(table.rows)["AIC"] is None and "posterior means" in table.note


@pytest.mark.parametrize(("t", "stars"), [(1.6, 0), (1.7, 1), (1.9, 1), (2.0, 2), (2.5, 2), (2.6, 3)])
def test_there_is_a_star_for_each_of_the_usual_levels(t, stars):
    model, frame = fitted().results["m"].model, fitted().survey.frame
    shift = kit.values(model)["b_cost"] - t * kit.errors(model)["b_cost"]  # which leaves b_cost t errors above 0
    study = kit.fitted(frame, kit.model_text('person = "id"', f"b_time * time + b_cost * cost + {shift} * cost"))
    assert dict(run("journal", study).tables["journal"].rows)["b_cost"].count("*") == stars


def test_a_lambda_is_tested_against_one():
    study = kit.fitted(kit.logit_survey(300), kit.model_text(tables=NEST, l="upper = 3"))
    model, rows = study.results["m"].model, run("journal", study, brackets="t").tables["journal"].rows
    value, at = kit.values(model)["l"], [row[0] for row in rows].index("l")
    assert (rows[at][1], rows[at + 1][1]) == (f"{value:.3f}", f"({(value - 1) / kit.errors(model)['l']:.2f})")
