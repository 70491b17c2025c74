import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import softmax

from core.analyses import ESTIMATION
from core.commands import cli
from core.commands.text import finding_text
from core.results import InputError, Line
from core.study.opening import open_model_file
from resources.examples import FOLDER
from tests.core import kit
from tests.core.analyses.kit import UNITS, run
from tests.core.forecasts import change, with_scenario
from tests.core.models.families import LOGNORMAL, NEST, NORMAL
from tests.simulators.commuters import as_csv, commuters

BAYES, PERSON = '[model]\nmethod = "variational"\ndraws = 128\n', 'person = "id"'


@pytest.fixture(scope="module")
def panel():
    """Time matters differently to each person, and cost does not."""
    frame, random = kit.attributes(150, 8)
    tastes = random.normal(-1, 0.7, 150)
    frame = kit.with_choices(frame, kit.utilities(frame, b_time=tastes.repeat(8)) + random.gumbel(size=(3, 1200)))
    return kit.estimated(
        kit.study_of(frame, kit.model_text(PERSON, tables=BAYES, b_time=NORMAL, b_cost=NORMAL))
    ), tastes


def test_the_write_up_has_credible_intervals(panel):
    finding, model = run("estimates", panel[0]), panel[0].results["m"].model
    rows = {row["parameter"]: row for row in finding.tables["parameters"].records()}
    assert {name: (row["low"], row["high"]) for name, row in rows.items()} == model.intervals
    assert rows["b_time_sd"]["low"] < 0.7 < rows["b_time_sd"]["high"] and rows["b_cost_sd"]["low"] == 0
    assert (rows["b_time"]["positive"], rows["asc_b"]["positive"]) == pytest.approx((0, 1), abs=1e-3)
    assert re.search(r"People clearly differ in how they weigh time\.", finding.summary, re.IGNORECASE)


def test_no_finding_speaks_of_tests_or_standard_errors():
    declared = {"b_time": f'{LOGNORMAL}, shift = "g * income"', "g": "", "l": ""}
    text = kit.model_text(PERSON, tables=NEST + BAYES.replace("128", "16"), **declared)
    study = kit.fitted(kit.logit_survey(60, 4), text)
    offered = [each.name for each in ESTIMATION if not each.obstacle(study.results["m"].model)]
    assert {"estimates", "posterior", "elbo", "nests", "tastes", "people"} <= set(offered)
    assert "bootstrap" not in offered
    for finding in (run(name, study) for name in (*offered, "elasticities")):
        tips = [column.tip for table in finding.tables.values() for column in table.columns]
        assert not re.search(
            "confidence|robust|standard error", " ".join([finding_text(finding), *tips]), re.IGNORECASE
        )
        assert not [column for table in finding.tables.values() for column in table.columns if column.style == "p"]


def test_densities_have_an_area_of_one_and_the_shade_of_95_per_cent(panel):
    finding = run("posterior", panel[0])
    for chart in finding.charts[:-1]:
        _, shade, whole = (mark for mark in chart.marks if isinstance(mark, Line))
        assert (np.trapezoid(shade.y, shade.x), np.trapezoid(whole.y, whole.x)) == pytest.approx((0.95, 1), abs=0.02)
    assert len(finding.charts) == 7 and len(run("posterior", panel[0], parameter="b_time").charts) == 2
    with pytest.raises(InputError, match="Did you mean b_time"):
        run("posterior", panel[0], parameter="b_tim")


def test_the_trace_rises_to_the_elbo(panel):
    trace = [row["elbo"] for row in run("elbo", panel[0]).tables["elbo"].records()]
    fit = {row["measure"]: row["value"] for row in run("estimates", panel[0]).tables["fit"].records()}
    assert trace == sorted(trace) and trace[0] < trace[-1] == fit["ELBO"] < fit["Log-likelihood, final"]


def test_each_persons_interval_covers_their_taste(panel):
    study, tastes = panel
    rows = sorted(run("people", study).tables["people"].records(), key=lambda row: int(row["id"]))
    mean, low, high = (np.array([row[key] for row in rows]) for key in ("b_time", "b_time (low)", "b_time (high)"))
    assert 0.9 <= np.mean((low < tastes) & (tastes < high)) < 0.995
    assert np.corrcoef(mean, tastes)[0, 1] > 0.7 and np.mean(high - low) < 2.2  # the population's own is 2.7 wide


def test_predictions_average_over_the_posterior():
    frame = kit.logit_survey(20, 1)
    study = kit.fitted(frame, kit.model_text(tables=BAYES))
    model, data = study.results["m"].model, study.choices()
    draws = np.random.default_rng(0).multivariate_normal(model.estimates.values, model.estimates.covariance, 1500)
    scores = [kit.utilities(frame, **dict(zip(model.estimates.names, each, strict=True))) for each in draws]
    expected = softmax(np.where(data.available, scores, -np.inf), axis=1).mean(axis=0)
    assert np.abs(model.predictive(data) - expected).max() < 0.02 < np.abs(model.probabilities(data) - expected).max()


def test_forecasts_are_means_and_quantiles_over_the_posterior():
    """On so few choices, the figures at the posterior mean and the delta method's intervals are far from those."""
    frame = kit.logit_survey(30, 1, 3)
    study = with_scenario(kit.fitted(frame, kit.model_text(tables=UNITS + BAYES)), change("scale", "cost", "b", 3))
    estimates, dearer = study.results["m"].model.estimates, frame.assign(cost_b=3 * frame.cost_b)

    def forecast(values):
        given = dict(zip(estimates.names, values, strict=True))
        before, after = (kit.probabilities(each, **given)[1] for each in (frame, dearer))
        return after.mean(), np.mean(after - before), np.sum(after * dearer.cost_b - before * frame.cost_b)

    draws = stats.qmc.MultivariateNormalQMC(estimates.values, estimates.covariance, rng=0).random(512)
    sample = np.array([forecast(values) for values in draws])
    figures = [("shares", "shares", "share", ""), ("shares", "shares", "change", "change_")]
    figures += [("diversion", "revenue", "change", "change_")]
    for (name, table, key, ends), own, at_mean in zip(figures, sample.T, forecast(estimates.values), strict=True):
        row = next(
            row
            for row in run(name, study).tables[table].records()
            if (row["scenario"], row["alternative"]) == ("S", "b")
        )
        assert abs(row[key] - own.mean()) < 0.03 * own.std() < abs(at_mean - own.mean()) / 5
        assert (row[f"{ends}low"], row[f"{ends}high"]) == pytest.approx(
            np.quantile(own, (0.025, 0.975)), abs=0.3 * own.std()
        )


def test_the_pilot_example_is_simulated_and_its_prior_counts():
    assert (FOLDER / "pilot-simulated.csv").read_text(encoding="utf-8") == as_csv(commuters(50, seed=2))
    study = open_model_file(FOLDER / "pilot.toml")
    study = kit.estimated(study.with_model("m", study.models["pilot"]))
    assert not study.results["m"].model.fit.problems
    assert "over a fifth of what is known about b_cost." in run("posterior", study).summary


def test_the_command_line_gives_credible_intervals_and_predicts_from_a_saved_project(tmp_path, capfd):
    frame = kit.logit_survey(20, 1)
    frame.to_csv(tmp_path / "survey.csv", index=False)
    (tmp_path / "model.toml").write_text(kit.model_text('file = "survey.csv"', tables=BAYES))
    project, study = str(tmp_path / "saved.whichway"), kit.study_of(frame, kit.model_text(tables=BAYES))
    model = kit.estimated(study).results["m"].model
    assert cli.run(["estimate", str(tmp_path / "model.toml"), "--json", "--save", project]) == 0
    facts = json.loads(capfd.readouterr().out)
    assert facts["converged"] and facts["elbo"] == pytest.approx(model.inference.trace[-1])
    for name, row in facts["parameters"].items():
        assert (row["credible_low"], row["credible_high"]) == pytest.approx(model.intervals[name])
        assert row["credible_high"] - row["estimate"] == pytest.approx(1.96 * row["std_err"], rel=0.01)
    assert cli.run(["predict", project, "--on", str(tmp_path / "survey.csv")]) == 0
    predicted = pd.read_csv(io.StringIO(capfd.readouterr().out))[list(kit.MODES)]
    np.testing.assert_allclose(predicted.T, model.predictive(study.choices()), atol=1e-6)
