"""Several columns at once, and what may not be removed."""

import pytest
from PySide6.QtCore import Qt

from core.spec import LatentClass


@pytest.fixture
def page(user, commute):
    user.open(commute)
    user.turn_to("Columns")
    return user.tab.columns


def select(user, *names):
    page = user.tab.columns
    for name in names:
        place = page.view.visualRect(page.list.index([each.name for each in page.list.entries].index(name), 0))
        held = Qt.NoModifier if name == names[0] else Qt.ControlModifier
        user.qtbot.mouseClick(page.view.viewport(), Qt.LeftButton, held, place.center())
    user.settle()


def test_the_form_says_where_selected_columns_differ_and_changes_them_all(user, page):
    form = page.form
    select(user, "time_bus")
    user.type(form.unit, "min")
    select(user, "time_bus", "fare")
    assert (form.role.value, form.mark.value, form.less.checkState()) == (None, None, Qt.PartiallyChecked)
    assert (form.unit.text(), form.unit.placeholderText(), form.coded.isEnabled()) == ("", "they differ", False)
    user.type(form.unit, "min")
    user.click(form.less)
    assert (user.setup.note("fare").unit, user.setup.data.less_is_better) == ("min", ("time", "fare"))
    user.click(form.less)
    assert user.setup.data.less_is_better == ()


def test_columns_that_already_have_the_picked_role_are_left_alone(user, page):
    select(user, "time_car")
    user.pick(page.form.role, "unused")
    select(user, "time_bus")
    user.click(page.form.less)
    select(user, "time_bus", "fare")
    user.pick(page.form.role, "attribute of bus")
    assert user.setup.alternatives["bus"].attributes == {"time": "time_bus", "fare": "fare"}
    assert "time" not in user.setup.data.less_is_better


def test_the_selection_outlasts_a_new_column_and_typing_goes_with_a_removed_one(user, page):
    plain = user.setup
    select(user, "owner", "fare")
    user.document.edit_setup("derive", plain.but(variables={"twice": "2 * fare"}))
    assert [each.name for each in page.selected] == ["owner", "fare"]
    select(user, "twice")
    user.qtbot.keyClicks(page.form.caption, "Doubled")
    user.document.edit_setup("as when a job ends", plain)
    user.qtbot.keyClick(page.form.caption, Qt.Key_Return)
    assert user.setup is plain


def test_a_search_that_finds_nothing_shows_no_column(user, page):
    user.type(page.search, "zzz")
    assert not page.form.isVisible() and not page.chart.isVisible()


def test_a_derived_column_stays_while_a_class_reads_it_and_then_goes_with_its_label(user, page, document):
    model = document.model
    document.edit_setup("derive", user.setup.but(variables={"twice": "2 * fare"}).with_note("twice", label="Doubled"))
    document.edit_model("classes", model.but(classes={"a": LatentClass(), "b": LatentClass(membership="twice")}))
    user.turn_to("Rows")
    user.click("Remove twice")
    assert user.tab.refusals.problems[0].cause == "twice is used by Model 1."
    document.edit_model("no classes", model)
    user.settle()
    user.click("Remove twice")
    assert "twice" not in {*user.setup.variables, *user.setup.columns}


def test_a_band_typed_as_a_code_stays_text(user, page):
    select(user, "fare")
    user.type(page.form.missing, "18_24, -99")
    assert user.setup.note("fare").missing == ("18_24", -99)
