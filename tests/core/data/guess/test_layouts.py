from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from core.data.guess import guess_setup, open_questions, with_new_columns
from core.data.guess.grouping import Grouper
from core.data.guess.setup import with_choice, with_layout
from core.data.guess.words import kind_of
from core.data.prepare import prepared

LAYOUT = "Is each row one alternative, or a whole choice?"


@pytest.mark.parametrize(("zones", "read"), [(6, ["distance"]), (40, ["distance", "shops"])])
def test_the_size_of_a_zone_is_an_attribute_but_its_name_and_number_are_not(trips, zones, read):
    trip, zone = np.divmod(np.arange(200 * zones), zones)
    frame = pd.DataFrame({"trip": trip, "zone": zone, "choice": 1 * (zone == trips.rng.integers(0, zones, 200)[trip])})
    frame["distance"], frame["shops"] = trips.rng.uniform(0, 9, len(zone)), trips.rng.integers(5, 900, zones)[zone]
    setup = guess_setup(trips.survey(frame.assign(place=[f"P{each}" for each in zone], rank=zones - zone)))
    assert list(setup.attribute_names) == read


def assert_recovered(trips, survey, setup):
    """The chosen alternative's time is the simulated one, so codes and columns belong together."""
    data = prepared(survey, setup)
    assert not data.problems
    chosen_times = [
        data.columns[column][..., data.chosen == j]
        if data.columns[column].ndim == 1
        else data.columns[column][j, data.chosen == j]
        for j, name in enumerate(data.alternatives)
        for column in list(setup.alternative(name).attributes.values())[:1]
    ]
    assert sorted(np.concatenate(chosen_times)) == sorted(trips.time[trips.chosen, np.arange(600)])
    return data


@pytest.mark.parametrize(
    ("time", "cost", "keys", "choice"),
    [
        ("time.{}", "price.{}", ("beach", "pier", "boat"), "mode"),
        ("{}Time", "{}Cost", ("bus", "rail", "car"), "picked"),
        ("{}time", "{}cost", ("bus", "rail", "car"), "v9"),
        ("{} travel time (min)", "{} fare (£)", ("Park and ride", "Car driver", "Car passenger"), "Mode used"),
        ("Время_{}", "Цена_{}", ("автобус", "поезд", "авто"), "итог"),
        ("{}時間", "{}料金", ("バス", "鉄道", "自動車"), "結果"),
    ],
)
def test_alternatives_named_by_the_choice_need_no_question(trips, time, cost, keys, choice):
    survey, setup, asked = trips.settle(trips.wide(time, cost, keys, **{choice: trips.named(keys)}))
    assert (setup.data.choice, set(setup.alternatives), asked) == (choice, set(keys), [])
    assert [setup.note(name).kind for name in setup.data.less_is_better] == ["time", "cost"]
    assert [setup.note(name).unit for name in setup.data.less_is_better] == (["min", "£"] if "£" in cost else ["", ""])
    assert setup.data.traits == ("income",)
    assert_recovered(trips, survey, setup)


@pytest.mark.parametrize(("time", "cost"), [("tt{}", "tc{}"), ("alt{}_time", "alt{}_cost"), ("x1_{}", "x2_{}")])
def test_numbered_columns_go_with_the_same_codes(trips, time, cost):
    survey, setup, asked = trips.settle(trips.wide(time, cost, (1, 2, 3), choice=trips.chosen + 1))
    assert (list(setup.alternatives), asked) == (["option 1", "option 2", "option 3"], [])
    assert_recovered(trips, survey, setup)


@pytest.mark.parametrize(
    ("time", "cost", "keys", "codes"),
    [
        ("{}_TT", "{}_CO", ("BUS", "RAIL", "CAR"), (3, 1, 2)),
        ("{}_zeit", "{}_kosten", ("öv", "rad", "pkw"), (20, 30, 10)),
        ("time{}", "cost{}", "ABC", (1, 2, 3)),
        ("tt{}", "tc{}", (1, 2, 3), (0, 1, 2)),
    ],
)
def test_bare_codes_are_asked_about_and_suggested_from_the_data(trips, time, cost, keys, codes):
    survey, setup, asked = trips.settle(trips.wide(time, cost, keys, choice=trips.named(codes)))
    assert asked == ["Which code in choice is which alternative?"]
    assert_recovered(trips, survey, setup)


def test_value_labels_name_the_codes(trips):
    labels = {"q7": {1.0: "Car", 2.0: "Bus", 3.0: "Train"}}
    frame = trips.wide(q7=trips.named((2, 3, 1)))
    survey, setup, asked = trips.settle(frame, value_labels=labels, column_labels={"income": "Yearly income"})
    assert ({name: each.code for name, each in setup.alternatives.items()}, asked) == (
        {"Car": 1, "Bus": 2, "Train": 3},
        [],
    )
    assert setup.label("income") == "Yearly income"
    assert_recovered(trips, survey, setup)


def test_a_choice_column_with_no_telling_name_is_asked_about(trips):
    survey, setup, asked = trips.settle(
        trips.wide(keys=(1, 2, 3), v1=trips.rng.integers(1, 4, 600), v2=trips.chosen + 1)
    )
    assert (asked, setup.data.choice) == (["Which column records the choice?"], "v2")
    assert "v1" in setup.data.traits
    assert_recovered(trips, survey, setup)


def test_a_choice_spread_over_dummies(trips):
    dummies = {f"chose_{key}": trips.chosen == j for j, key in enumerate(("bus", "rail", "car"))}
    survey, setup, _ = trips.settle(trips.wide(**dummies))
    assert list(setup.alternatives) == ["bus", "rail", "car"]
    assert_recovered(trips, survey, setup)


def test_a_common_code_without_columns_is_offered_as_an_alternative(trips):
    _, setup, asked = trips.settle(trips.wide(keys=(1, 2), choice=trips.chosen + 1))
    assert asked == ["What does 3 in choice mean?"]
    assert setup.alternatives["alternative 3"].code == 3


def test_shuffled_long_rows_with_text_ids_and_task_numbers_that_restart(trips):
    frame = trips.long().drop(columns="case").sample(frac=1, random_state=1)
    survey, setup, asked = trips.settle(frame.assign(id=[f"p{number:03}" for number in frame["id"]]))
    assert (setup.data.person, set(setup.data.situation), asked) == (("id",), {"id", "task"}, [])
    assert (setup.attribute_names, setup.data.traits) == (("time", "cost"), ("income",))
    assert assert_recovered(trips, survey, setup).person.max() == 99


def test_long_data_is_recognised_without_any_names(trips):
    frame = trips.long().assign(is_bus=lambda each: (each["alt"] == "bus").astype(int))
    survey, setup, asked = trips.settle(frame.set_axis(list("abcdefghi"), axis=1))
    assert (setup.data.situation, setup.data.alternative, setup.data.choice) == (("c",), "d", "e")
    assert (asked, setup.data.person, setup.attribute_names) == (["Does a identify people?"], ("a",), ("f", "g"))
    assert_recovered(trips, survey, setup)


@pytest.mark.parametrize(
    "marks",
    [
        lambda trips, frame: np.where(frame["choice"], "Yes", "no"),
        lambda trips, frame: 2 - frame["choice"],
        lambda trips, frame: np.where(frame["choice"], "x", None),
        lambda trips, frame: trips.named()[frame["case"] - 1],
    ],
)
def test_ways_of_marking_the_chosen_row(trips, marks):
    frame = trips.long()
    survey, setup, _ = trips.settle(frame.assign(choice=marks(trips, frame)))
    assert setup.attribute_names == ("time", "cost")
    assert_recovered(trips, survey, setup)


def test_very_many_alternatives_share_one_entry(trips):
    zone, trip = np.tile(np.arange(200), 40), np.repeat(np.arange(40), 200)
    chosen = trips.rng.integers(200, size=40)[trip] == zone
    frame = pd.DataFrame(
        {"trip": trip, "zone": zone, "chosen": chosen, "km": trips.rng.random(8000), "jobs": zone % 17}
    )
    survey, setup, asked = trips.settle(frame)
    assert (list(setup.alternatives), setup.attribute_names, asked) == (["*"], ("km", "jobs"), [])
    assert len(prepared(survey, setup).alternatives) == 200


def test_a_binary_panel_is_not_taken_for_long_data(trips):
    frame = trips.wide(keys=(0, 1), id=trips.person, task=trips.task, choice=trips.chosen == 1, first=trips.task == 1)
    _, setup, _ = trips.settle(frame)
    assert (setup.data.is_long, setup.data.choice, setup.data.person) == (False, "choice", ("id",))


@pytest.mark.parametrize(
    "frame",
    [{"a": []}, {"a": [1.5]}, {"a": [np.nan] * 3, "choice": [1, 1, 1]}, {"": ["x", "y"], "<b>": [0, 1], "%": [1, 2]}],
)
def test_a_table_that_holds_no_choices_is_still_opened(trips, frame):
    survey = trips.survey(pd.DataFrame(frame))
    setup = guess_setup(survey)
    assert not setup.data.choice or open_questions(survey, setup)


def test_corrections_guess_again_what_depends_on_them(trips):
    survey, setup, _ = trips.settle(trips.wide(choice=trips.named(), stated=trips.named((1, 2, 3))))
    changed = with_choice(survey, setup.with_data(keep="income > 30"), "stated")
    assert [each.code for each in changed.alternatives.values()] == [1, 2, 3]
    assert (changed.data.keep, "choice" in changed.data.traits, "stated" in changed.data.traits) == (
        "income > 30",
        True,
        False,
    )
    survey, setup, _ = trips.settle(trips.long())
    wide = with_layout(survey, setup, long=False)
    assert not wide.data.is_long
    assert with_layout(survey, wide, long=True).essence() == setup.essence()


def test_joined_columns_get_roles_and_the_rest_stays(trips):
    frame = trips.wide(choice=trips.named())
    _, setup, _ = trips.settle(frame)
    more = {"wait_bus": trips.time[1] / 4, "wait_rail": trips.time[0] / 4, "age": trips.income + 1}
    joined = with_new_columns(trips.survey(frame.assign(**more)), setup.with_data(traits=()), more)
    assert joined.alternatives["bus"].attributes == {"time": "time_bus", "cost": "cost_bus", "wait": "wait_bus"}
    assert joined.data.traits == ("age",)


def test_a_joined_level_of_service_table_names_bare_codes(trips):
    frame = trips.wide(choice=trips.named((3, 1, 2)))
    _, setup, _ = trips.settle(frame[["income", "choice"]])
    survey = trips.survey(frame)
    joined = with_new_columns(survey, setup, frame.columns[:6])
    (question,) = open_questions(survey, joined)
    assert {name: each.code for name, each in question.answered(joined).alternatives.items()} == {
        "rail": 1,
        "car": 2,
        "bus": 3,
    }


def test_a_common_negative_code_is_never_taken_for_an_alternative(trips):
    choice = np.where(np.arange(600) % 8 == 0, -1, trips.chosen)
    _, setup, asked = trips.settle(trips.wide(choice=choice, idcase=np.arange(600))[["income", "choice", "idcase"]])
    assert (asked, setup.data.keep, setup.data.traits) == (
        ["What does -1 in choice mean?"],
        "choice != -1",
        ("income",),
    )


def test_a_word_that_only_starts_like_a_mode_is_a_trait(trips):
    traits = dict.fromkeys(("cars", "rails", "business", "career"), trips.person % 4)
    _, setup, _ = trips.settle(trips.wide(choice=trips.named(), **traits))
    assert setup.attribute_names == ("time", "cost")
    assert set(traits) <= set(setup.data.traits)


@pytest.mark.parametrize("answers", [(1, 2, 3, 4), ("never", "seldom", "often")])
def test_a_grid_of_survey_questions_is_not_taken_for_attributes(trips, answers):
    grid = {f"q{q}_{item}": trips.rng.choice(answers, 100)[trips.person - 1] for q in range(40) for item in range(1, 6)}
    _, setup, _ = trips.settle(trips.wide(mode=trips.chosen + 1, **grid))
    assert (setup.data.choice, setup.attribute_names) == ("mode", ("time", "cost"))


@pytest.mark.parametrize(("dropped", "situation"), [("task", ("case",)), ("case", ("id", "task"))])
def test_long_data_in_which_many_chose_none_of_the_rows(trips, dropped, situation):
    long = trips.long()
    long.loc[long.case % 4 == 0, "choice"] = 0
    data = trips.settle(long.drop(columns=dropped))[1].data
    assert (data.choice, data.situation, data.alternative) == ("choice", situation, "alt")


def test_a_panel_with_a_rare_yes_is_not_long(trips):
    rare = (trips.task == 1 + trips.person % 8).astype(int)
    _, setup, asked = trips.settle(trips.wide(keys=(0, 1), id=trips.person, task=trips.task, choice=rare))
    assert (setup.data.is_long, asked[0]) == (False, LAYOUT)


def test_a_rare_yes_that_some_give_twice_and_a_rare_trait_raise_no_doubt_about_the_layout(trips):
    rare = (trips.rng.random(600) < 0.1).astype(int)
    binary = trips.wide(keys=(), id=trips.person, task=trips.task, choice=rare)
    once = trips.wide(id=trips.person, task=trips.task, q7=trips.named(), late=trips.task == 1 + trips.person % 8)
    for frame in (binary, once):
        _, setup, asked = trips.settle(frame)
        assert not setup.data.is_long and LAYOUT not in asked


@pytest.mark.parametrize(
    ("share", "names", "dropped", "situation"),
    [
        (0.6, {}, [], {"case"}),
        (0.9, {}, ["case"], {"id", "task"}),
        (0.2, {"alt": "q1"}, [], {"case"}),
        (0.2, {"alt": "q1", "choice": "q9", "task": "q0"}, ["case"], {"id", "q0"}),
        (0.2, {}, ["alt"], {"case"}),
    ],
)
def test_long_data_that_could_pass_for_wide_is_asked_about(trips, share, names, dropped, situation):
    long, declined = trips.long(), trips.rng.random(600) < share
    long.loc[declined[long.case - 1], "choice"] = 0
    survey = trips.survey(long.drop(columns=dropped).rename(columns=names))
    guess = guess_setup(survey)
    (question,) = open_questions(survey, guess)
    assert question.text == LAYOUT and f"{1 - declined.mean():.0%}" in question.evidence
    setup, wide = question.answered(guess), question.answered(guess, 1)
    for each in (setup, with_layout(survey, wide, True)):
        assert (set(each.data.situation), each.attribute_names) == (situation, ("time", "cost"))
        assert len(prepared(survey, each)) == (~declined).sum()
    assert not wide.data.is_long
    assert LAYOUT not in [asked.text for each in (setup, wide) for asked in open_questions(survey, each)]


def test_a_repeated_choice_may_say_none(trips):
    long, said = trips.long(), np.where(np.arange(600) % 4, trips.named(), "none")
    survey, setup, _ = trips.settle(long.assign(choice=said[long.case - 1]))
    assert (setup.data.situation, len(prepared(survey, setup))) == (("case",), 450)


def test_the_c_of_an_option_is_no_cost():
    kinds = {"time_c": "time", "c_time": "time", "seats_c": None, "c": "cost", "t1": "time"}
    assert {name: kind_of(name) for name in kinds} == kinds


def test_the_time_to_charge_a_car_is_no_cost():
    kinds = {"charge_time": "time", "TollTime": "time", "waiting charge": "cost", "time cost": "cost"}
    assert {name: kind_of(name) for name in kinds} == kinds


VEHICLES = ("Small petrol car", "Small battery electric hatchback", "Large plug-in hybrid SUV (7 seats)")


@pytest.mark.parametrize(("joint", "is_named"), [(" ", True), (" - ", True), (": ", False)])
def test_alternatives_may_have_names_of_many_words(trips, joint, is_named):
    choice = trips.named(VEHICLES) if is_named else trips.chosen + 1
    survey, setup, _ = trips.settle(trips.wide(f"{{}}{joint}wait", f"{{}}{joint}price", VEHICLES, choice=choice))
    assert len(setup.alternatives) == 3 and list(setup.attribute_names) == ["wait", "price"]
    assert_recovered(trips, survey, setup)


def test_costs_in_thousands_and_by_the_mile_keep_their_own_units(trips):
    frame = trips.wide("{} price (£000)", "{} fuel cost (p/mile)", choice=trips.named())
    setup = guess_setup(trips.survey(frame))
    units = {name: setup.note(name).unit for name in setup.attribute_names}
    assert units == {"price": "£000", "fuel_cost_p_mile": "p/mile"}


def test_questions_on_one_scale_share_one_search(trips, monkeypatch):
    answers = {f"Why not, {at} - other": trips.rng.choice(["Agree", "Disagree", "Other"], 600) for at in range(40)}
    searches = Mock(wraps=Grouper)
    monkeypatch.setattr("core.data.guess.wide.Grouper", searches)
    setup = guess_setup(trips.survey(trips.wide(choice=trips.named(), **answers)))
    assert (setup.data.choice, len(setup.alternatives)) == ("choice", 3)
    assert searches.call_count < 10


@pytest.mark.parametrize("name", ["Pick-up wait", "pickup_wait", "PickUpWait"])
def test_a_pick_up_is_not_what_was_picked(trips, name):
    others = {f"{name} {at}": trips.rng.integers(1, 4, 600) for at in range(6)}
    frame = trips.wide("time_{}", "cost_{}", ("1", "2", "3"), **others, vehicle=trips.chosen + 1)
    assert guess_setup(trips.survey(frame)).data.choice == "vehicle"
