import numpy as np
import pandas as pd
import pytest

from core.data.network.columns import guess_columns
from core.data.survey import Survey
from core.results import InputError
from core.study.opening import open_model_file
from core.study.routes import route_data
from tests.core import networks as kit

CROSS = {
    "links": pd.DataFrame({"link": list("inews"), "from_node": list("scccc"), "to_node": list("cnews")}),
    "paths": kit.paths(["i n"]),
}


def data(folder, more="", **tables):
    return route_data(kit.study_of(folder, kit.UTILITY, more, **tables))


def routes(roads, trips):
    return [" ".join(roads.links.names[trips.link[trips.trip == each]]) for each in range(len(trips))]


def turns(*pairs, **attributes):
    return pd.DataFrame(map(str.split, pairs), columns=["from_link", "to_link"]).assign(**attributes)


def test_ids_match_whether_they_were_saved_as_text_or_as_numbers(tmp_path):
    links = pd.DataFrame({"link": ["007", "008", "A1"], "from_node": [1, 2, 3], "to_node": ["2", "3", "end"]})
    roads, trips = data(tmp_path, links=links, paths=kit.paths(["7 8"]))
    assert routes(roads, trips) == ["007 008"] and len(roads.before) == 2 and len(roads.nodes) == 4


def test_long_ids_that_differ_in_their_last_digit_stay_apart(tmp_path):
    a, b, c = (f"1234567890123456789{n}" for n in range(3))
    links = pd.DataFrame({"link": [a, b], "from_node": [a, b], "to_node": [b, c]})
    assert routes(*data(tmp_path, links=links, paths=kit.paths([f"{a} {b}"]))) == [f"{a} {b}"]
    with pytest.raises(InputError, match=f"link {c}"):
        data(tmp_path, links=links, paths=kit.paths([f"{a} {c}"]))


def test_trips_may_be_interleaved_or_put_in_order_by_a_column(tmp_path):
    paths = kit.paths().assign(step=lambda table: table.groupby("trip").cumcount())
    assert routes(*data(tmp_path, paths=paths.sort_values("step", kind="stable"))) == kit.ROUTES
    shuffled = paths.sample(frac=1, random_state=0)
    assert sorted(routes(*data(tmp_path, 'columns.order = "step"', paths=shuffled))) == sorted(kit.ROUTES)


def test_every_faulty_trip_is_named_and_goes_only_when_asked(tmp_path):
    permitted = turns("in oa", "in ob", "oa ad", "oa ab", "ob bd")
    paths = kit.paths(["in oa ad", "in ad", "in zz bd", "oa ab bd", "in ob bd", "oa"])
    study = kit.study_of(tmp_path, paths=paths, turns=permitted)
    with pytest.raises(InputError) as refusal:
        route_data(study)
    assert [problem.cause for problem in refusal.value.problems] == [
        "There is a link that the network does not have in 1 trip: trip 3 (link zz).",
        "There is a gap in 1 trip: trip 2 (from link in to link ad).",
        "There is a turn that is not among those permitted in 1 trip: trip 4 (from link ab to link bd).",
    ]
    for problem in refusal.value.problems:
        study = study.repaired(kit.NAME, problem.repairs[0])
    trips = route_data(study)[1]
    assert (trips.names.tolist(), trips.left_out) == (["1", "5", "6"], 3)
    assert trips.problems[0].cause == "There is only one link in trip 6."


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"links": pd.concat([kit.LINKS, kit.LINKS[:1]])}, "more than one row for link in"),
        ({"links": kit.LINKS.rename(columns={"link": "ID"})}, 'write link = "ID" under'),
        ({"links": kit.LINKS.replace("x", "")}, "to_node is blank in row 8"),
        ({"paths": pd.DataFrame({"trip": [1], "link": ["in oa ad"]})}, "each link of a trip needs a row of its own"),
        ({"paths": kit.paths().assign(seq=lambda table: table.index)[::-1]}, 'write order = "seq"'),
        ({"paths": kit.paths().replace("ad", "")}, "link is blank in 2 rows"),
        ({"turns": turns("in oa", "in qq")}, "turns for link qq"),
        ({"turns": turns("in oa", "in bd")}, "In row 2 of turns.csv, the second link does not start"),
        ({"turns": turns("in oa", "in oa", toll=[1, 2])}, "comes again in row 2"),
        ({"nodes": pd.DataFrame({"node": [1, 2], "x": 0, "y": 0})}, "both ends of no link"),
    ],
)
def test_a_faulty_table_is_refused_in_words(tmp_path, tables, words):
    with pytest.raises(InputError, match=words):
        data(tmp_path, **tables)


def test_turn_attributes_follow_their_turns_in_any_order(tmp_path):
    table = turns("oa ad", "in ob", "in oa", "in ob", time=[3, 2, 1, 2])
    roads, _ = data(tmp_path, turns=table, paths=kit.paths(["in oa ad"]))
    found = {roads.describe(at): time for at, time in enumerate(roads.at_turns("turn_time"))}
    assert found == {"in → oa": 1, "in → ob": 2, "oa → ad": 3}


@pytest.mark.parametrize(("origin", "east", "north"), [((5e5, 6e6), 100, 100), ((15, 60), 2e-3, 1e-3)])
def test_angles_are_clockwise_in_metres_and_in_degrees(tmp_path, origin, east, north):
    places = np.array([(0, 0), (0, 1), (1, 1), (-1, 0), (0, -1)]) * (east, north) + origin
    nodes = pd.DataFrame({"node": list("cnews"), "x": places[:, 0], "y": places[:, 1]})
    roads, _ = data(tmp_path, nodes=nodes, **CROSS)
    assert np.degrees(roads.of_turns["angle"][:4]) == pytest.approx([0, 45, -90, 180], abs=0.01)
    assert roads.of_turns["reverses"][:4].tolist() == [0, 0, 0, 1]


def test_a_node_without_coordinates_is_named(tmp_path):
    roads, _ = data(
        tmp_path, nodes=pd.DataFrame({"node": list("cnes"), "x": [0, 0, 9, 0], "y": [0, 9, 0, -9]}), **CROSS
    )
    assert roads.problems[0].cause == "nodes.csv has no coordinates for node w."


def test_the_tables_may_be_sheets_of_one_workbook(tmp_path):
    tables = {"links": kit.LINKS, "paths": kit.paths(["in oa"]), "turns": turns("in oa")}
    with pd.ExcelWriter(tmp_path / "all.xlsx") as writer:
        for role, table in tables.items():
            table.to_excel(writer, sheet_name=role, index=False)
    lines = [f'{role} = "all.xlsx"\nread.{role}.sheet = "{role}"' for role in tables]
    (tmp_path / "model.toml").write_text("\n".join(["[network]", *lines]))
    roads, trips = route_data(open_model_file(tmp_path / "model.toml"))
    assert routes(roads, trips) == ["in oa"] and len(roads.before) == 1


@pytest.mark.parametrize("role", ["links", "paths"])
def test_an_unclear_table_is_told_its_own_key(tmp_path, role):
    kit.study_of(tmp_path)
    (tmp_path / f"{role}.csv").write_text("1,2,3\n4,5,6\n")
    with pytest.raises(InputError, match=rf"In a model file: read\.{role}\.header_row = 0\.$"):
        open_model_file(next(tmp_path.glob("*.toml")))


def test_columns_are_guessed_from_usual_names():
    table = Survey(pd.DataFrame(columns=["Link ID", "A-Node", "B-Node", "id"]))
    assert guess_columns(table, "links") == {"link": "Link ID", "from_node": "A-Node", "to_node": "B-Node"}


def test_the_usual_column_names_are_found_however_they_are_spelled(tmp_path):
    links = kit.LINKS.rename(columns={"link": "LINK", "from_node": "From Node", "to_node": "ToNode"})
    assert routes(*data(tmp_path, links=links, paths=kit.paths().rename(columns=str.title))) == kit.ROUTES
