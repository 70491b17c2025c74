import numpy as np
import pandas as pd
import pytest

from core.data.files import load_survey
from core.data.guess import guess_setup
from core.data.prepare import prepared
from core.data.survey import Survey
from core.results import InputError, Progress
from core.spec import Alternative, Data, Setup
from core.spec.file import read_spec
from core.spec.terms import first_model
from core.study.fitting import estimate
from core.study.study import Study


def first_for(survey, setup):
    data = prepared(survey, setup)
    return first_model(setup, data.alternatives, survey.columns, data)


@pytest.mark.parametrize(
    ("reference", "constants", "coefficients"),
    [
        ("swissmetro-mnl", 2, {"b_time", "b_cost"}),
        ("mtc-mnl", 5, {"b_tottime", "b_totcost"}),
        ("lpmc-mnl", 3, {"b_time", "b_cost"}),
        ("travelmode-mnl", 3, {"b_invc", "b_invt"}),
        ("mode-probit", 3, {"b_time", "b_cost"}),
        ("modecanada-paired", 2, {"b_cost", "b_ivt", "b_ovt"}),
        ("electricity-mixed", 0, {"b_pf", "b_seas"}),
        ("swiss-route-latent-class", 0, {"b_time", "b_cost"}),
    ],
)
def test_the_first_model_of_a_real_survey_estimates(shared, reference, constants, coefficients):
    given = read_spec(shared / "reference" / f"{reference}.toml").setup.data
    survey = load_survey(given)
    setup = guess_setup(survey).with_data(unconfirmed=(), keep=given.keep)
    model = first_for(survey, setup)
    assert sum(name.startswith("asc_") for name in model.parameters) == constants
    assert coefficients <= model.parameters.keys()
    assert "b_ivtt" not in model.parameters
    fit = estimate(Study(survey, setup, {"first": model}), "first", Progress()).model.fit
    assert fit.converged
    assert not [problem for problem in fit.problems if problem.severity == "error"]


def test_what_cannot_be_estimated_is_left_out():
    random, modes = np.random.default_rng(1), ("car", "bus", "boat")
    columns = {"choice": random.choice([0, 1], 200, p=[0.3, 0.7]), "distance": random.random(200)}
    for at, mode in enumerate(modes):
        ride = random.random(200)
        blank = np.where(np.arange(200) % 10 == 7, np.nan, random.random(200))
        own = {"ride": ride, "twice": 2 * ride, "fixed": np.full(200, at), "blank": blank}
        own["seat"] = random.choice([1, 2, 3], 200, p=[0.2, 0.6, 0.2])
        columns |= {f"{name}_{mode}": values for name, values in own.items()}
    alternatives = {
        mode: Alternative(code=at, attributes={"far": "distance"} | {name: f"{name}_{mode}" for name in own})
        for at, mode in enumerate(modes)
    }
    setup = Setup(data=Data(choice="choice", categorical=("seat",)), alternatives=alternatives)
    model = first_for(Survey(pd.DataFrame(columns)), setup)
    assert [name for name in model.parameters if "fixed" not in name] == ["asc_car", "b_ride", "b_seat_1", "b_seat_3"]


def test_a_price_with_one_blank_stays_and_the_doctor_offers_repairs():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"choice": random.choice([0.0, 1.0], 200), "a": random.random(200), "b": random.random(200)})
    frame.loc[7, "a"] = np.nan
    alternatives = {
        name: Alternative(code=at, attributes={"price": "ab"[at]}) for at, name in enumerate(("car", "bus"))
    }
    survey, setup = Survey(frame), Setup(data=Data(choice="choice"), alternatives=alternatives)
    model = first_for(survey, setup)
    assert "b_price" in model.parameters
    with pytest.raises(InputError, match="a is blank in") as refusal:
        estimate(Study(survey, setup, {"first": model}), "first", Progress())
    assert refusal.value.problems[0].repairs


def test_zones_and_unlabelled_options_get_one_utility():
    setup = Setup(alternatives={"*": Alternative(attributes={"time": "time"})})
    for alternatives in (["route 1", "route 2"], [f"{chr(97 + n % 26)}town{n}" for n in range(500)]):
        assert first_model(setup, alternatives).utilities == {"*": "b_time * time"}
    assert first_model(setup, ["car", "bus"]).utilities == {"car": "b_time * time", "bus": "asc_bus + b_time * time"}
