"""Asks which alternatives are alike, for a nest or an error component."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QWidget

from gui.views.widgets import column, label


class AlikeDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        alternatives: Sequence[str],
        chosen: Callable[[list[str]], object],
        least: int = 1,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list = QListWidget()
        self.list.setAccessibleName("Alternatives")
        self.list.addItems(alternatives)
        self._items = [self.list.item(at) for at in range(self.list.count())]
        for item in self._items:
            item.setCheckState(Qt.CheckState.Unchecked)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.ok = buttons.button(kinds.Ok)
        self.ok.setEnabled(False)
        hint = label(
            f"Tick {least} or more that have something in common, but not all.",
            "muted",
            wrap=True,
        )
        layout = column(self, 16, 10)
        for part in (hint, self.list, buttons):
            layout.addWidget(part)
        self.list.itemChanged.connect(lambda: self.ok.setEnabled(least <= len(self._ticked()) < len(self._items)))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: chosen(self._ticked()))

    def _ticked(self) -> list[str]:
        return [item.text() for item in self._items if item.checkState() == Qt.CheckState.Checked]
