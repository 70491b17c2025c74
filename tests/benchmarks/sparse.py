"""How often the lasso finds the true variables, and how long it takes beside scikit-learn.

    python tests/benchmarks/sparse.py [recovery] [speed] [surveys]

`speed surveys` takes about a minute. Times are on the clock: the fastest of three, or of as many as start within 2 s.
"""

import sys
import time
import warnings

import numpy as np
from measuring import REFERENCES, ROOT, print_table
from sklearn.linear_model import LogisticRegressionCV

sys.path.insert(0, str(ROOT))

from core.data import splits
from core.models.warm import load
from core.results import Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from tests.core import kit
from tests.core.models.sparse.surveys import haystack, haystack_text

SEEDS = range(100, 120)
DESIGNS = {
    "Coefficients of ±1.5": ({}, ""),
    'The same, `rule = "best"`': ({}, 'rule = "best"'),
    "Coefficients of ±1": ({"strength": 1.0}, ""),
    "±1.5, neighbours correlated at 0.5": ({"correlation": 0.5}, ""),
    "±1, three alternatives": ({"strength": 1.0, "alternatives": 3}, ""),
    "No true variable": ({"strength": 0.0}, ""),
}


def recovery():
    for title, (design, lasso) in DESIGNS.items():
        found, false = [], []
        for seed in SEEDS:
            frame, true = haystack(seed, **design)
            true = true if design.get("strength", 1) else set()
            kept = set(kit.fit(frame, haystack_text(frame, lasso)).estimates.names) - {"asc"}
            found.append(true <= kept)
            false.append(len(kept - true))
        yield [title, str(sum(found)) if true else "–", str(false.count(0)), f"{np.mean(false):.2f}", str(max(false))]


def timed(work):
    runs = []
    while len(runs) < 3 and sum(runs) < 2:
        began = time.perf_counter()
        result = work()
        runs.append(time.perf_counter() - began)
    return result, f"{min(runs):.2f}"


def beside_scikit_learn(rows, columns):
    """It gets the same standardised columns, folds and penalties, and neither checks the model nor refits it."""
    frame, _ = haystack(100, rows, columns, correlation=0.5)
    study = kit.study_of(frame, haystack_text(frame))
    model, ours = timed(lambda: estimate(study, "m", Progress()).model)
    x = frame.drop(columns="choice").to_numpy()
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    folds = [(np.flatnonzero(~held), np.flatnonzero(held)) for held in splits.folds(study.choices(), 10, 1)]
    cells = [f"{rows:,} × {columns:,}", ours, str(len(model.estimates.names) - 1)]
    for solver in ("liblinear", "saga"):
        settings = {"cv": folds, "l1_ratios": [1], "solver": solver, "scoring": "neg_log_loss", "random_state": 0}
        peer = LogisticRegressionCV(Cs=1 / (model.path.penalties * 0.9 * rows), **settings)
        cells.append(timed(lambda peer=peer: peer.fit(x, frame.choice))[1])
    return [*cells, str(np.count_nonzero(peer.coef_))]


def on_survey(path):
    study = open_model_file(path)
    study = study.with_model(path.stem, study.models[path.stem].with_options(method="lasso"))
    model, seconds = timed(lambda: estimate(study, path.stem, Progress()).model)
    offered = len(model.path.names)
    return [path.stem, f"{model.fit.observations:,}", f"{offered - len(model.dropped)} of {offered}", seconds]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    load(["logit", "lasso"])
    wanted = sys.argv[1:] or ["recovery", "speed", "surveys"]
    if "recovery" in wanted:
        header = ["Design", "All 5 found", "No false one", "False, mean", "False, most"]
        print_table(f"300 rows and 1,000 variables, {len(SEEDS)} seeds", header, recovery())
    if "speed" in wanted:
        header = ["Rows × variables", "Whichway", "Kept", "liblinear", "saga", "Kept by scikit-learn"]
        print_table("Binary logit", header, (beside_scikit_learn(*size) for size in ((300, 1000), (10_000, 100))))
    if "surveys" in wanted:
        paths = [
            REFERENCES / "swissmetro-mnl.toml",
            REFERENCES / "mtc-mnl.toml",
            REFERENCES / "../studies/lpmc-base.toml",
        ]
        print_table("Surveys", ["Model", "Choices", "Kept", "Seconds"], map(on_survey, paths))
