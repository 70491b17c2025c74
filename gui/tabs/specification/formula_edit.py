"""A text field for a formula: it completes names, colours parameters and underlines mistakes."""

import re
from collections.abc import Collection, Sequence

from PySide6.QtCore import QEvent, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit

from core.formula import FUNCTIONS, FormulaError, quoted
from gui import theme
from gui.tabs.specification.equations import tokens

Key = Qt.Key
_COMPLETER_KEYS = (Key.Key_Return, Key.Key_Enter, Key.Key_Tab, Key.Key_Escape)


class FormulaEdit(QPlainTextEdit):
    finished = Signal()  # Enter, or the user has turned to something else

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("Formula")
        self.setFont(theme.mono_font())
        self._names = QStringListModel(self)
        self._written: dict[str, str] = {}
        self.completer = QCompleter(self._names, self)
        self.completer.setWidget(self)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completer.activated[str].connect(self._complete)  # type: ignore[index]

    def offer(self, names: Sequence[str]) -> None:
        self._written = {name: quoted(name) for name in names}
        self._written |= {usage: f"{name}(" for name, (_, _, usage) in FUNCTIONS.items()}
        self._names.setStringList(list(self._written))

    def mark(self, parameters: Collection[str], mistakes: Sequence[FormulaError]) -> None:
        coloured, wrong = QTextCharFormat(), QTextCharFormat()
        coloured.setForeground(theme.colour("accent"))
        wrong.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        wrong.setUnderlineColor(theme.colour("error"))
        wrong.setBackground(theme.colour("error_soft"))
        text = self.toPlainText()
        marks = [(token.span(), coloured) for token, is_parameter in tokens(text, parameters) if is_parameter]
        marks += [(mistake.span, wrong) for mistake in mistakes]
        self.setExtraSelections([self._selection(text, *mark) for mark in marks])

    def event(self, event: QEvent) -> bool:
        """A shortcut such as Save or Estimate must see what has been typed."""
        handled = super().event(event)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            command = event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.key() != Key.Key_Control
            if not event.isAccepted() and (command or Key.Key_F1 <= event.key() <= Key.Key_F12):
                self.finished.emit()
        return handled

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completer.popup()
        assert popup is not None
        if popup.isVisible() and event.key() in _COMPLETER_KEYS:
            event.ignore()  # the completer acts on it
        elif (
            event.key() in (Key.Key_Return, Key.Key_Enter) and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.finished.emit()
        else:
            super().keyPressEvent(event)
            prefix = self._prefix()
            self.completer.setCompletionPrefix(prefix.lstrip("`"))
            if event.text() and prefix and prefix not in self._written and self.completer.completionCount():
                place = self.cursorRect()
                place.setWidth(280)
                self.completer.complete(place)
                popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
            else:
                popup.hide()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finished.emit()

    def _prefix(self) -> str:
        """The name that is being typed."""
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        before = cursor.selectedText()
        found = re.search(r"`[^`]*$" if before.count("`") % 2 else r"\b[^\W\d]\w*$", before)
        return found[0] if found else ""

    def _complete(self, name: str) -> None:
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - _units(self._prefix()), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(self._written[name])

    def _selection(self, text: str, span: tuple[int, int], style: QTextCharFormat) -> QTextEdit.ExtraSelection:
        cursor = QTextCursor(self.document())
        cursor.setPosition(_units(text[: span[0]]))
        cursor.setPosition(_units(text[: span[1]]), QTextCursor.MoveMode.KeepAnchor)
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = cursor, style
        return selection


def _units(text: str) -> int:
    """Qt counts positions in UTF-16."""
    return len(text.encode("utf-16-le")) // 2
