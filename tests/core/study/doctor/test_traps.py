"""Columns that are not what they seem: the price of a pass, and a total beside its parts."""

import pandas as pd
import pytest

from core.results import Progress
from core.study.doctor import diagnose, review_data
from core.study.opening import open_model_file
from core.study.predictions import predictions
from tests.core import kit
from tests.core.study.doctor.kit import only


def test_swissmetros_pass_price_is_spotted_and_zeroed(shared):
    study = open_model_file(shared / "reference" / "swissmetro-mnl.toml")
    (name,) = study.models
    assert not diagnose(study, name, Progress())
    model = study.models[name]
    study = study.with_model(
        "m", model.but(utilities={k: u.replace(" * (GA == 0)", "") for k, u in model.utilities.items()})
    )
    (problem,) = diagnose(study, "m", Progress())
    assert "Where GA is 1, TRAIN_CO and SM_CO" in problem.cause
    study = kit.estimated(study.repaired("m", problem.repairs[0]))
    assert study.results["m"].model.fit.log_likelihood == pytest.approx(-5331.252, abs=1e-3)
    assert not diagnose(study, "m", Progress())


def test_mtcs_total_time_is_linked_to_its_parts(shared):
    study = kit.opened(shared / "reference" / "mtc-mnl.toml")
    (problem,) = diagnose(study, "m", Progress())
    assert "tottime is the sum of ivtt and ovtt" in problem.cause
    plain, linked = (
        kit.estimated(each).results["m"].model for each in (study, study.repaired("m", problem.repairs[0]))
    )
    kit.assert_same_fit(plain, linked)
    trips = study.survey.frame
    cut = trips.ovtt / 2 * (trips.altnum == 4)
    expected = predictions(plain, kit.survey_of(trips.assign(tottime=trips.tottime - cut)))[0]
    pd.testing.assert_frame_equal(predictions(linked, kit.survey_of(trips.assign(ovtt=trips.ovtt - cut)))[0], expected)


def test_a_linked_attribute_leaves_no_input_that_does_nothing(shared):
    study = kit.opened(shared / "reference" / "mtc-mnl.toml")
    alternatives = {
        name: each.but(attributes={"tottime": "tottime"}) for name, each in study.setup.alternatives.items()
    }
    study = study.with_setup(study.setup.but(alternatives=alternatives))
    (problem,) = diagnose(study, "m", Progress())
    linked = kit.estimated(study.repaired("m", problem.repairs[0]))
    model = linked.results["m"].model
    kit.assert_same_fit(kit.estimated(study).results["m"].model, model)
    times = [each.keys() & {"ivtt", "ovtt", "tottime", "altnum"} for each in model.inputs(linked.choices())]
    assert times == [{"ivtt", "ovtt"}] * 5 + [{"tottime"}]
    assert not diagnose(linked, "m", Progress())


def test_a_total_in_wide_data_is_spotted_before_there_is_a_model(frame):
    frame = frame.assign(ride=(frame.time_b * 0.7).round(2), wait=(frame.time_b * 0.3 + frame.task).round(2))
    study = kit.study_of(frame.assign(time_b=frame.ride + frame.wait), kit.model_text())
    assert "time_b is the sum of ride and wait" in only(review_data(study, Progress()))
