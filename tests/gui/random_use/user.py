"""A user who clicks anywhere, prefers what they have not tried, and seldom waits."""

import random
from collections import Counter
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QMenu, QTabBar, QWidget

from gui.files import autosave, dialogs
from gui.views.widgets import finish_typing
from tests.gui.random_use.checks import Checks
from tests.gui.random_use.controls import controls, entries, name_of
from tests.gui.random_use.pace import Pace

_MENUS = ("&File", "&Edit", "&Model")
_PATIENCE = 25  # actions without a current result, after which the user starts again


class User:
    def __init__(self, window, study, home, seed, folder, monkeypatch):
        self.window, self.document, self.jobs = window, window.document, window.jobs
        self.study, self.folder, self.random = study, folder, random.Random(seed)
        self.home, _, self.page = home.partition("/")
        self.pace, self.checks = Pace(window, monkeypatch), Checks(window, monkeypatch)
        self.tried, self._lost = Counter(), 0
        monkeypatch.setattr(autosave, "_DELAY_MS", 10**8)
        monkeypatch.setattr(dialogs, "ask", lambda _, title, text, *ways: self.random.choice((*ways, *ways, "Cancel")))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", self._source)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", self._target)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder / "charts"))
        monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
        self.start_again()

    def act(self):
        window = self.window
        if front := _front():
            ways = {lambda: self.use(front): 8, self.wait: 3}
            ways |= {partial(QTest.keyClick, front, key): 1 for key in (Qt.Key_Escape, Qt.Key_Return)}
        elif not self.document.is_open or self._lost > _PATIENCE:
            ways = {self.start_again: 4, self.wait: 2, lambda: self.use(window.pages.currentWidget()): 1}
        else:
            is_away = window.entries[window.header.tabs.currentIndex()].name != self.home
            ways = {
                lambda: self.use(window.pages.currentWidget()): 60,
                lambda: self.use(window.pages.currentWidget(), QTabBar): 6,
                lambda: self.use(window.header): 4,
                lambda: self.use(window.header, QComboBox): 2,
                lambda: self._trigger(each for each in window.models.all if each.isEnabled()): 3,
                self.go_home: 60 if is_away else 8 * bool(self.page),
                self.choose_from_menu: 5,
                lambda: QTest.keyClick(window.focusWidget() or window, Qt.Key_Tab): 3,
                window.estimate_action.trigger: 1,
                window.history.undo.trigger: 7,
                window.history.redo.trigger: 3,
                self.save_and_reopen: 0.7,
                self.autosave: 0.5,
            }
            if self.jobs.running:
                ways |= {self.wait: 60, self.wait_a_little: 15, self.cancel: 4, self.close: 1.5}
        if not front and not window.isActiveWindow():  # as a window manager would
            window.activateWindow()
            self.pace.rest()
        way = self.random.choices(list(ways), list(ways.values()))[0]
        print(getattr(way, "__name__", "key"))  # shown if the test fails
        way()
        self.pace.rest()
        self.checks.all()
        is_well = self.document.is_open and self.document.study.is_current(self.document.selected)
        self._lost = 0 if is_well else self._lost + 1

    def _novel(self, named):
        name, chosen = self.random.choices(named, [1 / (1 + self.tried[name]) ** 2 for name, _ in named])[0]
        self.tried[name] += 1
        print("  ", name)
        return chosen

    def use(self, scope, kind=QWidget):
        if found := controls(scope, kind):
            control, use = self._novel([(name_of(each[0]), each) for each in found])
            use(control, self.random)
        elif isinstance(scope, QMenu):
            scope.close()
            self._trigger(entries(scope))

    def choose_from_menu(self):
        menus = [QMenu.menuInAction(each) for each in self.window.menuBar().actions() if each.text() in _MENUS]
        self._trigger(each for each in entries(self.random.choice(menus)) if each.menuRole() != each.MenuRole.QuitRole)

    def _trigger(self, actions):
        if named := [(each.iconText(), each) for each in actions]:
            self._novel(named).trigger()

    def go_home(self):
        if self.home not in [entry.name for entry in self.window.entries]:  # a route study has been opened
            self.start_again()
        tab = self.window.show_tab(self.home)
        for bar in tab.findChildren(QTabBar):
            for at in range(bar.count()):
                if bar.tabText(at) == self.page and not bar.isHidden():
                    bar.setCurrentIndex(at)
        for button, _ in controls(tab, QAbstractButton) if self.page else ():
            if button.accessibleName() == self.page:
                button.click()

    def start_again(self):
        finish_typing()
        self.document.open(self.study)
        self.go_home()
        self._lost = 0

    def _some_job(self):
        job = self.random.choice(list(self.jobs.running.values()))
        print("  ", job.key)
        return job

    def wait(self):
        while self.jobs.running:
            self.pace.finish(self._some_job())

    def wait_a_little(self):
        self.random.choice((self.pace.finish, self.pace.nearly_finish))(self._some_job())

    def cancel(self):
        self._interrupt(self.window.status.cancel.click)

    def close(self):
        self._interrupt(self.window.files.close_action.trigger)

    def _interrupt(self, stop):
        self.pace.set_off(job := self._some_job())
        stop()
        self.pace.nearly_finish(job)  # if it has been left running

    def quit(self):
        """In the middle of a fit."""
        while front := _front():
            front.close()
        self.start_again()
        self.window.estimate()
        self.pace.set_off(self._some_job())
        while not self.window.close():
            pass

    def autosave(self):
        if (timer := self.window.files.autosave.timer).isActive():
            timer.stop()
            timer.timeout.emit()

    def save_and_reopen(self):
        self.window.files.save_action.trigger()
        if projects := self.document.path or next(self.folder.glob("*.whichway"), None):
            self.window.files.open_path(projects)

    def _source(self, *_):
        files = [self.study.setup.data.file, *self.study.setup.tables, *sorted(self.folder.glob("*.whichway"))]
        return str(self.random.choice([each for each in files if each] * 3 + [""])), ""

    def _target(self, parent, title, suggested, kinds):
        """Whatever is exported must be current when it is asked for."""
        if "*.whichway" not in kinds and "*.toml" not in kinds:
            self.checks.export(parent)
        return str(self.folder / "out") * (self.random.random() < 0.9), ""


def _front():
    return QApplication.activePopupWidget() or QApplication.activeModalWidget()
