from functools import partial

import numpy as np
import pandas as pd
import pytest

from core.models.routes import graph
from core.models.routes.likelihood import RouteLikelihood, null_log_likelihood
from core.models.routes.utility import Utility
from core.results import Progress
from core.study.routes import route_data
from tests.core import networks as kit


def likelihood_of(folder, utility=kit.UTILITY, discount=1.0, **tables):
    study = kit.study_of(folder, utility, **tables)
    roads, trips = route_data(study)
    return RouteLikelihood(roads, trips, Utility(study.models[kit.NAME], roads), discount, Progress())


def test_it_is_a_logit_over_every_route_loops_included(tmp_path):
    utility, routes = kit.link_utility(-0.8, -0.3), [tuple(each.split()) for each in kit.ROUTES]
    chances = {}
    for first, node in {(each[0], kit.HEAD[each[-1]]) for each in routes}:
        chances |= kit.enumerated(kit.LINKS, utility, first, node)
    expected = sum(np.log(chances[each]) for each in routes)
    assert likelihood_of(tmp_path)(np.array([-0.8, -0.3])).value == pytest.approx(expected, abs=1e-9)


def test_with_a_discount_it_agrees_with_plain_value_iteration(tmp_path):
    expected = 0
    for route in map(str.split, kit.ROUTES):
        chances = kit.discounted_chances(kit.LINKS, kit.link_utility(-0.8, 0.4), kit.HEAD[route[-1]], 0.7)
        expected += sum(np.log(chances[link][after]) for link, after in zip(route, [*route[1:], None], strict=True))
    assert likelihood_of(tmp_path, discount=0.7)(np.array([-0.8, 0.4])).value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("discount", "scale"), [(1, 1), (0.9, 1), (1, 150)], ids=["shared", "discount", "underflow"])
def test_gradients_and_scores_agree_with_finite_differences(tmp_path, discount, scale):
    utility = "b_time * time ** b_power + b_link + b_uturn * reverses"
    likelihood = likelihood_of(tmp_path, utility, discount, **kit.small_town())
    at = np.array([-1.5 * scale, 0.9, -0.7 * scale, -3.0])
    differences = [(likelihood(at + step).value - likelihood(at - step).value) / 2e-5 for step in 1e-5 * np.eye(4)]
    assert likelihood(at).gradient == pytest.approx(differences, rel=1e-5)
    assert likelihood(at, informed=True).gradient == pytest.approx(differences, rel=1e-5)


@pytest.mark.parametrize(("discount", "scale"), [(1, 1), (0.9, 1), (1, 150)], ids=["shared", "discount", "underflow"])
def test_the_hessian_agrees_with_finite_differences(tmp_path, discount, scale):
    likelihood = likelihood_of(tmp_path, "b_time * time + b_link + b_uturn * reverses", discount, **kit.small_town())
    at = np.array([-1.5 * scale, -0.7 * scale, -3.0])
    changes = [(likelihood(at - step).gradient - likelihood(at + step).gradient) / 2e-4 for step in 1e-4 * np.eye(3)]
    assert likelihood(at, informed=True).information == pytest.approx(np.array(changes), rel=1e-5, abs=1e-7)


def test_factors_that_are_filled_in_stages_are_the_same(tmp_path, monkeypatch):
    make, at = partial(likelihood_of, tmp_path, discount=0.9, **kit.small_town()), np.array([-1.5, -0.7])
    whole = make()(at)
    monkeypatch.setattr(graph, "_STAGE", 500)
    staged = make()
    assert len(staged.graph.stages) > 5 and (staged(at).gradient == whole.gradient).all()


@pytest.mark.parametrize(("discount", "scale"), [(0.9, 1), (1, 150)], ids=["discount", "underflow"])
def test_where_the_search_has_been_changes_nothing(tmp_path, discount, scale):
    make = partial(likelihood_of, tmp_path, "b_time * time + b_link", discount, **kit.small_town())
    travelled = make()
    for at in scale * np.array([(-1.5, -0.7), (-1.501, -0.701), (-0.2, -3), (-3, -1.2)]):
        found, fresh = travelled(at), make()(at)
        assert (found.value, *found.gradient) == pytest.approx((fresh.value, *fresh.gradient), rel=1e-9)


@pytest.mark.parametrize("discount", [1, 0.8])
def test_the_robust_errors_rest_on_each_trips_own_gradient(tmp_path, discount):
    at = np.array([-0.8, -0.3])
    scores = np.array(
        [likelihood_of(tmp_path, discount=discount, paths=kit.paths([each]))(at).gradient for each in kit.ROUTES]
    )
    assert likelihood_of(tmp_path, discount=discount).score_spread(at) == pytest.approx(scores.T @ scores)


def test_the_values_exist_just_while_the_spectral_radius_is_under_one(tmp_path):
    likelihood = likelihood_of(tmp_path, "b_link", **kit.small_town())
    links = kit.small_town()["links"]
    edge = -np.log(np.abs(np.linalg.eigvals(np.equal.outer(links.to_node.values, links.from_node.values))).max())
    exists = [likelihood(np.array([value])).is_finite for value in (edge - 1e-6, edge + 1e-6, edge + 0.3, 0, 5, 800)]
    assert exists == [True] + [False] * 5


def test_a_free_loop_that_no_trip_can_reach_does_not_matter(tmp_path):
    island = pd.DataFrame([("pq", "p", "q", 0.0), ("qp", "q", "p", 0.0)], columns=kit.LINKS.columns)
    at = np.array([-1.0])
    plain = likelihood_of(tmp_path, "b_time * time")(at).value
    assert likelihood_of(tmp_path, "b_time * time", links=pd.concat([kit.LINKS, island]))(at).value == pytest.approx(
        plain
    )


@pytest.mark.parametrize("b_time", [-3.0, 3.0])
def test_a_trip_too_long_for_exp_keeps_its_exact_likelihood(tmp_path, b_time):
    """Along a ladder, each pair of links is one binary logit."""
    rungs = 400
    rows = [(f"{side}{n}", n, n + 1, time) for n in range(rungs) for side, time in (("f", 1.0), ("s", 1.5))]
    route = " ".join(f"{'s' if n % 4 == 1 else 'f'}{n}" for n in range(rungs))
    links = pd.DataFrame(rows, columns=kit.LINKS.columns)
    found = likelihood_of(tmp_path, "b_time * time", links=links, paths=kit.paths([route, "f397 f398 f399"]))(
        np.array([b_time])
    )
    slow, choices = 1 / (1 + np.exp(-0.5 * b_time)), rungs - 1 + 2
    assert found.value == pytest.approx(100 * np.log(slow) + (choices - 100) * np.log(1 - slow), rel=1e-10)
    assert found.gradient == pytest.approx([0.5 * (100 - choices * slow)], rel=1e-8)


def test_equal_shares_count_the_ways_on_and_stopping(tmp_path):
    data = route_data(kit.study_of(tmp_path, paths=kit.paths(["in oa ad"])))
    assert null_log_likelihood(*data) == pytest.approx(-np.log(2 * 3 * 2))
