"""The dialog that picks a variable, or a condition on one, to multiply a term by."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from core.formula import Name, Node, spelled
from core.formula.values import as_number
from core.spec.terms.term import condition
from core.spec.terms.wording import COMPARISONS
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.facts import Facts
from gui.tabs.specification.picker import Picker
from gui.views.widgets import row


class InteractionPicker(Picker):
    """`chosen` is called with a column, or a condition on one."""

    def __init__(self, parent: QWidget, bench: Bench, chosen: Callable[[Node], Any]) -> None:
        hint = "Multiply the term by a variable, or let it count only when a condition holds."
        super().__init__(parent, bench.words, "Add interaction", chosen, hint=hint)
        self._bench = bench
        self.comparison = QComboBox()
        self.comparison.setAccessibleName("Kind of interaction")
        self.comparison.addItem("Multiply by its value", "")
        for symbol, words in COMPARISONS.items():
            self.comparison.addItem(f"Only when it {words}", symbol)
        self.value = QComboBox(editable=True)
        self.value.setAccessibleName("Value")
        self.value.setMinimumWidth(180)
        self.body.addLayout(row(self.comparison, self.value))
        self.comparison.currentIndexChanged.connect(self._check)
        self.value.currentTextChanged.connect(self._check)
        self._open = True
        self.finished.connect(self._close)
        self._check()

    def _close(self) -> None:
        self._open = False

    def _selected(self) -> None:
        self._check()
        for name in self.names():
            self._bench.look_at_column(name, partial(self._offer, name))

    def _offer(self, name: str, facts: Facts) -> None:
        if self._open and self.names() == [name]:
            self.value.clear()
            self.value.addItems([spelled(level) for level in facts.in_order or facts.knots])
            if facts.coded and not self.comparison.currentData():
                self.comparison.setCurrentIndex(1)

    def _check(self) -> None:
        is_condition = bool(self.comparison.currentData())
        self.value.setEnabled(is_condition)
        self.confirm.setEnabled(bool(self.names()) and (not is_condition or bool(self.value.currentText().strip())))

    def _answer(self) -> list[Any]:
        (name,), comparison, text = self.names(), self.comparison.currentData(), self.value.currentText().strip()
        value = as_number(text) if text[-1:].isdigit() else math.nan  # "yes" stays text
        return [condition(name, comparison, value if math.isfinite(value) else text) if comparison else Name(name)]
