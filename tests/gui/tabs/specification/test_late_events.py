"""A job's answer, or a menu, meets a field that is being typed in or a model that has changed."""

import pytest

from core.formula import Name
from tests.gui.tabs.specification.user import User


@pytest.fixture
def user(qtbot, window, document, example, settle):
    user = User(qtbot, window.show_tab("specification"), settle)
    settle()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    user.show_terms()
    return user


def typing(user, field, text):
    field.setFocus()
    user.qtbot.keyClicks(field, text)


def test_a_fit_that_ends_leaves_what_is_being_typed(user, window):
    window.tab("estimation").fits.start()
    field = user.terms.panel.parameter.limits["upper"]
    typing(user, field, "1")
    user.settle()
    assert user.document.study.results
    typing(user, field, "2\r")
    assert user.document.model.parameters["asc_air"].upper == 12


def test_the_menu_of_alternatives_keeps_what_was_being_typed(user):
    user.cell(user.rows()[1])
    typing(user, user.terms.panel.shape.scale, "100")
    menu = user.trigger(user.terms.utilities, "Give all the utility of")
    user.terms.view.setFocus()  # as the menu takes it
    user.trigger(menu, "car")
    assert "time / 100" in user.document.model.utilities["*"]


def test_terms_that_are_added_in_quick_succession_all_arrive_and_keep_an_edit_made_meanwhile(user):
    for name in ("hinc", "psize"):
        user.terms.add.click()
        user.qtbot.keyClicks(user.dialog().search, name)
        user.dialog().accept()
    before = user.tab.bench.grid.terms
    user.document.edit_model("bound", user.document.model.with_parameter("b_time", upper=0.0))
    user.settle()
    assert user.document.model.parameters["b_time"].upper == 0
    old = {name for term in before for name in term.coefficients}
    added = {term.variable for term in user.tab.bench.grid.terms if not old.issuperset(term.coefficients)}
    assert added == {Name("hinc"), Name("psize")}


def test_a_transform_that_arrives_on_a_hidden_tab_does_not_take_back_a_later_edit(user, window):
    user.cell(user.rows()[1])
    user.terms.panel.shape.transform.picked.emit("piecewise")
    window.show_tab("estimation")
    user.document.edit_model("bound", user.document.model.with_parameter("asc_air", upper=9.0))
    user.settle()
    assert user.document.model.parameters["asc_air"].upper == 9


def test_a_term_that_is_being_added_does_not_land_in_another_model(user, document):
    user.terms.add.click()
    user.qtbot.keyClicks(user.dialog().search, "hinc")
    user.dialog().accept()
    document.edit("add Other", document.study.with_model("Other", other := document.model), select="Other")
    user.settle()
    assert document.model is other
