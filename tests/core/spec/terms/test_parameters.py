"""Settings that are declared for a name which no formula has, such as b_time_sd."""

import pytest

from core.formula import Name
from core.results import InputError
from core.spec import Parameter
from core.spec.endogeneity import Control, Influence
from core.spec.terms import Grid, Term, classes, edits, tastes
from core.spec.terms.alternatives import named_after
from core.spec.terms.family import as_family, as_rival
from core.spec.terms.parameters import declared, limited, pruned, renamed, with_settings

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


def test_one_class_s_coefficient_keeps_the_common_bounds_and_is_declared_only_while_it_differs(plain, words):
    model = classes.with_classes(plain.with_parameter("b_time", upper=0.0), words, 2)
    bounded = limited(model, "b_time_b", lower=-1.0)
    assert bounded.parameters["b_time_b"] == Parameter(lower=-1.0, upper=0.0)
    assert limited(bounded, "b_time_b", lower=None) == model
    assert with_settings(model, "b_time_b", prior_sd=1.0).parameters["b_time_b"] == Parameter(upper=0.0, prior_sd=1.0)


def test_names_follow_an_alternative_s(grid_of, words):
    model = grid_of(car="b_bus * cost", bus="asc_bus + b_age_bus_2 * (age == 2) + b_bus * cost + b_business * ga").model
    model = declared(model.with_options(family="probit"), {"chol_rail_bus": HELD, "chol_rail_rail": HELD})
    changed = named_after(model, words, "bus", "Night tram")
    assert (
        changed.utilities["bus"] == "asc_night_tram + b_age_night_tram_2 * (age == 2) + b_bus * cost + b_business * ga"
    )
    assert list(changed.parameters)[-2:] == ["chol_rail_Night tram", "chol_rail_rail"]


def test_a_rival_leaves_behind_what_its_family_cannot_take(plain, mixed, words):
    grid = Grid.read(declared(mixed.but(influence=Influence(group="age")), {"b_influence": HELD}), words)
    assert as_rival(grid, "l_mnl") == plain.with_options(family="l_mnl")
    assert as_rival(grid, "tree") == mixed.with_options(family="tree")  # it reads no utilities
    assert as_rival(grid, "probit").influence
