import numpy as np
import pytest

from core.data.guess import guess_setup, open_questions, unanswered
from core.data.guess.facts import Facts
from core.data.guess.questions import head_count
from core.data.prepare import prepared
from core.data.table import TableReader
from core.spec import Alternative, Model, Setup, Spec
from core.spec.file import parse_spec, spec_text


def only_question(trips, frame):
    survey = trips.survey(frame)
    setup = guess_setup(survey)
    (question,) = open_questions(survey, setup)
    assert unanswered(survey, setup)
    return survey, setup, question


def answer(question, setup, start, picks=None):
    return question.answered(
        setup, next(at for at, each in enumerate(question.answers) if each.label.startswith(start)), picks
    )


def offered(survey, setup):
    data = prepared(survey, setup)
    assert not data.problems
    return data.available[data.alternatives.index("car")]


@pytest.mark.parametrize(("yes", "no"), [(1, 2), (2, 1), ("ja", "nein"), (1, np.nan), (5, -1)])
def test_availability_in_other_codes(trips, yes, no):
    survey, setup, question = only_question(
        trips, trips.wide(choice=trips.named(), av_car=np.where(trips.offered[2], yes, no))
    )
    assert question.text == "Which values of av_car mean that car is available?"
    assert np.array_equal(offered(survey, question.answered(setup)), trips.offered[2])


@pytest.mark.parametrize("gap", [np.nan, -999, 0])
def test_gaps_where_an_alternative_is_never_chosen_may_mean_unavailable(trips, gap):
    frame = trips.wide(choice=trips.named())
    frame["time_car"] = np.where(trips.offered[2], frame["time_car"], gap)
    survey, setup, asked = trips.settle(frame)
    assert len(asked) == 1
    assert asked[0].startswith("Is car unavailable where time_car is")
    assert np.array_equal(offered(survey, setup), trips.offered[2])


@pytest.mark.parametrize("name", ["avail", "q4"])
def test_long_availability(trips, name):
    survey, setup, _ = trips.settle(trips.long(keep_all=True).rename(columns={"avail": name}))
    assert setup.attribute_names == ("time", "cost")
    assert np.array_equal(offered(survey, setup), trips.offered[2])


def test_codes_in_unavailable_cells_are_not_asked_about(trips):
    frame = trips.wide(choice=trips.named(), av_car=trips.offered[2])
    frame.loc[~trips.offered[2], ["time_car", "cost_car"]] = -999
    assert trips.settle(frame)[2] == []


@pytest.mark.parametrize(
    ("values", "kind"), [([0.4, 1.1, 2.5], "survey"), ([1, 2, 5], "count"), ([310, 870, 1200], "survey")]
)
def test_the_kind_of_a_weight_is_asked(trips, values, kind):
    _, setup, question = only_question(trips, trips.wide(choice=trips.named(), weight=np.tile(values, 200)))
    assert setup.data.weight is None
    data = question.answered(setup).data
    assert (data.weight, data.weight_kind, data.traits) == ("weight", kind, ("income",))
    assert answer(question, setup, "Not a weight").data.traits == ("income", "weight")


def test_people_numbered_within_households(trips):
    frame = trips.wide(choice=trips.named(), hhid=(trips.person + 1) // 2, perid=trips.person % 2 + 1)
    survey, setup, _ = trips.settle(frame)
    assert setup.data.person == ("hhid", "perid")
    assert prepared(survey, setup).person.max() == 99


@pytest.fixture
def coded(trips):
    frame = trips.wide(choice=trips.named(), comfort=np.tile([1, 2, 3, 4, 5], 120))
    frame.loc[:11, "income"] = frame.loc[6:20, "comfort"] = -99
    return only_question(trips, frame)


def test_columns_with_one_code_are_asked_about_together_and_may_be_answered_apart(coded):
    survey, setup, question = coded
    assert [(each.label, each.evidence[:7]) for each in question.fields] == [
        ("income", "12 rows"),
        ("comfort", "15 rows"),
    ]
    setup = answer(question, setup, "No, a real value", (1, 0))
    (question,) = open_questions(survey, setup)
    setup = answer(question, setup, "Make an “unknown”")
    assert (setup.note("income").missing, setup.data.categorical) == ((), ("comfort",))
    assert set(TableReader(survey, setup).column("comfort")) == {-99, 1, 2, 3, 4, 5}
    assert not open_questions(survey, setup)


def test_leaving_out_rows_with_a_code(coded):
    survey, setup, question = coded
    assert len(prepared(survey, answer(question, setup, "Leave out"))) == 600 - 21


def test_filling_a_code_with_an_indicator(coded):
    survey, setup, question = coded
    setup = answer(question, setup, "Fill")
    reader = TableReader(survey, setup)
    assert set(reader.column("comfort")[6:21]) == {3}
    assert np.flatnonzero(reader.column("comfort_unknown")).tolist() == list(range(6, 21))
    assert "comfort_unknown" in setup.data.traits


def test_a_code_in_an_attribute_costs_only_the_rows_where_it_is_read(trips):
    frame = trips.wide(choice=trips.named(), av_car=trips.offered[2])
    frame.loc[~trips.offered[2] | (np.arange(600) < 20), "cost_car"] = -1
    survey, setup, question = only_question(trips, frame)
    assert len(prepared(survey, question.answered(setup))) == 600 - trips.offered[2, :20].sum()


@pytest.mark.parametrize(
    ("values", "asked"),
    [
        ([-2, -1, 0, 1, 2], False),
        (range(70, 100), False),
        ([-3.5, -1, 0.2, 4], False),
        ([1, 2, 3, 99], True),
        ([0, 1, -9], True),
    ],
)
def test_only_codes_that_stand_apart_are_suspected(trips, values, asked):
    assert bool(trips.settle(trips.wide(choice=trips.named(), score=np.resize(values, 600)))[2]) == asked


def test_an_open_question_survives_the_model_file(trips):
    survey, setup, question = only_question(trips, trips.wide(choice=trips.chosen + 1))
    assert open_questions(survey, parse_spec(spec_text(Spec(setup=setup))).setup) == (question,)


def test_a_column_that_only_a_utility_reads_is_asked_about_too(trips):
    frame = trips.wide(choice=trips.named(), av=trips.offered[2])
    frame.loc[~trips.offered[2] | (np.arange(600) < 20), "cost_car"] = -1
    survey, model = trips.survey(frame), Model(utilities={"car": "b * cost_car"})
    alternatives = {"bus": Alternative(), "rail": Alternative(), "car": Alternative(available="av")}
    setup = Setup(alternatives=alternatives).with_data(choice="choice")
    (question,) = open_questions(survey, setup, [model])
    assert question.answered(setup).data.leave_out == ("missing(cost_car) and av",)


def test_an_infinite_time_is_like_a_blank_to_the_guess(trips):
    frame = trips.wide(choice=trips.chosen + 1).astype(float)
    frame.loc[0, "time_bus"] = np.inf
    codes = {name: each.code for name, each in guess_setup(trips.survey(frame)).alternatives.items()}
    assert codes == {"bus": 1, "rail": 2, "car": 3}


def test_only_a_label_that_says_so_means_no_answer(trips):
    frame = trips.wide(choice=trips.named(), usual=trips.task % 3 + 1, car_av=trips.offered[2])
    survey = trips.survey(frame, value_labels={"usual": {1: "Van/Auto", 2: "Bus", 3: "Refused"}})
    assert [each.text for each in open_questions(survey, guess_setup(survey))] == ["Does 3 in usual mean “no answer”?"]


def test_people_are_counted_among_the_rows_that_are_kept(trips):
    survey, setup, _ = trips.settle(trips.long())
    setup = setup.with_data(keep="id <= 30 and task > 2")
    assert head_count(Facts(survey, setup), setup, ["id"]) == "30 people, 4 choices each"
