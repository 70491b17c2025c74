import pytest
from PySide6.QtCore import Qt
from shiboken6 import isValid

from core.formula import parse
from core.spec import Model, Nest, Parameter
from gui import theme
from gui.tabs.data import recipes
from gui.tabs.data.menus import ValuesMenu


@pytest.fixture
def opened(user, commute):
    user.open(commute)
    return user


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
    opened.tab.alternatives.view.setCurrentIndex(opened.tab.alternatives.grid.index(0, 2))
    opened.click("Remove alternative")
    left = opened.document.study.models["Nested"]
    assert (list(left.utilities), left.nests, list(left.parameters)) == (["bus"], {}, ["b"])
    opened.click("Add alternative")
    assert opened.setup.alternatives["car"].code == "car"


def test_a_new_attribute_and_availability(opened):
    opened.turn_to("Alternatives")
    opened.click("Add attribute")
    view = opened.tab.alternatives.view
    opened.type(view.indexWidget(view.currentIndex()), "cost")
    opened.set_cell("cost", 1, "fare")
    assert (opened.setup.note("cost").kind, "fare" in opened.setup.data.traits) == ("cost", False)
    assert "b_cost * cost" in opened.document.model.utilities["bus"]
    opened.set_cell("Available", 2, "owner")
    opened.click("Show me")
    opened.click("Confirm")
    assert opened.setup.alternatives["car"].available == "owner == 1"
    opened.turn_to("Alternatives")
    opened.set_cell("Available", 2, "on a condition")
    opened.pick(opened.dialog.builder.lines[0].form, "is at most")
    opened.click(opened.ok)
    assert opened.setup.alternatives["car"].available == "owner <= 1"


def test_columns_are_searched_described_and_given_roles(opened):
    page = opened.tab.columns
    opened.turn_to("Columns")
    opened.qtbot.keyClicks(page.search, "FARE")
    opened.settle()
    assert [each.name for each in page.list.entries] == ["fare"]
    opened.type(page.form.caption, "Bus fare")
    opened.type(page.form.unit, "EUR")
    assert page.chart.chart.title == "Bus fare (EUR)"
    assert sum(page.chart.chart.marks[0].values) == 300
    opened.pick(page.form.role, "attribute of bus")
    opened.pick(page.form.mark, "a cost")
    assert opened.setup.alternatives["bus"].attributes["fare"] == "fare"
    assert "fare" in opened.setup.data.less_is_better
    opened.pick(page.form.role, "unused")
    assert "fare" not in (*opened.setup.attribute_names, *opened.setup.data.traits, *opened.setup.data.less_is_better)
    opened.type(page.search, "a&b")
    opened.pick(page.form.role, "category")
    opened.type(page.form.missing, "3")
    assert (opened.setup.data.categorical, page.chart.chart.x.categories) == (("<b>a&b</b>",), ("1", "2"))


def test_filters_dim_rows_and_are_read_back_into_the_menus(opened):
    table = opened.tab.table
    opened.turn_to("Rows")
    opened.click(table.filters.add)
    assert not opened.ok.isEnabled()
    opened.fill("<b>a&b</b>", "is not", "1")
    opened.click(opened.ok)
    assert opened.setup.data.keep == "`<b>a&b</b>` != 1"
    dimmed = [table.preview.cells.index(at, 0).data(Qt.ForegroundRole) == theme.colour("disabled") for at in range(4)]
    assert dimmed == [True, False, False, True]
    opened.click("Change")
    line = opened.dialog.builder.lines[0]
    assert (line.source.currentText(), line.form.currentText(), line.values.currentText()) == (
        "<b>a&b</b>",
        "is not",
        "1",
    )
    assert opened.dialog.message.text() == "It holds in 200 of 300 rows."
    opened.dialog.reject()
    opened.click("Remove")
    assert opened.setup.data.keep is None


def test_a_free_formula_is_checked_shown_and_guarded_while_in_use(opened):
    table = opened.tab.table
    opened.turn_to("Rows")
    opened.click(table.derived.add)
    opened.dialog.formula.setFocus()
    opened.qtbot.keyClicks(opened.dialog.formula, "max(fair, 2)")
    assert "Did you mean fare?" in opened.dialog.message.text()
    assert not opened.ok.isEnabled()
    opened.type(opened.dialog.formula, "max(fare, 2)")
    assert table.derived.texts == ["new_column = max(fare, 2)"]
    first = opened.document.study.survey.frame["fare"][0]
    assert float(table.preview.cells.index(0, 0).data()) == pytest.approx(max(first, 2))
    opened.click("Change")
    assert (opened.dialog.builder.isVisible(), opened.dialog.formula.text()) == (False, "max(fare, 2)")
    opened.dialog.reject()
    opened.document.edit_setup("filter", opened.setup.with_data(keep="new_column > 2"))
    opened.settle()
    opened.click("Remove new_column =")
    assert opened.tab.refusals.problems[0].cause == "new_column is used by a row filter."


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("A * (B == 0)", "A times (B is 0)"),
        ("A in (1, 3) or missing(B)", "A is 1 or 3 or B is blank"),
        ('`a b` not in ("x", "y, z")', "a b is not x or y, z"),
        ("not missing(A) and A >= -2", "A is not blank and A is at least -2"),
        ("(A + B - C) / 60", "(A + B - C) / 60"),
        ("log(A) / B", "log(A) divided by B"),
    ],
)
def test_what_the_menus_read_they_write_again(formula, words):
    assert parse(recipes.written(recipes.read(formula))) == parse(formula)
    assert recipes.in_words(formula) == words


@pytest.mark.parametrize("formula", ["A + B * C", "A > B", "where(A, 1, 2)", "A +"])
def test_other_formulas_are_beyond_the_menus(formula):
    assert recipes.read(formula) is None


def test_a_repair_is_listed_in_words():
    assert recipes.in_words("where(GA == 1, 0, SM_CO)") == "0 where GA is 1, otherwise SM_CO"


def test_enter_opens_a_cell_and_escape_leaves_the_arrow_keys_to_the_grid(opened, qtbot):
    opened.turn_to("Alternatives")
    view, before = opened.tab.alternatives.view, opened.setup
    view.setCurrentIndex(cell := opened.tab.alternatives.grid.index(2, 1))
    qtbot.keyClick(view, Qt.Key_Return)
    qtbot.waitUntil((listed := view.indexWidget(cell).view()).isVisible)
    qtbot.keyClick(listed, Qt.Key_Escape)
    assert view.indexWidget(cell) is None and opened.setup is before


def test_values_are_ticked_by_keyboard(qtbot):
    qtbot.addWidget(menu := ValuesMenu())
    menu.options = {1.0: "one", 2.0: "two", 3.0: "three"}
    menu.showPopup()
    for key in (Qt.Key_Space, Qt.Key_Tab, Qt.Key_Tab, Qt.Key_Space, Qt.Key_Return):
        qtbot.keyClick(menu.popup.focusWidget(), key)
    assert menu.currentText() == "1, 3"
    qtbot.waitUntil(lambda: not isValid(menu.popup))
