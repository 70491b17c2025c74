import pytest

from core.spec import Alternative, Setup, Spec, repairs
from core.spec.terms.wording import said

WIDE = Setup(alternatives={mode: Alternative(attributes={"time_min": f"{mode}_t"}) for mode in ("car", "bus")})
SETUP = WIDE.with_note("hh inc", label="Income").with_note("q7", label="Sex")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hh inc", "Income"),
        ("my weight", "my weight"),
        ("w * 2", "w * 2"),
        ("not missing(`hh inc`)", "Income is not blank"),
        ('q7 == "f" and (missing(`hh inc`) or age < 18)', "Sex is f and (Income is blank or age is under 18)"),
        ("not q7 in (1, 2)", "not (Sex is 1 or 2)"),
    ],
)
def test_a_name_or_a_condition_is_said_with_labels(text, expected):
    assert said(text, SETUP) == expected


@pytest.mark.parametrize(
    ("car", "bus", "expected"),
    [
        ("Car travel time", "Bus travel time", "Travel time"),
        ("Time", "Time", "Time"),
        ("Driving time", "Bus time", "time_min"),
        ("Car time", "", "time_min"),
        ("Car (min)", "Bus (min)", "time_min"),
    ],
)
def test_an_attribute_has_the_label_that_its_columns_agree_on(car, bus, expected):
    setup = WIDE.with_note("car_t", label=car).with_note("bus_t", label=bus)
    assert setup.label("time_min") == expected
    assert setup.with_note("time_min", label="Its own").label("time_min") == "Its own"


def test_an_attribute_takes_no_label_that_would_confuse_it_with_another_variable():
    aged = WIDE.with_note("car_t", label="Car age").with_note("bus_t", label="Bus age")
    assert aged.with_data(traits=("age",)).label("time_min") == "time_min"
    walk = {"walk": Alternative(attributes={"on_foot": "walk_t"})}
    setup = WIDE.but(alternatives=WIDE.alternatives | walk).with_note("car_t", "bus_t", label="Time")
    assert [setup.with_note("walk_t", label="Walk time").label(x) for x in ("time_min", "on_foot")] == [
        "time_min",
        "on_foot",
    ]


def test_the_mark_of_filled_blanks_is_called_after_its_column():
    filled = repairs.fill(Spec(setup=SETUP), "hh inc", 40).setup
    assert filled.label("hh inc_unknown") == "Income unknown"
    assert SETUP.label("hh inc_unknown") == "hh inc_unknown"  # a column of the file
