"""surveys.py KIND SIZE MODEL: write a large simulated survey as CSV, its model file, and print the truth."""

import json
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import tomli_w
from pyarrow import csv

MODES = ("walk", "cycle", "bus", "car")


def wide(rows, random):
    """30 columns and 30 parameters: six attributes a mode, five traits and the choice."""
    attributes = ("time", "cost", "access", "delay", "crowding", "comfort")
    traits = ("age", "income", "cars", "children", "licence")
    table = {f"{mode}_{name}": random.uniform(0, 4, rows).round(2) for mode in MODES for name in attributes}
    table |= {name: random.integers(0, 4, rows) for name in traits}
    terms = {}
    for mode in MODES:
        terms[mode] = {f"b_{name}_{mode}": f"{mode}_{name}" for name in attributes[:2]}
        terms[mode] |= {f"b_{name}": f"{mode}_{name}" for name in attributes[2:]}
        if mode != MODES[0]:
            terms[mode] |= {f"asc_{mode}": "1"} | {f"b_{name}_{mode}": name for name in traits}
    truth = {name: random.uniform(-0.5, 0.1) for utility in terms.values() for name in utility}
    return table, _wide_model(table, terms, truth, random), truth


def panel(people, random, tasks=10, draws=500):
    """Three options whose five attributes all have normal coefficients."""
    means = {"time": -0.8, "cost": -0.6, "wait": -0.4, "changes": -0.3, "comfort": 0.5}
    options, spread, rows = ("first", "second", "third"), 0.4, people * tasks
    table = {"person": np.arange(people).repeat(tasks)}
    table |= {f"{option}_{name}": random.uniform(0, 4, rows).round(2) for option in options for name in means}
    terms = {option: {f"b_{name}": f"{option}_{name}" for name in means} for option in options}
    truth = {f"b_{name}": mean for name, mean in means.items()}
    tastes = {name: random.normal(mean, spread, people).repeat(tasks) for name, mean in truth.items()}
    model = _wide_model(table, terms, tastes, random)
    model["data"]["person"] = "person"
    model |= {"model": {"draws": draws}, "parameters": {name: {"distribution": "normal"} for name in truth}}
    return table, model, truth | {f"{name}_sd": spread for name in truth}


def zones(trips, random, count=500):
    """A long table of destinations, a row for each trip and zone."""
    truth = {"b_time": -0.08, "b_cost": -0.3, "b_size": 0.9}
    places = random.uniform(0, 40, (count, 2))
    distance = np.linalg.norm(places[:, None] - places, axis=2)[random.integers(count, size=trips)]
    time = (5 + 2 * distance * random.uniform(0.7, 1.3, distance.shape)).round(1)
    cost = (0.15 * distance + random.uniform(0, 3, count)).round(2)
    jobs = np.ceil(random.lognormal(7, 1, count))
    utility = truth["b_time"] * time + truth["b_cost"] * cost + truth["b_size"] * np.log(jobs)
    trip, zone = np.indices(distance.shape)
    chosen = (zone == _choose(utility, random)[:, None]).astype(np.int8)
    table = {"trip": trip, "zone": zone + 1, "chosen": chosen, "time": time, "cost": cost, "jobs": jobs[zone]}
    model = {
        "data": {"situation": "trip", "alternative": "zone", "choice": "chosen"},
        "alternatives": {"*": {"utility": "b_time * time + b_cost * cost + b_size * log(jobs)"}},
        "parameters": {name: {} for name in truth},
    }
    return {name: column.ravel() for name, column in table.items()}, model, truth


def _wide_model(table, terms, values, random):
    """Add the choices to the table, and give the model file that describes them."""
    utilities = [sum(values[b] * table.get(column, 1) for b, column in each.items()) for each in terms.values()]
    table["choice"] = np.array(list(terms))[_choose(np.column_stack(utilities), random)]
    return {
        "data": {"choice": "choice"},
        "alternatives": {
            name: {"utility": " + ".join(f"{b} * {column}" for b, column in each.items())}
            for name, each in terms.items()
        },
        "parameters": {name: {} for name in values},
    }


def _choose(utilities, random):
    return np.argmax(utilities + random.gumbel(size=utilities.shape), axis=1)


def write(kind, size, model_file):
    table, model, truth = {"wide": wide, "panel": panel, "zones": zones}[kind](size, np.random.default_rng(1))
    data_file = model_file.with_suffix(".csv")
    csv.write_csv(pa.table(table), data_file)
    model["data"]["file"] = data_file.name
    model_file.write_text(tomli_w.dumps(model))
    print(json.dumps(truth))


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
