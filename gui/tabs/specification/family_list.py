"""The families to pick from, each with a line on what it is good for."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QRadioButton, QWidget

from core.spec.families import FAMILIES, Family, FamilyName, can_take, most_alternatives
from gui.tabs.specification.fields import Fold, section
from gui.views.widgets import Card, button, label, row, tip

_GROUPS = {
    "Estimated": "You write the utilities, and every coefficient comes with a standard error.",
    "Learned": "They find the shape of each effect for themselves, from the attributes and traits.",
    "Hybrid": "Your utilities, with a network for what they leave out.",
}
_LOGITS = {"Nested logit": "Nests", "Mixed logit": "Taste variation", "Latent class logit": "Classes"}  # their pages


def _group(family: Family) -> str:
    if family.advanced:
        return "Advanced"
    return "Estimated" if not family.learned else "Hybrid" if family.uses_utilities else "Learned"


class FamilyList(Card):
    page_wanted = Signal(str)

    def __init__(self, picked: Callable[[FamilyName], object]) -> None:
        super().__init__()
        self.buttons = {name: QRadioButton(each.title) for name, each in FAMILIES.items()}
        for name, each in self.buttons.items():
            each.setAutoExclusive(False)  # so that arrow keys move through the list without changing the model
            each.clicked.connect(lambda checked=False, name=name: picked(name))
        self.notes = {name: label("", "muted", wrap=True) for name in FAMILIES}
        self._picked = picked
        self.body.setSpacing(4)
        self.body.setContentsMargins(16, 6, 16, 8)
        for title, meaning in _GROUPS.items():
            self.body.addWidget(section(title, meaning))
            self.body.addWidget(self._rows(title))
            if title == _group(FAMILIES["logit"]):
                self.body.addLayout(row(*map(self._link, _LOGITS), None, spacing=0))
        self.advanced = Fold("Advanced", self._rows("Advanced"), "Networks from the research literature.")
        self.body.addWidget(self.advanced)
        self.body.addStretch(1)

    def show_family(self, chosen: FamilyName, alternatives: int) -> None:
        for name, each in self.buttons.items():
            fits = can_take(name, alternatives)
            limit = f"Takes at most {most_alternatives(name)} alternatives, and there are {alternatives:,}."
            each.setChecked(name == chosen)
            each.setEnabled(fits)
            self.notes[name].setText(FAMILIES[name].good_for if fits else limit)
        if FAMILIES[chosen].advanced:
            self.advanced.switch.setChecked(True)

    def _link(self, title: str) -> QWidget:
        about = f"A logit that is set up on the page {_LOGITS[title]}."
        return button(f"{title}…", partial(self._lead_to, _LOGITS[title]), role="flat", tooltip=about)

    def _lead_to(self, page: str) -> None:
        self._picked("logit")
        self.page_wanted.emit(page)

    def _rows(self, group: str) -> QWidget:
        rows = QWidget()
        grid = QGridLayout(rows)
        grid.setContentsMargins(0, 2, 0, 2)
        grid.setVerticalSpacing(9)
        grid.setColumnMinimumWidth(0, max(each.sizeHint().width() for each in self.buttons.values()) + 12)
        grid.setColumnStretch(1, 1)
        for at, name in enumerate(name for name, family in FAMILIES.items() if _group(family) == group):
            self.buttons[name].setToolTip(tip(FAMILIES[name].good_for))
            grid.addWidget(self.buttons[name], at, 0)
            grid.addWidget(self.notes[name], at, 1)
        return rows
