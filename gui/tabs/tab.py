"""What every tab has in common."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from gui.document import Document
from gui.jobs import Jobs
from gui.views.widgets import button

NO_MODEL = "There is no model yet", "Finish setting up the data, and a first model will be ready."


class Tab(QWidget):
    """A hidden tab does no work: it catches up with the document when it is next shown."""

    data_title = "Data"  # what this kind of study calls its first tab
    go_to = Signal(str)  # a tab's name
    estimate_requested = Signal()

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self.document = document
        self.jobs = jobs
        self._behind = True
        document.changed.connect(self.invalidate)

    def refresh(self) -> None:
        """Redraw from the document, which is open."""
        raise NotImplementedError

    def way_to(self, name: str, role: str = "") -> QPushButton:
        title = self.data_title if name == "data" else name.capitalize()
        return button(f"Go to {title}", lambda: self.go_to.emit(name), role=role)

    def invalidate(self) -> None:
        self._behind = True
        self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _catch_up(self) -> None:
        if self._behind and self.isVisible() and self.document.is_open:
            self._behind = False
            self.refresh()
