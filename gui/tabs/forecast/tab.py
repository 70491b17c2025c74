"""Scenarios are built on the first page, and the others say what they would do."""

from collections.abc import Sequence

from core.analyses.analysis import Analysis
from core.analyses.forecast import CALIBRATE, FORECAST, SCENARIOS
from core.analyses.forecast.calibrate import calibrated_result
from core.analyses.forecast.futures import OfScenarios
from core.study.study import Result
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.forecast.builder import Builder
from gui.tabs.results import ResultsTab
from gui.views.naming import free_name
from gui.views.widgets import button, row, show_if

_KEEP = "Add a copy of this model with these constants. It needs no estimating, and the original stays as it is."


class ForecastTab(ResultsTab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs, "mdi6.chart-timeline-variant")
        self.builder = Builder(document, jobs)
        self.builder.hide()  # it takes the page's place, and the two would not fit side by side
        self.beside_questions.addWidget(self.builder, 1)
        self.keep = button("Keep as a new model", self._keep, icon="mdi6.plus", role="primary", tooltip=_KEEP)
        self.page.body.insertLayout(1, row(self.keep, None))

    def analyses(self, result: Result) -> Sequence[Analysis]:
        return FORECAST

    def invitation(self) -> tuple[str, str]:
        text = f"Estimate {self.document.selected}, then come back to cut a fare, close a road or add a service."
        return "Nothing to forecast with yet", text

    def show_analysis(self, analysis: Analysis) -> None:
        lacking = issubclass(analysis.options, OfScenarios) and not self.document.study.setup.forecast.scenarios
        is_usable = self.document.study.results[self.document.selected].model.fit.converged
        building = is_usable and (analysis is SCENARIOS or lacking)
        show_if(self.page, not building)
        show_if(self.builder, building)
        if building:
            self.builder.refresh()
            return
        super().show_analysis(analysis)
        finding, current = self.view.finding.finding, self.document.study.is_current(self.document.selected)
        show_if(self.keep, analysis is CALIBRATE and current and bool(finding and finding.attached))

    def _keep(self) -> None:
        document, finding = self.document, self.view.finding.finding
        study, name = document.study, document.selected
        assert finding

        def done(result: Result) -> None:
            if document.is_open and document.study.results.get(name, result).model is study.results[name].model:
                new_name = free_name(f"{name} calibrated", document.study.models)
                made = document.study.with_model(new_name, result.model.spec.model).with_result(new_name, result)
                document.edit(f"calibrate {name}", made, new_name)

        self.jobs.start("calibrate", lambda _: calibrated_result(study, name, finding), done, title="Calibrating")
