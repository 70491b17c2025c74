"""Scenarios and calibration on both kinds of model, against the simulation's own arithmetic."""

import numpy as np
import pytest

from core.results import Progress
from core.study.scenarios.future import future_of
from tests.core import endogenous, kit

ZONED, PRICED = endogenous.zoned(40, 8), endogenous.priced(300)
DEARER = (
    '[forecast.scenarios.s]\nchanges = [{ action = "scale", attribute = "cost", alternatives = "a", value = 1.5 }]\n'
)
TWIN = '[forecast.scenarios.s]\nchanges = [{ action = "introduce", alternatives = "d", like = "a" }]\n'


def scenario(frame, text):
    study = kit.fitted(frame, text)
    future = future_of(study, "m", study.setup.forecast.scenarios["s"], "s", Progress())
    return study.results["m"].model, study.choices(), future.after.probabilities(Progress())


def settled(frame, values, modes=kit.MODES):
    scores, strength = kit.utilities(frame, modes, **values), values["b_influence"]
    return endogenous.logit(frame, scores + strength * endogenous.equilibrium(frame, scores, strength, modes), modes)


@pytest.mark.parametrize("cost", ["cost_a", "cost_a + 0 * income"], ids=["a column", "a formula"])
def test_a_scenario_finds_the_new_equilibrium(cost):
    model, _, found = scenario(ZONED, endogenous.influence_text(tables=DEARER).replace('"cost_a"', f'"{cost}"'))
    np.testing.assert_allclose(found, settled(ZONED.assign(cost_a=1.5 * ZONED.cost_a), kit.values(model)), atol=1e-8)


def test_a_new_alternative_wins_followers_of_its_own():
    model, _, found = scenario(ZONED, endogenous.influence_text(tables=TWIN))
    frame = ZONED.assign(time_d=ZONED.time_a, cost_d=ZONED.cost_a, av_d=1)
    np.testing.assert_allclose(found, settled(frame, kit.values(model), (*kit.MODES, "d")), atol=1e-7)


@pytest.mark.parametrize("cost", ["cost_a", "cost_a + 0 * income"], ids=["a column", "a formula"])
def test_a_scenario_holds_the_residual(cost):
    model, data, after = scenario(PRICED, endogenous.control_text(tables=DEARER).replace('"cost_a"', f'"{cost}"'))
    before = model.probabilities(data)
    shift = np.log(after[0] / after[1] * before[1] / before[0])
    np.testing.assert_allclose(shift, kit.values(model)["b_cost"] * 0.5 * PRICED.cost_a)


@pytest.mark.parametrize(("frame", "text"), [(ZONED, endogenous.influence_text), (PRICED, endogenous.control_text)])
def test_a_calibrated_model_predicts_its_targets(frame, text):
    study = kit.fitted(frame, text(tables="[calibration]\na = 0.5\nb = 0.3\nc = 0.2"))
    data = study.choices()
    assert data.shares(study.results["m"].model.probabilities(data)) == pytest.approx([0.5, 0.3, 0.2])
