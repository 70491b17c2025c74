"""The two examples, through their findings, the other analyses, the command line and a project."""

import functools
import json

import numpy as np
import pandas as pd
import pytest

from core.analyses import ESTIMATION, EXPLANATION
from core.commands import cli
from core.project import open_project, save_project
from core.results import InputError, Progress
from resources.examples import FOLDER
from tests.core import endogenous, kit
from tests.core.analyses.kit import run
from tests.simulators.endogenous import DATA, FARES, NEIGHBOURS

OWN = {"neighbours": "influence", "fares": "control"}


@functools.cache
def example(name):
    return kit.estimated(kit.opened(FOLDER / f"{name}.toml"))


def tables(study, analysis, **options):
    finding = run(analysis, study, **options)
    return {name: pd.DataFrame(table.records()) for name, table in finding.tables.items()}


@pytest.mark.parametrize(
    ("name", "truth", "biased"), [("neighbours", NEIGHBOURS, "b_lanes"), ("fares", FARES, "b_cost")]
)
def test_an_example_is_its_simulation_and_shows_the_bias(name, truth, biased):
    pd.testing.assert_frame_equal(pd.read_csv(FOLDER / f"{name}-simulated.csv"), DATA[name](), check_dtype=False)
    model = example(name).results["m"].model
    kit.assert_recovers(model, truth)
    assert not model.fit.problems
    row = tables(example(name), OWN[name])["comparison"].set_index("parameter").loc[biased]
    assert abs(row.plain - truth[biased]) > 5 * row.plain_std_err


def test_the_multiplier_of_identical_people_is_the_closed_form():
    """With two alternatives it is 1 / (1 - 2 γ p (1 - p))."""
    frame = kit.logit_survey(400, 1, modes=("a", "b")).assign(zone=lambda each: each["id"] // 10)
    text = endogenous.influence_text(term="0", modes=("a", "b"), b_time=None, b_cost=None, b_influence="fixed = 1.2")
    found, share = tables(kit.fitted(frame, text), "influence"), (frame.choice == "a").mean()
    assert list(found["multipliers"].multiplier) == pytest.approx([1 / (1 - 2.4 * share * (1 - share))] * 2, rel=1e-3)


def test_the_groups_table_counts_people_and_not_rows():
    frame = endogenous.zoned(30, 4).assign(n=3)
    study = kit.fitted(frame, endogenous.influence_text('weight = "n"\nweight_kind = "count"'))
    assert list(tables(study, "influence")["groups"].value) == [30, 12, 360, 0, 0]


def test_the_test_of_endogeneity_tells_the_two_cases_apart():
    for pull, endogenous_cost in ((0.8, True), (0, False)):
        found = tables(kit.fitted(endogenous.priced(pull=pull), endogenous.control_text()), "control")
        assert (found["endogeneity"].p[0] < 0.05) == endogenous_cost
        assert set(found["instruments"].reading) == {"Strong"}
        stage = found["first_stage"].query("role == 'Instrument'")
        assert (abs(stage.estimate - 1) < 3.5 * stage.robust_std_err).all() and len(stage) == 3


def test_an_elasticity_holds_the_residual():
    study = example("fares")
    model, data = study.results["m"].model, study.choices()
    chances = model.probabilities(data)[1]
    expected = kit.values(model)["b_cost"] * np.average(data.columns["train_fare"] * (1 - chances), weights=chances)
    found = tables(study, "elasticities")["elasticities"].set_index(["variable", "alternative"]).elasticity
    assert found["train_fare", "train"] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("name", OWN)
def test_shapley_values_add_up_to_each_rows_own_prediction(name):
    study = example(name)
    found = tables(study, "shap", rows=20, background=8)
    totals = found["totals"].set_index(["row", "alternative"])
    sums = found["values"].groupby(["row", "alternative"]).value.sum()
    np.testing.assert_allclose((totals.base + sums - totals.probability).dropna(), 0, atol=1e-9)


@pytest.mark.parametrize("name", OWN)
def test_every_analysis_on_offer_runs(name):
    study = example(name)
    model = study.results["m"].model
    offered = [each for each in (*ESTIMATION, *EXPLANATION) if not each.obstacle(model) and "shap" not in each.name]
    assert {"influence", "control"} & {each.name for each in offered} == {OWN[name]}
    for analysis in offered:
        try:
            assert analysis.run(study, "m", None, Progress()).summary
        except InputError:
            assert analysis.name == "fairness"  # the examples have no traits


@pytest.mark.parametrize("name", OWN)
def test_a_project_reopens_with_the_same_predictions_and_finding(name, tmp_path):
    study = example(name)
    save_project(study, tmp_path / "saved.whichway")
    again = open_project(tmp_path / "saved.whichway")
    np.testing.assert_array_equal(*(each.results["m"].model.probabilities(each.choices()) for each in (study, again)))
    for before, after in zip(*(tables(each, OWN[name]).values() for each in (study, again)), strict=True):
        pd.testing.assert_frame_equal(before, after)


@pytest.mark.parametrize("name", OWN)
def test_the_command_line_gives_the_same_errors(name, capfd):
    assert cli.run(["estimate", str(FOLDER / f"{name}.toml"), "--json"]) == 0
    printed = json.loads(capfd.readouterr().out)["parameters"]
    assert {key: each["robust_std_err"] for key, each in printed.items()} == kit.errors(
        example(name).results["m"].model
    )
