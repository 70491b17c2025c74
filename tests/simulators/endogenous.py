"""Simulates the data of two examples: python -m tests.simulators.endogenous"""

import numpy as np
import pandas as pd

from resources.examples import FOLDER
from tests.core.endogenous import equilibrium

NEIGHBOURS = {"asc_cycle": -1.6, "asc_bus": 0.1, "b_time": -0.06, "b_cost": -0.3, "b_lanes": 0.012, "b_influence": 1.5}
FARES = {"asc_train": 0.6, "asc_air": 0.2, "b_time": -0.012, "b_cost": -0.04}


def neighbours(zones=90, seed=3):
    """Commuters who lean towards what they expect the others in their zone to do."""
    random, modes, truth = np.random.default_rng(seed), ("cycle", "bus", "car"), NEIGHBOURS
    zone = np.repeat(np.arange(zones), random.integers(12, 32, zones))
    size = len(zone)
    distance = random.uniform(2, 7, zones)[zone] * random.lognormal(0, 0.3, size)
    frame = pd.DataFrame(
        {
            "id": np.arange(size) + 1,
            "zone": [f"Z{each + 1:02}" for each in zone],
            "cycle_time": np.round(4 * distance + random.uniform(0, 6, size)),
            "bus_time": np.round(2.5 * distance + random.uniform(3, 22, zones)[zone] + random.uniform(0, 10, size)),
            "car_time": np.round(1.8 * distance + random.uniform(3, 14, size)),
            "bus_cost": np.round(1.2 + 0.1 * distance + random.choice([0, 0.5, 1], size), 1),
            "car_cost": np.round(0.2 * distance + random.uniform(0, 5, zones)[zone] + random.uniform(0, 3, size), 1),
            "cycle_lanes": random.integers(0, 90, zones)[zone],
            "has_car": (random.random(size) < 0.85).astype(int),
        }
    )
    scores = np.array(
        [
            truth.get(f"asc_{mode}", 0)
            + truth["b_time"] * frame[f"{mode}_time"]
            + truth["b_cost"] * frame.get(f"{mode}_cost", 0)
            + truth["b_lanes"] * frame.cycle_lanes * (mode == "cycle")
            for mode in modes
        ]
    )
    offered = frame.assign(av_cycle=1, av_bus=1, av_car=frame.has_car)
    scores += truth["b_influence"] * equilibrium(offered, scores, truth["b_influence"], modes)
    scores[2, frame.has_car == 0] = -np.inf
    return frame.assign(choice=np.array(modes)[(scores + random.gumbel(size=scores.shape)).argmax(axis=0)])


def fares(size=2000, seed=3):
    """Operators charge more for their better services, and the survey did not record which those are."""
    random, truth = np.random.default_rng(seed), FARES
    distance, frame, scores = random.uniform(200, 600, size), pd.DataFrame({"trip": np.arange(size) + 1}), {}
    for mode, (pace, wait, base) in {"coach": (0.6, 20, 30), "train": (0.4, 25, 50), "air": (0.08, 120, 65)}.items():
        time, charge = np.round(wait + pace * distance * random.lognormal(0, 0.2, size)), random.integers(0, 36, size)
        quality = random.normal(size=size)
        fare = np.maximum(np.round(base + charge + 9 * quality), 5)
        frame[[f"{mode}_time", f"{mode}_fare", f"{mode}_charge"]] = np.column_stack([time, fare, charge])
        utility = truth.get(f"asc_{mode}", 0) + truth["b_time"] * time + truth["b_cost"] * fare
        scores[mode] = utility + 0.6 * quality + random.gumbel(size=size)
    return frame.assign(choice=pd.DataFrame(scores).idxmax(axis=1))


DATA = {"neighbours": neighbours, "fares": fares}

if __name__ == "__main__":
    for name, simulate in DATA.items():
        simulate().to_csv(FOLDER / f"{name}-simulated.csv", index=False, float_format="%g")
