"""The guess for each real survey, against the reference model file that was written for it."""

from dataclasses import replace

import pandas as pd
import pytest

from core.data.files import read_survey
from core.data.guess import guess_setup, open_questions, unanswered
from core.data.prepare import prepared
from core.spec.file import read_spec


def with_suggested_answers(survey):
    setup, asked = guess_setup(survey), []
    while questions := open_questions(survey, setup):
        asked.append(questions[0])
        setup = questions[0].answered(setup)
        assert len(asked) < 10
    return setup, asked


@pytest.mark.parametrize(
    ("reference", "person", "attributes", "questions"),
    [
        ("swissmetro-panel", ("ID",), {"time", "cost", "headway", "seats"}, 2),
        ("electricity-mixed", ("id",), {"pf", "cl", "loc", "wk", "tod", "seas"}, 0),
        ("mode-probit", (), {"cost", "time"}, 0),
        ("modecanada-paired", (), {"cost", "ivt", "ovt", "freq"}, 0),
        ("mtc-mnl", (), {"ivtt", "ovtt", "tottime", "totcost"}, 3),
        ("swiss-route-latent-class", ("ID",), {"time", "cost", "headway", "ch"}, 0),
        ("travelmode-mnl", (), {"ttme", "invc", "invt", "gc"}, 0),
    ],
)
def test_the_structure_is_the_reference_s(shared, reference, person, attributes, questions):
    expected = read_spec(shared / "reference" / f"{reference}.toml").setup.data
    survey = read_survey(shared / expected.file)
    setup, asked = with_suggested_answers(survey)
    data = setup.data
    assert (data.choice, data.situation, data.alternative) == (
        expected.choice,
        expected.situation,
        expected.alternative,
    )
    assert (data.person, data.weight) == (person, None)
    assert set(setup.attribute_names) == attributes
    assert len(asked) == questions
    assert not prepared(survey, setup).problems


def test_a_rare_stray_code_is_no_alternative_however_large_the_survey(shared):
    survey = read_survey(shared / "data" / "swissmetro.dat")
    setup = guess_setup(replace(survey, frame=pd.concat([survey.frame] * 10, ignore_index=True)))
    assert {name: each.code for name, each in setup.alternatives.items()} == {"train": 1, "sm": 2, "car": 3}


def test_swissmetro_s_codes_are_asked_with_the_evidence_of_availability(shared):
    survey = read_survey(shared / "data" / "swissmetro.dat")
    assert "Which code in CHOICE" in unanswered(survey, guess_setup(survey))[0].message
    setup, (codes, zero) = with_suggested_answers(survey)
    assert codes.fields[2].evidence == "3 is never chosen in the 1,683 rows where CAR_AV is 0."
    assert "9 rows" in zero.evidence
    assert [(name, each.code, each.available) for name, each in setup.alternatives.items()] == [
        ("train", 1, "TRAIN_AV"),
        ("sm", 2, "SM_AV"),
        ("car", 3, "CAR_AV"),
    ]
    assert setup.data.keep == "CHOICE != 0"
    assert (setup.note("time").kind, setup.note("cost").kind) == ("time", "cost")
    assert {"time", "cost"} <= set(setup.data.less_is_better)
    assert not setup.data.unconfirmed


def test_lpmc_s_columns_go_to_their_modes_and_a_licence_stays_a_trait(shared):
    setup, _ = with_suggested_answers(read_survey(shared / "data" / "lpmc.csv"))
    assert {name: each.code for name, each in setup.alternatives.items()} == {
        "walking": 0,
        "cycling": 1,
        "pt": 2,
        "driving": 3,
    }
    assert setup.alternatives["pt"].attributes["cost"] == "cost_transit"
    assert setup.alternatives["driving"].attributes["cost"] == "cost_driving_fuel"
    assert setup.alternatives["walking"].attributes == {"time": "dur_walking"}
    assert {"driving_license", "car_ownership"} <= set(setup.data.traits)
    assert (setup.data.person, setup.data.cluster) == ((), ("household_id",))


def test_mtc_s_perid_is_not_taken_for_people(shared):
    survey = read_survey(shared / "data" / "mtc_work.csv")
    setup = guess_setup(survey)
    question = open_questions(survey, setup)[0]
    assert setup.data.person == ()
    assert "8 people, 629 choices each" in question.evidence
    assert question.answers[0].label == "No"


def test_a_model_file_is_not_asked_about_what_it_states(shared):
    for name in ("swissmetro-mnl", "swissmetro-weighted", "mtc-mnl", "travelmode-mnl", "electricity-mixed"):
        spec = read_spec(shared / "reference" / f"{name}.toml")
        assert open_questions(read_survey(shared / spec.setup.data.file), spec.setup, [spec.model]) == (), name
