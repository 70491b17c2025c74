import json

import numpy as np
import pytest
from scipy import optimize

from tests.core import kit
from tests.core.analyses.kit import column, rows, run, weighted, weighted_by_income


def test_elasticities_and_intervals_equal_the_logits_closed_form():
    frame, study = weighted_by_income()
    model, found = study.results["m"].model, rows(run("elasticities", study), "elasticities", "variable", "alternative")
    for changed, j in np.ndindex(3, 3):

        def elasticity(values, changed=changed, j=j):
            named = dict(zip(model.estimates.names, values, strict=True))
            p, x = kit.probabilities(frame, **named), frame[f"cost_{'abc'[changed]}"]
            return np.average(named["b_cost"] * x * ((changed == j) - p[changed]), weights=p[j] * frame.income)

        slope = optimize.approx_fprime(model.estimates.values, elasticity)
        row = found[f"cost_{'abc'[changed]}", "abc"[j]]
        assert row["elasticity"] == pytest.approx(elasticity(model.estimates.values), abs=1e-5)
        error = np.sqrt(slope @ model.estimates.robust_covariance @ slope)
        assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * error, rel=0.01)


@pytest.mark.parametrize("name", ["swissmetro-mnl", "swissmetro-nested"])
def test_elasticities_equal_biogemes(shared, name):
    study = kit.estimated(kit.opened(shared / "reference" / f"{name}.toml"))
    found = rows(run("elasticities", study), "elasticities", "alternative", "variable")
    expected = json.loads((shared / "reference" / f"{name}.json").read_text())["elasticities"]
    expected = {(mode, column): value for mode, each in expected.items() for column, value in each.items()}
    assert {key: row["elasticity"] for key, row in found.items()} == pytest.approx(expected, abs=1e-3)


def test_long_elasticities_are_the_wide_ones_and_a_threshold_does_not_jump():
    frame = kit.logit_survey(300).round(0)
    tables = []
    for data, long in ((frame, False), (kit.as_long(frame), True)):
        model = kit.model_text(term="b_time * time + b_cost * cost + g * (time > 2)", long=long, g="")
        tables.append(rows(run("elasticities", kit.fitted(data, model)), "elasticities", "variable", "alternative"))
    wide, long = tables
    assert long["time[b]", "a"]["elasticity"] == pytest.approx(wide["time_b", "a"]["elasticity"], rel=1e-6)
    assert max(abs(row["elasticity"]) for row in wide.values()) < 3


def test_the_interval_of_an_elasticity_from_a_sample_holds_that_of_everyone():
    study = kit.fitted(weighted(8000), kit.model_text('weight = "w"'))
    exact, rough = run("elasticities", study), run("elasticities", study, rows=200)
    low, value, high = (np.array(column(rough, "elasticities", key)) for key in ("low", "elasticity", "high"))
    misses = (value - column(exact, "elasticities", "elasticity")) / (high - low) * 3.92
    assert 0.5 < np.sqrt(np.mean(misses**2)) < 1.5
