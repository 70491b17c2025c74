"""What holds for every family, at parameter values that are no optimum."""

import json
from dataclasses import replace

import numpy as np
import pytest

from core import models
from core.data.prepare import for_prediction
from core.estimation import quadrature
from core.estimation.estimates import Estimates, Fit
from core.models.contract import Stored
from core.models.preferences import logsums
from core.models.utility.assembly import Assembly
from core.models.utility.fitted import UtilityModel
from core.models.utility.structure.structure import Structure
from core.results import Progress
from tests.core import kit
from tests.core.models.families import EXTENDED, FAMILIES, LEARNED, MODES, learned_text

FRAME = kit.logit_survey(30, 5, modes=MODES).assign(n=lambda frame: 1 + frame.task % 3)
FRAME.loc[FRAME.av_c == 0, ["time_c", "cost_c"]] = np.nan


def model_of(text):
    study = kit.study_of(FRAME, text)
    data = study.choices()
    structure = Structure(study.spec("m"), data.columns, data.alternatives)
    random = np.random.default_rng(0)
    known = {
        name: unknown.default * random.uniform(0.8, 1)
        if unknown.role in ("lambda", "error")
        else random.uniform(0.2, 0.6)
        for name, unknown in structure.unknowns.items()
    }
    values = structure.start(known) * 0.99
    estimates = Estimates(structure.names, values, np.eye(len(values)), np.eye(len(values)))
    fit = Fit(len(data), -1.0, -2.0, True, 0.0, 0.0, draws=64 * bool(structure.draw_shapes))
    return UtilityModel.of(structure, data, (), estimates, fit), data


@pytest.mark.parametrize("weight", ["", 'weight = "n"\nweight_kind = "count"\n'])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_gradient_equals_finite_differences(family, weight):
    model, data = model_of(FAMILIES[family].replace("[data]\n", f"[data]\n{weight}"))
    likelihood, values = model.assembly(data).likelihood(Progress()), model.estimates.values
    nudges = 1e-6 * np.eye(len(values))
    expected = [(likelihood(values + nudge).value - likelihood(values - nudge).value) / 2e-6 for nudge in nudges]
    np.testing.assert_allclose(likelihood(values).gradient, expected, rtol=1e-6, atol=1e-6)


def test_parameters_keep_one_order_whichever_is_met_first():
    """Saved estimates are matched to it."""
    expected = ("asc_b", "asc_c", "asc_d", "b_time", "b_time_sd", "b_cost", "b_cost_sd", "b_cost on b_time")
    for text in (FAMILIES["correlated"], FAMILIES["correlated"].replace("b_time * time + ", "", 1)):
        assert model_of(text)[0].estimates.names == expected


def test_the_logit_hessian_equals_finite_differences():
    model, data = model_of(FAMILIES["logit"])
    likelihood, values = model.assembly(data).likelihood(Progress()), model.estimates.values
    nudges = 1e-6 * np.eye(len(values))
    expected = [(likelihood(values - nudge).gradient - likelihood(values + nudge).gradient) / 2e-6 for nudge in nudges]
    np.testing.assert_allclose(likelihood(values, informed=True).information, expected, rtol=1e-6)


@pytest.mark.parametrize("weight", ["", 'weight = "n"\n', 'weight = "n"\nweight_kind = "count"\n'])
def test_the_probit_hessian_equals_finite_differences(weight):
    model, data = model_of(FAMILIES["probit"].replace("[data]\n", f"[data]\n{weight}"))
    likelihood, values = model.assembly(data).likelihood(Progress()), model.estimates.values
    nudges = 1e-5 * np.eye(len(values))
    expected = [(likelihood(values - nudge).gradient - likelihood(values + nudge).gradient) / 2e-5 for nudge in nudges]
    np.testing.assert_allclose(likelihood.curvature(values), expected, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("size", [0.3, 1, 4, 15])
@pytest.mark.parametrize("family", ["normal", "lognormal", "uniform", "mixed nested", "mixed classes", "probit"])
def test_a_short_rule_predicts_what_all_the_draws_do(family, size, monkeypatch):
    model, data = model_of(FAMILIES[family])
    roles, random = [each.role for each in model.structure().unknowns.values()], np.random.default_rng(0)
    values = np.where(np.isin(roles, ("lambda", "allocation")), 1, size) * model.estimates.values
    points = values * np.where(np.equal(roles, "error"), random.lognormal(0, 1, (5, len(values))) / size, 1)
    scaled = replace(model, estimates=replace(model.estimates, values=values))
    short, short_logsums = list(model.probabilities_at(data, points)), logsums(scaled, data)
    monkeypatch.setattr(quadrature, "reaches", lambda draws: np.full(quadrature._SHORTER + 1, -1.0))
    np.testing.assert_allclose(short, list(model.probabilities_at(data, points)), rtol=0, atol=1e-9)
    np.testing.assert_allclose(short_logsums, logsums(scaled, data), rtol=1e-12, atol=1e-9)


@pytest.mark.parametrize("size", [0.1, 1, 8])
@pytest.mark.parametrize("family", ["four random", "random power"])
def test_the_telling_draws_stray_less_than_fresh_draws_do(family, size):
    model, data = model_of(FAMILIES[family])
    values = np.where(np.char.endswith(model.estimates.names, "_sd"), size, 1) * model.estimates.values

    def scores(seed, focused):
        parts = Assembly(model.structure(), data, 4096, seed).likelihood(Progress()).parts
        return np.hstack([(one.focused(values) if focused else one).contributions(values * 1.05)[1] for one in parts])

    assert np.linalg.norm(scores(1, True) - scores(1, False)) < np.linalg.norm(scores(2, False) - scores(1, False))


def test_a_coefficient_that_overflows_gives_no_number_and_no_crash():
    model, data = model_of(FAMILIES["lognormal"])
    values = model.structure().start({"b_time": 700, "b_time_sd": 50})
    assert np.isnan(next(model.probabilities_at(data, values[None]))).any()


def test_a_membership_that_has_run_away_leaves_the_likelihood_of_one_class():
    model, data = model_of(FAMILIES["classes"])
    likelihood, known = model.assembly(data).likelihood(Progress()), model.structure().named(model.estimates.values)
    far, further = (likelihood(model.structure().start(known | {"delta": delta})).value for delta in (1e3, 1e30))
    assert further == pytest.approx(far)


def trained(family):
    text = EXTENDED.get(family) or learned_text(family, learning="epochs = 10\nmembers = 2", modes=MODES)
    study = kit.fitted(FRAME, text)
    return study.results["m"].model, study.choices()


@pytest.mark.parametrize("family", [*FAMILIES, *LEARNED, *EXTENDED])
def test_probabilities(family):
    model, data = model_of(FAMILIES[family]) if family in FAMILIES else trained(family)
    probabilities = model.probabilities(data)
    np.testing.assert_allclose(probabilities.sum(axis=0), 1, rtol=1e-12)
    assert ((probabilities > 0) == data.available).all()

    order = np.random.default_rng(0).permutation(len(FRAME))[:40]
    without_choices = kit.survey_of(FRAME.iloc[order].drop(columns=["choice", "id"]))
    fresh = for_prediction(without_choices, model.spec.setup, model.codes)
    assert not model.check(fresh)
    np.testing.assert_allclose(model.probabilities(fresh), probabilities[:, order], rtol=1e-12)

    stored = model.stored()
    again = models.restore(model.spec, Stored(json.loads(json.dumps(stored.facts)), stored.arrays))
    np.testing.assert_array_equal(again.probabilities(data), probabilities)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_likelihood_of_single_choices_is_that_of_the_probabilities(family):
    model, data = model_of(FAMILIES[family])
    data = replace(data, person=None, cluster=None)
    model = replace(model, _facts=replace(model._facts, fit=replace(model.fit, draws=model.fit.draws * 32)))
    expected = np.log(model.probabilities(data)[data.chosen, np.arange(len(data))]).sum()
    found = model.assembly(data).likelihood(Progress())(model.estimates.values).value
    assert found == pytest.approx(expected, rel=3e-3 if model.fit.draws else 1e-12)
