"""Against other programs. `check_references.py` covers the rest of the references through the command line."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import multivariate_normal
from statsmodels.discrete.conditional_models import ConditionalLogit

from core.results import Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from tests.core import kit


def reference(shared, name):
    path = shared / "reference" / f"{name}.toml"
    return estimate(open_model_file(path), name, Progress()).model, json.loads(path.with_suffix(".json").read_text())


def test_logit_equals_statsmodels_conditional_logit():
    wide = kit.logit_survey(150)
    long = kit.as_long(wide)
    x = pd.DataFrame(
        {"asc_b": long["mode"] == "b", "asc_c": long["mode"] == "c", "b_time": long.time, "b_cost": long.cost}
    )
    theirs = ConditionalLogit(long.chosen, x.astype(float), groups=long.id * 10 + long.task).fit(method="newton")
    ours = kit.fit(wide, kit.model_text())
    assert ours.fit.log_likelihood == pytest.approx(theirs.llf, abs=1e-8)
    assert kit.values(ours) == pytest.approx(theirs.params.to_dict(), rel=1e-6)
    assert kit.errors(ours, robust=False) == pytest.approx(theirs.bse.to_dict(), rel=1e-5)


@pytest.mark.parametrize(("family", "theirs"), [("logit", sm.Logit), ("probit", sm.Probit)])
@pytest.mark.parametrize("clustered", [False, True])
def test_binary_models_equal_statsmodels(family, theirs, clustered):
    wide = kit.logit_survey(200, 4, modes=("a", "b"))
    x = pd.DataFrame({"asc_b": 1.0, "b_time": wide.time_b - wide.time_a, "b_cost": wide.cost_b - wide.cost_a})
    sandwich = {"cov_type": "cluster", "cov_kwds": {"groups": wide.id, "use_correction": False}}
    model = theirs((wide.choice == "b") * 1, x)
    classical, robust = (
        model.fit(disp=0, tol=1e-12),
        model.fit(disp=0, **sandwich if clustered else {"cov_type": "HC0"}),
    )
    ours = kit.fit(
        wide, kit.model_text('person = "id"' * clustered, tables=f'[model]\nfamily = "{family}"', modes=("a", "b"))
    )
    assert ours.fit.log_likelihood == pytest.approx(classical.llf, abs=1e-8)
    assert kit.values(ours) == pytest.approx(classical.params.to_dict(), rel=1e-6)
    assert kit.errors(ours, robust=False) == pytest.approx(classical.bse.to_dict(), rel=1e-4)
    assert kit.errors(ours) == pytest.approx(robust.bse.to_dict(), rel=1e-4)


@pytest.mark.parametrize(("size", "rows", "within"), [(3, 40, 0.001), (4, 20, 0.001), (6, 6, 0.003), (12, 1, 0.01)])
def test_a_probits_predictions_equal_scipys_multivariate_normal(size, rows, within):
    modes, random = tuple("abcdefghijkl"[:size]), np.random.default_rng(size)
    factor = np.tril(random.normal(0, 0.5, (size, size - 1)), -2) + np.eye(size, size - 1, -1)
    values = {f"chol_{modes[i]}_{modes[j + 1]}": factor[i, j] for i in range(2, size) for j in range(i)}
    values |= {"b_time": -0.5, "b_cost": -0.3} | {f"asc_{mode}": 0.1 for mode in modes[1:]}
    frame, fixed = kit.logit_survey(40, 1, modes=modes), {name: f"fixed = {each}" for name, each in values.items()}
    study = kit.fitted(frame, kit.model_text(modes=modes, tables='[model]\nfamily = "probit"\ndraws = 8', **fixed))
    data, utilities = study.choices(), kit.utilities(frame, modes, **values)
    found = study.results["m"].model.probabilities(data)
    for j, row in np.argwhere(data.available[:, :rows]):
        rivals = data.available[:, row] & (np.arange(size) != j)
        leads, errors = utilities[j, row] - utilities[rivals, row], factor[rivals] - factor[j]
        expected = multivariate_normal.cdf(leads, cov=errors @ errors.T, abseps=within / 20, rng=0)
        assert found[j, row] == pytest.approx(expected, abs=within)


def test_lpmc_nested_is_at_the_optimum_that_its_reference_stops_short_of(shared):
    model, want = reference(shared, "lpmc-nested")
    trips = pd.read_csv(shared / "data" / "lpmc.csv")

    def log_likelihood(p):
        formulas = (" ".join(text.split()) for text in model.spec.model.utilities.values())
        walk, cycle, transit, drive = (trips.eval(text, resolvers=[p]).to_numpy() for text in formulas)
        scale = p["lambda_motorised"]
        inner = np.logaddexp(transit / scale, drive / scale)
        logs = np.array([walk, cycle, transit / scale + (scale - 1) * inner, drive / scale + (scale - 1) * inner])
        return np.sum(logs[trips.travel_mode, trips.index] - np.logaddexp(np.logaddexp(walk, cycle), scale * inner))

    theirs = {name: each["estimate"] for name, each in want["parameters"].items()}
    ours, errors = kit.values(model), kit.errors(model, robust=False)
    assert log_likelihood(theirs) == pytest.approx(want["log_likelihood"], abs=1e-4)
    assert log_likelihood(ours) == pytest.approx(model.fit.log_likelihood, abs=1e-6)
    assert 0.0005 < model.fit.log_likelihood - want["log_likelihood"] < want["tolerance"]["log_likelihood"]
    for name, each in want["parameters"].items():
        assert (errors[name], kit.errors(model)[name]) == pytest.approx(
            (each["std_err"], each["robust_std_err"]), rel=0.01
        )
        if name != "b_int_walk":
            assert abs(ours[name] - theirs[name]) < 0.03 * each["std_err"]
    for nudge in (-0.003, 0.003):
        moved = ours | {"b_int_walk": ours["b_int_walk"] + nudge * errors["b_int_walk"]}
        assert log_likelihood(moved) < log_likelihood(ours)


def test_swiss_route_classes_reach_a_higher_optimum_than_the_reference(shared):
    model, want = reference(shared, "swiss-route-latent-class")
    routes = pd.read_csv(shared / "data" / "swiss_route.csv")
    people = routes.groupby("ID").first()

    def log_likelihood(p):
        within = []
        for name in "ab":
            lead = p["asc_1"] + sum(
                p[f"b_{x}_{name}"] * (routes[f"{x}1"] - routes[f"{x}2"]) for x in ("tt", "tc", "hw", "ch")
            )
            within.append((1 / (1 + np.exp(lead * (2 * routes.choice - 3)))).groupby(routes.ID).prod())
        odds = np.exp(p["delta_a"] + p["g_commute"] * people.commute + p["g_car"] * people.car_availability)
        return np.log((odds * within[0] + within[1]) / (1 + odds)).sum()

    theirs = {name: each["estimate"] for name, each in want["one_labelling"].items()}
    assert log_likelihood(theirs) == pytest.approx(want["log_likelihood"], abs=1e-4)
    assert log_likelihood(kit.values(model)) == pytest.approx(model.fit.log_likelihood, abs=1e-6)
    assert model.fit.log_likelihood > want["log_likelihood"] + 0.2
    assert model.fit.converged and not model.fit.problems
    assert model.fit.starts[0] >= 3
