import numpy as np
import pandas as pd
import pytest

from core.analyses import BY_NAME
from core.results import InputError, Progress, Segments
from core.study.opening import open_model_file
from tests.core import networks as kit

FIXED = {"b_time": "fixed = -1.5", "b_link": "fixed = -0.3"}
UTILITY = kit.link_utility(-1.5, -0.3)
JOURNEYS = [(route[0], kit.HEAD[route[-1]]) for route in map(str.split, kit.ROUTES)]


@pytest.fixture
def study(tmp_path):
    return kit.estimated(kit.study_of(tmp_path, kit.UTILITY, "", FIXED))


@pytest.fixture(scope="module")
def town():
    return kit.estimated(open_model_file(kit.TOWN))


def run(study, name, **settings):
    return BY_NAME[name].run(study, next(iter(study.models)), BY_NAME[name].parse(settings), Progress())


def by_link(finding, column):
    return {row["link"]: row[column] for row in finding.tables["flows"].records() if row[column]}


@pytest.mark.parametrize("name", [name for name, each in BY_NAME.items() if each.reads == "either"])
def test_an_analysis_of_either_kind_of_study_takes_routes(town, name):
    finding = run(town, name)
    assert finding.summary and finding.tables and all(table.rows for table in finding.tables.values())


def test_flows_are_sums_over_every_route(study):
    finding = run(study, "flows")
    assert by_link(finding, "predicted") == pytest.approx(kit.enumerated_flows(kit.LINKS, UTILITY, JOURNEYS))
    assert by_link(finding, "observed") == kit.paths().link.value_counts().to_dict()


def test_discounted_flows_follow_the_discounted_choices(tmp_path):
    study = kit.study_of(tmp_path, kit.UTILITY, "[model]\ndiscount = 0.6", FIXED, paths=kit.paths(["in oa ad"]))
    chances, here, flows = kit.discounted_chances(kit.LINKS, UTILITY, "d", 0.6), pd.Series({"in": 1.0}), pd.Series()
    steps = pd.DataFrame(chances).drop(index=[None, np.nan], errors="ignore").fillna(0)
    for _ in range(80):
        flows, here = flows.add(here, fill_value=0), steps @ here.reindex(steps.columns, fill_value=0)
    assert by_link(run(kit.estimated(study), "flows"), "predicted") == pytest.approx(flows[flows > 0].to_dict())


def test_at_the_estimates_predicted_and_observed_totals_agree(town):
    flows = pd.DataFrame(run(town, "flows").tables["flows"].records())
    times = (
        pd.read_csv(kit.TOWN.parent / "town-links.csv", dtype={"link": str}).set_index("link").time[flows.link].values
    )
    assert flows.predicted @ times == pytest.approx(flows.observed @ times)
    assert flows.predicted.sum() == pytest.approx(flows.observed.sum())


def test_the_likeliest_routes_are_those_of_the_enumeration(study):
    every = sorted(kit.enumerated(kit.LINKS, UTILITY, "in", "d").items(), key=lambda item: -item[1])[:5]
    rows = run(study, "routes", origin="o", destination="D").tables["routes"].records()
    assert [row["path"] for row in rows] == [" → ".join(route[1:]) for route, _ in every]
    assert [row["probability"] for row in rows] == pytest.approx([probability for _, probability in every])
    assert rows[0]["total_time"] == 2.5


def test_slowing_a_link_is_the_model_on_the_slower_network(study):
    finding = run(study, "link_scenario", links="ob", action="slow", percent=50)
    wanted = kit.enumerated_flows(kit.LINKS, UTILITY | {"ob": -1.5 * 3 - 0.3}, JOURNEYS)
    found = by_link(finding, "scenario")
    assert len(found) > 3 and found == pytest.approx({link: wanted[link] for link in found})
    times = dict(zip(kit.LINKS.link, kit.LINKS.time, strict=True)) | {"ob": 3}
    assert finding.tables["totals"].rows[0][2] == pytest.approx(sum(times[link] * wanted[link] for link in wanted))


@pytest.mark.parametrize(("attribute", "value", "gain"), [("toll", "2", -1.0), ("road", "Main", 0.4)])
def test_setting_an_attribute_is_the_model_on_that_network(tmp_path, attribute, value, gain):
    links = kit.LINKS.assign(toll=0, road=["main", *["side"] * 7])
    utility, fixed = f'{kit.UTILITY} + b_toll * toll + b_main * (road == "main")', {"b_toll": "fixed = -0.5"}
    study = kit.estimated(kit.study_of(tmp_path, utility, "", FIXED | fixed | {"b_main": "fixed = 0.4"}, links=links))
    found = by_link(run(study, "link_scenario", links="ob", action="set", attribute=attribute, value=value), "scenario")
    wanted = kit.enumerated_flows(kit.LINKS, UTILITY | {"ob": UTILITY["ob"] + gain}, JOURNEYS)
    assert len(found) > 3 and found == pytest.approx({link: wanted[link] for link in found})
    with pytest.raises(InputError, match="road is not a number on link ob, so a percentage changes nothing"):
        run(study, "link_scenario", links="ob", action="slow", attribute="road")
    idle = run(study, "link_scenario", links="ob", action="slow", attribute="toll")
    assert not by_link(idle, "change") and "toll is 0 on link ob" in idle.problems[0].cause
    with pytest.raises(InputError, match=r"can't be set to dear|No link's road is dear"):
        run(study, "link_scenario", action="set", attribute=attribute, value="dear")


def test_the_commonest_journey_goes_by_the_counts(tmp_path):
    paths = kit.paths(["in oa", "in oa", "ob bd"]).assign(n=[1, 1, 1, 1, 5, 5])
    study = kit.estimated(kit.study_of(tmp_path, kit.UTILITY, 'columns = { count = "n" }', FIXED, paths=paths))
    assert "from node o to node d" in run(study, "routes").summary


def test_a_trip_whose_first_link_is_closed_starts_from_its_node(study):
    journeys = [("in", node) for _, node in JOURNEYS]  # `in` leads to where `oa` and `ob` start
    wanted = kit.enumerated_flows(kit.LINKS[kit.LINKS.link != "ob"], UTILITY, journeys)
    finding = run(study, "link_scenario", links="ob")
    found = by_link(finding, "scenario")
    assert "ob" not in found and len(found) > 3 and not finding.problems
    assert found == pytest.approx({link: wanted[link] for link in found})


def test_trips_with_no_route_left_are_named_and_left_out_of_both_totals(study):
    finding = run(study, "link_scenario", links="ad, bd")
    assert "No route is left for 7 trips (1, 2, 3, 4, 5, 6 and 8)" in finding.problems[0].cause
    today = sum(kit.enumerated_flows(kit.LINKS, UTILITY, [("oa", "b")]).values())
    assert finding.tables["totals"].rows[-1][1:3] == pytest.approx((today, 2))


def test_both_ways_closes_the_opposite_link(study):
    rows = run(study, "link_scenario", links="ad", both_ways=True).tables["flows"].records()
    assert [(row["link"], row["scenario"]) for row in rows[:2]] == [("ad", 0), ("da", 0)]


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("routes", {"origin": "q"}, "no node called q"),
        ("routes", {"origin": "x", "destination": "d"}, "no route from node x to node d"),
        ("routes", {"origin": "d", "destination": "d"}, "same node"),
        ("link_scenario", {"links": "oa, nope"}, "no link called nope"),
        ("link_scenario", {"action": "slow", "attribute": "toll"}, "no toll to raise"),
        ("busiest_links", {}, "No link was used by 30"),
        ("elasticities", {}, "this is a study of routes"),
    ],
)
def test_what_cannot_be_done_is_refused_in_words(study, name, settings, words):
    with pytest.raises(InputError, match=words):
        run(study, name, **settings)


@pytest.mark.parametrize("name", ["flows", "routes", "link_scenario"])
def test_there_is_a_map_where_there_are_coordinates(town, study, name):
    base = run(town, name).charts[0].marks[0]
    assert isinstance(base, Segments) and base.rows[:534] == tuple(range(1, 535))
    assert "coordinates" in run(study, name).method


def test_a_report_shows_no_link_that_few_used(town):
    finding, busy = run(town, "busiest_links"), sum(n >= 30 for n in by_link(run(town, "flows"), "observed").values())
    assert min(by_link(finding, "observed").values()) >= 30 and 0 < len(finding.charts[0].marks[1].x0) <= busy


@pytest.mark.parametrize(("people", "shown"), [(29, False), (30, True)])
def test_one_persons_many_trips_do_not_make_a_link_busy(tmp_path, people, shown):
    paths = kit.paths(["in oa ad"] * 60 + ["in ob bd"] * 30)
    paths["who"] = np.where(paths.trip <= 60, paths.trip % people, paths.trip)
    study = kit.estimated(kit.study_of(tmp_path, kit.UTILITY, 'columns = { person = "who" }', FIXED, paths=paths))
    assert ("oa" in by_link(run(study, "busiest_links"), "observed")) == shown


def test_flows_of_travellers_who_wander_are_refused(tmp_path):
    study = kit.study_of(tmp_path, "b_link", "[model]\ndiscount = 0.1", {"b_link": "fixed = 9"})
    with pytest.raises(InputError, match="wander"):
        run(kit.estimated(study), "flows")


def test_one_of_a_million_equal_routes_is_not_given_in_powers_of_ten(tmp_path):
    pairs = [(f"{side}{at}", at, at + 1, 1) for at in range(1, 21) for side in "ab"]
    links = pd.DataFrame([("in", 0, 1, 1), *pairs], columns=kit.LINKS.columns)
    paths = kit.paths([" ".join(["in", *(f"a{at}" for at in range(1, 21))])])
    study = kit.study_of(tmp_path, "b_time * time", "", {"b_time": "fixed = -1"}, links=links, paths=paths)
    finding = run(kit.estimated(study), "routes")
    assert "under 0.001% take it. These 5 routes together carry under 0.001%." in finding.summary
    assert finding.tables["routes"].records()[0]["probability"] == pytest.approx(2.0**-20)


@pytest.mark.parametrize("b_time", [-2, -300])
def test_routes_are_ranked_however_costly_they_are(tmp_path, b_time):
    links = pd.DataFrame([("in", 0, 1, 1), ("a", 1, 2, 5), ("b", 1, 2, 5.01)], columns=kit.LINKS.columns)
    study = kit.study_of(
        tmp_path, "b_time * time", "", {"b_time": f"fixed = {b_time}"}, links=links, paths=kit.paths(["in a"])
    )
    rows, first = run(kit.estimated(study), "routes").tables["routes"].records(), 1 / (1 + np.exp(0.01 * b_time))
    assert {row["path"]: row["probability"] for row in rows} == pytest.approx({"in → a": first, "in → b": 1 - first})


def test_only_estimated_parameters_are_counted_and_priced(tmp_path):
    parameters = {"b_uturn": "fixed = -20", "b_unused": ""}
    study = kit.estimated(kit.study_of(tmp_path, kit.TOWN_UTILITY, "", parameters, **kit.small_town()))
    estimates, journal = run(study, "estimates"), dict(run(study, "journal").tables["journal"].rows)
    assert journal["Parameters"] == 4 and journal["AIC"] == pytest.approx(8 - 2 * journal["Log-likelihood"])
    assert ("Parameters", 4) in [row[:2] for row in estimates.tables["fit"].rows]
    assert "a left turn counts as" in estimates.summary and "U-turn" not in estimates.summary
