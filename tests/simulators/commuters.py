"""A made-up commuter survey whose truth is known. It shares no code with the likelihoods that it tests.

Write the shipped example again with
`python -m tests.simulators.commuters resources/examples/commuters-simulated.csv`.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import RandomState  # its streams never change, so every numpy gives the same survey

MODES = ("walk", "cycle", "bus", "car")

# Per minute, pound and year. Names are those that a model file would report.
TRUTH = {
    "asc_walk": 1.2,
    "asc_cycle": 0.0,
    "asc_bus": 1.0,
    "b_time_walk": -0.05,
    "b_time_cycle": -0.09,
    "b_time": -2.9,  # on the bus and in the car, a person's coefficient is -exp(b_time + b_time_sd z)
    "b_time_sd": 0.6,
    "b_wait": -0.22,
    "b_cost": -0.35,
    "b_rain": -1.1,  # on walking and cycling
    "b_woman_cycle": -0.7,
    "b_rural_car": 0.9,
    "keen_cyclist_sd": 1.3,  # a normal error component, drawn once a person
}


class Bend(NamedTuple):
    """Beyond the threshold, each further unit of the column adds `change` to the alternative's utility."""

    alternative: str
    column: str
    threshold: float
    change: float


BENDS = {
    "b_long_walk": Bend("walk", "walk_time", 30, -0.12),
    "b_long_wait": Bend("bus", "bus_wait", 10, 0.2),  # people time their arrival for a rare bus
    "b_older_cycle": Bend("cycle", "age", 50, -0.17),
}


def commuters(people: int = 1200, tasks: int = 6, seed: int = 1) -> pd.DataFrame:
    """A wide table with a row per choice. The cells of an unavailable mode are blank."""
    random = RandomState(seed)
    survey = _people(people, random).merge(pd.DataFrame({"task": np.arange(1, tasks + 1)}), how="cross")
    survey = survey.assign(**_journeys(survey["distance"].to_numpy(), random))
    tastes = random.standard_normal((2, people)).repeat(tasks, axis=1)
    utilities = _utilities(survey, tastes) + random.gumbel(size=(len(survey), len(MODES)))
    for mode in MODES:
        survey[f"{mode}_available"] = available = survey.pop(f"has_{mode}").astype(int)
        utilities[mode] = utilities[mode].where(available == 1, -np.inf)
        for column in survey.filter(regex=f"^{mode}_(time|wait|cost)$"):
            survey[column] = survey[column].where(available == 1)
    return survey.assign(choice=utilities.idxmax(axis=1))


def _people(count: int, random: RandomState) -> pd.DataFrame:
    area = random.choice(3, count, p=[0.35, 0.45, 0.2])
    age = np.round(18 + 52 * random.beta(1.6, 1.8, count))
    student = (age < 27) & (random.random(count) < 0.5)
    part_time = random.random(count) < 0.25
    usual_income = np.where(student, 20, np.where(part_time, 32, 46))
    income = np.round(usual_income * random.lognormal(0, 0.4, count))
    distance = np.array([2.4, 4.2, 8.0])[area] * random.lognormal(0, 0.6, count)
    distance = np.round(np.clip(distance, 0.6, 30), 1)
    has_car = random.random(count) < np.array([0.45, 0.68, 0.85])[area] + income / 400
    has_bus = (random.random(count) < np.array([1, 0.97, 0.75])[area]) | ~has_car
    has_cycle = (random.random(count) < 0.65) & (distance <= 15)
    has_walk = distance <= 5
    # As in a real survey, nobody is asked to choose from one mode: such people are offered a bus and a lift.
    captive = np.sum([has_walk, has_cycle, has_bus, has_car], axis=0) < 2
    return pd.DataFrame(
        {
            "person": np.arange(1, count + 1),
            "age": age,
            "gender": random.choice(["Woman", "Man"], count),
            "income": income,
            "employment": np.where(student, "Student", np.where(part_time, "Part time", "Full time")),
            "area": np.array(["City", "Suburb", "Rural"])[area],
            "distance": distance,
            "has_walk": has_walk,
            "has_cycle": has_cycle,
            "has_bus": has_bus | captive,
            "has_car": has_car | captive,
        }
    )


def _journeys(distance: np.ndarray, random: RandomState) -> dict[str, np.ndarray]:
    """Each task varies the times and costs around those of the person's own commute."""
    count = len(distance)

    def minutes(at_the_ends: float, km_per_hour: float, spread: float) -> np.ndarray:
        usual = at_the_ends + 60 * distance / km_per_hour
        return np.round(usual * random.uniform(1 - spread, 1 + spread, count))

    fare = (1.2 + 0.12 * distance) * random.uniform(0.5, 1.6, count)
    parking = random.choice([0, 1, 2, 4, 6], count)
    return {
        "weather": random.choice(["Dry", "Rain"], count, p=[0.7, 0.3]),
        "walk_time": minutes(0, 4.8, 0.15),
        "cycle_time": minutes(3, 15, 0.25),
        "bus_time": minutes(7, 20, 0.4),
        "bus_wait": random.randint(2, 21, count),
        "bus_cost": np.round(fare, 1),
        "car_time": minutes(5, 30, 0.45),
        "car_cost": np.round(0.18 * distance + parking, 1),
    }


def _utilities(survey: pd.DataFrame, tastes: np.ndarray) -> pd.DataFrame:
    b = TRUTH
    b_time = -np.exp(b["b_time"] + b["b_time_sd"] * tastes[0])
    rain = b["b_rain"] * (survey["weather"] == "Rain")
    cyclist = b["b_woman_cycle"] * (survey["gender"] == "Woman") + b["keen_cyclist_sd"] * tastes[1]
    wait = b["b_wait"] * survey["bus_wait"]
    rural = b["b_rural_car"] * (survey["area"] == "Rural")
    utilities = pd.DataFrame(
        {
            "walk": b["asc_walk"] + b["b_time_walk"] * survey["walk_time"] + rain,
            "cycle": b["asc_cycle"] + b["b_time_cycle"] * survey["cycle_time"] + rain + cyclist,
            "bus": b["asc_bus"] + b_time * survey["bus_time"] + b["b_cost"] * survey["bus_cost"] + wait,
            "car": b_time * survey["car_time"] + b["b_cost"] * survey["car_cost"] + rural,
        }
    )
    for bend in BENDS.values():
        utilities[bend.alternative] += bend.change * np.maximum(survey[bend.column] - bend.threshold, 0)
    return utilities


def as_csv(survey: pd.DataFrame) -> str:
    return survey.to_csv(index=False, float_format="%g", lineterminator="\n")


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(as_csv(commuters()), encoding="utf-8", newline="\n")
