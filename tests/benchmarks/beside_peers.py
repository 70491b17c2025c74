"""Whichway and other programs on the same models, with the same number of draws."""

import json
import shutil
import sys

from measuring import HERE, REFERENCES, ROOT, estimate, figures, print_table, run, script

sys.path.append(str(ROOT / "packaging"))
from environments import ensure_environment

# Each peer's default, and the setting that its documentation offers as faster or surer.
MIXED = [("xlogit",), ("xlogit", "L-BFGS-B"), ("jaxlogit",), ("jaxlogit", "BFGS-jax"), ("torchdcm",)]
# xlogit and jaxlogit have no nests, and torchdcm cannot estimate a cross-nested model's allocations.
CASES = {
    "lpmc-mnl": [("xlogit",), ("torchdcm",), ("biogeme",)],
    "lpmc-nested": [("torchdcm",), ("biogeme",)],
    "swissmetro-cross-nested": [("biogeme",)],
    # Not Biogeme: at a twentieth of the draws it takes 15 to 27 times xlogit's time, and up to 2.3 GB.
    "electricity-mixed": MIXED,
    "swissmetro-panel": [*MIXED, ("biogeme",), ("biogeme", "BHHH errors")],
}


def compare(case, folder):
    model, arrays = REFERENCES / f"{case}.toml", folder / f"{case}.npz"
    reference = json.loads(model.with_suffix(".json").read_text())
    optimum = reference["log_likelihood"] - reference["tolerance"]["log_likelihood"]
    script("export.py", model, arrays)
    ours = estimate(model)
    peers = dict(fit_peer(peer, setting, model, arrays) for peer, *setting in CASES[case])

    def reaches(result):
        return "failure" not in result and result["log_likelihood"] >= optimum

    def row(name, result):
        ratio = f"{result['seconds'] / ours['seconds']:,.1f}" if reaches(result) and reaches(ours) else ""
        numbers = figures(result, "seconds", "log_likelihood", "peak")
        return [name, *numbers, "yes" if reaches(result) else "no", ratio]

    header = ["Program", "Seconds", "Log-likelihood", "Peak MB", "At the optimum", "Times Whichway's time"]
    print_table(case, header, [row(*each) for each in {"Whichway": ours, **peers}.items()])
    rivals = {name: result["seconds"] for name, result in peers.items() if reaches(result)}
    if not (rivals and reaches(ours)):
        return [case, *figures(ours, "seconds"), "", "", "no comparison"]
    rival = min(rivals, key=rivals.get)
    ratio = f"{rivals[rival] / ours['seconds']:,.1f}×"
    return [case, *figures(ours, "seconds"), rival, *figures(peers[rival], "seconds"), ratio]


def fit_peer(peer, setting, model, arrays):
    """Its name, and its fastest run with the memory of its first."""
    pins = HERE / "peers" / f"{peer}.txt"
    base = newer_python() if peer == "biogeme" and sys.version_info < (3, 12) else sys.executable
    if not base:
        return peer, {"failure": "needs Python 3.12 or 3.13 on the PATH"}
    python = ensure_environment(ROOT / ".peers" / peer, ["--requirement", str(pins)], [pins], base)
    version = run(python, "-c", f"from importlib.metadata import version; print(version('{peer}'))").output
    name = ", ".join([f"{peer} {version.strip()}", *setting])
    print(f"{model.stem}: {name}", file=sys.stderr)
    done = run(python, HERE / "peers" / f"fit_{peer}.py", model, arrays, *setting, folder=arrays.parent)
    runs = [json.loads(line) for line in done.output.splitlines() if line.startswith('{"seconds"')]
    if not runs:
        return name, {"failure": done.failure}
    return name, min(runs, key=lambda each: each["seconds"]) | {"peak": runs[0]["peak"]}


def newer_python():
    """Biogeme's last release for Python 3.11 is many times slower than its newest, so it is no fair peer."""
    for version in ("3.12", "3.13"):
        if python := shutil.which(f"python{version}"):
            found = run(python, "-c", "import sys; print(sys.executable)", PYENV_VERSION=version)
            if not found.failure:
                return found.output.strip()
    return None


def report(cases, folder):
    summary = [compare(case, folder) for case in cases]
    header = ["Case", "Whichway, seconds", "Fastest peer at the optimum", "Its seconds", "Ratio"]
    print_table("Fit plus standard errors", header, summary)
