import pandas as pd
from PySide6.QtCore import QPoint, Qt

from gui.tabs.routes.picker import Picker
from tests.core import networks
from tests.gui.kit import visible


def click_map(qtbot, routes, x, y):
    qtbot.waitUntil(lambda: routes.view.finding.is_complete)
    canvas = routes.view.finding.parts[0].canvas
    place = QPoint(round(float(canvas.figure.sheet.x(x))), round(float(canvas.figure.sheet.y(y))))
    qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=place)


def test_a_click_on_the_map_closes_that_link(routes, qtbot, settle):
    roads = routes.view.finding.finding.charts[0].marks[0]
    click_map(qtbot, routes, (roads.x0[40] + roads.x1[40]) / 2, (roads.y0[40] + roads.y1[40]) / 2)
    settle()
    assert routes.view.finding.finding.summary.startswith("Closing link 41 ")
    for row in (7, 41):
        routes.view.finding.row_chosen.emit(row, "")
        settle()
    assert routes.view.finding.finding.summary.startswith("Closing link 7 ")


def test_the_ends_of_a_route_are_clicked_or_picked_from_a_list(routes, qtbot, settle):
    nodes = pd.read_csv(networks.TOWN.parent / "town-nodes.csv", index_col="node")
    routes.questions.choose("routes")
    settle()
    qtbot.waitUntil(lambda: routes.page.verticalScrollBar().maximum() > 150)
    routes.page.verticalScrollBar().setValue(150)
    for node in (20, 140):
        click_map(qtbot, routes, nodes.x[node], nodes.y[node])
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
        picker = visible(routes, Picker)[0]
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
