"""Asks which alternatives are alike, for a nest or an error component."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from gui.tabs.specification.dialog import Dialog
from gui.views.widgets import Page, literal


class AlikeDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        alternatives: Sequence[str],
        chosen: Callable[[list[str]], object],
        least: int = 1,
    ) -> None:
        page, boxes = Page(0), {name: QCheckBox(literal(name)) for name in alternatives}
        for box in boxes.values():
            box.toggled.connect(lambda: self.ok.setEnabled(least <= len(self._ticked()) < len(alternatives)))
            page.body.addWidget(box)
        page.body.addStretch(1)
        super().__init__(parent, title, f"Tick {least} or more that have something in common, but not all.", page)
        self.boxes = boxes
        self.set_size(380, min(140 + 28 * len(alternatives), 480))
        self.accepted.connect(lambda: chosen(self._ticked()))

    def _ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]
