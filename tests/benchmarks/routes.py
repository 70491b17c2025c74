"""routes.py: time the recursive logit beside a plain scipy one, and alone where that would take minutes."""

import json
import sys
import tempfile
from pathlib import Path

from measuring import HERE, REFERENCES, ROOT, figures, megabytes, print_table, run, significant

EXAMPLES, BORLANGE = ROOT / "resources" / "examples", REFERENCES.parent / "data" / "borlange"
PEER = HERE / "peers" / "fit_recursive_logit.py"
# These run in processes of their own, so that this one's memory stays out of the measurements.
CITY = """
import sys
from tests.simulators.town import simulate_town
for name, table in simulate_town(165, 122, trips=5000, destinations=1000).items():
    table.to_csv(f"{sys.argv[1]}/town-{name}.csv", index=False)
"""
ANALYSES = """
import pathlib, sys
from core.analyses.routes import FLOWS, LIKELIEST, SCENARIO
from core.project import open_project
from core.results import InputError, Progress
study = open_project(pathlib.Path(sys.argv[1]))
for analysis in (FLOWS, LIKELIEST, SCENARIO):
    try:
        print(f"{analysis.run(study, next(iter(study.models)), None, Progress()).seconds:.2f}")
    except InputError:
        print("refused")
"""


def model_file(source, folder, discount, tables=None):
    """A copy with this discount, whose tables are where the source has them, or else in `tables`."""
    text = source.read_text().replace("[model]", f"[model]\ndiscount = {discount}")
    for role in ("links", "paths", "turns", "nodes"):
        text = text.replace(f'{role} = "', f'{role} = "{(tables or source.parent).as_posix()}/')
    (folder / "model.toml").write_text(text)
    return folder / "model.toml"


def row(title, model, *peer):
    project = model.with_suffix(".whichway")
    done = run(sys.executable, ROOT / "main.py", "estimate", model, "--json", "--save", project)
    if done.failure:
        sys.exit(f"{title}: {done.failure}")
    ours, beside = json.loads(done.output), ["", "", ""]
    if peer:
        # SuperLU gains nothing from more threads, and on a busy machine it loses a great deal.
        theirs = json.loads(run(sys.executable, PEER, *map(str, peer), OPENBLAS_NUM_THREADS="1").output)
        pairs = zip(ours["parameters"].values(), theirs["estimates"], theirs["errors"], strict=True)
        apart = max(
            max(abs(own["estimate"] - value), abs(own["std_err"] - error)) / error for own, value, error in pairs
        )
        beside = [*figures(theirs, "seconds", "log_likelihood"), f"{apart:.0e}"]
    analysed = run(sys.executable, "-c", ANALYSES, project, folder=ROOT)
    analyses = [analysed.failure, "", ""] if analysed.failure else analysed.output.split()
    whole = significant(done.seconds), megabytes(done.peak)
    return [title, *figures(ours, "seconds", "log_likelihood"), *beside, *whole, *analyses]


def rows(folder):
    town, borlange = EXAMPLES / "town.toml", REFERENCES / "borlange-routes.toml"
    run(sys.executable, ROOT / "main.py", "estimate", town)  # which compiles the kernels, if need be
    yield row("The example town: 534 links, 60 destinations", model_file(town, folder, 1), "town", EXAMPLES, 1)
    yield row("The same, discounted by 0.95", model_file(town, folder, 0.95), "town", EXAMPLES, 0.95)
    if borlange.exists():
        yield row("Borlänge: 7,288 links, 466 destinations", model_file(borlange, folder, 1), "borlange", BORLANGE, 1)
        yield row("The same, discounted by 0.95", model_file(borlange, folder, 0.95))
    run(sys.executable, "-c", CITY, folder, folder=ROOT)
    yield row("A simulated city: 74,224 links, about 1,000 destinations", model_file(town, folder, 1, folder))


if __name__ == "__main__":
    header = ["Network", "Fit (s)", "Log-likelihood", "scipy: fit (s)", "scipy: log-likelihood", "Apart (s.e.)"]
    header += ["Whole command (s)", "Memory (MB)", "Flows (s)", "Routes (s)", "Scenario (s)"]
    with tempfile.TemporaryDirectory() as temporary:
        print_table("Recursive logit", header, rows(Path(temporary)))
