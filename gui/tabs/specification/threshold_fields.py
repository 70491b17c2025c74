"""A field for each threshold of the selected term."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QWidget

from core.results import InputError
from core.spec import Model, Setup
from core.spec.terms import Grid, Term, wording
from core.spec.terms.thresholds import moved, thresholds_in
from gui.tabs.specification.fields import Entry, number
from gui.views.widgets import clear, column, label, row

Edit = Callable[[str, Callable[[Grid, Term], Model]], None]  # a verb, and what is done to the selected term


class ThresholdFields(QWidget):
    def __init__(self, edit: Edit) -> None:
        super().__init__()
        self._edit = edit
        self._lines = column(self, spacing=4)
        self._leads: list[QLabel] = []
        self.entries: list[Entry] = []

    def show_term(self, term: Term, setup: Setup) -> None:
        thresholds = [next(iter(each.values())) for each in thresholds_in(term)]
        if len(thresholds) != len(self.entries):
            self._lay_out(len(thresholds))
        for each, lead, entry in zip(thresholds, self._leads, self.entries, strict=True):
            lead.setText(wording.threshold_lead(each, setup))
            entry.setAccessibleName(lead.text())
            entry.show_number(each.at)

    def _lay_out(self, count: int) -> None:
        clear(self._lines)
        self._leads = [label(wrap=True) for _ in range(count)]
        self.entries = [Entry(partial(self._move, at)) for at in range(count)]
        for lead, entry in zip(self._leads, self.entries, strict=True):
            entry.setFixedWidth(84)
            self._lines.addLayout(row(lead, entry))

    def _move(self, which: int, text: str) -> None:
        def change(grid: Grid, term: Term) -> Model:
            if (value := number(text)) is None:
                raise InputError.of("A threshold can't be blank.", "Type a number, or remove the term.")
            return moved(grid, term, thresholds_in(term)[which], value)

        self._edit("move the threshold of", change)
