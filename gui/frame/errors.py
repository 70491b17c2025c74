"""An unexpected exception gives a readable dialog and a log. The work stays."""

import logging
import platform
import sys
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

import platformdirs
from PySide6.QtCore import QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from core import __version__
from gui import theme
from gui.views.widgets import button, column, label, row

_LOG_BYTES = 1 << 20


class ErrorReporter(QObject):
    _raised = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.log = Path(platformdirs.user_log_dir("Whichway", appauthor=False), "whichway.log")
        self.dialog: ErrorDialog | None = None
        # Queued, since the exception may have come in the middle of painting.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Made to be `sys.excepthook`."""
        details = f"Whichway {__version__}, Python {platform.python_version()}, {platform.platform()}\n"
        details += "".join(traceback.format_exception(kind, error, trace))
        sys.__excepthook__(kind, error, trace)
        try:
            self._write(details)
        except OSError as failure:
            details += f"\nThe log could not be written: {failure}"
        self._raised.emit(details)

    def _write(self, details: str) -> None:
        self.log.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(self.log, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        handler.emit(logging.makeLogRecord({"msg": details}))
        handler.close()

    def _show(self, details: str) -> None:
        if not (self.dialog and self.dialog.isVisible()):  # one fault may be raised many times
            self.dialog = ErrorDialog(self._window, details, self.log)
            self.dialog.open()


class ErrorDialog(QDialog):
    def __init__(self, parent: QWidget, details: str, log: Path) -> None:
        super().__init__(parent)
        self.setMinimumWidth(620)
        self.setWindowTitle("Whichway")
        words = (
            "This is a fault in Whichway, not something you did. The last action may not have finished, "
            "but your work is still here and you can save it."
        )
        self.details = QPlainTextEdit(details, readOnly=True, tabChangesFocus=True)
        self.details.setMaximumHeight(170)
        self.details.setFont(theme.mono_font())
        self.details.moveCursor(self.details.textCursor().MoveOperation.End)
        copy = button("Copy the details", lambda: QGuiApplication.clipboard().setText(details))
        folder = button("Show the log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log.parent)))
        carry_on = button("Carry on", self.accept, role="primary")
        layout = column(self, 20)
        layout.addWidget(label("Something went wrong", "title"))
        layout.addWidget(label(words, wrap=True))
        layout.addWidget(self.details)
        layout.addWidget(label(f"These details are also in {log}", "caption", wrap=True))
        layout.addLayout(row(copy, folder, None, carry_on))
        carry_on.setDefault(True)
        carry_on.setFocus()
