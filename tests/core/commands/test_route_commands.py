import io
import json

import pandas as pd
import pytest

from core.project import open_project
from core.project.model_file import free_data_path, save_model_file, source_problem
from core.results import Progress
from tests.core import networks as kit


def test_a_project_holds_the_whole_network_and_writes_a_model_file_that_works(whichway, tmp_path):
    file = kit.model_file(tmp_path, kit.TOWN_UTILITY, "leave_out = [4]\n[model]\ndiscount = 0.98", **kit.small_town())
    code, output, _ = whichway("estimate", file, "--json", "--save", tmp_path / "town.whichway")
    first, study = json.loads(output), open_project(tmp_path / "town.whichway")
    assert code == 0 and first["observations"] == 399 and first["parameters"]["b_time"]["robust_std_err"] > 0
    assert study.is_current(kit.NAME) and not source_problem(study, Progress())
    (tmp_path / "links.csv").unlink()
    code, output, said = whichway("analyse", "flows", tmp_path / "town.whichway", "--json")
    assert code == 0 and "Searching" not in said
    assert len(json.loads(output)["tables"]["flows"]) == len(kit.small_town()["links"])
    assert "links.csv" in source_problem(study, Progress())
    save_model_file(study, kit.NAME, tmp_path / "again.toml", free_data_path(tmp_path / "again.toml"), Progress())
    assert json.loads(whichway("estimate", tmp_path / "again.toml", "--json")[1])["parameters"] == first["parameters"]


@pytest.mark.parametrize("role", ["links", "paths"])
def test_the_key_that_is_suggested_for_a_workbook_s_sheet_works(whichway, tmp_path, role):
    town = kit.small_town()
    file = kit.model_file(tmp_path, kit.TOWN_UTILITY, **town)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for sheet in ("Today", "Later"):
            town[role].to_excel(book, sheet_name=sheet, index=False)
    file.write_text(file.read_text().replace(f"{role}.csv", "book.xlsx"))
    key = f'read.{role}.sheet = "Today"'
    assert key in whichway("estimate", file)[2]
    file.write_text(file.read_text().replace("[network]", f"[network]\n{key}"))
    assert whichway("estimate", file)[0] == 0


def test_predict_gives_link_flows_for_other_trips(whichway, tmp_path):
    file = kit.model_file(tmp_path, kit.UTILITY, "", {"b_time": "fixed = -2", "b_link": "fixed = 0"})
    kit.paths(["in oa ad"]).to_csv(tmp_path / "other.csv", index=False)
    code, output, _ = whichway("predict", file, "--on", tmp_path / "other.csv")
    flows = pd.read_csv(io.StringIO(output), index_col="link").predicted
    wanted = kit.enumerated_flows(kit.LINKS, kit.link_utility(-2, 0), [("in", "d")])
    assert code == 0 and flows[flows > 0].to_dict() == pytest.approx(wanted)


@pytest.mark.parametrize(
    "command",
    [["advise", "-o", "new.toml"], ["analyse", "shap"], ["analyse", "comparison"], ["predict", "--scenario", "Toll"]],
)
def test_what_is_not_for_routes_says_so(whichway, tmp_path, command):
    code, _, said = whichway(*command, kit.model_file(tmp_path))
    assert code == 2 and "this is a study of routes" in said


def test_a_gap_exits_2_with_its_trip(whichway, tmp_path):
    code, _, said = whichway("estimate", kit.model_file(tmp_path, paths=kit.paths([*kit.ROUTES, "in bd"])))
    assert code == 2 and "trip 9 (from link in to link bd)" in said


def test_trips_that_were_left_out_are_not_left_out_of_another_file(whichway, tmp_path):
    file = kit.model_file(tmp_path, more="leave_out = [1]")
    kit.paths(["in oa ad", "in ob bd"]).to_csv(tmp_path / "other.csv", index=False)
    for name, steps in (("other.csv", 6), ("paths.csv", len(kit.paths()) - 3)):
        assert pd.read_csv(io.StringIO(whichway("predict", file, "--on", tmp_path / name)[1])).observed.sum() == steps
