"""A dialog with a button that confirms and one that cancels."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from gui.views.keyboard import order_as_laid_out
from gui.views.widgets import column

_Button = QDialogButtonBox.StandardButton


class Form(QDialog):
    """Its fields go in `body`. It is never larger than the screen, and is deleted once it has closed."""

    def __init__(self, parent: QWidget, title: str, verb: str = "OK", size: tuple[int, int] = (0, 0)) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(*size).boundedTo(self.screen().availableSize() * 0.9))
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.confirm = self.buttons.button(_Button.Ok)
        self.confirm.setText(verb)
        self.body, self.frame = column(spacing=10), column(self, 20)
        self.frame.addLayout(self.body, 1)
        self.frame.addWidget(self.buttons)
        self.confirm.setDefault(True)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_as_laid_out(self)
        return super().focusNextPrevChild(forwards)
