"""Every command, example, family, analysis and file format, since what is found by name is what a bundle loses."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from core.analyses import BY_NAME
from core.spec.families import FAMILIES
from main import main
from resources.examples import EXAMPLES, FOLDER
from selftest import require

_BASE = FOLDER / "travel-mode.toml"
_MODELS: dict[str, str] = {
    "nested": '[nests.ground]\nmembers = ["train", "bus"]\nlambda = 0.8',
    "classes": '[classes.a]\nmembership = "0"\n[classes.b]',
    "lasso": '[model]\nmethod = "lasso"',
    **{
        name: f'[model]\nfamily = "{name}"\n[learning]\ntrusted = ["wait"]'
        + "\nepochs = 20" * ("epochs" in family.settings)
        for name, family in FAMILIES.items()
    },
}
# The shap library explains only a model with few inputs and no fast route.
_FEW_INPUTS = """
[data]
situation = "individual"
alternative = "mode"
choice = "choice"
file = {}
[alternatives."*"]
attributes.cost = "invc"
[model]
family = "attention"
[learning]
epochs = 2
"""
# Each family has its own way to these.
_OF_EVERY_MODEL = ("shap", "lime", "elasticities", "integrated_gradients", "deeplift")


def run(folder: Path) -> dict[str, Any]:
    models = {each.path.stem: each.path for each in EXAMPLES if each.path.stem != "swissmetro"}  # it has no data
    table = json.dumps(str(_BASE.with_suffix(".csv")))
    base = _BASE.read_text(encoding="utf-8").replace('"travel-mode.csv"', table)
    models["few"] = folder / "few.toml"
    models["few"].write_text(_FEW_INPUTS.format(table), encoding="utf-8")
    for name, text in _MODELS.items():
        models[name] = folder / f"{name}.toml"
        own = base.replace("asc_air = {}", "asc_air = { by_class = true }") if name == "classes" else base
        models[name].write_text(f"{own}\n{text}\n", encoding="utf-8")
    projects = [folder / f"{name}.whichway" for name in sorted(models, key=lambda name: name not in _MODELS)]
    fits = {}
    for project in projects:
        fits[project.stem] = _log_likelihood(models[project.stem], "--save", project)
        if project.stem != "town":
            _must("predict", project)
    for analysis in BY_NAME:
        quickly = ("--set", "rows=3") * (analysis == "shap")
        tries = (_call("analyse", analysis, project, *quickly)[0] == 0 for project in projects)
        require(any(list(tries) if analysis in _OF_EVERY_MODEL else tries), f"{analysis} ran on no model")
    require("shap" in sys.modules, "no model was explained by the shap library")
    _must("advise", models["commuters"], "--terms", 2, "-o", folder / "advised.toml")
    for name in ("report.docx", "report.pdf", "report.html", "report.xlsx", "charts"):
        _must("report", folder / "logit.whichway", "-o", folder / name)
    _must("report", folder / "town.whichway", "-o", folder / "town.pdf")
    for file in (files := _data_files(folder)):
        require(abs(_log_likelihood(_BASE, "--data", file) - fits["logit"]) < 1e-6, f"{file.name} gives another fit")
    return {"log_likelihoods": fits, "analyses": len(BY_NAME), "formats": [file.name for file in files]}


def _data_files(folder: Path) -> list[Path]:
    table, stem = pd.read_csv(_BASE.with_suffix(".csv"), sep=";"), folder / "data"
    table.assign(lieu="Besançon, café").to_csv(stem.with_suffix(".csv"), index=False, encoding="cp1252")
    table.assign(場所="東京から大阪まで").to_csv(stem.with_suffix(".txt"), index=False, encoding="shift_jis")
    table.to_csv(stem.with_suffix(".tsv"), sep="\t", index=False, encoding="utf-16")
    table.to_excel(stem.with_suffix(".xlsx"), index=False, engine="xlsxwriter")
    table.to_parquet(stem.with_suffix(".parquet"))
    pyreadstat.write_sav(table, stem.with_suffix(".sav"))
    pyreadstat.write_sav(table, stem.with_suffix(".zsav"), compress=True)
    pyreadstat.write_dta(table, stem.with_suffix(".dta"))
    return sorted(folder.glob("data.*"))


def _log_likelihood(*arguments: object) -> float:
    return float(json.loads(_must("estimate", *arguments, "--json"))["log_likelihood"])


def _must(*arguments: object) -> str:
    code, printed, said = _call(*arguments)
    require(code == 0, f"whichway {' '.join(map(str, arguments))}\n{said}")
    return printed


def _call(*arguments: object) -> tuple[int, str, str]:
    """The exit code, standard output and standard error."""
    streams = [io.TextIOWrapper(io.BytesIO(), encoding="utf-8") for _ in range(2)]
    sys.argv[1:] = map(str, arguments)
    with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
        code = main()
    for stream in streams:
        stream.seek(0)
    return code, streams[0].read(), streams[1].read()
