"""Whichway by itself: at scale, on the other reference models, and before anything is compiled."""

import json

from measuring import REFERENCES, estimate, figures, print_table, script, significant

# Kind of survey, what its size counts, and the sizes: a tenth first, to show that time is linear.
SCALE = {
    "million-rows": ("wide", "rows × 30 columns, 30-parameter MNL", [100_000, 1_000_000]),
    "large-panel": ("panel", "people × 10 choices, 5 random coefficients, 500 draws", [10_000, 100_000]),
    "many-zones": ("zones", "trips × 500 zones, MNL", [2_000, 20_000]),
}
ONE_OF_EACH_FAMILY = [
    "swissmetro-mnl",
    "swissmetro-nested",
    "swissmetro-panel",
    "swissmetro-latent-class",
    "mode-probit",
]


def at_scale(cases, folder):
    def rows():
        for kind, what, sizes in map(SCALE.get, cases):
            for size in sizes:
                model = folder / "large.toml"
                truth = json.loads(script("surveys.py", kind, size, model))
                opening = significant(float(script("opening.py", model.with_suffix(".csv"))))
                result = estimate(model, runs=2 if size == sizes[0] else 1)  # the smaller warms the cache
                numbers = figures(result, "seconds", "wall", "peak")
                yield [f"{size:,} {what}", opening, *numbers, worst_miss(result, truth)]

    header = ["Simulated survey", "Open, s", "Fit, s", "Whole command, s", "Peak MB", "Worst miss, in errors"]
    print_table("Large surveys", header, rows())


def worst_miss(result, truth):
    """How many standard errors the worst estimate lies from the value that made the data."""
    found = result.get("parameters", {})
    misses = [abs(each["estimate"] - truth[name]) / each["std_err"] for name, each in found.items()]
    return f"{max(misses):.1f}" if misses else ""


def references(leave_out):
    models = [model for model in sorted(REFERENCES.glob("*.toml")) if model.stem not in leave_out]
    keys = ("seconds", "wall", "log_likelihood", "peak")
    header = ["Model", "Fit, s", "Whole command, s", "Log-likelihood", "Peak MB"]
    print_table("Other models", header, ([each.stem, *figures(estimate(each, 2), *keys)] for each in models))


def first_run(folder):
    def rows():
        for name in ONE_OF_EACH_FAMILY:
            model, cache = REFERENCES / f"{name}.toml", str(folder / f"kernels-{name}")
            cold, warm = (estimate(model, runs=1, NUMBA_CACHE_DIR=cache) for _ in range(2))
            yield [name, *figures(cold, "wall"), *figures(warm, "wall")]

    print_table("First run, whole command", ["Model", "Empty kernel cache, s", "Second run, s"], rows())
