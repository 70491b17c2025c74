"""Parameters of which only the product counts, in models where something else might tell them apart."""

import pytest

from core.results import Progress
from core.study.doctor import diagnose
from tests.core import kit
from tests.core.analyses.kit import varied
from tests.core.models.families import BY_CLASS, CLASSES, DRAWS, LOGNORMAL, NEST, NORMAL, text

PRODUCT = {"term": "b_time * time + k * b_cost * cost", "k": ""}
IN_POUNDS = f'{LOGNORMAL}, shift = "g * income * 10000"'


@pytest.mark.parametrize(
    "settings",
    [
        PRODUCT | {"tables": NEST, "l": ""},
        PRODUCT | {"tables": DRAWS, "b_time": NORMAL},
        PRODUCT | {"tables": DRAWS, "b_cost": NORMAL},
        PRODUCT | {"tables": DRAWS, "b_cost": IN_POUNDS, "g": ""},
        PRODUCT | {"tables": DRAWS, "b_cost": f'{NORMAL}, shift = "g * income"', "g": ""},
        PRODUCT | {"tables": CLASSES, **BY_CLASS},
        {"tables": DRAWS, "extra": {"b": "+ k * e", "c": "+ k * e"}, "k": "", "e": f"{NORMAL}, fixed = 0"},
    ],
    ids=["nested", "another is random", "normal", "shifted lognormal", "shifted normal", "classes", "component"],
)
def test_it_is_found_before_the_fit_and_the_repair_works(settings):
    study = kit.study_of(varied(), text(**settings))
    (problem,) = diagnose(study, "m", Progress())
    assert "only the product counts" in problem.cause and problem.repairs[0].label == "Fix k at 1"
    assert kit.estimated(study.repaired("m", problem.repairs[0])).results["m"].model.fit.converged


@pytest.mark.parametrize(
    "settings",
    [
        PRODUCT | {"tables": DRAWS, "b_cost": NORMAL, "b_cost_sd": "fixed = 0.5"},
        PRODUCT | {"tables": DRAWS, "k": f"{NORMAL}, fixed = 1"},
        {"term": "b_time * time + l * b_cost * cost", "tables": NEST, "l": ""},
        {"term": "g * b_time * time + b_cost * cost", "tables": CLASSES, **BY_CLASS},
        {"term": "(1 + k) * b_time * time + b_cost * cost", "tables": DRAWS, "k": 'distribution = "lognormal"'},
        {"term": "b_cost * (cost + b_time * time)", "tables": DRAWS, "b_cost": IN_POUNDS, "g": ""},
    ],
    ids=["fixed spread", "fixed mean", "a nest's", "a membership's", "shape", "willingness to pay"],
)
def test_factors_that_something_else_tells_apart_are_estimated(settings):
    assert kit.fit(varied(), text(**settings)).fit.converged
