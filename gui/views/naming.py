"""Names for models, scenarios and nests: one that is free, and the dialog that asks for another."""

from collections.abc import Collection
from itertools import chain, count

from PySide6.QtWidgets import QLineEdit, QWidget

from gui.views.form import Form
from gui.views.widgets import label

_LONGEST_NAME = 80


def free_name(wanted: str, taken: Collection[str]) -> str:
    return next(name for name in chain([wanted], (f"{wanted} {number}" for number in count(2))) if name not in taken)


class NameDialog(Form):
    def __init__(self, parent: QWidget, name: str, taken: Collection[str], what: str = "model") -> None:
        super().__init__(parent, f"Rename the {what}", "Rename", (380, 0))
        self._taken, self._what = taken, what
        self.field = QLineEdit(name, maxLength=max(_LONGEST_NAME, len(name)))
        self.field.setAccessibleName("Name")
        self.field.selectAll()
        self.field.textChanged.connect(self._check)
        self.mistake = label("", "error")
        for widget in (label(f"Name of the {what}", "heading"), self.field, self.mistake):
            self.body.addWidget(widget)
        self.field.setFocus()

    @property
    def name(self) -> str:
        return self.field.text().strip()

    def _check(self) -> None:
        self.mistake.setText(f"Another {self._what} has that name." if self.name in self._taken else "")
        self.confirm.setEnabled(bool(self.name) and self.name not in self._taken)
