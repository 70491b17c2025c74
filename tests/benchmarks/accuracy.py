"""Score the learned families beside a tuned LightGBM on ten 70/30 splits, and rewrite the table in the manual.

Every setting, ours and LightGBM's, was chosen on other splits than these. LightGBM is installed in .peers.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import HERE, ROOT

sys.path.insert(0, str(ROOT))
sys.path.append(str(ROOT / "packaging"))
from environments import ensure_environment

from core import models
from core.data.splits import held_out, part
from core.results import Progress
from core.spec.scope import Scope
from core.study.opening import open_model_file

REPORTED, TUNING = range(1, 11), range(101, 104)
MANUAL, TUNED = ROOT / "docs" / "learned-models.md", HERE / "peers" / "lightgbm.json"
START, END = "<!-- accuracy -->\n", "<!-- /accuracy -->"

ASU, PAPER = {"family": "asu_dnn"}, {"preset": "paper"}
MAIN = {"ASU-DNN": ASU, "ASU-DNN, `less_is_better`": ASU | {"marked": True}}
CASES = {
    "Swissmetro, split by person": (
        "swissmetro-asu-dnn",
        MAIN | {"F-DNN": {"family": "f_dnn"}, "Boosted trees": {"family": "boosted_trees"}},
    ),
    "Swissmetro, split by row": (
        "swissmetro-asu-dnn",
        MAIN
        | {
            "ASU-DNN, `person` still set": ASU | {"people": True},
            "ASU-DNN, paper's preset": ASU | PAPER,
            "F-DNN, paper's preset": {"family": "f_dnn"} | PAPER,
            "The same, never stopped early": {"family": "f_dnn", "early_stopping": False} | PAPER,
        },
    ),
    "London, split by household": ("lpmc-base", MAIN | {"Multinomial logit": {"family": "logit"}}),
}
NEITHER_TIME_NOR_COST = ("traffic", "transfers")


def score(model, data):
    probabilities = model.probabilities(data)
    loss = -np.log(probabilities[data.chosen, np.arange(len(data))]).mean()
    return loss, np.mean(probabilities.argmax(axis=0) == data.chosen)


def ours(spec, data, test, by_row, family, marked=False, people=False, **settings):
    """Test cross-entropy and accuracy, and training accuracy."""
    spec = spec.but(model=spec.model.with_options(family=family).with_learning(**settings))
    if marked:
        names = [name for name in spec.setup.attribute_names if name not in NEITHER_TIME_NOR_COST]
        spec = spec.but(setup=spec.setup.with_data(less_is_better=names))
    training = part(data, ~test)
    if by_row and not people:  # the paper takes no account of people, so early stopping holds out rows too
        training = replace(training, person=None, cluster=None)
    model = models.fit(spec, training, Progress())
    return *score(model, part(data, test)), score(model, training)[1]


def lightgbm(spec, data, tests, *settings):
    """It is given the same inputs, as they are in the file."""
    setup, pins = spec.setup, HERE / "peers" / "lightgbm.txt"
    python = ensure_environment(ROOT / ".peers" / "lightgbm", ["--requirement", str(pins)], [pins])
    scope = Scope(setup, data.columns)
    names = [*(name for each in setup.alternatives.values() for name in each.attributes.values()), *setup.data.traits]
    inputs = np.column_stack([data.evaluator().numbers(scope.column(name, name)) for name in names])
    with tempfile.TemporaryDirectory() as folder:
        arrays = Path(folder) / "arrays.npz"
        np.savez(arrays, inputs=inputs, chosen=data.chosen, tests=tests)
        command = [python, HERE / "peers" / "fit_lightgbm.py", arrays, *map(json.dumps, settings)]
        return json.loads(subprocess.check_output(command))


def row(name, scores, yardstick=None):
    loss, accuracy, trained = np.mean(scores, axis=0)
    gap = ""
    if yardstick:
        gaps = np.subtract(scores, yardstick)[:, 0]
        gap = f"{gaps.mean():+.4f} ± {gaps.std(ddof=1) / np.sqrt(len(gaps)):.4f}"
    return f"| {name} | {loss:.4f} | {gap} | {accuracy:.1%} | {trained:.1%} |"


def table(title, tune):
    file, variants = CASES[title]
    study, by_row = open_model_file(ROOT.parent / "shared" / "studies" / f"{file}.toml"), title.endswith("row")
    spec, data, tuned = study.spec(file), study.choices(), json.loads(TUNED.read_text())
    tests, yardstick = [held_out(data, 0.3, seed, by_row) for seed in REPORTED], None
    yield f"\n| {title} | Cross-entropy | Against LightGBM | Accuracy | On training rows |\n|---|---|---|---|---|"
    if not by_row:  # there, the yardstick is the paper
        if tune:
            tuned[title] = lightgbm(spec, data, [held_out(data, 0.3, seed) for seed in TUNING])
            TUNED.write_text(json.dumps(tuned, indent=2) + "\n")
        yardstick = lightgbm(spec, data, tests, tuned[title])
        yield row("LightGBM, tuned", yardstick)
    for name, variant in variants.items():
        yield row(name, [ours(spec, data, test, by_row, **variant) for test in tests], yardstick)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true", help="search for LightGBM's settings again first")
    tune, lines = parser.parse_args().tune, []
    for line in (line for title in CASES for line in table(title, tune)):
        print(line, flush=True)
        lines.append(line)
    before, rest = MANUAL.read_text(encoding="utf-8").split(START)
    MANUAL.write_text(before + START + "\n".join(lines) + "\n\n" + rest[rest.index(END) :], encoding="utf-8")


if __name__ == "__main__":
    main()
