import pandas as pd

from gui.files.import_dialog import ImportDialog
from tests.core import networks
from tests.gui.kit import press, visible


def test_a_gap_is_named_and_its_trip_can_be_left_out_and_brought_back(window, document, settle, give):
    give("links", networks.LINKS)
    give("paths", networks.paths([*networks.ROUTES, "in bd"]))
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


def test_a_first_model_comes_even_if_its_trips_were_undone_while_they_were_checked(window, document, settle, give):
    give("links", networks.LINKS)
    give("paths", networks.paths())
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


def test_the_tables_may_be_sheets_of_one_workbook(window, document, settle, qtbot, give, picked, tmp_path):
    sheets = {
        "Links": networks.LINKS,
        "May": networks.paths([*networks.ROUTES, "in bd"]),
        "June": networks.paths(networks.ROUTES * 2),
    }
    with pd.ExcelWriter(tmp_path / "town.xlsx") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
    picked(source=tmp_path / "town.xlsx")
    network = window.tab("data")
    for role, sheet in (("links", "Links"), ("paths", "May"), ("paths", "June")):
        network.cards[role].choose.click()
        settle()
        dialog = visible(window, ImportDialog)[0]
        dialog.boxes["sheet"].setCurrentText(sheet)
        qtbot.waitUntil(dialog.confirm.isEnabled)
        dialog.confirm.click()
        settle()
        if sheet == "May":
            press(network, "Leave out 1 trip")
    assert network.ready.text.text().startswith("16 trips")  # June's trip 9 is another trip
