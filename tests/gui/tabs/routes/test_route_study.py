import pytest

from core.project import open_project
from core.study.opening import open_model_file
from resources import FOLDER
from tests.core import networks
from tests.gui.kit import choose, press, titles


def test_a_study_is_set_up_estimated_saved_and_reopened_by_mouse(window, document, settle, give, picked, tmp_path):
    assert titles(window.header.tabs) == ["Network", "Specification", "Estimation", "Routes", "Report"]
    town, network = networks.small_town(), window.tab("data")
    give("links", town["links"].rename(columns={"from_node": "<b>A</b>", "road": "a&b"}))
    give("nodes", town["nodes"])
    give("paths", town["paths"])
    assert "its from node" in network.problems.problems[0].cause and not document.selected
    choose(network.cards["links"].columns["from_node"], "<b>A</b>")
    settle()
    assert network.ready.text.text().startswith("400 trips") and network.map.isVisible()

    network.next.click()
    settle()
    boxes = {term.title: box for term, box in window.tab("specification").boxes.items()}
    assert [title for title, box in boxes.items() if box.isChecked()] == [
        "time",
        "Link constant",
        "Left turn",
        "U-turn",
    ]
    for title in ("a&b: main", "length", "length"):
        boxes[title].click()
        settle()
    window.header.estimate.click()
    settle()
    (tmp_path / "plain").mkdir()
    wanted = networks.fitted(tmp_path / "plain", networks.TOWN_UTILITY, **town).fit.log_likelihood
    assert document.study.results["Model 1"].model.fit.log_likelihood == pytest.approx(wanted, abs=1e-6)
    assert window.tab("estimation").view.finding.finding.title == "Recursive logit"

    picked(target=tmp_path / "saved")
    for action in (window.files.save_action, window.files.save_model_action):
        action.trigger()
        settle()
    assert open_project(tmp_path / "saved.whichway").is_current("Model 1")
    assert open_model_file(tmp_path / "saved.toml").spec("saved") == document.study.spec("Model 1")


def test_a_study_with_no_tables_yet_can_be_saved_and_every_tab_says_what_to_do(window, settle, give, picked, tmp_path):
    picked(target=tmp_path / "empty.whichway")
    window.files.save_action.trigger()
    settle()
    assert open_project(tmp_path / "empty.whichway").setup.network.links == ""
    for name in ("specification", "estimation", "explanation"):
        press(window.show_tab(name), "Go to Network")
        assert window.tab("data").invitation.isVisible()


def test_the_two_kinds_of_study_take_turns_in_one_window(window, document, settle, routes):
    town = document.study
    for _ in range(2):
        document.open(open_model_file(FOLDER / "examples" / "travel-mode.toml"))
        assert "Forecast" in titles(window.header.tabs) and window.files.join_action.isVisible()
        for entry in window.entries:
            window.show_tab(entry.name)
            settle()
        document.open(town)
        assert "Routes" in titles(window.header.tabs) and not window.files.join_action.isVisible()
        window.models.new.trigger()
        for entry in window.entries:
            assert window.show_tab(entry.name).isVisible()
            settle()
        assert document.model.family_name == "Recursive logit"
