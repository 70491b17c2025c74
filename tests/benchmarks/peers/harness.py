"""What the peers' scripts share. Each runs in its own environment as `fit_NAME.py MODEL ARRAYS [SETTING]`."""

import json
import resource
import sys
import time
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd

MOST_RUNS = 3
ENOUGH_SECONDS = 20


class Case:
    """The arrays that export.py wrote, and the rest of the model file."""

    def __init__(self, model_file, arrays_file):
        model, arrays = tomllib.loads(Path(model_file).read_text()), np.load(arrays_file)
        self.terms = arrays["terms"]  # (situations, alternatives, coefficients)
        self.names, self.alternatives = arrays["names"].tolist(), arrays["alternatives"].tolist()
        self.available, self.chosen, self.person = arrays["available"], arrays["chosen"], arrays["person"]
        self.nests = model.get("nests", {})
        self.random = [name for name, each in model["parameters"].items() if "distribution" in each]
        self.draws = model.get("model", {}).get("draws")

    def long(self):
        situation, j = np.indices(self.available.shape).reshape(2, -1)
        return pd.DataFrame(self.terms[situation, j], columns=self.names).assign(
            situation=situation,
            alternative=j,
            chosen=(self.chosen[situation] == j).astype(int),
            available=self.available[situation, j].astype(int),
            person=self.person[situation],
        )

    def utility(self, j):
        """Each coefficient that enters the alternative, with its column: None for a constant."""
        columns = zip(self.names, self.terms[:, j].T, strict=True)
        return {name: None if (column == 1).all() else column for name, column in columns if column.any()}


def cache_jax_compilation():
    """Keep compiled code between runs, as Whichway keeps its own."""
    import jax

    jax.config.update("jax_compilation_cache_dir", "jax-cache")
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


def measure(prepare):
    """Print a line of JSON for each run, so that those before a time limit still count.

    `prepare(case, setting)` is not timed. It returns the fit, which gives a log-likelihood and errors.
    """
    model_file, arrays_file, *setting = sys.argv[1:]
    fit = prepare(Case(model_file, arrays_file), *setting)
    spent = 0
    for run in range(MOST_RUNS):
        start = time.perf_counter()
        log_likelihood, errors = fit()
        np.asarray(errors)  # waits for JAX, which may still be computing them
        seconds = time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(
            json.dumps({"seconds": seconds, "log_likelihood": float(log_likelihood), "peak": peak}),
            flush=True,
        )
        spent += seconds
        if spent > ENOUGH_SECONDS and run > 0:  # the first run may have been compiling
            break
