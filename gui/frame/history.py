"""Undo and Redo, named after the edit that they would change."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit

from gui import theme
from gui.document import Document
from gui.views.widgets import finish_typing, literal, tip

_LONGEST = 60


class History(QObject):
    said = Signal(str)  # the edit may be on another tab, where nothing is seen to change

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self.undo = QAction(theme.icon("mdi6.undo"), "", self, iconText="Undo")
        self.undo.setShortcuts(QKeySequence.StandardKey.Undo)
        self.undo.triggered.connect(lambda: self._move("Undone", lambda: document.undo_label, document.undo))
        self.redo = QAction(theme.icon("mdi6.redo"), "", self, iconText="Redo")
        keys = (*QKeySequence.keyBindings(QKeySequence.StandardKey.Redo), QKeySequence("Ctrl+Y"))
        self.redo.setShortcuts(list(dict.fromkeys(keys)))
        self.redo.triggered.connect(lambda: self._move("Redone", lambda: document.redo_label, document.redo))
        document.changed.connect(self._refresh)
        self._refresh()
        cast(QApplication, QApplication.instance()).focusObjectChanged.connect(self._watch)

    def _watch(self, focused: QObject | None) -> None:
        if isinstance(focused, QLineEdit | QAbstractSpinBox):
            focused.installEventFilter(self)

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        """A field would keep Undo and Redo to itself, even with no typing of its own to take back."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        line, is_claim = field.findChild(QLineEdit) or cast(QLineEdit, field), event.type() != QEvent.Type.KeyPress
        if QKeySequence(event.keyCombination()) not in self.redo.shortcuts():
            return is_claim and event.matches(QKeySequence.StandardKey.Undo) and not line.isUndoAvailable()
        event.setAccepted(line.isRedoAvailable())  # by itself, a field knows Ctrl+Y only on Windows
        if not is_claim:
            line.redo()
        return True

    def _move(self, verb: str, label: Callable[[], str], move: Callable[[], None]) -> None:
        finish_typing()  # which may be the edit to undo
        if edit := label():
            move()
            self.said.emit(f"{verb}: {edit}.")

    def _refresh(self) -> None:
        for action, edit in ((self.undo, self._document.undo_label), (self.redo, self._document.redo_label)):
            edit = edit[:1].lower() + edit[1:]  # a repair's label starts with a capital
            text = f"{action.iconText()} {edit}".strip()
            action.setText("&" + literal(text if len(text) <= _LONGEST else text[:_LONGEST] + "…"))
            action.setToolTip(tip(text))
            action.setEnabled(bool(edit))
