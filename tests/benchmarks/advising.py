"""The advisor's figures: the share of LightGBM's lead that it closes, how long it takes, and its false alarms.

`gap` runs the command on the training side of five 70/30 splits, and scores the file that it writes on the rest.
`alarms` runs it on choices simulated from the fitted model itself. The advisor's settings were chosen on London's
splits 101 to 108 and on simulations.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from accuracy import TUNED, lightgbm, score
from measuring import ROOT

from core import models
from core.analyses.advisor.advice import advise, as_it_stands
from core.analyses.advisor.variables import variables_of
from core.data.splits import held_out, part
from core.formula import numeric
from core.results import Progress
from core.spec import Data, Setup, Spec
from core.spec.file import read_spec, write_spec
from core.study.holdout import Split
from core.study.opening import open_model_file

SHARED = ROOT.parent / "shared"
SURVEYS = {
    "London": ("studies/lpmc-base", {}),
    "Swissmetro": ("reference/swissmetro-mnl", {"person": "ID"}),
    "MTC": ("reference/mtc-mnl", {"cluster": "hhid"}),
    "MTC, nested": ("reference/mtc-nested", {"cluster": "hhid"}),
}


def opened(survey):
    file, people = SURVEYS[survey]
    study = open_model_file(SHARED / f"{file}.toml")
    study = study.with_setup(study.setup.with_data(**people))
    return study, study.spec(Path(file).name), study.choices()


def yardstick(survey, spec, data, tests):
    """On London, the manual's tuned LightGBM. Elsewhere the better of its two tunings, on the same columns."""
    if survey == "London":
        return lightgbm(spec, data, tests, json.loads(TUNED.read_text())["London, split by household"])
    step = as_it_stands(models.fit(spec, data, Progress()), spec.setup, data, Progress())
    read = {name for each in variables_of(step.watch.roles, step.features.cells, ["vocc"]) for name in each.columns}
    rows = [*data.available.astype(float)]
    for values in (numeric(data.columns[name]) for name in sorted(read)):
        rows += [values] if values.ndim == 1 else list(np.where(data.available, values, np.nan))
    flat = replace(data, columns={f"x{number}": row for number, row in enumerate(rows)})
    given = Spec(setup=Setup(data=Data(traits=tuple(flat.columns))))
    both = (lightgbm(given, flat, tests, settings) for settings in json.loads(TUNED.read_text()).values())
    return min(both, key=lambda scores: np.mean(scores, axis=0)[0])


def advised(study, spec, training):
    """The model that the command writes, the parameters that it added, and its wall and processor time."""
    with tempfile.TemporaryDirectory() as folder:
        base, table, new = (Path(folder) / name for name in ("base.toml", "training.csv", "new.toml"))
        write_spec(spec, base)
        study.survey.frame.iloc[np.sort(training.rows[training.rows >= 0])].to_csv(table, index=False)
        command = [sys.executable, ROOT / "main.py", "advise", base, "--data", table, "-o", new, "--json"]
        began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        facts = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        wall, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
        return read_spec(new), facts["parameters_added"], wall, sum(after[:2]) - sum(before[:2])


def gap(survey, options):
    study, spec, data = opened(survey)
    tests, rows = [held_out(data, 0.3, seed) for seed in options.seeds], []
    for test, (boosted, *_) in zip(tests, yardstick(survey, spec, data, tests), strict=True):
        training = part(data, ~test)
        new, *costs = advised(study, spec, training)
        base, better = (score(models.fit(each, training, Progress()), part(data, test))[0] for each in (spec, new))
        rows.append((base, boosted, better, *costs))
    base, boosted, better, added, wall, processor = np.transpose(rows)
    each = ", ".join(f"{share:.0%}" for share in (base - better) / (base - boosted))
    closed = (base - better).sum() / (base - boosted).sum()
    losses = " | ".join(f"{values.mean():.4f}" for values in (base, boosted, better))
    times = f"{wall.max():.1f} s ({processor.max():.1f} s of processor time)"
    print(f"| {survey} | {losses} | {added.mean():.0f} | {closed:.0%} ({each}) | {times} |", flush=True)


def alarms(survey, options):
    _, spec, data = opened(survey)
    shares, raised = models.fit(spec, data, Progress()).probabilities(data).cumsum(axis=0), 0
    for seed in range(options.runs):
        chosen = (np.random.default_rng(seed).random(len(data)) * shares[-1] > shares).sum(axis=0)
        simulated = replace(data, chosen=chosen)
        model = models.fit(spec, simulated, Progress())
        advice = advise(model, spec.setup, simulated, Split(0.2), 20, (), Progress())
        raised += bool(advice.ranked or advice.optional)
    print(f"| {survey} | {raised} of {options.runs} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=("gap", "alarms"))
    parser.add_argument("surveys", nargs="*", default=["London", "Swissmetro", "MTC"])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(1, 6), help="of the splits")
    parser.add_argument("--runs", type=int, default=20, help="simulations")
    options = parser.parse_args()
    for survey in options.surveys:
        {"gap": gap, "alarms": alarms}[options.figure](survey, options)


if __name__ == "__main__":
    main()
