"""How far a job has come."""

from PySide6.QtWidgets import QProgressBar

from core.results import Step
from gui.views.widgets import Card, Click, button, label


class Bar(QProgressBar):
    def show_fraction(self, fraction: float | None) -> None:
        """None where it is not known how much is left."""
        self.setMaximum(0 if fraction is None else 1000)
        self.setValue(round(1000 * (fraction or 0)))


class BusyCard(Card):
    def __init__(self, cancel: Click) -> None:
        super().__init__("Working")
        self.cancel = button("Cancel", cancel, icon="mdi6.stop", tooltip="Stop this calculation. (Esc)")
        self.message, self._bar = label("", "muted", wrap=True), Bar()
        self.title.setWordWrap(True)
        self.header.setStretch(0, 100)
        self.header.addWidget(self.cancel)
        self.body.addWidget(self.message)
        self.body.addWidget(self._bar)
        self.hide()

    def show_step(self, title: str, step: Step) -> None:
        self.title.setText(title)
        self.message.setText(step.message)
        self._bar.show_fraction(step.fraction)
        self.show()
