"""Options that hold several things: ticks in a list, or a share for each entry."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QLayout, QPushButton

from gui import theme
from gui.views.form import Form
from gui.views.inputs import tick
from gui.views.keyboard import tab_stops
from gui.views.widgets import Page, column, label

_MOST_SPELLED = 4  # shares on the button


class ListOption(QPushButton):
    """It says how many are set, and opens a dialog to set them."""

    edited = Signal(object)  # None if nothing is set

    def __init__(self, title: str, description: str, menu: Mapping[str, str], value: Any) -> None:
        super().__init__(autoDefault=True)
        self._title, self._description, self.entries = title, description, menu
        self.setIcon(theme.icon("mdi6.pencil-outline"))
        self.setMinimumWidth(110)
        self.clicked.connect(self._ask)
        self.show_entries(menu, value)

    def show_entries(self, menu: Mapping[str, str], value: Any) -> None:
        self.entries, self.value = menu, value or ()
        self.setText(f"{len(self.value)} of {len(menu)}" if self.value else "None")

    def editors(self) -> QLayout:
        raise NotImplementedError

    def add_footer(self, body: QLayout) -> None:
        """What stays in sight while the entries scroll."""

    def entered(self) -> Any:
        raise NotImplementedError

    def _ask(self) -> None:
        dialog, page = Form(self, self._title, size=(460, min(160 + 36 * len(self.entries), 520))), Page(0)
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.body.addLayout(self.editors())
        page.body.addStretch()
        dialog.body.addWidget(label(self._description, "muted", wrap=True))
        dialog.body.addWidget(page)
        self.add_footer(dialog.body)
        if first := next(tab_stops(page), None):
            first.setFocus(Qt.FocusReason.TabFocusReason)  # which selects a number, so that typing replaces it
        dialog.accepted.connect(self._accept)
        dialog.open()

    def _accept(self) -> None:
        self.show_entries(self.entries, self.entered())
        self.edited.emit(self.value or None)


class Ticks(ListOption):
    def editors(self) -> QLayout:
        layout = column(spacing=8)
        self.boxes = {key: tick(text, key in self.value) for key, text in self.entries.items()}
        for box in self.boxes.values():
            layout.addWidget(box)
        return layout

    def entered(self) -> list[str]:
        return [key for key, box in self.boxes.items() if box.isChecked()]


class Shares(ListOption):
    def show_entries(self, menu: Mapping[str, str], value: Any) -> None:
        super().show_entries(menu, value)
        shares = [f"{100 * share:.3g}%" for share in dict(self.value).values()]
        self.setText(", ".join(shares[:_MOST_SPELLED]) + ", …" * (len(shares) > _MOST_SPELLED) or "Enter them…")

    def editors(self) -> QLayout:
        layout, shares = QFormLayout(), dict(self.value)
        self.boxes = {key: QDoubleSpinBox(suffix=" %", decimals=2, maximum=100) for key in self.entries}
        for key, box in self.boxes.items():
            box.setValue(100 * shares.get(key, 0))
            box.setAccessibleName(self.entries[key])
            layout.addRow(name := label(self.entries[key], wrap=True), box)
            name.setMinimumWidth(260)
        return layout

    def add_footer(self, body: QLayout) -> None:
        def add_up() -> None:
            total.setText(f"Total: {sum(self.entered().values()):.1%}")

        body.addWidget(total := label("", "strong"))
        for box in self.boxes.values():
            box.valueChanged.connect(add_up)
        add_up()

    def entered(self) -> dict[str, float]:
        shares = {key: round(box.value() / 100, 4) for key, box in self.boxes.items()}
        return shares if any(shares.values()) else {}
