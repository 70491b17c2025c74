"""Variational Bayes: `python -m tests.benchmarks.bayes timing`, or `coverage [SURVEYS]` on simulated surveys."""

import json
import sys
import time
from typing import NamedTuple

import numpy as np

from core import models
from core.results import Progress
from core.study.opening import open_model_file
from tests.benchmarks.measuring import REFERENCES, print_table
from tests.core import kit
from tests.core.models.families import LOGNORMAL, NORMAL

TIMED = ("swissmetro-mnl", "lpmc-mnl", "swissmetro-panel", "electricity-mixed", "electricity-correlated")


class Case(NamedTuple):
    people: int
    tasks: int
    spreads: tuple[float, ...] = ()  # of time and cost
    law: str = NORMAL
    correlation: float | None = None
    weighted: bool = False
    nest: float | None = None
    strength: float = 1  # multiplies every coefficient


CASES = {
    "Logit, 30 choices": Case(30, 1),
    "Logit, 500 choices": Case(500, 1),
    "Logit, 200 choices, effects 4 times as strong": Case(200, 1, strength=4),
    "Logit, 300 choices with survey weights": Case(300, 1, weighted=True),
    "Nested logit, 300 choices": Case(300, 1, nest=0.6),
    "Mixed, 25 people × 4": Case(25, 4, (0.6, 0.4)),
    "Mixed, 50 people × 8": Case(50, 8, (0.6, 0.4)),
    "Mixed, 300 people × 8": Case(300, 8, (0.6, 0.4)),
    "Mixed, 100 people × 6, effects 3 times as strong": Case(100, 6, (1.8, 1.2), strength=3),
    "Mixed, spreads of 0.1 and 0, 100 people × 6": Case(100, 6, (0.1, 0.0)),
    "Lognormal, 60 people × 6": Case(60, 6, (0.6, 0.4), LOGNORMAL),
    "Correlated, 100 people × 8": Case(100, 8, (0.6, 0.4), correlation=0.5),
}


def simulated(case, seed):
    """A survey, its model file and the true values."""
    frame, random = kit.attributes(case.people, case.tasks, seed)
    truth = {name: value * case.strength for name, value in kit.TRUTH.items()}
    tastes, settings, tables = dict(truth), {}, '[model]\nmethod = "variational"\ndraws = 128\n'
    draws, rho = random.standard_normal((2, case.people)), case.correlation or 0
    draws[1] = rho * draws[0] + np.sqrt(1 - rho**2) * draws[1]
    for name, spread, draw in zip(("b_time", "b_cost"), case.spreads, draws.repeat(case.tasks, axis=1), strict=False):
        truth[name] = np.log(-truth[name]) if case.law == LOGNORMAL else truth[name]
        taste = truth[name] + spread * draw
        truth[f"{name}_sd"], settings[name] = spread, case.law
        tastes[name] = -np.exp(taste) if case.law == LOGNORMAL else taste
    if case.correlation is not None:
        truth["corr_b_time_b_cost"] = rho
        tables += 'correlated = ["b_time", "b_cost"]\n'
    scores, errors = kit.utilities(frame, **tastes), random.gumbel(size=(3, len(frame)))
    if case.nest:  # first the nest by its logsum, then within it
        truth["l"], settings["l"] = case.nest, ""
        tables += '[nests.n]\nmembers = ["a", "b"]\nlambda = "l"\n'
        logsum, inner = case.nest * np.logaddexp(*scores[:2] / case.nest), scores[:2] / case.nest + errors[:2]
        scores[:2], errors[:2] = np.where(inner == inner.max(axis=0), logsum, -np.inf), random.gumbel(size=len(frame))
    frame = kit.with_choices(frame, scores + errors).assign(w=random.lognormal(0, 0.8, len(frame)))
    data = 'weight = "w"' if case.weighted else 'person = "id"' * (case.tasks > 1)
    return frame, kit.model_text(data, tables=tables, **settings), truth


def coverage(surveys=200, only=""):
    for title, case in ((title, case) for title, case in CASES.items() if only in title):
        hits, failed = [], 0
        for seed in range(int(surveys)):
            frame, text, truth = simulated(case, seed)
            model = kit.fit(frame, text)
            failed += not model.fit.converged
            hits.append(
                [model.intervals[name][0] <= value <= model.intervals[name][1] for name, value in truth.items()]
            )
        rates = dict(zip(truth, np.mean(hits, axis=0), strict=True))
        spreads, worst = [rate for name, rate in rates.items() if name.endswith("_sd")], min(rates, key=rates.get)
        cells = f"{np.mean(hits):.1%}", f"{np.mean(spreads):.1%}" if spreads else "", f"{rates[worst]:.1%} (`{worst}`)"
        yield [title, *cells, str(failed)]


def timing():
    for name in TIMED:
        study = open_model_file(REFERENCES / f"{name}.toml")
        spec = study.spec(name).but(model=study.models[name].with_options(method="variational"))
        runs = []
        for _ in range(3):
            began = time.process_time()
            model = models.fit(spec, study.choices(), Progress())
            runs.append((model.fit.seconds, time.process_time() - began))
        found, expected = kit.values(model), json.loads((REFERENCES / f"{name}.json").read_text())["parameters"]
        farthest = max(abs(found[key] - each["estimate"]) / each["std_err"] for key, each in expected.items())
        yield [name, *(f"{each:.2f}" for each in (*np.median(runs, axis=0), farthest))]


if __name__ == "__main__":
    rows, header = {
        "timing": (timing, ["Model", "Seconds", "CPU seconds", "Farthest from the reference, in its standard errors"]),
        "coverage": (coverage, ["Survey", "All parameters", "Spreads", "The worst parameter", "Not converged"]),
    }[sys.argv[1]]
    print_table(sys.argv[1].capitalize(), header, rows(*sys.argv[2:]))
