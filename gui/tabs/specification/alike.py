"""Asks which alternatives are alike, for a nest or an error component."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from gui.views.form import Form
from gui.views.inputs import tick
from gui.views.widgets import Page, label


class AlikeDialog(Form):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        alternatives: Sequence[str],
        chosen: Callable[[list[str]], object],
        least: int = 1,
    ) -> None:
        super().__init__(parent, title, size=(380, min(150 + 28 * len(alternatives), 480)))
        self.confirm.setEnabled(False)
        self.boxes, page = {name: tick(name) for name in alternatives}, Page(0)
        for box in self.boxes.values():
            box.toggled.connect(lambda: self.confirm.setEnabled(least <= len(self._ticked()) < len(alternatives)))
            page.body.addWidget(box)
        page.body.addStretch(1)
        hint = f"Tick {least} or more that have something in common, but not all."
        self.body.addWidget(label(hint, "muted", wrap=True))
        self.body.addWidget(page)
        self.boxes[alternatives[0]].setFocus()
        self.accepted.connect(lambda: chosen(self._ticked()))

    def _ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]
