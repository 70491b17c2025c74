"""The advisor's finding, with Apply on each proposal's card and Apply the best N above them."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSpinBox

from core.analyses.advisor.offers import Offer, offers_in
from core.results import Chart, Finding, Table
from core.results.words import count
from gui.jobs import Jobs
from gui.views.finding import FindingView
from gui.views.part import PartView
from gui.views.widgets import button, clear, column, label, row, tip

_BEST = "Makes a new model with the top proposals added, and estimates it. Remove any of them under Specification."
_ALONE = "Makes a new model with only this proposal added, and estimates it. This model stays as it is."
_GAIN = "How much better the choices of people who played no part in choosing it are accounted for."


class AdviceCards(FindingView):
    applied = Signal(object, str)  # the model, and what to call it after the one that was advised

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs=jobs)
        self._offers: list[Offer] = []
        self.buttons: list[QPushButton] = []
        self.number = QSpinBox(minimum=1)
        self.number.setToolTip(tip("How many of the proposals to apply, from the top."))
        self.number.setAccessibleName("How many proposals to apply")
        self.number.valueChanged.connect(self._show_number)
        self.best = button("", self._apply_best, icon="mdi6.auto-fix", role="primary", tooltip=_BEST)
        self._size = label("", "muted")
        self.listed = column(spacing=4)
        self.listed.setContentsMargins(16, 2, 0, 4)
        self._card.body.addLayout(self.listed)
        self._card.body.addLayout(row(self.best, self.number, self._size, None))

    def show_finding(self, finding: Finding | None) -> None:
        if finding is not self.finding:
            super().show_finding(None)  # no card is taken over, since its button belongs to its proposal
            self._offers, self.buttons = offers_in(finding) if finding else [], []
            ranked = sum(offer.together is not None for offer in self._offers)
            for widget in (self.best, self.number, self._size):
                widget.setVisible(ranked > 0)
            clear(self.listed)
            if ranked:
                self.number.setMaximum(ranked)
                self.number.setValue(ranked)
                self._show_number()
            super().show_finding(finding)

    def withhold(self, reason: str) -> None:
        super().withhold(reason)
        for each in (self.best, self.number, *self.buttons):
            each.setEnabled(not reason)

    def _new_view(self, part: Table | Chart) -> PartView:
        view, number = super()._new_view(part), len(self.parts)  # the first part is the accuracy chart
        if 0 < number <= len(self._offers):
            offer = self._offers[number - 1]
            chosen = partial(self.applied.emit, offer.alone, f"with proposal {number}")
            apply = button("Apply", chosen, icon="mdi6.plus", tooltip=_ALONE)
            apply.setAccessibleName(f"Apply: {offer.sentence}")
            apply.setEnabled(not self._withheld)
            line = row(label(offer.gain, "muted", wrap=True, tooltip=_GAIN), apply)
            line.setStretch(0, 1)
            view.body.insertLayout(1, line)
            self.buttons.append(apply)
        return view

    def _show_number(self) -> None:
        number = self.number.value()
        self.best.setText(f"Apply the best {number}")
        clear(self.listed)
        for at, offer in enumerate(self._offers[: self.number.maximum()], 1):
            self.listed.addWidget(text := label(f"{at}. {offer.sentence}", wrap=True, tooltip=offer.gain))
            text.setEnabled(at <= number)
        if number <= len(self._offers):
            self._size.setText(f"adds {count(self._offers[number - 1].parameters, 'parameter')}")

    def _apply_best(self) -> None:
        self.number.interpretText()
        self.applied.emit(self._offers[self.number.value() - 1].together, "advised")
