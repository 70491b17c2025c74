"""A finding: its reading in words, its problems, its tables and charts, and how it was computed."""

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.analyses.analysis import Analysis
from core.results import Chart, Finding, Table
from core.spec.base import Frozen
from gui.document import Document
from gui.jobs import Jobs
from gui.views.adding import AddButton
from gui.views.chart import ChartView
from gui.views.part import PartView
from gui.views.problems import ProblemList
from gui.views.table import TableView
from gui.views.widgets import GAP, Card, clear, column, label, row, show_if


class FindingView(QWidget):
    repair_chosen = Signal(object)
    row_chosen = Signal(int, str)

    def __init__(self, jobs: Jobs | None = None) -> None:
        super().__init__()
        self.finding: Finding | None = None
        self.parts: list[PartView] = []
        self._spare: list[PartView] = []  # still showing the finding before
        self._jobs = jobs
        self._withheld = ""
        self._card = Card("Summary")
        self.add = AddButton()
        self._card.title.setWordWrap(True)
        self._card.header.setStretch(0, 100)
        self._card.header.addWidget(self.add)
        self.summary = column(spacing=6)
        self._card.body.addLayout(self.summary)
        self.problems = ProblemList()
        self.problems.repair_chosen.connect(self.repair_chosen)
        self._cards, self._row = column(), row()
        self._method = label("", "caption", wrap=True)
        layout = column(self)
        layout.addWidget(self._card)
        layout.addWidget(self.problems)
        layout.addLayout(self._cards)
        layout.addWidget(self._method)
        self._builder = QTimer(self, singleShot=True, interval=0)  # one part for each turn of the event loop
        self._builder.timeout.connect(self._add_part)
        self.hide()

    @property
    def is_complete(self) -> bool:
        return self.finding is None or len(self.parts) == len(self.finding.parts)

    def show_finding(self, finding: Finding | None) -> None:
        if finding is self.finding:
            return
        # A refined finding takes over the views of the rough one, so that the page stays where it is.
        self._spare = [*self.parts, *self._spare] if _shape(finding) == _shape(self.finding) else []
        self.finding, self.parts = finding, []
        self.add.retract()
        clear(self.summary)
        if not self._spare:
            clear(self._cards)
        if finding:
            self._card.title.setText(finding.title)
            for paragraph in filter(None, finding.summary.splitlines()):
                text = label(paragraph, "lead", wrap=True)
                text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                self.summary.addWidget(text)
            self.problems.show_problems(finding.problems)
            self._method.setText(finding.method)
            self._builder.start()
        show_if(self, finding is not None)

    def offer(self, document: Document, analysis: Analysis, options: Frozen | None, *models: str) -> None:
        """Lets the user add what is shown to the report. It must be that analysis of the study as it is now."""
        if self.finding:
            self.add.offer(document, analysis, options, models, self.finding)

    def withhold(self, reason: str) -> None:
        """Forbid exports and repairs for a reason; allow them again with none."""
        self._withheld = reason
        self.problems.setEnabled(not reason)
        self.add.withhold(reason)
        for part in (*self.parts, *self._spare * bool(reason)):
            part.withhold(reason)

    def _add_part(self) -> None:
        if self.finding is None or self.is_complete:
            return
        part = self.finding.parts[len(self.parts)]
        view = self._spare.pop(0) if self._spare else self._new_view(part)
        if isinstance(view, TableView) and isinstance(part, Table):
            view.show_table(part)
        elif isinstance(view, ChartView) and isinstance(part, Chart):
            view.show_chart(part)
        view.withhold(self._withheld)
        self.parts.append(view)
        _make_room(view)
        self._builder.start()

    def _new_view(self, part: Table | Chart) -> PartView:
        view = TableView(jobs=self._jobs) if isinstance(part, Table) else ChartView(jobs=self._jobs)
        if isinstance(view, ChartView):
            view.canvas.row_chosen.connect(self.row_chosen)
        if any(_shape(self.finding)[len(self.parts) :][:2]):
            view.narrow()
        if not (isinstance(part, Chart) and part.beside):
            self._row = row(spacing=GAP)
            self._cards.addLayout(self._row)
        card = Card()
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # so that a pair are alike
        card.body.addWidget(view)
        self._row.addWidget(card, 1)
        card.show()  # now, so that room can be made for it
        return view


def _make_room(view: QWidget) -> None:
    """Qt tells one more parent at each turn of the event loop, and meanwhile paints the page squashed."""
    widget: QWidget | None = view
    while widget:
        QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)
        widget = widget.parentWidget()


def _shape(finding: Finding | None) -> list[bool | None]:
    return [part.beside if isinstance(part, Chart) else None for part in (finding.parts if finding else ())]
