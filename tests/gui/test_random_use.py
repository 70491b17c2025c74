"""A user who clicks anywhere and never waits. pytest-qt fails the test on any exception in a slot."""

import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QDialog, QLineEdit, QTabBar

from gui.files import dialogs
from gui.frame.tabs import TABS
from gui.tabs.results import ResultsTab

STEPS = 250
TEXTS = ("", "0", "2", "-1", "a&b", "time")
SLOW = ("Run", "Probit")


class Fidget:
    def __init__(self, qtbot, window, study, seed, settle):
        self.qtbot, self.window, self.document, self.study = qtbot, window, window.document, study
        self.random, self.settle = random.Random(seed), settle

    def act(self):
        window = self.window
        inside = {self.press: 8, self.pick: 4, self.click_cell: 5, self.type: 2}
        outside = {
            lambda: window.show_tab(self.random.choice(TABS).name): 4,
            self.turn_page: 4,
            self.select_model: 1,
            window.estimate_action.trigger: 2,
            window.status.cancel_job: 1,
            window.history.undo.trigger: 3,
            window.history.redo.trigger: 1,
            self.random.choice(window.models.all).trigger: 1,
            self.settle: 2,
            self.close_mid_job: 0.4,
        }
        actions = inside if self.dialog else inside | outside
        self.random.choices(list(actions), list(actions.values()))[0]()
        self.qtbot.wait(self.random.choice((0, 0, 2, 10)))

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def some(self, kind):
        found = (self.dialog or self.window.pages).findChildren(kind)
        return self.random.choice([each for each in found if each.isVisible() and each.isEnabled()] or [None])

    def press(self):
        button = self.some(QAbstractButton)
        if menu := button and hasattr(button, "menu") and button.menu():
            while menu and not (menu.aboutToShow.emit(), menu.isEmpty())[1]:
                action = self.random.choice(menu.actions())
                menu = action.menu() or action.trigger()
        elif button and button.text() not in SLOW:
            button.click()

    def pick(self):
        if (box := self.some(QComboBox)) and box.count():
            box.setCurrentIndex(at := self.random.randrange(min(box.count(), 4)))
            box.activated.emit(at)

    def click_cell(self):
        if (view := self.some(QAbstractItemView)) and view.model().hasIndex(0, 0):
            index = view.model().index(0, 0)
            cells = (index.sibling(row, column) for row in range(9) for column in range(5))
            area = view.visualRect(self.random.choice([each for each in cells if each.isValid()]))
            point = area.center()
            point.setY(area.top() + min(14, area.height() // 2))
            self.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=point)

    def type(self):
        if line := self.some(QLineEdit):
            line.selectAll()
            self.qtbot.keyClicks(line, self.random.choice(TEXTS))
            self.qtbot.keyClick(line, Qt.Key_Return)

    def turn_page(self):
        if bar := self.some(QTabBar):
            bar.setCurrentIndex(self.random.randrange(bar.count()))

    def select_model(self):
        self.window.header.models.textActivated.emit(self.random.choice(list(self.document.study.models)))

    def close_mid_job(self):
        self.window.estimate()
        self.window.files.close_action.trigger()
        assert not self.document.is_open
        self.qtbot.wait(self.random.choice((0, 30)))
        self.document.open(self.study)


def check_results(window):
    """Returns whether a result was in view."""
    study, name, tab = window.document.study, window.document.selected, window.pages.currentWidget()
    current = study.is_current(name)
    assert (window.header.badge.text() in ("Estimated", "Needs a look")) == current
    if isinstance(tab, ResultsTab) and tab.view.finding.isVisible():
        assert any(tab.view.finding.finding is each for each in study.results[name].findings.values())
        assert tab.stale.isVisible() != current
        assert all(part.copy_button.isEnabled() == current for part in tab.view.finding.parts)
        return True
    return False


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_breaks_and_no_old_result_passes_for_current(
    qtbot, window, example, estimated, settle, monkeypatch, seed
):
    monkeypatch.setattr(dialogs, "ask", lambda parent, title, text, *buttons: buttons[-1])
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: None)
    monkeypatch.setattr(dialogs, "choose_target", lambda *_: None)
    user = Fidget(qtbot, window, example, seed, settle)
    shown = 0
    for _ in range(STEPS):
        user.act()
        shown += check_results(window)
    settle()
    check_results(window)
    assert shown
