"""The list of analyses at the side of a tab, each with the question that it answers."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from core.analyses.analysis import Analysis
from gui.views.widgets import MARGIN, Page, clear, column, label


class Questions(Page):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.body.setContentsMargins(MARGIN, MARGIN, 0, MARGIN)
        self.body.setSpacing(4)
        self.setFixedWidth(16 * self.fontMetrics().height())
        self.buttons: dict[str, QPushButton] = {}
        self._analyses: Sequence[Analysis] = ()
        self._name = ""

    @property
    def current(self) -> Analysis:
        return next((each for each in self._analyses if each.name == self._name), self._analyses[0])

    def show_analyses(self, analyses: Sequence[Analysis]) -> None:
        self._analyses = analyses
        if [each.name for each in analyses] != list(self.buttons):
            clear(self.body)
            self.buttons = {each.name: self._add(each) for each in analyses}
            self.body.addStretch()
        self.buttons[self.current.name].setChecked(True)

    def choose(self, name: str) -> None:
        self._name = name
        self.chosen.emit()

    def _toggled(self, name: str, checked: bool) -> None:
        if checked and name != self.current.name:
            self.choose(name)

    def _add(self, analysis: Analysis) -> QPushButton:
        texts = label(analysis.title, "strong", wrap=True), label(analysis.question, "muted", wrap=True)
        button = entry(analysis.title, *texts)
        button.toggled.connect(partial(self._toggled, analysis.name))  # arrow keys send no click
        self.body.addWidget(button)
        return button


def entry(name: str, *texts: QWidget, margin: int = 10) -> QPushButton:
    """One of a list, of which one is chosen."""
    button = QPushButton()
    button.setCheckable(True)
    button.setAutoExclusive(True)
    button.setAccessibleName(name)
    button.setProperty("role", "question")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    layout = column(button, margin, 2)
    for text in texts:
        layout.addWidget(text)
    return button
