"""What every tab has in common."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.document import Document
from gui.jobs import Jobs


class Tab(QWidget):
    """A hidden tab does no work: it catches up with the document when it is next shown."""

    go_to = Signal(str)  # "data", "specification", "estimation" or "explanation"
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
