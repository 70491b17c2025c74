"""Each route to SHAP values, against `shap` and against each other."""

import numpy as np
import pytest
import shap

from core.analyses.explain.focus import inputs_of
from core.analyses.explain.shap.exhaustive import Corners, Kernel
from core.analyses.explain.shap.game import Game
from core.analyses.explain.shap.sampled import SampledOrders
from core.analyses.explain.shap.separable import Separable
from core.analyses.explain.shap.values import attribute
from core.results import Progress
from core.spec.families import FAMILIES
from tests.core import kit
from tests.core.analyses.explain.kit import (
    assert_adds_up,
    assert_matches_shap,
    exact_route,
    fitted,
    learned,
)
from tests.core.analyses.kit import run
from tests.core.models.families import EXTENDED, MODES

NEST = '[nests.bc]\nmembers = ["b", "c"]\nlambda = 0.6'


def test_a_logit_matches_shap_with_derived_columns_and_categories(survey):
    extra = {"b": '+ b_work * (purpose == "work") + b_burden * burden', "c": "+ b_rich * (income > 3) * time"}
    tables = '[variables]\nburden = "log(cost_b / income)"'
    assert_matches_shap(fitted(survey, extra=extra, tables=tables, b_work="", b_burden="", b_rich=""))


CROSSED = (
    "[nests.ab]\nmembers = { a = 1, b = 0.3 }\nlambda = 0.5\n[nests.bc]\nmembers = { b = 0.7, c = 1 }\nlambda = 0.8"
)


NETWORK = NEST + '\n[nests.top]\nmembers = ["a", "bc"]\nlambda = 0.9'


CLASSES = '[classes.x]\nmembership = "g + g_income * income * female"\n[classes.y]'


BY_CLASS = {"g": "fixed = -0.3", "g_income": "fixed = 0.4", "asc_b": "by_class = true"}


NORMAL = {"b_time": 'distribution = "normal", shift = "s * income"', "b_time_sd": "fixed = 0.7", "s": ""}


WILD = {"b_cost": 'distribution = "negative_lognormal"', "b_cost_sd": "fixed = 3"}  # its exponentials underflow


DRAWS = "\n[model]\ndraws = 16\n"


@pytest.mark.parametrize(
    "tables, declared",
    [
        (NEST, {}),
        (CROSSED, {}),
        (NETWORK, {}),
        (DRAWS, NORMAL),
        (DRAWS, WILD),
        (NEST + DRAWS, NORMAL),
        (CLASSES, BY_CLASS),
        (f"{CLASSES}\n{NEST}{DRAWS}", BY_CLASS | NORMAL),
    ],
)
def test_every_logit_family_takes_the_fast_route_and_matches_shap(survey, tables, declared):
    study = fitted(survey, 'person = "id"', tables=tables, **declared)
    model, inputs, data = study.results["m"].model, inputs_of(study, "m"), study.choices()
    rows = data.take(np.concatenate([np.flatnonzero(data.available[2] == has)[:2] for has in (False, True)]))
    route, background = exact_route(study), inputs.background(5)
    assert isinstance(route, Separable)
    for row, values in enumerate(attribute(route, rows, background).values):

        def predict(matrix, row=row):
            return model.probabilities(inputs.build(rows, matrix.T.copy(), np.full(len(matrix), row))).T

        explainer = shap.KernelExplainer(predict, background.values.T)
        assert pytest.approx(explainer.shap_values(inputs.values(rows)[:, row], l1_reg=0), abs=1e-10) == values.T


@pytest.mark.parametrize(
    "nests",
    [
        "",
        '[nests.n]\nmembers = ["c", "e"]\nlambda = 0.1',  # sometimes empty
        '[nests.n]\nmembers = ["a", "e"]\nlambda = 0.01',  # its powers underflow
    ],
)
def test_five_alternatives_in_any_nests_match_the_general_route(nests):
    modes = (*MODES, "e")
    frame = kit.logit_survey(100, modes=modes).assign(av_e=lambda f: f.av_c | (f.choice == "e"))
    study = fitted(frame, term="b_time * time", tables=nests, modes=modes, b_cost=None, b_time="fixed = -3")
    route, rows = exact_route(study), study.choices().take(slice(12))
    fast, general = (
        attribute(each, rows, route.game.inputs.background(9)).sums for each in (route, Kernel(route.game))
    )
    assert isinstance(route, Separable) and not rows.available[4].all() and fast == pytest.approx(general, abs=1e-12)


@pytest.mark.parametrize("family", EXTENDED)
def test_a_model_with_a_term_of_its_own_takes_the_fast_route(family):
    frame = kit.logit_survey(100, modes=MODES)
    frame = frame.assign(cost_a=frame.cost_a + frame.income, time_b=frame.time_b.round(), cost_b=frame.cost_b.round())
    study = kit.fitted(frame, EXTENDED[family])
    model, inputs = study.results["m"].model, inputs_of(study, "m")
    route, rows = exact_route(study), study.choices().take(slice(12))
    fast, general = (attribute(each, rows, inputs.background(3)).sums for each in (route, Kernel(route.game)))
    assert isinstance(route, Separable) and fast == pytest.approx(general, abs=1e-12)
    assert fast[:, 0].sum(axis=-1) == pytest.approx(model.probabilities(rows).T, abs=1e-12)


def test_a_probit_goes_through_shap(survey):
    study = fitted(survey, tables='[model]\nfamily = "probit"\ndraws = 16')
    assert isinstance(exact_route(study), Kernel)
    assert_matches_shap(study, 2)


@pytest.mark.parametrize("family, learning", [("asu_dnn", 'preset = "paper"'), ("asu_dnn", ""), ("f_dnn", "")])
def test_networks_match_shap(survey, family, learning):
    assert_matches_shap(learned(survey, family, learning), 5)


@pytest.mark.parametrize("family", [name for name, each in FAMILIES.items() if each.learned])
def test_every_learned_family_is_explained(survey, family):
    study = learned(survey, family)
    assert_adds_up(run("shap", study, rows=6, background=3))
    route, given = exact_route(study), (study.choices().take(slice(6)), inputs_of(study, "m").background(3))
    assert isinstance(route, Separable) == FAMILIES[family].takes_zones
    assert isinstance(route, Corners) == (family in ("f_dnn", "skip_nn", "tree", "boosted_trees"))
    assert attribute(route, *given).sums == pytest.approx(attribute(Kernel(route.game), *given).sums, abs=1e-12)
    assert 0 < run("theory", study, rows=6, background=3).tables["theory"].rows[0][1] <= 0.5 + 1e-9  # its ceiling


@pytest.mark.parametrize("family", ["skip_nn", "tree", "boosted_trees"])
@pytest.mark.parametrize("traits, route", [("purpose", Corners), ("burden", Kernel)])
def test_mixtures_follow_from_corners_unless_a_feature_is_made_of_two_inputs(family, traits, route):
    frame = kit.logit_survey(600).assign(purpose=lambda frame: np.array(["work", "shop", "school"])[frame.id % 3])
    frame.loc[::2, "purpose"] = "work"
    tables = (
        f'[variables]\nburden = "time_a / income"\n[model]\nfamily = "{family}"\n[learning]\nepochs = 12\nmembers = 2'
    )
    study = fitted(frame, f'traits = ["{traits}"]', tables=tables)
    assert type(exact_route(study)) is route
    assert_matches_shap(study, 4)


def test_the_published_network_takes_eight_predictions_for_256_subsets(survey):
    study = learned(survey, "asu_dnn", 'preset = "paper"')
    assert exact_route(study).predictions == 8


def test_sampled_values_are_as_far_from_exact_as_their_errors_say(logit):
    inputs, rows = inputs_of(logit, "m"), logit.choices().take(np.flatnonzero(logit.choices().available[2])[:40])
    route = exact_route(logit)
    exact, sampled = (attribute(each, rows, inputs.background(100)) for each in (route, SampledOrders(route.game, 2)))
    assert 0.7 < ((sampled.values - exact.values) / sampled.errors).std() < 1.4
    assert sampled.errors.max() < 0.02
    assert sampled.sums.sum(axis=-1) == pytest.approx(exact.sums.sum(axis=-1), abs=1e-12)


@pytest.mark.parametrize("scale", ["probability", "utility"])
@pytest.mark.parametrize("term, adds_up", [("b_cost * log(cost)", True), ("b_cost * cost / income", False)])
def test_sampled_mixtures_follow_from_corners_where_the_inputs_add_up(survey, term, adds_up, scale):
    study = fitted(survey, term=f"b_time * time + {term}", extra={"b": '+ b_work * (purpose == "work")'}, b_work="")
    inputs, rows = inputs_of(study, "m"), study.choices().take(slice(20))
    quick, whole = (Game(study.results["m"].model, inputs, scale == "utility", Progress()) for _ in range(2))
    vars(whole)["adds_up"] = False
    one, other = (attribute(SampledOrders(game, 2), rows, inputs.background(4)).sums for game in (quick, whole))
    assert quick.adds_up == adds_up and one == pytest.approx(other, abs=1e-12)


@pytest.mark.parametrize("family", ["logit", "asu_dnn", "tastenet"])
@pytest.mark.parametrize("scale", ["probability", "utility"])
def test_zones_that_are_not_explained_count_through_their_logsum(family, scale):
    modes = ("c", *(f"z{number}" for number in range(23)))  # c is not always there
    tables = (
        f'[alternatives."*"]\nutility = "b_time * time + b_cost * cost / income + asc_c"\n[model]\nfamily = "{family}"'
    )
    tables += "\n[learning]\nepochs = 2\nwidth = 4\nmembers = 2"
    text = kit.model_text('traits = ["income"]', tables=tables, modes=("z3",), long=True, asc_c="")
    text = text.replace("utility =", 'attributes = { time = "time", cost = "cost" }\nutility =')
    study = kit.fitted(kit.as_long(kit.logit_survey(60, modes=modes), modes), text)
    inputs, rows = inputs_of(study, "m", [0, 5, 9, 23]), study.choices().take(slice(8))
    quick, whole = (Game(study.results["m"].model, inputs, scale == "utility", Progress()) for _ in range(2))
    vars(whole)["zones"] = None
    one, other = (attribute(SampledOrders(game, 2), rows, inputs.background(4)).sums for game in (quick, whole))
    assert quick.zones and one == pytest.approx(other, abs=1e-10)
