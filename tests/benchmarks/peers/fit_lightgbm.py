"""fit_lightgbm.py ARRAYS [SETTINGS]: LightGBM's test scores on each split, or without settings a search for them."""

import json
import sys

import lightgbm
import numpy as np

TRIALS = 40
SPACE = {
    "num_leaves": (4, 6, 8, 12, 16, 32, 64),
    "min_data_in_leaf": (5, 10, 20, 50, 100, 200),
    "feature_fraction": (0.25, 0.4, 0.6, 1.0),
    "bagging_fraction": (0.6, 0.8, 1.0),
    "lambda_l2": (0, 1, 10, 30),
    "lambda_l1": (0, 0, 1, 3),
    "max_bin": (32, 255),
    "extra_trees": (False, True),
}

arrays = np.load(sys.argv[1])
inputs, chosen, tests = arrays["inputs"], arrays["chosen"], arrays["tests"]
FIXED = {"objective": "multiclass", "num_class": int(chosen.max()) + 1, "learning_rate": 0.05, "bagging_freq": 1}
FIXED |= {"verbose": -1, "num_threads": 1, "seed": 1}


def rows(mask):
    return lightgbm.Dataset(inputs[mask], chosen[mask])


def trial(settings):
    """The mean test loss at the best common number of rounds."""
    curves = []
    for test in tests:
        log = {}
        callbacks = [lightgbm.record_evaluation(log), lightgbm.early_stopping(50, verbose=False)]
        lightgbm.train(FIXED | settings, rows(~test), 2000, [rows(test)], callbacks=callbacks)
        curves.append(log["valid_0"]["multi_logloss"])
    mean = np.mean([curve[: min(map(len, curves))] for curve in curves], axis=0)
    return mean.min(), settings | {"num_iterations": int(mean.argmin()) + 1}


def search():
    """Half at random, then changes of two settings at a time to the best so far."""
    random, best = np.random.default_rng(0), (np.inf, {})
    for number in range(TRIALS):
        changed = list(SPACE) if number < TRIALS / 2 else random.choice(list(SPACE), 2, replace=False)
        drawn = {name: SPACE[name][random.integers(len(SPACE[name]))] for name in changed}
        best = min(best, trial({name: (best[1] | drawn)[name] for name in SPACE}), key=lambda each: each[0])
        print(number, *best, file=sys.stderr)
    return best[1]


def scores(settings, test):
    predicted = lightgbm.train(FIXED | settings, rows(~test)).predict(inputs)
    losses, right = -np.log(predicted[np.arange(len(chosen)), chosen]), predicted.argmax(axis=1) == chosen
    return losses[test].mean(), right[test].mean(), right[~test].mean()


print(json.dumps([scores(json.loads(sys.argv[2]), test) for test in tests] if sys.argv[2:] else search()))
