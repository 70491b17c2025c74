"""The two small dialogs of the Help menu."""

import math

from PySide6.QtCore import qVersion
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QGridLayout, QLabel, QMainWindow, QMenu, QVBoxLayout

from core import __version__
from gui.views.widgets import button, column, label, row


def show_about(window: QMainWindow) -> None:
    logo = QLabel()
    logo.setPixmap(QApplication.windowIcon().pixmap(64, 64))
    name = column(spacing=0)
    name.addWidget(label("Whichway", "display"))
    name.addWidget(label(f"Version {__version__}", "muted"))
    content = column()
    content.addLayout(row(logo, name, None, spacing=16))
    words = "Build, estimate and explain choice models by mouse.\nYour data never leaves this computer."
    content.addWidget(label(words))
    credit = f"Free software under the MIT licence.\nIt uses Qt {qVersion()} and PySide6 under the LGPL."
    content.addWidget(label(credit, "muted"))
    _show(window, "About Whichway", content)


def show_shortcuts(window: QMainWindow) -> None:
    """Read from the menus, so the list can't fall behind them."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(40)
    actions = [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    actions = [action for action in actions if action.isVisible() and not action.shortcut().isEmpty()]
    for number, action in enumerate(actions):
        half, line = divmod(number, math.ceil(len(actions) / 2))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        grid.addWidget(label(action.iconText().rstrip("…")), line, 2 * half)
        grid.addWidget(label(keys, "muted"), line, 2 * half + 1)
    content = column()
    content.addWidget(label("Keyboard shortcuts", "title"))
    content.addLayout(grid)
    _show(window, "Keyboard shortcuts", content)


def _show(window: QMainWindow, title: str, content: QVBoxLayout) -> None:
    dialog = QDialog(window)
    dialog.setWindowTitle(title)
    dialog.finished.connect(dialog.deleteLater)
    layout = column(dialog, 24, 16)
    layout.addLayout(content)
    layout.addLayout(row(None, button("Close", dialog.accept, role="primary")))
    dialog.open()
