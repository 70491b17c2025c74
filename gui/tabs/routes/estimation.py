"""The usual Estimation tab, with only what a route model has."""

from collections.abc import Sequence

from core.analyses.analysis import Analysis
from core.analyses.fit.estimates import ESTIMATES
from core.study.study import Result
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs import estimation


class EstimationTab(estimation.EstimationTab):
    data_title = "Network"

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.bar.hide()
        self.questions.hide()

    def analyses(self, result: Result) -> Sequence[Analysis]:
        return [ESTIMATES]
