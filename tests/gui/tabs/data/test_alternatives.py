from PySide6.QtCore import Qt

from core.spec import Model, Nest, Parameter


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


def test_enter_opens_a_cell_and_escape_leaves_the_arrow_keys_to_the_grid(opened, qtbot):
    opened.turn_to("Alternatives")
    view, before = opened.tab.alternatives.view, opened.setup
    view.setCurrentIndex(cell := opened.tab.alternatives.grid.index(2, 1))
    qtbot.keyClick(view, Qt.Key_Return)
    qtbot.waitUntil((listed := view.indexWidget(cell).view()).isVisible)
    qtbot.keyClick(listed, Qt.Key_Escape)
    assert view.indexWidget(cell) is None and opened.setup is before
