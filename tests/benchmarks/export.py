"""export.py MODEL OUT: a linear model's terms as arrays, so that every peer is given the same numbers."""

import sys
from pathlib import Path

import numpy as np

from core.formula import ZERO, derivative
from core.spec.scope import Scope
from core.study.opening import open_model_file


def export(model_file: Path, out: Path) -> None:
    study = open_model_file(model_file)
    data, model = study.choices(), study.models[model_file.stem]
    scope = Scope(study.setup, study.survey.columns)
    utilities = [scope.resolve(model.utility(name), name, name, model.parameters) for name in data.alternatives]
    names = [name for name in model.parameters if any(derivative(u, name) != ZERO for u in utilities)]
    terms = np.zeros((len(data), len(utilities), len(names)))
    for j, utility in enumerate(utilities):
        for k, name in enumerate(names):
            terms[:, j, k] = data.evaluator(j).numbers(derivative(utility, name))
    np.savez(
        out,
        terms=terms,
        names=names,
        alternatives=data.alternatives,
        available=data.available.T,
        chosen=data.chosen,
        person=np.arange(len(data)) if data.person is None else data.person,
    )


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
