"""What the tabs that show a fitted model share: a list of analyses, and the chosen one beside it."""

from collections.abc import Sequence

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from core.analyses.analysis import Analysis
from core.results import Repair
from core.study.study import Result
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.tab import NO_MODEL, Tab
from gui.views.analysis import AnalysisView
from gui.views.questions import Questions
from gui.views.widgets import MARGIN, EmptyState, Notice, Page, button, column, row

_STALE = "Out of date: the data or the specification has changed since this model was estimated."


class ResultsTab(Tab):
    def __init__(self, document: Document, jobs: Jobs, icon: str, questions: Questions | None = None) -> None:
        super().__init__(document, jobs)
        estimate = self.estimate_requested.emit
        self._estimate = button("Estimate", estimate, icon="mdi6.play", role="primary")
        self._set_up = self.way_to("data", role="primary")
        self.empty = EmptyState(icon, "", "", self._estimate, self._set_up)

        self.stale = Notice(_STALE, "advice", "mdi6.history")
        self.stale.side.addWidget(button("Re-estimate", estimate, icon="mdi6.refresh", role="primary"))
        self._banner = QWidget()
        column(self._banner).addWidget(self.stale)
        self._banner.setContentsMargins(MARGIN, MARGIN, MARGIN, 0)
        self.questions = questions or Questions()
        self.questions.chosen.connect(self.invalidate)
        self.view = AnalysisView(document, jobs)
        self.view.outdated.connect(self.invalidate)
        self.view.repair_chosen.connect(self.repair)
        self.page = Page()
        self.questions.chosen.connect(lambda: self.page.verticalScrollBar().setValue(0))
        self.page.body.addWidget(self.view)
        self.page.body.addStretch(1)
        self.results = QWidget()
        layout = column(self.results, spacing=0)
        layout.addWidget(self._banner)
        self.beside_questions = row(self.questions, self.page, spacing=0)
        layout.addLayout(self.beside_questions, 1)

        self.stack = QStackedLayout(self)
        self.stack.addWidget(self.empty)
        self.stack.addWidget(self.results)

    def analyses(self, result: Result) -> Sequence[Analysis]:
        raise NotImplementedError

    def invitation(self) -> tuple[str, str]:
        """The title and text that stand here while the selected model has no result."""
        raise NotImplementedError

    def refresh(self) -> None:
        study, name = self.document.study, self.document.selected
        if result := study.results.get(name):
            self._banner.setVisible(not study.is_current(name))
            self.questions.show_analyses(self.analyses(result))
            self.show_analysis(self.questions.current)
        else:
            self.empty.say(*self.invitation() if name else NO_MODEL)
            self._estimate.setVisible(bool(name))
            self._set_up.setVisible(not name)
        self.stack.setCurrentWidget(self.results if result else self.empty)

    def show_analysis(self, analysis: Analysis) -> None:
        self.view.show_analysis(analysis)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.page.keyPressEvent(event)  # Page Down scrolls the result, wherever the focus is

    def repair(self, repair: Repair) -> None:
        self.document.repair(repair)
        self.estimate_requested.emit()
