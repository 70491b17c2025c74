import numpy as np
import pytest

from core.formula import Evaluator, names, parse
from core.spec import Alternative, Model, Parameter, Setup
from core.spec.terms import Grid, Vocabulary

COLUMNS = ("t_car", "t_bus", "t_rail", "cost", "headway_bus", "income", "age", "ga", "source", "b_age", "a b")


@pytest.fixture(scope="session")
def words():
    alternatives = {name: Alternative(attributes={"time": f"t_{name}"}) for name in ("car", "bus", "rail")}
    alternatives["bus"] = Alternative(attributes={"time": "t_bus", "headway": "headway_bus"})
    return Vocabulary(Setup(alternatives=alternatives), tuple(alternatives), COLUMNS)


@pytest.fixture(scope="session")
def grid_of(words):
    """A grid from utilities whose every unknown name is a parameter."""

    def grid_of(**utilities):
        used = [name for text in utilities.values() for name in sorted(names(parse(text)), key=text.find)]
        parameters = {name: Parameter() for name in used if name not in words.data_names}
        return Grid.read(Model(utilities=utilities, parameters=parameters), words)

    return grid_of


@pytest.fixture(scope="session")
def value():
    """A formula on made-up data, in which each name has values of its own."""

    def value(formula, **given):
        def lookup(name):
            if name in given:
                return given[name]
            random = np.random.default_rng(list(name.encode()))
            return random.integers(0, 3, 40) * 1.0 if name in ("ga", "source", "age") else random.uniform(0.5, 4, 40)

        return Evaluator(lookup).numbers(parse(formula) if isinstance(formula, str) else formula) + np.zeros(40)

    return value
