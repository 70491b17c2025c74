"""Each family finds the parameters that its data was simulated from."""

import numpy as np
import pytest
from scipy import stats

from tests.core import kit
from tests.core.models.families import BY_CLASS, CLASSES, CROSSED, DRAWS, FAMILIES, LOGNORMAL, MODES, NEST, NORMAL, text

PEOPLE, TASKS = 1000, 8
MANY_DRAWS = "[model]\ndraws = 256\n"


def simulated(tastes, seed=1):
    """`tastes` gives parameter values, one for each person, from a generator and their incomes."""
    frame, random = kit.attributes(PEOPLE, TASKS, seed, MODES)
    values = {name: np.repeat(each, TASKS) for name, each in tastes(random, frame.income.to_numpy()[::TASKS]).items()}
    return kit.with_choices(frame, kit.utilities(frame, MODES, **values) + random.gumbel(size=(4, len(frame))), MODES)


def from_probabilities(frame, random, generator):
    """Choices from a GEV generating function G, by P = ∂ log G / ∂V."""
    v = np.where([frame[f"av_{mode}"] for mode in MODES], kit.utilities(frame, MODES), -300)
    shares = [np.log(generator(*np.exp(v + step[:, None])) / generator(*np.exp(v))) / 1e-7 for step in 1e-7 * np.eye(4)]
    return kit.with_choices(frame, np.log(np.maximum(shares, 1e-300)) + random.gumbel(size=v.shape), MODES)


def nest(scale, *members):
    return sum(member ** (1 / scale) for member in members) ** scale


GEV = {
    "logit": (lambda a, b, c, d: a + b + c + d, {}),
    "nested": (lambda a, b, c, d: a + nest(0.5, b, c) + d, {"l": 0.5}),
    "three levels": (lambda a, b, c, d: a + nest(0.7, nest(0.35, b, c), d), {"l": 0.35, "k": 0.7}),
    "cross-nested": (
        lambda a, b, c, d: nest(0.4, 0.3 * a, b) + nest(0.6, 0.7 * a, c) + d,
        {"l": 0.4, "k": 0.6, "alpha": 0.3},
    ),
    "paired": (lambda *y: sum(nest(0.5, y[i] / 3, y[j] / 3) for i in range(4) for j in range(i)), {"l": 0.5}),
    "network": (
        lambda a, b, c, d: nest(0.5, 0.6 * nest(0.3, b, c), a) + nest(0.9, 0.4 * nest(0.3, b, c), d),
        {"l": 0.3, "k": 0.5, "alpha": 0.6},
    ),
}


@pytest.mark.parametrize("family", GEV)
def test_gev(family):
    frame, random = kit.attributes(3000, TASKS, 1, MODES)
    generator, truth = GEV[family]
    kit.assert_recovers(kit.fit(from_probabilities(frame, random, generator), FAMILIES[family]), kit.TRUTH | truth)


@pytest.mark.parametrize(
    ("settings", "law", "location", "spread"),
    [
        (NORMAL, stats.norm(-1, 0.7), -1, 0.7),
        ('distribution = "uniform"', stats.uniform(-2.2, 2.4), -1, 1.2),
        ('distribution = "triangular"', stats.triang(0.5, -2.5, 3), -1, 1.5),
        ('distribution = "rayleigh"', stats.rayleigh(-2, 0.9), -2, 0.9),
        ('distribution = "truncated_normal", side = "negative"', stats.truncnorm(-np.inf, 1.5, -1.2, 0.8), -1.2, 0.8),
    ],
)
def test_distributions(settings, law, location, spread):
    frame = simulated(lambda random, income: {"b_time": law.rvs(PEOPLE, random_state=random)})
    model = kit.fit(frame, text(tables=MANY_DRAWS, b_time=settings))
    kit.assert_recovers(model, kit.TRUTH | {"b_time": location, "b_time_sd": spread})


@pytest.mark.parametrize(("distribution", "sign"), [("lognormal", "-"), ("negative_lognormal", "+")])
def test_a_lognormal_whose_mean_shifts_with_a_trait(distribution, sign):
    frame = simulated(lambda random, income: {"b_time": -np.exp(random.normal(-0.6 + 0.2 * income, 0.5))})
    settings = f'distribution = "{distribution}", shift = "g * income"'
    model = kit.fit(frame, text(term=f"b_cost * cost {sign} b_time * time", tables=MANY_DRAWS, b_time=settings, g=""))
    kit.assert_recovers(model, kit.TRUTH | {"b_time": -0.6, "g": 0.2, "b_time_sd": 0.5})


def test_correlation_and_an_error_component():
    def tastes(random, income):
        time, cost = random.multivariate_normal([-1, -0.5], [[0.49, -0.21], [-0.21, 0.25]], PEOPLE).T
        shared = random.normal(0, 1.2, PEOPLE)
        return {"b_time": time, "b_cost": -np.exp(cost), "asc_b": 0.5 + shared, "asc_c": -0.3 + shared}

    tables, extra = MANY_DRAWS + 'correlated = ["b_time", "b_cost"]', {"b": "+ e", "c": "+ e"}
    model = kit.fit(
        simulated(tastes), text(extra=extra, tables=tables, b_time=NORMAL, b_cost=LOGNORMAL, e=f"{NORMAL}, fixed = 0")
    )
    truth = {"b_cost": -0.5, "b_time_sd": 0.7, "b_cost_sd": 0.5, "corr_b_time_b_cost": -0.6, "e_sd": 1.2}
    kit.assert_recovers(model, kit.TRUTH | truth)
    assert kit.values(model)["e"] == 0


def test_a_coefficient_on_a_standard_draw_is_an_error_component():
    frame = simulated(lambda random, income: {"asc_b": random.normal(0.5, 1.2, PEOPLE)})
    settings = {"e": f"{NORMAL}, fixed = 0", "e_sd": "fixed = 1", "sigma": ""}
    model = kit.fit(frame, text(extra={"b": "+ sigma * e"}, tables=MANY_DRAWS, **settings))
    kit.assert_recovers(model, kit.TRUTH | {"sigma": 1.2})


def test_willingness_to_pay_space():
    def tastes(random, income):
        cost = -np.exp(random.normal(-0.4, 0.4, PEOPLE))
        return {"b_cost": cost, "b_time": cost * random.normal(1.5, 0.8, PEOPLE)}

    model = kit.fit(simulated(tastes), FAMILIES["random willingness to pay"].replace("64", "256"))
    kit.assert_recovers(model, {"b_cost": -0.4, "b_cost_sd": 0.4, "b_time": 1.5, "b_time_sd": 0.8})


def test_a_random_power():
    frame, random = kit.attributes(600, TASKS, 1, MODES)
    power = random.normal(1, 0.4, 600).repeat(TASKS)
    bent = frame.assign(**{f"time_{mode}": frame[f"time_{mode}"] ** power for mode in MODES})
    frame = kit.with_choices(frame, kit.utilities(bent, MODES) + random.gumbel(size=(4, len(frame))), MODES)
    kit.assert_recovers(kit.fit(frame, FAMILIES["random power"]), kit.TRUTH | {"p": 1, "p_sd": 0.4})


def test_a_mixture_on_a_nested_kernel():
    frame, random = kit.attributes(PEOPLE, TASKS, 1, MODES)
    factor = random.normal(1, 0.6, PEOPLE).repeat(TASKS)
    felt = frame.assign(**{f"time_{mode}": frame[f"time_{mode}"] * factor for mode in MODES})
    frame["choice"] = from_probabilities(felt, random, GEV["nested"][0]).choice
    model = kit.fit(frame, text(tables=NEST + MANY_DRAWS, l="", b_time=NORMAL))
    kit.assert_recovers(model, kit.TRUTH | {"b_time_sd": 0.6, "l": 0.5})


def test_latent_classes():
    frame = simulated(lambda random, income: {"b_cost": np.where(random.logistic(-2 + 0.6 * income) > 0, -2, -0.2)})
    model = kit.fit(frame, FAMILIES["classes"])
    keen, other, sign = ("x", "y", 1) if kit.values(model)["g"] > 0 else ("y", "x", -1)
    kit.assert_recovers(
        model, {"b_time": -1, f"b_cost_{keen}": -2, f"b_cost_{other}": -0.2, "delta": -2 * sign, "g": 0.6 * sign}
    )


@pytest.mark.parametrize(
    ("held", "truth"), [({"e_sd": "fixed = 1"}, {"k_x": 1, "k_y": 2.5}), ({"k_x": "fixed = 2"}, {"e_sd": 0.5})]
)
def test_a_loading_on_an_error_component_that_differs_by_class(held, truth):
    def tastes(random, income):
        is_x = random.random(PEOPLE) < 0.5
        return {"b_cost": np.where(is_x, -0.3, -1.5), "asc_b": random.normal(0.5, np.where(is_x, 1, 2.5))}

    settings = BY_CLASS | {"e": f"{NORMAL}, fixed = 0", "k": "by_class = true", "b_cost_x": "fixed = -0.3"} | held
    model = kit.fit(simulated(tastes), text(extra={"b": "+ k * e"}, tables=CLASSES + DRAWS, **settings))
    kit.assert_recovers(model, truth | {"b_time": -1, "b_cost_y": -1.5, "asc_b": 0.5})


@pytest.mark.parametrize(("in_x", "in_y"), [(-1.5, -0.3), (-0.3, -1.5)])
def test_the_class_that_is_declared_to_lack_an_error_component_is_the_one_that_does(in_x, in_y):
    """Without draws the two labellings are equally good, so one of these cases starts the wrong way round."""

    def tastes(random, income):
        is_x = (random.random(PEOPLE) < 0.5) == (in_x < in_y)
        return {"b_cost": np.where(is_x, in_x, in_y), "asc_b": random.normal(0.5, np.where(is_x, 0, 2.5))}

    settings = BY_CLASS | {"e": f"{NORMAL}, fixed = 0, by_class = true", "e_x_sd": "fixed = 0"}
    model = kit.fit(simulated(tastes), text(extra={"b": "+ e"}, tables=CLASSES + DRAWS, **settings))
    kit.assert_recovers(model, {"b_cost_x": in_x, "b_cost_y": in_y, "e_y_sd": 2.5})


def test_classes_that_differ_only_in_a_loading():
    def tastes(random, income):
        return {"asc_b": random.normal(0.5, np.where(random.logistic(-3 + income) > 0, 1, 4))}

    settings = {"delta": "", "g": "", "e": f"{NORMAL}, fixed = 0", "e_sd": "fixed = 1", "k": "by_class = true"}
    model = kit.fit(simulated(tastes), text(extra={"b": "+ k * e"}, tables=CLASSES + MANY_DRAWS, **settings))
    kit.assert_recovers(model, kit.TRUTH | {"k_x": 1, "k_y": 4, "g": 1})


@pytest.mark.parametrize(("held", "free"), [("x", "y"), ("y", "x")])
@pytest.mark.parametrize(("fixed", "spread"), [(3, 1), (1, 4)])
def test_classes_that_differ_only_in_a_spread_that_one_of_them_fixes(held, free, fixed, spread):
    def tastes(random, income):
        return {"asc_b": random.normal(0.5, np.where(random.logistic(-3 + income) > 0, fixed, spread))}

    settings = {"delta": "", "g": "", "e": f"{NORMAL}, fixed = 0, by_class = true", f"e_{held}_sd": f"fixed = {fixed}"}
    model = kit.fit(simulated(tastes), text(extra={"b": "+ e"}, tables=CLASSES + DRAWS, **settings))
    kit.assert_recovers(model, kit.TRUTH | {f"e_{free}_sd": spread})


def test_a_class_with_a_wide_spread_is_not_taken_for_one_with_another_mean():
    def tastes(random, income):
        return {"b_time": random.normal(-1, np.where(random.random(PEOPLE) < 0.55, 0.3, 2))}

    settings = {"delta": "", "g": "fixed = 0", "b_time": f"{NORMAL}, by_class = true"}
    model = kit.fit(simulated(tastes), text(tables=CLASSES + MANY_DRAWS, **settings))
    narrow, wide = sorted(("b_time_x_sd", "b_time_y_sd"), key=kit.values(model).get)
    kit.assert_recovers(model, {"b_time_x": -1, "b_time_y": -1, narrow: 0.3, wide: 2})


@pytest.mark.parametrize(("without", "wide"), [("x", "y"), ("y", "x")])
def test_three_classes_with_spreads_of_their_own_are_tried_in_both_orders(without, wide):
    def tastes(random, income):
        of = random.integers(0, 3, PEOPLE)
        return {"b_cost": np.take([-2, 0.2, -0.9], of), "asc_b": random.normal(0.5, np.take([0, 3, 1.2], of))}

    tables = '[classes.x]\nmembership = "delta"\n[classes.y]\nmembership = "g"\n[classes.z]\n' + DRAWS
    held = {"e": f"{NORMAL}, fixed = 0, by_class = true", f"e_{without}_sd": "fixed = 0", f"e_{wide}_sd": "fixed = 3"}
    model = kit.fit(simulated(tastes), text(extra={"b": "+ e"}, tables=tables, **BY_CLASS | held))
    kit.assert_recovers(model, {f"b_cost_{without}": -2, f"b_cost_{wide}": 0.2, "b_cost_z": -0.9, "e_z_sd": 1.2})


@pytest.mark.parametrize("held", [0, -1])
def test_a_lognormal_scale_that_one_class_fixes_is_fixed_as_a_logarithm(held):
    def tastes(random, income):
        scale = np.exp(random.normal(np.where(random.logistic(-6 + 2 * income) > 0, 0, 1.2), 0.4))
        return {"b_time": -0.6 * scale, "b_cost": -0.4 * scale}

    settings = {"delta": "", "g": "", "k": 'distribution = "lognormal", by_class = true', "k_x": f"fixed = {held}"}
    term = "k * (b_time * time + b_cost * cost)"
    found = kit.values(model := kit.fit(simulated(tastes), text(term=term, tables=CLASSES + DRAWS, **settings)))
    own, other = (0, 1.2) if found["g"] > 0 else (1.2, 0)
    truth = {"k_y": held + other - own, "k_x_sd": 0.4, "k_y_sd": 0.4, "b_time": -0.6 * np.exp(own - held)}
    kit.assert_recovers(model, truth)


def test_probit():
    frame, random = kit.attributes(3000, 1, 1)
    errors = np.array([[0, 0], [1, 0], [0.6, 1.1]]) @ random.normal(size=(2, len(frame)))
    model = kit.fit(
        kit.with_choices(frame, kit.utilities(frame) + errors), kit.model_text(tables='[model]\nfamily = "probit"')
    )
    kit.assert_recovers(model, kit.TRUTH | {"chol_c_b": 0.6, "chol_c_c": 1.1})


@pytest.mark.parametrize(
    "collapsed",
    [
        text(tables=CROSSED, l="fixed = 1", k="fixed = 1", alpha="fixed = 0.3"),
        text(tables=NEST + "[model]\ndraws = 8", l="fixed = 1", b_time=NORMAL, b_time_sd="fixed = 0"),
        text(tables="[model]\ndraws = 8", b_time=NORMAL, b_time_sd="fixed = 0"),
        text(tables="[classes.only]"),
        text(
            tables=CLASSES,
            delta="fixed = 0.4",
            g="fixed = 0",
            b_cost="",
            z="by_class = true, fixed = 0",
            extra={"a": "+ z"},
        ),
    ],
)
def test_families_collapse_into_the_logit(collapsed):
    frame = kit.logit_survey(200, 4, modes=MODES)
    plain, model = kit.fit(frame, FAMILIES["logit"]), kit.fit(frame, collapsed)
    assert model.fit.log_likelihood == pytest.approx(plain.fit.log_likelihood, abs=1e-8)
    for table in (kit.values, kit.errors):
        assert {name: table(model)[name] for name in kit.values(plain)} == pytest.approx(table(plain), rel=1e-4)


def test_classes_that_differ_only_in_their_nests():
    frame, random = kit.attributes(PEOPLE, TASKS, 1, MODES)
    scale = np.where(random.logistic(-3 + frame.income[::TASKS]) > 0, 0.9, 0.2).repeat(TASKS)
    frame = from_probabilities(frame, random, lambda a, b, c, d: a + nest(scale, b, c) + d)
    model = kit.fit(frame, text(tables=CLASSES + NEST, delta="", g="", l="by_class = true"))
    low, high = sorted(("l_x", "l_y"), key=kit.values(model).get)
    kit.assert_recovers(model, kit.TRUTH | {low: 0.2, high: 0.9})
