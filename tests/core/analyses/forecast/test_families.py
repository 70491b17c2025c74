"""Every family forecasts what it predicts for the edited file, and can be calibrated."""

import numpy as np
import pytest

from core.study.predictions import predictions
from tests.core import kit
from tests.core.analyses.kit import column, refusal, run
from tests.core.forecasts import CUT, change, shares, with_calibrated, with_scenario
from tests.core.kit import fitted
from tests.core.models import families

FRAME = kit.logit_survey(250, 3, modes=families.MODES)
NEW = change("introduce", alternatives="e", like="b")
TEXTS = {
    **{
        name: families.FAMILIES[name]
        for name in ("network", "negative_lognormal", "random willingness to pay", "probit")
    },
    "lasso": families.text(tables='[model]\nmethod = "lasso"\n[lasso]\npenalty = 0.01'),
    **{
        name: families.learned_text(name, learning="epochs = 15\nmembers = 2", modes=families.MODES)
        for name in ("asu_dnn", "l_mnl", "tastenet", "reslogit", "boosted_trees")
    },
}
WITH_SURPLUS = ("network", "negative_lognormal", "random willingness to pay", "probit", "lasso", "l_mnl", "tastenet")


@pytest.fixture(scope="module", params=TEXTS)
def family(request):
    """The fare is a formula, so that a scenario has to restate the model."""
    return request.param, fitted(FRAME, TEXTS[request.param].replace('cost = "cost_b"', 'cost = "cost_b * 1"'))


def predicted(study, frame, name="m"):
    return predictions(study.results[name].model, kit.survey_of(frame))[0].mean().tolist()


def test_shares_are_the_predictions_for_the_edited_file(family):
    edited = FRAME.assign(cost_b=0.8 * FRAME.cost_b, av_d=FRAME.female)
    found = shares(family[1], CUT, change("withdraw", alternatives="d", where="not female"))
    assert found == pytest.approx(predicted(family[1], edited), abs=1e-9)


def test_a_twin_gets_its_models_share_or_is_refused(family):
    if family[0] in ("probit", "asu_dnn", "l_mnl", "reslogit", "boosted_trees"):
        assert "No alternative can be added" in refusal("shares", with_scenario(family[1], NEW))
    else:
        found = shares(family[1], CUT, NEW)
        assert found[4] == pytest.approx(found[1]) and sum(found) == pytest.approx(1)


def test_calibration(family):
    targets = dict(zip(families.MODES, (0.05, 0.15, 0.5, 0.3), strict=True))
    made = with_calibrated(family[1], targets)
    assert predicted(made, FRAME, "n") == pytest.approx(list(targets.values()), abs=1e-8)


def test_the_same_rise_in_every_fare_costs_everyone_just_that(family):
    study = with_scenario(family[1], change("add", "cost", value=0.25))
    if family[0] in WITH_SURPLUS:
        assert column(run("welfare", study), "welfare", "per_choice") == pytest.approx([-0.25], rel=1e-6)
    else:
        assert "Use a logit" in refusal("welfare", study)


def test_the_value_of_time_is_near_that_of_the_true_model(family):
    if family[0] == "boosted_trees":
        assert "Trees" in refusal("value_of_time", family[1])
    else:
        found = column(run("value_of_time", family[1]), "values", "value")
        plain = kit.values(kit.fit(FRAME, families.text()))
        assert np.median(found) == pytest.approx(plain["b_time"] / plain["b_cost"], rel=0.1)
        assert np.median(found) == pytest.approx(kit.TRUTH["b_time"] / kit.TRUTH["b_cost"], rel=0.35)


def test_a_network_that_cost_does_not_move_gives_no_value():
    noise = FRAME.assign(**{f"cost_{mode}": FRAME[f"cost_{mode}"].to_numpy()[::-1] for mode in families.MODES})
    study = fitted(noise, TEXTS["asu_dnn"].replace("[data]", '[data]\nless_is_better = ["cost"]'))
    assert "in a plain logit, its effect" in refusal("value_of_time", study)


def test_a_posteriors_intervals_are_near_the_likelihoods():
    texts = families.text(), families.text(tables='[model]\nmethod = "variational"')
    plain, bayesian = (with_scenario(fitted(FRAME, text), CUT) for text in texts)
    for analysis, table, key in (("shares", "shares", "high"), ("welfare", "welfare", "low")):
        found = run(analysis, bayesian)
        assert column(found, table, key) == pytest.approx(column(run(analysis, plain), table, key), rel=0.03)
        assert "credible" in found.method
    expected = column(run("value_of_time", plain), "values", "simulated_high")
    assert column(run("value_of_time", bayesian), "values", "high") == pytest.approx(expected, rel=0.04)
