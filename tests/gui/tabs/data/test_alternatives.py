from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStyleOptionViewItem

from core.spec import Alternative, Model, Nest, Parameter
from gui.tabs.data.alternatives_grid import FIRST_ATTRIBUTE, NAME


def test_renames_carry_into_every_model(opened):
    nested = Model(
        utilities={"bus": "b * log(time)", "car": "c + b * time"},
        parameters={"b": Parameter(), "c": Parameter()},
        nests={"road": Nest(members={"car": "1"}, lambda_="1")},
    )
    opened.document.edit("add", opened.document.study.with_model("Nested", nested))
    opened.turn_to("Alternatives")
    opened.set_cell("Alternative", 2, "own car")
    opened.set_cell("time", 0, "ride")
    models = opened.document.study.models
    assert models["Nested"].utilities == {"bus": "b * log(ride)", "own car": "c + b * ride"}
    assert (list(models["Nested"].nests["road"].members), set(models["Model 1"].utilities)) == (
        ["own car"],
        {"bus", "own car"},
    )
    assert (opened.setup.alternatives["own car"].code, opened.setup.data.less_is_better) == ("car", ("ride",))
    opened.set_cell("Alternative", 1, "road")
    assert "already in use" in opened.tab.refusals.problems[0].cause
    opened.remove("alternative", "Alternative", 2)
    left = opened.document.study.models["Nested"]
    assert (list(left.utilities), left.nests, list(left.parameters)) == (["bus"], {}, ["b"])
    opened.click("Add alternative")
    assert opened.setup.alternatives["car"].code == "car"


def test_a_new_attribute_and_availability(opened):
    opened.turn_to("Alternatives")
    opened.click("Add attribute")
    view = opened.tab.alternatives.view
    opened.enter(view.indexWidget(view.currentIndex()), "cost")
    opened.set_cell("cost", 1, "fare")
    assert (opened.setup.note("cost").kind, "fare" in opened.setup.data.traits) == ("cost", False)
    assert "b_cost * cost" in opened.document.model.utilities["bus"]
    opened.set_cell("Available", 2, "owner")
    opened.click("Show me")
    opened.click("Confirm")
    assert opened.setup.alternatives["car"].available == "owner == 1"
    opened.turn_to("Alternatives")
    opened.set_cell("Available", 2, "on a condition")
    opened.choose(opened.dialog().builder.lines[0].form, "is at most")
    opened.click(opened.ok)
    assert opened.setup.alternatives["car"].available == "owner <= 1"


def with_shops(opened, name="shop {}"):
    names = [name.format(at) for at in range(21)]
    more = {each: Alternative(code=at, attributes={"time": f"{each} - time"}) for at, each in enumerate(names)}
    opened.document.edit_setup("add", opened.setup.but(alternatives=opened.setup.alternatives | more))
    opened.turn_to("Alternatives")
    return opened.tab.alternatives.view, opened.tab.alternatives.grid


def test_alternatives_that_do_not_fit_go_on_below_and_are_edited_there(opened, qtbot):
    view, grid = with_shops(opened)
    for width in (1366, 960):
        opened.tab.resize(width, 620)
        opened.settle()
        rows = [at for at in range(grid.rowCount()) if grid.index(at, 0).data() == "Alternative"]
        shown = [grid.index(at, place).data() for at in rows for place in range(1, grid.columnCount())]
        assert list(filter(None, shown)) == list(opened.setup.alternatives)
        assert view.horizontalScrollBar().maximum() == 0 and view.columnWidth(1) > 130
    last = grid.cell("shop 20", NAME)
    assert not last.siblingAtColumn(last.column() + 1).flags()
    view.edit(time := last.siblingAtRow(grid.rowCount() - 1))
    opened.choose(view.indexWidget(time), "fare")
    assert opened.setup.alternatives["shop 20"].attributes == {"time": "fare"}
    opened.click("Add alternative")
    opened.enter(view.indexWidget(view.currentIndex()), "market")
    assert list(opened.setup.alternatives)[-2:] == ["shop 20", "market"]


def test_new_bands_keep_the_name_being_typed_and_the_current_cell(opened, qtbot):
    view, grid = with_shops(opened)
    opened.tab.activateWindow()
    qtbot.waitUntil(opened.tab.isActiveWindow)
    view.setCurrentIndex(cell := grid.cell("shop 9", NAME))
    view.edit(cell)
    qtbot.keyClicks(view.indexWidget(cell), "mar")
    opened.tab.resize(1366, 500)
    qtbot.keyClicks(view.indexWidget(cell), "ket")
    opened.tab.resize(960, 620)
    opened.settle()
    assert "market" in opened.setup.alternatives
    assert view.currentIndex().data() == "market" and view.hasFocus()


def test_a_long_column_name_shows_the_part_that_is_not_the_alternative(opened):
    view, grid = with_shops(opened, "Large plug-in hybrid SUV ({} seats)")
    cell, option = grid.cell(grid.names[-1], FIRST_ATTRIBUTE), QStyleOptionViewItem()
    option.rect = view.visualRect(cell)
    view.itemDelegate().initStyleOption(option, cell)
    assert option.text == "… - time"
    assert opened.tab.overview.attributes.text() == "Described by time."


def test_enter_opens_a_cell_and_escape_leaves_the_arrow_keys_to_the_grid(opened, qtbot):
    opened.turn_to("Alternatives")
    view, before = opened.tab.alternatives.view, opened.setup
    view.setCurrentIndex(cell := opened.tab.alternatives.grid.index(2, 1))
    qtbot.keyClick(view, Qt.Key_Return)
    qtbot.waitUntil((listed := view.indexWidget(cell).view()).isVisible)
    qtbot.keyClick(listed, Qt.Key_Escape)
    assert view.indexWidget(cell) is None and opened.setup is before
