"""The report's items in order. They move by dragging, by buttons or by keys."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from core.report.blocks import heading_of
from core.report.items import LEFT_OUT, staleness
from core.study.study import Study
from gui import theme
from gui.views.widgets import Card, action, icon_button, tip


class Outline(Card):
    moved = Signal(int, int)
    removed = Signal(int)

    def __init__(self) -> None:
        super().__init__("Contents")
        self.list = QListWidget()
        self.list.setAccessibleName("Contents of the report")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.model().rowsMoved.connect(self._dropped)
        self.list.currentRowChanged.connect(self._enable)
        self.body.addWidget(self.list, 1)
        self.up = self._tool("arrow-up", "Move up", "Ctrl+Up", lambda at: self.moved.emit(at, at - 1))
        self.down = self._tool("arrow-down", "Move down", "Ctrl+Down", lambda at: self.moved.emit(at, at + 1))
        self.remove = self._tool("trash-can-outline", "Remove", "Delete", self.removed.emit)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_items(self, study: Study, current: int) -> None:
        items = study.report.items
        self.list.blockSignals(True)
        while self.list.count() > len(items):
            self.list.takeItem(len(items))
        for at, item in enumerate(items):
            if at == self.list.count():
                self.list.addItem(QListWidgetItem())
            entry, reason, is_section = self.list.item(at), staleness(study, item), not item.analysis and item.title
            icon = "chart-box-outline" if item.analysis else "format-header-1" if is_section else "text"
            entry.setText(heading_of(study, item) or " ".join(item.note[:80].split()) or "Empty note")
            entry.setIcon(theme.icon("mdi6.history", "advice") if reason else theme.icon(f"mdi6.{icon}"))
            entry.setToolTip(tip(f"Out of date. {reason}" if reason else entry.text()))
            font = entry.font()
            font.setBold(bool(is_section))
            font.setItalic(bool(item.finding and item.finding.summary.startswith(LEFT_OUT)))
            entry.setFont(font)
        self.list.setCurrentRow(min(max(current, 0), len(items) - 1))
        self.list.blockSignals(False)
        self._enable()

    def _tool(self, icon: str, text: str, keys: str, act: Callable[[int], object]) -> QAction:
        made = action(self, text, lambda: act(self.list.currentRow()), icon, keys)
        made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.addAction(made)
        tool = icon_button(f"mdi6.{icon}", f"{text} ({keys})", made.trigger)
        made.enabledChanged.connect(tool.setEnabled)
        self.header.addWidget(tool)
        return made

    def _enable(self) -> None:
        at = self.list.currentRow()
        self.up.setEnabled(at > 0)
        self.down.setEnabled(0 <= at < self.list.count() - 1)
        self.remove.setEnabled(at >= 0)

    def _dropped(self, parent: QModelIndex, at: int, last: int, target: QModelIndex, before: int) -> None:
        QTimer.singleShot(0, self, lambda: self.moved.emit(at, before - (before > at)))  # once Qt has finished
