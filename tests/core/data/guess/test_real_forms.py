"""From a table as people hold it to the first model, which must be the one that a clean table gives."""

import numpy as np
import pandas as pd
import pytest

from core.data.guess import guess_setup, open_questions, with_new_columns
from core.results import InputError, Progress
from core.spec.terms import first_model
from core.study.fitting import estimate
from core.study.study import Study

WHICH = "Which column records the choice?"
MODES = ("bus", "rail", "car")


@pytest.fixture
def fit(trips):
    """Each estimate of the first model, with every suggested answer taken, and the questions."""

    def fit(frame, **labels):
        survey, setup, asked = trips.settle(frame, **labels)
        data = Study(survey, setup).choices()
        study = Study(survey, setup, {"first": first_model(setup, data.alternatives, survey.columns, data)})
        found = estimate(study, "first", Progress()).model.reported
        return dict(zip(found.names, found.values.tolist(), strict=True)), asked

    return fit


@pytest.mark.parametrize("void", [np.nan, "Not applicable"])
def test_a_fare_that_one_mode_never_has(trips, fit, void):
    frame = trips.wide(choice=trips.named())
    assert fit(frame.assign(cost_car=void))[0] == pytest.approx(fit(frame.assign(cost_car=0))[0])


def test_blank_attributes_of_one_alternative_in_long_data(trips, fit):
    frame = trips.long()
    blank, zero = (frame.assign(cost=frame.cost.where(frame.alt != "car", each)) for each in (np.nan, 0))
    assert fit(blank)[0] == pytest.approx(fit(zero)[0])


def test_a_cost_with_many_blanks_or_an_unread_amount_is_not_dropped_in_silence(trips, fit):
    frame = trips.wide(choice=trips.named())
    with pytest.raises(InputError, match="cost_bus is blank"):
        fit(frame.assign(cost_bus=frame.cost_bus.where(frame.index % 5 > 0)))
    with pytest.raises(InputError, match="way_bus is used as a number, but holds “10 km”"):
        fit(frame.assign(**{f"way_{mode}": [f"{each} km" for each in trips.time[j]] for j, mode in enumerate(MODES)}))


def test_no_is_one_category_among_others(trips, fit):
    wifi = {f"wifi_{mode}": trips.rng.choice(["No", "Slow", "Fast"], 600, p=[0.6, 0.2, 0.2]) for mode in MODES}
    wifi["wifi_car"] = 0  # as a column of nothing but No is read
    estimates, asked = fit(trips.wide(choice=trips.named(), **wifi))
    assert not asked
    assert {name for name in estimates if "wifi" in name} == {"b_wifi_fast", "b_wifi_slow"}


@pytest.mark.parametrize("name", ["choice", "Q7"])
def test_the_usual_mode_is_not_taken_for_the_choice(trips, name):
    frame = trips.wide(usual_mode=trips.rng.choice(MODES, 600), **{name: trips.chosen + 1})
    _, setup, asked = trips.settle(frame)
    assert (asked[0], setup.data.choice) == (WHICH, name)


def test_a_response_id_is_no_choice(trips):
    frame = trips.wide(ResponseId=[f"R_{each}" for each in trips.person], Q5=trips.chosen + 1)
    setup = trips.settle(frame)[1]
    assert (setup.data.choice, setup.data.person) == ("Q5", ("ResponseId",))


def test_columns_named_only_by_their_mode_mark_the_choice(trips, fit):
    marked = fit(trips.wide(**{mode: trips.chosen == j for j, mode in enumerate(MODES)}))
    assert marked == (pytest.approx(fit(trips.wide(choice=trips.named()))[0]), [])


def test_columns_that_mark_the_usual_mode_are_not_taken_for_the_choice(trips):
    drives = trips.rng.integers(0, 2, 600)
    _, setup, asked = trips.settle(trips.wide(car=drives, bus=1 - drives, Q7=trips.chosen + 1))
    assert (asked[0], setup.data.choice) == (WHICH, "Q7")


def test_constants_named_by_their_mode_leave_a_table_long(trips):
    frame = trips.long().rename(columns={"choice": "taken"})
    setup = guess_setup(trips.survey(frame.drop(columns="alt").join(pd.get_dummies(frame.alt) * 1)))
    assert (setup.data.is_long, setup.data.choice) == (True, "taken")


def test_times_and_fares_in_words_give_the_model_of_their_numbers(trips, fit):
    frame = trips.wide(choice=trips.named()).assign(cost_car=0)
    words = {f"time_{mode}": [f"{each} min" for each in frame[f"time_{mode}"]] for mode in MODES}
    assert fit(frame.assign(cost_car="Free", **words)) == (pytest.approx(fit(frame)[0]), [])


@pytest.mark.parametrize("code", [0, 999])
def test_a_time_in_words_may_mean_not_available(trips, code):
    frame = trips.wide(choice=trips.named())
    times = frame.time_bus.where((frame.choice == "bus") | (frame.index % 2 == 0), code)
    setup = trips.settle(frame.assign(time_bus=[f"{each} min" for each in times]))[1]
    assert setup.alternatives["bus"].available == f'time_bus != "{code} min"'


def test_alternatives_may_be_named_like_durations(trips, fit):
    stays = dict(zip(MODES, ("1h", "2h", "4h"), strict=True))
    frame = trips.long()
    assert sorted(fit(frame.assign(alt=frame.alt.map(stays)))[0].values()) == pytest.approx(
        sorted(fit(frame)[0].values())
    )


@pytest.mark.parametrize(
    ("name", "bus", "rail"),
    [
        ("stay", ["1 hour", "2 hours"], ["2 hours", "4 hours", "All day"]),
        ("delay", ["5 min", "20 min"], ["None", "5 min", "10 min"]),
        ("staff", ["1:10", "1:20", "1:30"], ["1:10", "1:40"]),
    ],
)
def test_categories_that_look_like_durations_all_have_a_coefficient(trips, fit, name, bus, rail):
    levels = {f"{name}_bus": trips.rng.choice(bus, 600), f"{name}_rail": trips.rng.choice(rail, 600)}
    estimates = fit(trips.wide(choice=trips.named(), **levels))[0]
    assert sum(name in each for each in estimates) == len({*bus, *rail}) - 1


def test_a_join_gives_renamed_alternatives_their_own_attributes(trips):
    frame = trips.long()
    setup = guess_setup(trips.survey(frame))
    setup = setup.but(alternatives={name.upper(): each for name, each in setup.alternatives.items()})
    first, *others = setup.alternatives
    joined = trips.survey(frame.assign(wait=(frame.time % 7).where(frame.alt != first.lower())))
    alternatives = with_new_columns(joined, setup, ["wait"]).alternatives
    assert [name for name, each in alternatives.items() if each.attributes.get("wait") == "wait"] == others


def test_modes_that_columns_know_by_a_letter_have_constants(trips, fit):
    lettered = fit(trips.wide(keys="BRC", choice=trips.named()))[0]
    assert sorted(lettered.values()) == pytest.approx(sorted(fit(trips.wide(choice=trips.named()))[0].values()))


def test_labels_give_units_and_headings(trips):
    frame = trips.wide(choice=trips.named()).rename(columns={"cost_car": "fuel"})
    labels = {"fuel": "Car fuel (£)", "cost_bus": "cost_bus (£)", "cost_rail": "Fare [£]"}
    setup = guess_setup(trips.survey(frame, column_labels=labels))
    assert (setup.note("cost").unit, setup.alternatives["car"].attributes["fuel"]) == ("£", "fuel")
    assert (setup.label("cost_bus"), setup.note("cost_bus").unit) == ("cost_bus", "£")


def test_a_row_with_several_choices_is_explained(trips):
    frame = trips.wide(choice=trips.named()).drop(columns="income")
    tasks = [frame[task::2].reset_index(drop=True).add_suffix(f"_{task + 1}") for task in range(2)]
    survey = trips.survey(pd.concat(tasks, axis=1))
    (question,) = open_questions(survey, guess_setup(survey))
    assert "each needs a row of its own" in question.evidence
