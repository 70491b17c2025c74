import math

import pytest

from tests.core import kit
from tests.core.analyses.kit import run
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
