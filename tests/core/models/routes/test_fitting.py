import json

import numpy as np
import pytest

from core.results import Cancelled, InputError, Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from tests.core import networks as kit
from tests.core.kit import values
from tests.simulators.town import TRUTH, simulate_town


def town(folder, utility=kit.TOWN_UTILITY, more="", parameters=None, **tables):
    return kit.fitted(folder, utility, more, parameters, **kit.small_town() | tables)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return town(tmp_path_factory.mktemp("town"))


def test_borlange_agrees_with_the_reference(shared):
    wanted = json.loads((shared / "reference" / "borlange-routes.json").read_text())
    (result,) = kit.estimated(open_model_file(shared / "reference" / "borlange-routes.toml")).results.values()
    fit, table = result.model.fit, result.model.reported
    assert fit.converged and fit.observations == wanted["observations"] and not fit.problems
    assert fit.log_likelihood == pytest.approx(wanted["log_likelihood"], abs=1e-4)
    assert table.values == pytest.approx([wanted["parameters"][name]["estimate"] for name in table.names], abs=1e-5)
    errors = [wanted["parameters"][name]["std_err"] for name in table.names]
    assert table.errors(robust=False) == pytest.approx(errors, abs=1e-5)


def test_the_example_is_what_the_simulation_gives_and_its_truth_is_recovered():
    for name, table in simulate_town().items():
        assert (kit.TOWN.parent / f"town-{name}.csv").read_text() == table.to_csv(index=False, lineterminator="\n")
    table = kit.estimated(open_model_file(kit.TOWN)).results["town"].model.reported
    assert (np.abs(table.values - [TRUTH[name] for name in table.names]) < 3 * table.errors()).all()
    assert table.errors() == pytest.approx(table.errors(robust=False), rel=0.15)


def test_a_discounted_truth_is_recovered(tmp_path):
    random, chances = np.random.default_rng(1), kit.discounted_chances(kit.LINKS, kit.link_utility(-1, 0.3), "d", 0.6)
    routes = [["in"] for _ in range(3000)]
    for route in routes:
        while after := random.choice(list(chances[route[-1]]), p=list(chances[route[-1]].values())):
            route.append(after)
    paths = kit.paths(list(map(" ".join, routes)))
    table = kit.fitted(tmp_path, more="[model]\ndiscount = 0.6", paths=paths).reported
    assert (np.abs(table.values - (-1, 0.3)) < 3 * table.errors()).all()


@pytest.mark.parametrize("unit", [1e-3, 60, 1e5])
def test_units_change_only_the_coefficient(tmp_path, plain, unit):
    links = kit.small_town()["links"]
    model = town(tmp_path, links=links.assign(time=links.time * unit))
    assert model.fit.log_likelihood == pytest.approx(plain.fit.log_likelihood, abs=1e-6)
    assert model.reported.values * [unit, 1, 1, 1, 1] == pytest.approx(plain.reported.values, abs=1e-5)


@pytest.mark.parametrize("start", [0, 2, 1000, -0.01, -300])
def test_any_start_leads_to_the_same_optimum(tmp_path, plain, start):
    model = town(tmp_path, parameters={"b_time": f"start = {start}"})
    assert model.fit.converged and model.reported.values == pytest.approx(plain.reported.values, abs=1e-5)


@pytest.mark.parametrize("term", ["-exp(b_time) * time", "b_time * boxcox(1 + time, b_power)", "b_time * length"])
def test_it_starts_with_no_link_constant_and_with_curved_terms(tmp_path, term):
    assert town(tmp_path, f"{term} + b_uturn * reverses").fit.converged


def test_fixed_and_bounded_parameters_have_no_errors(tmp_path):
    model = town(tmp_path, parameters={"b_uturn": "fixed = -5", "b_time": "upper = -3"})
    assert model.fit.converged and (values(model)["b_uturn"], values(model)["b_time"]) == (-5, -3)
    assert np.isnan(model.reported.errors()).tolist() == [True, False, False, False, True]
    assert "b_time ended on its bound" in model.fit.problems[0].cause


def test_a_count_is_so_many_trips_and_a_person_is_one_cluster(tmp_path):
    twice = kit.paths(kit.ROUTES * 2)
    repeated = kit.fitted(tmp_path, paths=twice)
    counted = kit.fitted(tmp_path, more='columns = { count = "n" }', paths=kit.paths().assign(n=2))
    assert counted.fit.observations == 16 and counted.fit.log_likelihood == pytest.approx(repeated.fit.log_likelihood)
    assert counted.reported.errors() == pytest.approx(repeated.reported.errors(), rel=1e-3)
    clustered = kit.fitted(tmp_path, more='columns = { person = "who" }', paths=twice.assign(who=twice.trip % 8))
    assert clustered.reported.errors() == pytest.approx(kit.fitted(tmp_path).reported.errors(), rel=1e-3)


@pytest.mark.parametrize(
    ("utility", "more", "parameters", "words"),
    [
        ("b_time * tiem", "", {}, "Did you mean time?"),
        ("b_time * time + b_left * (angle < 0)", "", {}, "needs the nodes' coordinates"),
        ("b_time * time + b_twice * 2 * time", "", {}, "can't pin down b_time and b_twice"),
        ("b_time * time + b_spur * (time < 0.3)", "", {}, "can't pin down b_spur"),
        ("b_time * log(time - 0.5)", "", {}, "no value on link ab"),
        ("b_time * time", "", {"b_time": "lower = 0.1"}, "some loop of links costs too little"),
        ("b_time * time", "", {"b_time": 'distribution = "normal"'}, "can't have random coefficients"),
        ("b_time * time", '[model]\nfamily = "probit"', {}, "not for routes"),
        ("b_time * time", "[model]\ndiscount = 1.5", {}, "model.discount can't be 1.5"),
        ("b_time * time", 'trns = "a.csv"', {}, "Did you mean turns?"),
        ("", "", {}, "has no utility"),
    ],
)
def test_a_faulty_model_is_refused_in_words(tmp_path, utility, more, parameters, words):
    with pytest.raises(InputError) as refusal:
        kit.fitted(tmp_path, utility, more, parameters)
    assert words in str(refusal.value)


def test_a_blank_attribute_names_its_link(tmp_path):
    with pytest.raises(InputError, match="time is blank for link ob"):
        kit.fitted(tmp_path, links=kit.LINKS.assign(time=kit.LINKS.time.where(kit.LINKS.link != "ob")))


def test_a_turn_that_nobody_makes_can_be_ruled_out_in_one_click(tmp_path):
    routes = ["in oa ad", "in ob bd", "in oa ab bd", "in oa ab bd da", "in oa ab bd"]
    study = kit.study_of(tmp_path, "b_time * time + b_uturn * reverses", paths=kit.paths(routes))
    with pytest.raises(InputError, match="No trip takes a link or a turn that b_uturn applies to") as refusal:
        kit.estimated(study)
    model = kit.estimated(study.repaired(kit.NAME, refusal.value.problems[0].repairs[0])).results[kit.NAME].model
    assert model.fit.converged and values(model)["b_uturn"] == -20


def test_trips_that_all_take_the_quickest_route_have_no_estimate(tmp_path):
    fit = kit.fitted(tmp_path, "b_time * time", paths=kit.paths(["in oa ab bd"] * 30)).fit
    assert not fit.converged and "b_time" in fit.problems[0].cause


def test_cancel_stops_the_search(tmp_path):
    progress = Progress(lambda step: step.value is not None and progress.cancel())
    with pytest.raises(Cancelled):
        estimate(kit.study_of(tmp_path), kit.NAME, progress)


def test_a_climb_that_every_route_shares_cannot_be_estimated(tmp_path):
    links, height = kit.small_town()["links"], kit.small_town()["nodes"].set_index("node").y / 100
    climbing = links.assign(climb=height[links.to_node].values - height[links.from_node].values)
    with pytest.raises(InputError, match="can't pin down b_climb: its term makes no difference"):
        town(tmp_path, "b_time * time + b_link + b_climb * climb", links=climbing)
