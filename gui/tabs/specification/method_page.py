"""How the model is estimated, with the settings of each method."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QRadioButton, QStackedWidget

from gui.tabs.specification.bench import Bench
from gui.tabs.specification.lasso_panel import LassoPanel
from gui.tabs.specification.page import SubPage
from gui.tabs.specification.priors import PriorsPanel
from gui.views.widgets import Card, EmptyState, column, label, tip

_METHODS = {
    "likelihood": ("Maximum likelihood", "The usual way: every term stays, and the data alone sets its coefficient."),
    "lasso": ("Lasso", "Keeps only the terms that help to predict, even from more terms than choices."),
    "variational": ("Bayesian", "Variational Bayes: adds what you believed beforehand, and gives credible intervals."),
}
_PANELS: dict[str, type[SubPage]] = {"lasso": LassoPanel, "variational": PriorsPanel}


class MethodPage(SubPage):
    title, icon, serves = "Method", "mdi6.calculator-variant-outline", "estimated"
    purpose = "How the coefficients are found."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.buttons: dict[str, QRadioButton] = {}
        self.panels: dict[str, SubPage] = {}  # each is made when it is first shown
        choices = QGridLayout()
        choices.setHorizontalSpacing(24)
        choices.setVerticalSpacing(2)
        for at, (method, (title, meaning)) in enumerate(_METHODS.items()):
            choice = self.buttons[method] = QRadioButton(title)
            choice.setToolTip(tip(meaning))
            choice.setAutoExclusive(False)  # so that arrow keys move along without changing the model
            choice.clicked.connect(partial(self._pick, method))
            about = label(meaning, "muted", wrap=True)
            about.setContentsMargins(23, 0, 0, 0)
            choices.addWidget(choice, 0, at)
            choices.addWidget(about, 1, at, Qt.AlignmentFlag.AlignTop)
            choices.setColumnStretch(at, 1)
        card = Card()
        card.body.setContentsMargins(16, 10, 16, 10)
        card.body.addLayout(choices)
        self._no_settings = EmptyState(self.icon, "Nothing to set", "Press Estimate when the terms are ready.")
        self._stack = QStackedWidget()
        self._stack.addWidget(self._no_settings)
        layout = column(self)
        layout.addWidget(card)
        layout.addWidget(self._stack, 1)

    def load(self) -> None:
        chosen = self._tick()
        if chosen in _PANELS and chosen not in self.panels:
            self.panels[chosen] = _PANELS[chosen](self.bench)
            self._stack.addWidget(self.panels[chosen])
        if chosen in self.panels:
            self.panels[chosen].load()
        self._stack.setCurrentWidget(self.panels.get(chosen, self._no_settings))

    def _tick(self) -> str:
        chosen = self.bench.model.options.method
        for method, choice in self.buttons.items():
            choice.setChecked(method == chosen)
        return chosen

    def _pick(self, method: str) -> None:
        self.bench.edit(
            f"change the method to {_METHODS[method][0]}", lambda: self.bench.model.with_options(method=method)
        )
        self._tick()  # a second click must not untick it
