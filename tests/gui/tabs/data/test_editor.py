"""Edits that arrive late are made in order, once, and to what they were meant for."""

import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from core.results import InputError, Problem, Repair

pytestmark = pytest.mark.usefixtures("opened")


def test_a_slow_edit_does_not_overtake_a_later_one(user):
    def labelled(text, seconds):
        return lambda study: time.sleep(seconds) or study.setup.with_note("fare", label=text)

    user.tab.editor.reguess("first", labelled("first", 0.1))
    user.tab.editor.reguess("second", labelled("second", 0))
    user.settle()
    assert user.setup.label("fare") == "second"


def test_undo_drops_an_edit_that_is_still_waiting_and_keeps_its_redo(user, document):
    document.edit_setup("label", user.setup.with_note("fare", label="Fare"))
    user.tab.overview.structure.weight.picked.emit("owner")
    document.undo()
    user.settle()
    assert (user.setup.data.weight, document.redo_label) == (None, "label")


def test_going_back_in_a_menu_before_the_first_pick_is_made(user):
    layout = user.tab.overview.structure.shape
    for key in (Qt.Key_Down, Qt.Key_Up):
        user.qtbot.keyClick(layout, key)
    user.settle()
    assert not user.setup.data.is_long


def test_a_menu_goes_back_when_its_edit_is_refused(user):
    def refuse(study):
        raise InputError.of("No.")

    (layout := user.tab.overview.structure.shape).setCurrentIndex(1)
    user.tab.editor.reguess("set the layout", refuse)
    user.settle()
    assert (layout.value, user.tab.refusals.problems[0].cause) == (False, "No.")


def test_a_repair_clicked_twice_is_made_once(user):
    problems, repair = (
        user.tab.overview.problems,
        Repair("Halve", "redefine", {"column": "fare", "formula": "fare / 2"}),
    )
    problems.show_problems([Problem("Fares are for two.", repairs=(repair,))])
    for button in [problems.findChildren(QPushButton)[-1]] * 2:
        button.click()
    assert user.setup.variables == {"fare": "fare / 2"}


def test_a_name_being_typed_is_not_given_to_the_alternative_that_takes_its_cell(user):
    user.turn_to("Alternatives")
    view = user.tab.alternatives.view
    view.edit(cell := user.tab.alternatives.grid.index(0, 1))
    user.qtbot.keyClicks(view.indexWidget(cell), "coach")
    turned = user.setup.but(alternatives=dict(reversed(user.setup.alternatives.items())))
    user.document.edit("as when a job ends", user.document.study.with_setup(turned))
    user.qtbot.keyClick(view.indexWidget(cell), Qt.Key_Return)
    user.settle()
    assert list(user.setup.alternatives) == ["car", "bus"]
