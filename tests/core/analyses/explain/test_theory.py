import numpy as np
import pytest

from tests.core.analyses.explain.kit import TRAITS, fitted, frame_of
from tests.core.analyses.kit import run


def test_the_theory_check_passes_a_sound_logit(logit):
    own, *wrong = frame_of(run("theory", logit), "theory").share
    values = frame_of(run("shap", logit), "values")
    is_own = values.variable.str[-1] == values.alternative
    assert own == pytest.approx(values.value[is_own].abs().sum() / values.value.abs().sum())
    assert wrong == [0, 0, 0]


def test_the_theory_check_counts_those_who_like_to_pay(survey):
    frame = survey.assign(av_c=1, time_c=survey.time_c + 1, cost_c=survey.cost_c + 1)
    fixed = {"b_cost": "fixed = 0.1", "b_time": "fixed = -1"}
    study = fitted(frame, TRAITS + '\nweight = "w"', "b_time * time + b_cost * cost * (2 * female - 1)", **fixed)
    women = np.average(frame.female, weights=frame.w)
    assert list(frame_of(run("theory", study), "theory").share[1:]) == pytest.approx([women, women / 2, women])
    labelled = study.with_setup(study.setup.with_note("cost_a", label="Fare").with_note("cost_b", label="Fare"))
    assert "Look first at Fare" in run("theory", labelled).summary


def test_the_letter_of_alternative_c_does_not_make_its_columns_costs(survey):
    study = fitted(survey.assign(seats_c=survey.income), extra={"c": "+ b_seats * seats_c"}, b_seats="fixed = 0.2")
    signs = frame_of(run("theory", study), "signs").set_index("variable")
    assert "seats_c" not in signs.index and signs.negative["time_c"] == 0
