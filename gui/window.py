"""The main window: the welcome page, or the tabs of the open study."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QSettings, QSize, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QStackedWidget, QWidget

from core.results import Problem
from gui import theme
from gui.document import Document
from gui.files import FileActions, dialogs
from gui.files.recent import Place, keep_place, place_in
from gui.frame.errors import ErrorDialog
from gui.frame.header import Header
from gui.frame.history import History
from gui.frame.menus import add_menus
from gui.frame.models import ModelActions
from gui.frame.predictions import PredictionActions
from gui.frame.status import Status
from gui.frame.tabs import ROUTE_TABS, TABS, Entry
from gui.help.topics import Help
from gui.jobs import Job, Jobs
from gui.tabs.tab import Tab
from gui.views.keyboard import order_as_laid_out
from gui.views.widgets import column, finish_typing
from gui.welcome import Welcome

_GEOMETRY = "window/geometry"
_SIZE = QSize(1440, 880)


class Window(QMainWindow):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.document, self.jobs = document, jobs
        self.tabs: dict[str, Tab] = {}  # those built so far
        self.entries: tuple[Entry, ...] = TABS  # of the kind of study that is open
        self.files = FileActions(self, document, jobs)
        self.history = History(self, document)
        self.models = ModelActions(self, document, jobs, added=lambda: self.show_tab("specification"))
        self.predictions = PredictionActions(self, document, jobs)
        self.estimate_action = QAction(theme.icon("mdi6.play"), "&Estimate", self)
        self.estimate_action.setShortcuts([QKeySequence("F5"), QKeySequence("Ctrl+Return")])
        self.estimate_action.triggered.connect(self.estimate)
        self.help = Help(self)
        self.status = Status(jobs)
        self.setStatusBar(self.status)
        self._tab_actions = add_menus(self)

        tools = [self.files.save_action, self.history.undo, self.history.redo]
        self.header = Header(document, tools, [self.models.all, self.predictions.all], self.estimate_action)
        self.header.tabs.currentChanged.connect(lambda number: self.show_tab(self.entries[number].name))
        self.welcome = Welcome(self.files)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(QWidget())
        layout = column(self.centralWidget(), spacing=0)
        layout.addWidget(self.header)
        layout.addWidget(self.pages, 1)

        self.files.said.connect(self.status.say)
        self.predictions.said.connect(self.status.say)
        self.history.said.connect(self.status.say)
        jobs.refused.connect(self._tell)
        document.leaving.connect(self._finish_input)
        document.opened.connect(self._show_first_page)
        document.changed.connect(self._name)
        document.changed.connect(self._keep_place)
        self._show_first_page()
        self._name()
        self.setMinimumSize(960, 460)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.92))

    def show_as_it_was_left(self) -> None:
        restored = self.restoreGeometry(QSettings().value(_GEOMETRY, b""))  # type: ignore[arg-type]
        if restored or self.size() == _SIZE:
            self.show()
        else:  # a small screen
            self.showMaximized()

    def tab(self, name: str) -> Tab:
        entry = self.entries[self._number(name)]
        if entry.key not in self.tabs:
            tab = self.tabs[entry.key] = entry.load()(self.document, self.jobs)
            tab.go_to.connect(self.show_tab)
            tab.estimate_requested.connect(self.estimate)
            if entry.key == "data":
                tab.join_requested.connect(self.files.add_join)  # type: ignore[attr-defined]
                tab.reimport_requested.connect(self.files.reimport)  # type: ignore[attr-defined]
            self.pages.addWidget(tab)
        return self.tabs[entry.key]

    def show_tab(self, name: str) -> Tab:
        self.pages.setCurrentWidget(self.tab(name))
        self.header.tabs.setCurrentIndex(self._number(name))
        self._keep_place()
        return self.tab(name)

    def _keep_place(self) -> None:
        if project := self.document.path:
            keep_place(project, Place(self.document.selected, self.entries[self.header.tabs.currentIndex()].name))

    def _number(self, name: str) -> int:
        return [entry.name for entry in self.entries].index(name)

    def estimate(self) -> None:
        finish_typing()
        if self.document.selected in self.document.unfinished:
            self.status.say(f"{self.document.selected} is estimated without its unfinished formula.")
        tab = self.show_tab("estimation")
        tab.setFocus()  # not its Cancel button
        tab.estimate()  # type: ignore[attr-defined]

    def _finish_input(self) -> None:
        """A field, slider, menu or form that outlasted what it shows would edit the wrong model or study."""
        finish_typing()
        if menu := QApplication.activePopupWidget():
            menu.close()
        for dialog in self.findChildren(QDialog):
            if dialog.isVisible() and dialog.isModal() and not isinstance(dialog, dialogs.Message | ErrorDialog):
                dialog.reject()

    def _show_first_page(self) -> None:
        is_open = self.document.is_open
        self.status.say("")
        self.header.setVisible(is_open)
        self.estimate_action.setEnabled(is_open)
        self._show_entries(is_open, of_routes=is_open and self.document.study.setup.network is not None)
        if is_open:
            left_on = place_in(self.document.path).tab
            usual = "estimation" if self.document.selected in self.document.study.results else "data"
            self.show_tab(left_on if any(entry.name == left_on for entry in self.entries) else usual).setFocus()
        else:
            self.pages.setCurrentWidget(self.welcome)

    def _show_entries(self, is_open: bool, of_routes: bool) -> None:
        entries = ROUTE_TABS if of_routes else TABS
        if entries is not self.entries:
            self.entries = entries
            self.header.show_tabs(entries)
        for number, action in enumerate(self._tab_actions):
            action.setVisible(number < len(entries))
            action.setEnabled(is_open)
        for action, entry in zip(self._tab_actions, entries, strict=False):
            action.setText(entry.title)
            action.setIcon(theme.icon(entry.icon))
        for action in (*self.predictions.all, self.files.reimport_action, self.files.join_action):
            action.setVisible(not of_routes)

    def _name(self) -> None:
        document, title = self.document, "Whichway"
        if document.is_open:
            name = document.path.stem if document.path else document.study.survey.name
            title = f"{name.replace('[*]', '[*][*]')}[*] – Whichway"
        self.setWindowTitle(title)
        self.setWindowModified(document.is_modified)

    def _tell(self, job: Job, problems: tuple[Problem, ...]) -> None:
        dialogs.tell(self, f"{job.title or 'That'} did not work", problems)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_as_laid_out(self.centralWidget())
        return super().focusNextPrevChild(forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped(event.mimeData()):
            event.acceptProposedAction()
            # Later, or a question about unsaved work would hold up the program that it was dragged from.
            QTimer.singleShot(0, self, lambda: self.files.open_path(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.confirm_close())
        if event.isAccepted():
            QSettings().setValue(_GEOMETRY, self.saveGeometry())


def _dropped(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)
