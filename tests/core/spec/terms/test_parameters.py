"""Settings that are declared for a name which no formula has, such as b_time_sd."""

import pytest

from core.formula import Name
from core.results import InputError
from core.spec import Parameter
from core.spec.endogeneity import Control, Influence
from core.spec.terms import Grid, Term, classes, edits, tastes
from core.spec.terms.family import as_family
from core.spec.terms.parameters import declared, pruned, renamed

HELD = Parameter(fixed=0.5)


@pytest.fixture
def plain(grid_of):
    return grid_of(car="asc_car + b_time * time", bus="b_time * time", rail="b_time * time").model


@pytest.fixture
def mixed(plain):
    return declared(tastes.distributed(plain, "b_time", "normal"), {"b_time_sd": HELD})


@pytest.mark.parametrize("name", ["b_time_sd", "b_time_b", "b_time_a_sd", "chol_rail_bus", "b_influence", "b_residual"])
def test_an_edit_of_another_row_keeps_them(plain, mixed, words, name):
    models = {
        "chol_rail_bus": plain.with_options(family="probit"),
        "b_influence": plain.but(influence=Influence(group="age")),
        "b_residual": plain.but(control=Control(attribute="time", instruments="income")),
    }
    model = declared(models.get(name, classes.with_classes(mixed, words, 2)), {name: HELD})
    assert edits.added(Grid.read(model, words), Term(Name("cost"))).parameters[name] == HELD


def test_they_go_with_what_they_were_for(plain, mixed, words):
    grid = Grid.read(mixed, words)
    assert list(edits.removed(grid, grid.terms[1]).parameters) == ["asc_car"]
    assert tastes.distributed(mixed, "b_time", None) == plain
    assert "b_time_sd" in tastes.distributed(mixed, "b_time", "uniform").parameters
    assert "b_time_sd" not in tastes.distributed(mixed, "b_time", "negative_lognormal").parameters  # now of a log
    probit = declared(plain.with_options(family="probit"), {"chol_rail_bus": HELD, "b_influence": HELD})
    assert pruned(as_family(Grid.read(probit, words), "logit")) == plain


def test_they_follow_a_new_name(mixed, words):
    model = renamed(mixed, words, "b_time", "slope")
    assert list(model.parameters) == ["asc_car", "slope", "slope_sd"] and model.parameters["slope_sd"] == HELD
    with pytest.raises(InputError, match="slope_sd is already in use"):
        renamed(renamed(mixed, words, "asc_car", "slope_sd"), words, "b_time", "slope")
