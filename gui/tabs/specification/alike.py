"""Asks which alternatives are alike, for a nest or an error component."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QWidget

from gui.views.widgets import Page, column, label, literal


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
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.ok = buttons.button(kinds.Ok)
        self.ok.setEnabled(False)
        self.boxes = {name: QCheckBox(literal(name)) for name in alternatives}
        self.resize(380, min(140 + 28 * len(alternatives), 480))
        page = Page(0)
        for box in self.boxes.values():
            box.toggled.connect(lambda: self.ok.setEnabled(least <= len(self._ticked()) < len(alternatives)))
            page.body.addWidget(box)
        page.body.addStretch(1)
        hint = label(
            f"Tick {least} or more that have something in common, but not all.",
            "muted",
            wrap=True,
        )
        layout = column(self, 16, 10)
        for part in (hint, page, buttons):
            layout.addWidget(part)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: chosen(self._ticked()))

    def _ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]
