"""A finding: its reading in words, its problems, its tables and charts, and how it was computed."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from core.results import Chart, Finding, Table
from gui.jobs import Jobs
from gui.views.chart import ChartView
from gui.views.part import PartView
from gui.views.problems import ProblemList
from gui.views.table import TableView
from gui.views.widgets import Card, clear, column, label


class FindingView(QWidget):
    repair_chosen = Signal(object)

    def __init__(self, parent: QWidget | None = None, jobs: Jobs | None = None) -> None:
        super().__init__(parent)
        self.finding: Finding | None = None
        self.parts: list[PartView] = []
        self._jobs = jobs
        self._withheld = ""
        self._card = Card("Summary")
        self.summary = column(spacing=6)
        self._card.body.addLayout(self.summary)
        self.problems = ProblemList()
        self.problems.repair_chosen.connect(self.repair_chosen)
        self._cards = column()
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
        self.finding, self.parts = finding, []
        clear(self.summary)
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
        self.setVisible(finding is not None)

    def withhold(self, reason: str) -> None:
        """Forbid exports and repairs for a reason; allow them again with none."""
        self._withheld = reason
        self.problems.setEnabled(not reason)
        for part in self.parts:
            part.withhold(reason)

    def _add_part(self) -> None:
        if self.finding is None or self.is_complete:
            return
        card = Card()
        view = self._view(self.finding.parts[len(self.parts)])
        view.withhold(self._withheld)
        card.body.addWidget(view)
        self.parts.append(view)
        self._cards.addWidget(card)
        self._builder.start()

    def _view(self, part: Table | Chart) -> PartView:
        if isinstance(part, Table):
            table = TableView(jobs=self._jobs)
            table.show_table(part)
            return table
        chart = ChartView()
        chart.show_chart(part)
        return chart
