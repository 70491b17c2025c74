"""Loads compiled kernels before they are timed, and compiles them before they are needed."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.blocks import cut
from core.models.routes.kernels import load_route_kernels
from core.models.utility.assembly import Assembly
from core.models.utility.kernels.coalitions import load_coalitions
from core.models.utility.sparse.kernels import load_lasso
from core.models.utility.structure.structure import Structure
from core.results import Progress
from core.spec import Model, Nest, Parameter, Spec

_LOGIT = Model(utilities={"a": "b", "*": "0"}, parameters={"b": Parameter()})
_SAMPLES = {
    "logit": _LOGIT,
    "nested": _LOGIT.but(nests={"n": Nest.model_validate({"members": ["a", "c"], "lambda": 0.5})}),
    "mixed": _LOGIT.with_parameter("b", distribution="normal"),
    "probit": _LOGIT.with_options(family="probit"),
}
_loaded: set[str] = set()


def load_kernels(model: Model, progress: Progress) -> None:
    if model.options.family == "recursive_logit":
        load_route_kernels()
        return
    needs = {"logit": True, "nested": model.nests, "mixed": model.random, "probit": model.options.family == "probit"}
    for family in (family for family, needed in needs.items() if needed and family not in _loaded):
        progress.report(f"Loading the {family} routines, which are compiled on first use")
        _exercise(_SAMPLES[family])
        _loaded.add(family)
    if model.options.method == "lasso":
        load_lasso()
    if model.nests or any(each.lower is not None or each.upper is not None for each in model.parameters.values()):
        import scipy.optimize  # noqa: F401


def compile_in_background() -> "subprocess.Popen[bytes]":
    """In a process of its own, since compiling holds the interpreter's lock. It ends at once if all is cached."""
    command = [sys.executable, "-c", "from core.models.warm import compile_all; compile_all()"]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.DEVNULL)


def compile_all() -> None:
    for model in _SAMPLES.values():
        _exercise(model)
    load_coalitions()
    load_route_kernels()
    load_lasso()


def _exercise(model: Model) -> None:
    rows = np.arange(3)
    data = ChoiceData({"a": 1, "c": 2, "d": 3}, {}, np.ones((3, 3), dtype=bool), rows, rows, np.ones(3))
    structure = Structure(Spec(model=model), (), data.alternatives)
    likelihood = Assembly(structure, data, 2, 0).likelihood(Progress())
    likelihood(structure.start({}), informed=True)
    cut(replace(data, person=rows // 2), True, 3)[0].by_unit(np.ones(3))
    assembly = Assembly(structure, data, 2, 0, predicting=True)
    assembly.part(assembly.blocks[0]).probabilities(structure.start({}))
