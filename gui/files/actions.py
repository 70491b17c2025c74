"""The File menu, and what its entries do."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from core.results.words import listing
from gui.document import Document
from gui.files import dialogs
from gui.files.autosave import Autosave
from gui.files.opening import Opener
from gui.files.recent import Recent
from gui.files.saving import Saver
from gui.jobs import Jobs
from gui.views.widgets import action, literal, tip
from resources.examples import EXAMPLES

_Key = QKeySequence.StandardKey


class FileActions(QObject):
    said = Signal(str)  # for the status bar

    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.recent = Recent(self)
        self.autosave = Autosave(self, document, jobs)
        self._saver = saver = Saver(window, document, jobs)
        self._opener = opener = Opener(window, document, jobs, saver)
        self.start_routes, self.restore, self.reimport = opener.start_routes, opener.restore, opener.reimport
        opener.opened.connect(self._remember)
        opener.restored.connect(self.autosave.adopt)
        opener.said.connect(self.said)
        self.autosave.failed.connect(self.said)
        saver.saved.connect(self._saved)

        make = partial(action, self)
        self.open_action = make("&Open…", self.choose_and_open, "folder-open-outline", _Key.Open)
        self.import_action = make("Open data with a &preview…", self._choose_and_preview, "", "Ctrl+Shift+O")
        self.routes_action = make("New route s&tudy", self.start_routes, "map-marker-path")
        self.reimport_action = make("Re-&import the data…", self.reimport, "table-refresh")
        self.join_action = make("&Join another table…", self.add_join, "table-plus", "Ctrl+J")
        self.save_action = make("&Save project", saver.save, "content-save-outline", _Key.Save)
        self.save_as_action = make("Save project &as…", saver.save_as, "", "Ctrl+Shift+S")
        self.save_model_action = make("Save &model file…", saver.save_model_file, "file-code-outline")
        self.close_action = make("&Close", self._close_study, "", "Ctrl+W")
        document.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        of_study = self.reimport_action, self.join_action, self.save_action, self.save_as_action
        for each in (*of_study, self.close_action):
            each.setEnabled(self._document.is_open)
        self.save_model_action.setEnabled(bool(self._document.selected))

    def fill_menu(self, menu: QMenu) -> None:
        menu.addActions([self.open_action, self.import_action])
        recent = menu.addMenu("Open &recent")
        recent.setToolTipsVisible(True)
        recent.aboutToShow.connect(partial(self._fill_recent, recent))
        examples = menu.addMenu("Open an &example")
        for example in EXAMPLES:
            examples.addAction(literal(example.title), partial(self.open_path, example.path))
        menu.addAction(self.routes_action)
        for group in (
            [self.reimport_action, self.join_action],
            [self.save_action, self.save_as_action, self.save_model_action],
            [self.close_action],
        ):
            menu.addSeparator()
            menu.addActions(group)

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for recovery in self.autosave.recoveries():
            menu.addAction(literal(f"Restore unsaved work: {recovery.description}"), partial(self.restore, recovery))
        menu.addSeparator()
        for path in self.recent.paths:
            menu.addAction(literal(path.name), partial(self.open_path, path)).setToolTip(tip(str(path)))
        menu.addSeparator()
        menu.addAction("Clear the list", self.recent.clear).setEnabled(bool(self.recent.paths))

    def choose_and_open(self) -> None:
        if path := dialogs.choose_file(self._window, "Open", dialogs.ANY_FILES):
            self.open_path(path)

    def _choose_and_preview(self) -> None:
        if path := dialogs.choose_file(self._window, "Open data"):
            self._opener.open(path, with_preview=True)

    def open_path(self, path: Path | str) -> None:
        """Open a data file, a model file or a project."""
        path = Path(path).absolute()
        if path in self.recent.paths and not path.exists():
            self.recent.forget(path)
        if recovery := next((each for each in self.autosave.recoveries() if each.project == path), None):
            text = f"Whichway closed with unsaved work: {recovery.description}."
            answer = dialogs.ask(self._window, "Restore the unsaved work?", text, "Restore", "Open as last saved")
            if answer == "Restore":
                self.restore(recovery)
            if answer in ("Restore", dialogs.CANCEL):
                return
        self._opener.open(path)

    def add_join(self) -> None:
        if path := dialogs.choose_file(self._window, "Join another table"):
            self._opener.join(path)

    def confirm_close(self) -> bool:
        """Whether the window may close. It first finishes a save that is under way."""
        if not self._saver.may_leave():
            return False
        self.autosave.clear()
        return True

    def _close_study(self) -> None:
        if self.confirm_close():
            self._document.open(None)

    def _remember(self, path: Path) -> None:
        if all(path != example.path for example in EXAMPLES):
            self.recent.add(path)
            dialogs.start_beside(path)

    def _saved(self, path: Path) -> None:
        self.recent.add(path)
        unfinished = self._document.unfinished
        rest = f", without the unfinished formula of {listing(unfinished)}" if unfinished else ""
        self.said.emit(f"Saved {path.name}{rest}.")
