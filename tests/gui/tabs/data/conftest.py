import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QDialog, QDialogButtonBox, QLineEdit

from core.data.guess import guess_setup
from core.data.survey import Survey
from core.study.study import Study
from gui.tabs.data import DataTab
from gui.views.inputs import Menu


class User:
    """Works the tab through its widgets, and waits for it after each step."""

    def __init__(self, qtbot, tab, settle):
        self.qtbot, self.tab, self.settle, self.document = qtbot, tab, settle, tab.document

    @property
    def setup(self):
        return self.document.study.setup

    def open(self, study):
        self.document.open(study if isinstance(study, Study) else Study(study, guess_setup(study)))
        self.settle()

    def turn_to(self, title):
        bar = self.tab.bar
        at = next(at for at in range(bar.count()) if bar.tabText(at).startswith(title))
        self.qtbot.mouseClick(bar, Qt.LeftButton, pos=bar.tabRect(at).center())
        self.settle()

    def click(self, target):
        if isinstance(target, str):
            buttons = (each for each in self.tab.findChildren(QAbstractButton) if each.isVisible())
            target = next(each for each in buttons if (each.text() or each.accessibleName()).startswith(target))
        assert target.isEnabled()
        target.click()
        self.settle()

    def pick(self, menu, text):
        at = menu.findText(text, Qt.MatchExactly if menu.findText(text) >= 0 else Qt.MatchStartsWith)
        assert at >= 0
        menu.hidePopup()
        menu.setCurrentIndex(at)
        menu.activated.emit(at)
        self.settle()

    def type(self, line, text):
        line.selectAll()
        self.qtbot.keyClicks(line, text)
        self.qtbot.keyClick(line, Qt.Key_Return)
        self.settle()

    def set_cell(self, heading, place, text):
        view, grid = self.tab.alternatives.view, self.tab.alternatives.grid
        index = next(grid.index(at, place) for at in range(grid.rowCount()) if grid.index(at, 0).data() == heading)
        self.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=view.visualRect(index).center())
        if not view.indexWidget(index):
            self.qtbot.keyClick(view, Qt.Key_F2)
        self.settle()
        editor = view.indexWidget(index)
        assert isinstance(editor, Menu | QLineEdit)
        (self.pick if isinstance(editor, Menu) else self.type)(editor, text)

    @property
    def dialog(self):
        return next(each for each in self.tab.findChildren(QDialog) if each.isVisible())

    @property
    def ok(self):
        return self.dialog.buttons.button(QDialogButtonBox.Ok)

    def fill(self, column, form=None, *values):
        """The last line of the open dialog."""
        line = self.dialog.builder.lines[-1]
        self.pick(line.source, column)
        if form:
            self.pick(line.form, form)
            line.values.showPopup()
            for box in line.values.popup.findChildren(QCheckBox):
                if box.text().split()[0] in values:
                    box.click()
            line.values.popup.close()


@pytest.fixture
def user(qtbot, document, jobs, settle):
    tab = DataTab(document, jobs)
    qtbot.addWidget(tab)
    tab.resize(1366, 620)
    tab.show()
    return User(qtbot, tab, settle)


@pytest.fixture
def commute():
    """300 choices by 100 people between a bus and a car, which is offered where `owner` is 1, not 2."""
    rng = np.random.default_rng(5)
    time, owner = rng.integers(10, 60, (2, 300)), rng.random(300) < 0.8
    by_car = owner & (0.08 * (time[0] - time[1]) + rng.logistic(size=300) > 0)
    frame = pd.DataFrame(
        {
            "id": np.repeat(np.arange(100), 3),
            "time_bus": time[0],
            "time_car": time[1],
            "owner": 2 - owner,
            "fare": rng.uniform(1, 4, 300),
            "<b>a&b</b>": np.tile([1, 2, 3], 100),
        },
        dtype=float,
    )
    return Survey(frame.assign(choice=pd.Categorical(np.where(by_car, "car", "bus"))), "commute.csv")
