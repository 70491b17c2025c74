import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from core.project import open_project
from core.study.opening import open_model_file
from gui.files import dialogs
from gui.files.import_dialog import ImportDialog
from gui.tabs.routes.picker import Picker
from resources import FOLDER
from tests.core import networks as kit


def press(widget, text):
    next(each for each in widget.findChildren(QPushButton) if each.text() == text and each.isVisible()).click()


def titles(window):
    return [window.header.tabs.tabText(at) for at in range(window.header.tabs.count())]


@pytest.fixture
def choose(window, settle, monkeypatch, tmp_path):
    """Starts a route study from the welcome page, and gives a way to choose its tables."""
    press(window.welcome, "New route study")
    settle()

    def choose(role, table):
        table.to_csv(tmp_path / f"{role}.csv", index=False)
        monkeypatch.setattr(dialogs, "choose_file", lambda *arguments: tmp_path / f"{role}.csv")
        window.tab("data").cards[role].choose.click()
        settle()

    return choose


@pytest.fixture
def routes(window, document, settle):
    window.files.open_path(kit.TOWN)
    settle()
    window.header.estimate.click()
    settle()
    tab = window.show_tab("explanation")
    settle()
    return tab


def pick(choice, text):
    choice.activated.emit(choice.findText(text))


def test_a_study_is_set_up_estimated_saved_and_reopened_by_mouse(
    window, document, settle, choose, monkeypatch, tmp_path
):
    assert titles(window) == ["Network", "Specification", "Estimation", "Routes", "Report"]
    town, network = kit.small_town(), window.tab("data")
    choose("links", town["links"].rename(columns={"from_node": "<b>A</b>", "road": "a&b"}))
    choose("nodes", town["nodes"])
    choose("paths", town["paths"])
    assert "its from node" in network.problems.problems[0].cause and not document.selected
    pick(network.cards["links"].columns["from_node"], "<b>A</b>")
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
    wanted = kit.fitted(tmp_path / "plain", kit.TOWN_UTILITY, **town).fit.log_likelihood
    assert document.study.results["Model 1"].model.fit.log_likelihood == pytest.approx(wanted, abs=1e-6)
    assert window.tab("estimation").view.finding.finding.title == "Recursive logit"

    monkeypatch.setattr(
        dialogs, "choose_target", lambda parent, title, suggested: tmp_path / f"saved{suggested.suffix}"
    )
    for action in (window.files.save_action, window.files.save_model_action):
        action.trigger()
        settle()
    assert open_project(tmp_path / "saved.whichway").is_current("Model 1")
    assert open_model_file(tmp_path / "saved.toml").spec("saved") == document.study.spec("Model 1")


def test_a_gap_is_named_and_its_trip_can_be_left_out_and_brought_back(window, document, settle, choose):
    choose("links", kit.LINKS)
    choose("paths", kit.paths([*kit.ROUTES, "in bd"]))
    network = window.tab("data")
    assert "trip 9" in network.problems.problems[0].cause
    press(network, "Leave out 1 trip")
    settle()
    assert network.ready.isVisible() and network.left_out.text.text() == "1 trip left out: 9."
    network.bring_back.click()
    settle()
    assert not network.ready.isVisible()
    specification = window.show_tab("specification")
    settle()
    assert specification.empty.isVisible()


def test_a_study_with_no_tables_yet_can_be_saved_and_every_tab_says_what_to_do(
    window, settle, choose, monkeypatch, tmp_path
):
    monkeypatch.setattr(dialogs, "choose_target", lambda *arguments: tmp_path / "empty.whichway")
    window.files.save_action.trigger()
    settle()
    assert open_project(tmp_path / "empty.whichway").setup.network.links == ""
    for name in ("specification", "estimation", "explanation"):
        press(window.show_tab(name), "Go to Network")
        assert window.tab("data").invitation.isVisible()


def test_a_typed_formula_is_kept_and_its_new_names_become_parameters(window, document, settle, routes):
    tab = window.show_tab("specification")
    settle()
    tab.formula.setPlainText("b_time * time + toll *")
    tab.formula.finished.emit()
    settle()
    assert document.model.utilities["*"].endswith("toll *") and not tab.ready.isVisible()
    tab.formula.setPlainText("b_time * time + toll * length")
    tab.formula.finished.emit()
    settle()
    tab.declare.click()
    tab.discount.setValue(0.99)
    settle()
    assert tab.ready.isVisible() and "toll" in document.model.parameters and document.model.options.discount == 0.99


def click(qtbot, routes, x, y):
    qtbot.waitUntil(lambda: routes.view.finding.is_complete)
    canvas = routes.view.finding.parts[0].canvas
    place = QPoint(round(float(canvas.figure.sheet.x(x))), round(float(canvas.figure.sheet.y(y))))
    qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=place)


def test_a_click_on_the_map_closes_that_link(routes, qtbot, settle):
    roads = routes.view.finding.finding.charts[0].marks[0]
    click(qtbot, routes, (roads.x0[40] + roads.x1[40]) / 2, (roads.y0[40] + roads.y1[40]) / 2)
    settle()
    assert routes.view.finding.finding.summary.startswith("Closing link 41 ")
    for row in (7, 41):
        routes.view.finding.row_chosen.emit(row, "")
        settle()
    assert routes.view.finding.finding.summary.startswith("Closing link 7 ")


def test_the_ends_of_a_route_are_clicked_or_picked_from_a_list(routes, qtbot, settle):
    nodes = pd.read_csv(kit.TOWN.parent / "town-nodes.csv", index_col="node")
    routes.questions.choose("routes")
    settle()
    qtbot.waitUntil(lambda: routes.page.verticalScrollBar().maximum() > 150)
    routes.page.verticalScrollBar().setValue(150)
    for node in (20, 140):
        click(qtbot, routes, nodes.x[node], nodes.y[node])
        settle()
    assert routes.page.verticalScrollBar().value() == 150
    assert "from node 20 to node 140 " in routes.view.finding.finding.summary
    routes.view.options.form.fields["destination"].actions()[0].trigger()
    settle()
    picker = routes.findChild(Picker)
    assert picker.focusWidget() is picker.search
    picker.search.setText("node 77:")
    picker.accept()
    settle()
    assert "from node 20 to node 77 " in routes.view.finding.finding.summary


def test_links_that_were_picked_stay_picked_through_another_search(routes, settle):
    routes.questions.choose("link_scenario")
    for wanted in (["7", "300"], ["41"]):
        settle()
        routes.view.options.form.fields["links"].actions()[0].trigger()
        settle()
        picker = next(each for each in routes.findChildren(Picker) if each.isVisible())
        for link in wanted:
            picker.search.setText(f"link {link},")
            picker.list.setCurrentIndex(picker.list.model().index(0, 0))
        picker.accept()
    settle()
    assert routes.view.finding.finding.summary.startswith("Closing 3 links (7, 41 and 300)")


def test_a_scenario_shows_only_the_options_that_its_change_reads(routes, settle):
    routes.questions.choose("link_scenario")
    for at, wanted in enumerate(([], ["attribute", "percent"], ["attribute", "value"])):
        settle()
        fields = routes.view.options.form.fields
        fields["action"].setCurrentIndex(at)
        settle()
        assert [option for option, field in fields.items() if field.isVisible()][3:] == wanted


def ticks(window, settle):
    tab = window.show_tab("specification")
    settle()
    return {term.title: box for term, box in tab.boxes.items() if box.isChecked()}


def test_an_untouched_first_model_gains_the_angles_of_a_later_table(window, settle, choose):
    for role in ("links", "paths", "nodes"):
        choose(role, kit.small_town()[role])
    assert list(ticks(window, settle)) == ["time", "Link constant", "Left turn", "U-turn"]


def test_an_edited_model_is_kept_and_all_its_terms_can_be_unticked(window, document, settle, choose):
    for role in ("links", "paths"):
        choose(role, kit.small_town()[role])
    ticks(window, settle)["Link constant"].click()
    window.show_tab("data")
    choose("nodes", kit.small_town()["nodes"])
    ticks(window, settle)["reverses"].click()
    assert document.model.utilities == {"*": "b_time * time"} and list(document.model.parameters) == ["b_time"]


def test_the_two_kinds_of_study_take_turns_in_one_window(window, document, settle, routes):
    town = document.study
    for _ in range(2):
        document.open(open_model_file(FOLDER / "examples" / "travel-mode.toml"))
        assert "Forecast" in titles(window) and window.files.join_action.isVisible()
        for entry in window.entries:
            window.show_tab(entry.name)
            settle()
        document.open(town)
        assert "Routes" in titles(window) and not window.files.join_action.isVisible()
        window.models.new.trigger()
        for entry in window.entries:
            assert window.show_tab(entry.name).isVisible()
            settle()
        assert document.model.family_name == "Recursive logit"


def test_a_first_model_comes_even_if_its_trips_were_undone_while_they_were_checked(window, document, settle, choose):
    choose("links", kit.LINKS)
    choose("paths", kit.paths())
    whole = document.study.without(document.selected)
    document.undo()
    document.edit("read the trips", whole)
    window.show_tab("report")
    document.undo()
    settle()
    document.redo()
    window.show_tab("data")
    settle()
    assert document.selected == "Model 1"


def test_a_turns_own_column_is_not_ticked_beside_the_same_turn_from_its_angle(window, document, settle, choose):
    town = kit.small_town()
    pairs = town["links"].merge(town["links"], left_on="to_node", right_on="from_node")
    turns = {"from_link": pairs.link_x, "to_link": pairs.link_y, "uturn": (pairs.from_node_x == pairs.to_node_y) * 1}
    for role, table in (town | {"turns": pd.DataFrame(turns)}).items():
        choose(role, table)
    assert list(ticks(window, settle)) == ["time", "Link constant", "Left turn", "U-turn"]
    assert window.tab("specification").ready.isVisible()


def test_the_tables_may_be_sheets_of_one_workbook(window, document, settle, qtbot, choose, monkeypatch, tmp_path):
    sheets = {"Links": kit.LINKS, "May": kit.paths([*kit.ROUTES, "in bd"]), "June": kit.paths(kit.ROUTES * 2)}
    with pd.ExcelWriter(tmp_path / "town.xlsx") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
    monkeypatch.setattr(dialogs, "choose_file", lambda *arguments: tmp_path / "town.xlsx")
    network = window.tab("data")
    for role, sheet in (("links", "Links"), ("paths", "May"), ("paths", "June")):
        network.cards[role].choose.click()
        settle()
        dialog = next(each for each in window.findChildren(ImportDialog) if each.isVisible())
        dialog.boxes["sheet"].setCurrentText(sheet)
        qtbot.waitUntil(dialog.confirm.isEnabled)
        dialog.confirm.click()
        settle()
        if sheet == "May":
            press(network, "Leave out 1 trip")
    assert network.ready.text.text().startswith("16 trips")  # June's trip 9 is another trip
