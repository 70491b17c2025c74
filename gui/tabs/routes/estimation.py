"""The usual Estimation tab, with only what a route model has."""

from collections.abc import Sequence

from core.analyses.analysis import Analysis
from core.analyses.estimates import ESTIMATES
from core.study.study import Result
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs import estimation
from gui.tabs.routes.network import point_to_network


class EstimationTab(estimation.EstimationTab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.bar.hide()
        self.questions.hide()
        point_to_network(self)

    def analyses(self, result: Result) -> Sequence[Analysis]:
        return [ESTIMATES]
