"""Scenarios where people follow each other, and where a control function holds what is unseen."""

import numpy as np
import pytest

from tests.core import endogenous, kit
from tests.core.analyses.kit import column, run
from tests.core.forecasts import CUT, change, estimates, with_calibrated, with_scenario
from tests.core.kit import fitted

FRAME = endogenous.zoned(30, 20)


@pytest.fixture(scope="module")
def study():
    return fitted(FRAME, endogenous.influence_text().replace('cost = "cost_b"', 'cost = "cost_b * 1"'))


def test_the_multiplier_is_that_of_the_equilibrium_worked_out_by_hand(study):
    values, finding = estimates(study), run("shares", with_scenario(study, CUT))
    before, after = (kit.utilities(each, **values) for each in (FRAME, FRAME.assign(cost_b=0.8 * FRAME.cost_b)))
    held, moved = (
        values["b_influence"] * endogenous.equilibrium(FRAME, each, values["b_influence"]) for each in (before, after)
    )
    today, direct, total = (
        endogenous.logit(FRAME, each).mean(1) for each in (before + held, after + held, after + moved)
    )
    assert column(finding, "shares", "share", scenario="S") == pytest.approx(total, abs=1e-6)
    assert column(finding, "multipliers", "multiplier") == pytest.approx((total - today) / (direct - today), rel=1e-4)


def test_calibration_holds_in_equilibrium(study):
    targets = {"a": 0.5, "b": 0.3, "c": 0.2}
    made = with_scenario(with_calibrated(study, targets), CUT)
    found = column(run("shares", made, "n"), "shares", "share", scenario="Today")
    assert found == pytest.approx(list(targets.values()), abs=1e-6)


def test_a_new_alternative_finds_its_own_following(study):
    scenario = with_scenario(study, change("introduce", alternatives="d", like="b"))
    found = column(run("shares", scenario), "shares", "share", scenario="S")
    assert found[3] == pytest.approx(found[1], abs=1e-5)
    assert sum(column(run("diversion", scenario), "diversion", "total", to="d")) == pytest.approx(found[3] * len(FRAME))


def test_a_price_change_leaves_the_residual_alone_and_a_twin_shares_it():
    study = fitted(endogenous.priced(400), endogenous.control_text())
    dearer = with_scenario(study, change("add", "cost", value=1))
    assert np.abs(column(run("shares", dearer), "shares", "change", scenario="S")).max() < 1e-12
    assert column(run("welfare", dearer), "welfare", "per_choice") == pytest.approx([-1])
    twinned = with_scenario(study, change("introduce", alternatives="d", like="b"))
    found = column(run("shares", twinned), "shares", "share", scenario="S")
    assert found[3] == pytest.approx(found[1])
