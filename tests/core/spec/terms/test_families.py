import numpy as np
import pytest

from core.formula import Name
from core.results import InputError
from core.spec import Parameter
from core.spec.terms import Grid, Term, classes, edits, nests, sharing, switches, tastes, traits
from core.spec.terms.family import as_family


@pytest.fixture
def grid(grid_of):
    common = "b_time * time + b_cost * cost / 100"
    return grid_of(car=f"asc_car + {common}", bus=common, rail=f"asc_rail + {common}")


def members(model):
    return {name: nest.members for name, nest in model.nests.items()}


def test_willingness_to_pay_space_is_the_same_model_and_changes_back(grid, words, value):
    model = tastes.distributed(grid.model, "b_time", "negative_lognormal").with_options(correlated=("b_time",))
    priced = Grid.read(switches.priced(Grid.read(model, words), "b_cost"), words)
    assert priced.model.utilities["car"] == "asc_car + b_cost * wtp_time * time + b_cost * cost / 100"
    same = value(priced.model.utilities["car"], wtp_time=value("b_time / b_cost"))
    np.testing.assert_allclose(same, value(model.utilities["car"]))
    assert priced.model.parameters["wtp_time"].distribution == "lognormal"
    assert priced.model.options.correlated == ("wtp_time",)
    assert edits.added(priced, Term(Name("income"))).utilities["bus"].endswith("b_cost * wtp_income * income")
    assert switches.priced(priced, "") == model


def test_a_coefficient_s_prior_is_not_taken_for_a_price_s(grid, words):
    model = grid.model.with_parameter("b_time", prior_mean=-0.02, prior_sd=0.001)
    price = switches.priced(Grid.read(model, words), "b_cost").parameters["wtp_time"]
    assert (price.prior_mean, price.prior_sd) == (None, None)


def test_the_cost_that_prices_are_measured_against_is_not_split_away(grid, words):
    priced = Grid.read(switches.priced(grid, "b_cost"), words)
    cost = next(term for term in priced.terms if "b_cost" in term.coefficients)
    with pytest.raises(InputError, match="measured against b_cost"):
        sharing.per_alternative(priced, cost)
    with pytest.raises(InputError, match="measured against b_cost"):
        edits.reshaped(priced, cost, transform="piecewise", knots=(200.0,))
    assert {"b_cost", "b_cost_car"} <= sharing.regrouped(priced, cost, {"car": "car"}).parameters.keys()


def test_the_usual_way_to_write_willingness_to_pay_is_read(grid_of):
    grid = grid_of(car="b_cost * (cost + vot * time)")
    assert (grid.money, [term.coefficients for term in grid.terms]) == ("b_cost", [("b_cost",), ("vot",)])


def test_a_scale_per_source_multiplies_whatever_is_added_and_changes_back(grid, words, value):
    scaled = Grid.read(switches.scaled(grid, "source", (1.0, 2.0)), words)
    assert scaled.terms == grid.terms
    assert switches.source_column(scaled) == "source"
    model = edits.added(scaled, Term(Name("income")))
    factor = np.choose(value("source").astype(int), [1, 2, 3])
    expected = factor * value(f"{grid.model.utilities['car']} + b_income * income")
    np.testing.assert_allclose(value(model.utilities["car"], scale_source_1=2.0, scale_source_2=3.0), expected)
    assert switches.scaled(scaled) == grid.model


def test_nests_go_within_nests_and_dissolve_into_their_parent(grid, words):
    model = nests.with_nest(grid.model, words, "public", ["bus", "rail"])
    model = nests.with_nest(model, words, "fast", ["rail"], parent="public")
    assert members(model) == {"public": {"bus": "1", "fast": "1"}, "fast": {"rail": "1"}}
    with pytest.raises(InputError, match="can't go into"):
        nests.moved(model, words, "public", None, "fast")
    model = nests.nest_renamed(model, words, "fast", "on rails")
    assert model.nests["on rails"].lambda_ == "lambda_on_rails"
    model = nests.without_nest(model, words, "on rails")
    assert members(model) == {"public": {"bus": "1", "rail": "1"}}
    assert nests.without_nest(model, words, "public") == grid.model


def test_the_shares_of_a_crossed_member_always_sum_to_one(grid, words, value):
    model = nests.with_nest(grid.model, words, "a", ["rail"])
    for name in "bcd":
        model = nests.crossed(nests.with_nest(model, words, name), words, "rail", name)
        shares = [nest.members["rail"] for nest in model.nests.values()]
        np.testing.assert_allclose(sum(map(value, shares)), 1)
        starts = {name: each.start for name, each in model.parameters.items()}
        np.testing.assert_allclose([value(share, **starts) for share in shares], 1 / len(shares))
    model = nests.without_nest(nests.moved(model, words, "rail", "b", None), words, "c")
    assert members(model) == {"a": {"rail": "alpha_rail_a"}, "b": {}, "d": {"rail": "1 - alpha_rail_a"}}
    assert model.parameters["alpha_rail_a"] == Parameter(start=0.5, lower=0.0, upper=1.0)
    assert members(nests.allocated(model, words, "rail", estimated=False))["d"] == {"rail": "1 / 2"}
    assert members(nests.moved(model, words, "rail", "d", "a"))["a"] == {"rail": "1"}


def test_a_coefficient_becomes_random_shifts_and_changes_back(grid, words):
    model = tastes.distributed(grid.model, "b_time", "truncated_normal")
    assert model.parameters["b_time"].side == "negative"
    model = tastes.shifted(model, words, "b_time", traits.trait_values("income"))
    model = tastes.shifted(model, words, "b_time", traits.trait_values("age", (1.0, 2.0)))
    assert traits.traits_in(model.parameters["b_time"].shift, model) == ["income", "age"]
    assert tastes.unshifted(model, "b_time", "age").parameters["b_time"].shift == "g_income_time * income"
    assert tastes.distributed(model, "b_time", None) == grid.model


def test_a_bound_on_a_coefficient_does_not_become_one_on_its_logarithm(grid):
    model = tastes.distributed(grid.model.with_parameter("b_time", upper=0.0), "b_time", "negative_lognormal")
    assert model.parameters["b_time"].upper is None


def test_an_error_component_is_a_row_apart_from_the_constants(grid, words):
    mixed = Grid.read(tastes.with_error_component(grid, ["bus"]), words)
    assert [term.coefficients for term in mixed.terms if term.is_constant] == [("asc_car", "asc_rail"), ("ec_bus",)]
    assert edits.ticked(mixed, mixed.terms[-1], "rail").utilities["rail"].endswith("+ ec_bus")
    assert tastes.without_error_component(mixed, "ec_bus") == grid.model


def test_classes_keep_one_base_as_their_number_changes(grid, words):
    two = classes.with_trait(classes.with_classes(grid.model, words, 2), words, traits.trait_values("income"))
    three = classes.with_classes(two, words, 3)
    memberships = [each.membership for each in three.classes.values()]
    assert memberships == ["delta_a + g_income_a * income", "delta_b + g_income_b * income", "0"]
    assert [name for name, each in three.parameters.items() if each.by_class] == list(grid.model.parameters)
    assert classes.with_classes(three, words, 2) == two
    assert classes.without_trait(two, "income").classes["a"].membership == "delta_a"
    assert classes.with_classes(three, words, 1) == grid.model


def test_a_probit_drops_what_only_a_logit_has(grid, words):
    model = classes.with_classes(nests.paired(tastes.with_error_component(grid, ["bus"]), words), words, 2)
    model = tastes.distributed(model, "b_time", "normal")
    assert as_family(Grid.read(model, words), "probit") == grid.model.with_options(family="probit")


def test_a_fixed_price_is_not_taken_for_a_coefficient(grid, words):
    priced = switches.priced(grid, "b_cost").with_parameter("wtp_time", fixed=12.0)
    assert switches.priced(Grid.read(priced, words), "").parameters["b_time"].fixed is None


def test_a_bound_on_a_logarithm_is_not_taken_for_a_sign(grid, words):
    model = grid.model.with_parameter("b_time", distribution="negative_lognormal", upper=0.0)
    price = switches.priced(Grid.read(model, words), "b_cost").parameters["wtp_time"]
    assert (price.lower, price.upper) == (None, None)


def test_a_class_that_ignores_a_term_still_does_when_its_coefficient_is_replaced(grid, words):
    def fixed(model):
        return {name for name, each in model.parameters.items() if each.fixed == 0}

    grid = Grid.read(classes.with_classes(grid.model, words, 2).with_parameter("b_time_a", fixed=0.0), words)
    time = next(term for term in grid.terms if "b_time" in term.coefficients)
    assert fixed(switches.priced(grid, "b_cost")) == {"wtp_time_a"}
    assert fixed(sharing.per_alternative(grid, time)) == {f"b_time_{name}_a" for name in time.cells}
    assert fixed(edits.reshaped(grid, time, transform="piecewise", knots=(9.0,))) == {
        "b_time_to_9_a",
        "b_time_over_9_a",
    }


def test_a_class_is_not_named_so_that_its_coefficient_is_another_term_s(grid_of, words):
    model = classes.with_classes(grid_of(car="b_time * time", bus="b_time_a * time").model, words, 2)
    assert list(model.classes) == ["b", "c"]
