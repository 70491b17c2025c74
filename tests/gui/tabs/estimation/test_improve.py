from PySide6.QtWidgets import QLabel

from tests.core import kit
from tests.core.analyses.advisor.kit import planted
from tests.gui.kit import User


def test_blanks_that_hid_a_trait_from_the_advisor_are_filled_by_a_click(qtbot, window, document, settle):
    frame = planted(people=300)
    frame.loc[frame.id < 9, "income"] = None
    document.open(kit.fitted(frame, kit.model_text('traits = ["income"]')))
    tab = window.show_tab("estimation")
    user = User(qtbot, tab, settle)
    user.turn_to("Improve this model")
    user.click(tab.improve.run)
    user.click("Fill with")
    assert "income_unknown" in document.study.setup.variables and document.study.is_current("m")


def test_advice_is_asked_for_and_applied_by_mouse(qtbot, window, document, settle):
    def improve():
        document.select("m")
        user.turn_to("Improve this model")
        qtbot.waitUntil(lambda: view.cards.is_complete)

    frame = planted(lambda frame: {"b": 1.5 * frame.female, "c": 0.4 * frame.income}, people=600)
    document.open(kit.study_of(frame, kit.model_text('person = "id"')))
    tab = window.show_tab("estimation")
    view, user = tab.improve, User(qtbot, tab, settle)
    improve()
    assert not view.run.isVisible()
    user.click(view.estimate)
    improve()
    user.click(view.run)
    qtbot.waitUntil(lambda: len(view.cards.buttons) == 2)
    assert view.cards.best.text() == "Apply the best 2" and not view.empty.isVisible()
    view.cards.number.setValue(1)
    listed = [each for each in view.cards.findChildren(QLabel) if view.cards.listed.indexOf(each) >= 0]
    assert [("female" in each.text(), each.isEnabled()) for each in listed] == [(True, True), (False, False)]
    view.cards.number.setValue(2)

    user.click(view.cards.best)
    assert (document.selected, tab.bar.currentIndex()) == ("m advised", 0) and document.study.is_current("m advised")
    assert [name for name, each in document.model.parameters.items() if each.selected] == ["b_female_b", "b_income_c"]
    improve()
    user.click(view.cards.buttons[1])
    assert document.model.parameters.keys() - document.study.models["m"].parameters.keys() == {"b_income_c"}
    document.undo()
    assert list(document.study.models) == ["m", "m advised"]

    improve()
    view.cards.buttons[0].click()
    window.show_tab("specification")  # gone on to other work, which the new model must not interrupt
    settle()
    assert document.selected == "m" and "m with proposal 1" in document.study.models
    window.show_tab("estimation")

    improve()
    document.edit_model("bound time", document.model.with_parameter("b_time", upper=0.0))
    settle()
    assert not any(each.isEnabled() for each in (view.cards.best, *view.cards.buttons))
