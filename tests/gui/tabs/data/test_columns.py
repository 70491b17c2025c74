import pytest
from PySide6.QtCore import Qt

from core.spec import Alternative, Setup
from gui.tabs.data.column_edits import with_role


@pytest.fixture
def page(user, opened):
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
    user.enter(form.unit, "min")
    select(user, "time_bus", "fare")
    assert (form.role.value, form.mark.value, form.less.checkState()) == (None, None, Qt.PartiallyChecked)
    assert (form.unit.text(), form.unit.placeholderText(), form.coded.isEnabled()) == ("", "they differ", False)
    user.enter(form.unit, "min")
    user.click(form.less)
    assert (user.setup.note("fare").unit, user.setup.data.less_is_better) == ("min", ("time", "fare"))
    user.click(form.less)
    assert user.setup.data.less_is_better == ()


def test_columns_that_already_have_the_picked_role_are_left_alone(user, page):
    select(user, "time_car")
    user.choose(page.form.role, "unused")
    select(user, "time_bus")
    user.click(page.form.less)
    select(user, "time_bus", "fare")
    user.choose(page.form.role, "attribute of bus")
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
    user.enter(page.search, "zzz")
    assert not page.form.isVisible() and not page.chart.isVisible()


def test_a_band_typed_as_a_code_stays_text(user, page):
    select(user, "fare")
    user.enter(page.form.missing, "18_24, -99")
    assert user.setup.note("fare").missing == ("18_24", -99)


def test_columns_are_searched_described_and_given_roles(opened):
    page = opened.tab.columns
    opened.turn_to("Columns")
    opened.qtbot.keyClicks(page.search, "FARE")
    opened.settle()
    assert [each.name for each in page.list.entries] == ["fare"]
    opened.enter(page.form.caption, "Bus fare")
    opened.enter(page.form.unit, "EUR")
    assert page.chart.chart.title == "Bus fare (EUR)"
    assert sum(page.chart.chart.marks[0].values) == 300
    opened.choose(page.form.role, "attribute of bus")
    opened.choose(page.form.mark, "a cost")
    assert opened.setup.alternatives["bus"].attributes["fare"] == "fare"
    assert "fare" in opened.setup.data.less_is_better
    opened.choose(page.form.role, "unused")
    assert "fare" not in (*opened.setup.attribute_names, *opened.setup.data.traits, *opened.setup.data.less_is_better)
    opened.enter(page.search, "a&b")
    opened.choose(page.form.role, "category")
    opened.enter(page.form.missing, "3")
    assert (opened.setup.data.categorical, page.chart.chart.x.categories) == (("<b>a&b</b>",), ("1", "2"))


def test_empty_columns_of_the_list_leave_their_room_to_the_names(user, page):
    assert not any(each.texts[2] for each in page.list.entries)
    assert page.view.columnWidth(2) < 70 < page.view.columnWidth(0) / 2


def test_an_unused_column_also_leaves_the_alternative_that_had_0_for_it():
    alternatives = {"bus": Alternative(attributes={"wait": "wait"}), "car": Alternative(attributes={"wait": "0"})}
    setup = with_role(Setup(alternatives=alternatives).with_data(less_is_better=("wait",)), ["wait"], "unused")
    assert not setup.attribute_names and not setup.data.less_is_better
