"""The Explanation tab: what a fitted model says about how choices respond."""

from collections.abc import Sequence

from core.analyses import EXPLANATION
from core.analyses.analysis import Analysis
from core.study.study import Result
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.results import ResultsTab


class ExplanationTab(ResultsTab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs, "mdi6.lightbulb-on-outline")

    def analyses(self, result: Result) -> Sequence[Analysis]:
        return EXPLANATION

    def invitation(self) -> tuple[str, str]:
        text = f"Estimate {self.document.selected}, then come back to see how each share responds to change."
        return "Nothing to explain yet", text
