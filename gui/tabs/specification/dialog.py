"""The frame of the tab's dialogs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from gui.views.widgets import column, label


class Dialog(QDialog):
    """A hint, the content, and an OK that is disabled until there is an answer."""

    def __init__(self, parent: QWidget, title: str, hint: str, *content: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.ok = self.buttons.button(kinds.Ok)
        self.ok.setEnabled(False)
        self.ok.setDefault(True)
        self.hint = label(hint, "muted", wrap=True)
        self.body = column(self, 16, 10)
        for part in (self.hint, *content, self.buttons):
            self.body.addWidget(part)

    def set_size(self, width: int, height: int) -> None:
        """On a low screen it is lower, so that its buttons stay in view."""
        self.resize(width, min(height, round(0.85 * self.screen().availableGeometry().height())))
