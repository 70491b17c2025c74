"""Starts the window."""

import atexit
import os
import signal
import sys

from PySide6.QtCore import QEvent, QSettings, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.document import Document
from gui.frame.errors import ErrorReporter
from gui.frame.menus import saved_theme
from gui.frame.preload import preload
from gui.jobs import Jobs
from gui.window import Window

_PATIENCE = 1.0  # seconds


class _Application(QApplication):
    file_given = Signal(str)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # how macOS hands over a file that was double-clicked
            self.file_given.emit(event.file())
        return super().event(event)


def run(arguments: list[str]) -> int:
    """`arguments` may name a data file, a model file or a project to open."""
    window = show_window(arguments)
    code = QApplication.exec()
    if not window.jobs.shut_down(_PATIENCE):  # the compiler can't be interrupted; any save has finished by now
        QSettings().sync()
        atexit._run_exitfuncs()
        os._exit(code)
    return code


def show_window(arguments: list[str]) -> Window:
    application = _Application(["whichway"])
    application.setOrganizationName("Whichway")
    application.setApplicationName("Whichway")
    application.setWindowIcon(QIcon(str(theme.ICONS / "whichway.svg")))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C in the terminal is no fault to report
    theme.apply(saved_theme())
    jobs = Jobs()
    window = Window(Document(), jobs)
    sys.excepthook = ErrorReporter(window).report
    window.show_as_it_was_left()

    waiting = arguments[:1]
    application.file_given.connect(waiting.append)

    def begin() -> None:
        preload(jobs, then=lambda: window.tab("data").ensurePolished())
        application.file_given.connect(window.files.open_path)
        if waiting:
            window.files.open_path(waiting[0])

    QTimer.singleShot(50, begin)  # once the welcome page is painted
    return window
