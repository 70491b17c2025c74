"""Loads compiled kernels before they are timed, and compiles them before they are needed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.blocks import cut
from core.models.learned.kernels.loading import load_learned_kernels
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
_OTHERS: dict[str, Callable[[], object]] = {
    "SHAP": load_coalitions,
    "route": load_route_kernels,
    "lasso": load_lasso,
    "learning": load_learned_kernels,
}
_loaded: set[str] = set()


def kernels_of(model: Model) -> list[str]:
    """The names of the sets of kernels that its fit calls."""
    options = model.options
    if options.family == "recursive_logit":
        return ["route"]
    needs = {
        "logit": True,
        "nested": model.nests,
        "mixed": model.random,
        "probit": options.family == "probit",
        "lasso": options.method == "lasso",
    }
    return [name for name, needed in needs.items() if needed]


def load_kernels(model: Model, progress: Progress) -> None:
    for name in (name for name in kernels_of(model) if name not in _loaded):
        progress.report(f"Loading the {name} routines, which are compiled on first use")
        load([name])
    if model.nests or any(each.lower is not None or each.upper is not None for each in model.parameters.values()):
        import scipy.optimize  # noqa: F401


def load(names: Sequence[str]) -> None:
    """These sets of kernels, or else all."""
    for name in names or (*_SAMPLES, *_OTHERS):
        if name in _SAMPLES:
            _exercise(_SAMPLES[name])
        else:
            _OTHERS[name]()
        _loaded.add(name)


def _exercise(model: Model) -> None:
    rows = np.arange(3)
    data = ChoiceData({"a": 1, "c": 2, "d": 3}, {}, np.ones((3, 3), dtype=bool), rows, rows, np.ones(3))
    structure = Structure(Spec(model=model), (), data.alternatives)
    likelihood = Assembly(structure, data, 2, 0).likelihood(Progress())
    likelihood(structure.start({}), informed=True)
    cut(replace(data, person=rows // 2), True, 3)[0].by_unit(np.ones(3))
    assembly = Assembly(structure, data, 2, 0, predicting=True)
    assembly.part(assembly.blocks[0]).probabilities(structure.start({}))
