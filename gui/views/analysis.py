"""One analysis of the selected model: its options, its progress and its finding."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.analyses.analysis import Analysis
from core.results import Finding, InputError, Problem, Progress
from core.spec.base import Frozen
from core.study.study import Result
from gui import compiler
from gui.document import Document
from gui.findings import EARLIER, wording
from gui.jobs import Job, Jobs
from gui.views.busy import BusyCard
from gui.views.finding import FindingView
from gui.views.options_card import OptionsCard
from gui.views.problems import ProblemList
from gui.views.widgets import Notice, button, column

_STALE = "This result is out of date. Estimate the model again to copy or save it."


class AnalysisView(QWidget):
    """It draws from the document, where findings are kept, and asks to be shown again when a job ends."""

    outdated = Signal()
    repair_chosen = Signal(object)

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self._document, self._jobs = document, jobs
        self._analysis: Analysis
        self._job = ""  # the key of the job whose outcome would be shown
        self._started: set[str] = set()
        self._stopped: dict[str, tuple[Problem, ...]] = {}  # by job; it runs again only when asked to

        self.options = OptionsCard(jobs)
        self.options.changed.connect(self.outdated)
        self.notice = Notice()
        self.run = button("Run", self._ask, icon="mdi6.play", role="primary")
        self.notice.side.addWidget(self.run)
        self.busy = BusyCard(lambda: jobs.cancel(self._job))
        self.problems = ProblemList()
        self.finding = FindingView(jobs=jobs)
        layout = column(self)
        for widget in (self.options, self.notice, self.busy, self.problems, self.finding):
            layout.addWidget(widget)
        self.problems.repair_chosen.connect(self.repair_chosen)
        self.finding.repair_chosen.connect(self.repair_chosen)
        jobs.stepped.connect(self._show_progress)
        document.opened.connect(self._forget)

    def show_analysis(self, analysis: Analysis, asked: bool = False) -> None:
        """The selected model has a result."""
        self._analysis = analysis
        study, name = self._document.study, self._document.selected
        result, current = study.results[name], study.is_current(name)
        self.finding.withhold("" if current else _STALE)
        reason = analysis.obstacle(result.model)
        ready = current and not reason and self.options.prepare(analysis, study, name)
        self.options.setVisible(ready and bool(self.options.form.fields))
        if current and not ready:
            self._switch_to("")
            self._show(notice=reason)
            return
        try:
            options = analysis.parse(self.options.settings(analysis, result))
        except InputError as error:
            self._show(problems=error.problems)
            return
        key = analysis.key(options)
        kind = "slow" if analysis.slow else f"quick {hash(repr(wording(study.setup)))}"
        self._switch_to(f"{kind} {id(result.model)} {key}")
        if finding := result.findings.get(key):
            self._show(finding)
        elif not current:
            earlier = result.findings.get(EARLIER + key)
            self._show(earlier, notice="" if earlier else "Estimate the model again to see this.")
        elif self._job in self._jobs.running:
            self._show()
        elif asked or not (analysis.slow or self._job in self._stopped):
            self._compute(result, options)
        elif problems := self._stopped.get(self._job):
            self._show(notice="This could not be computed.", offer=True, problems=problems)
        else:
            slow = "This fits the model many times, so it waits until you ask. You can go on working meanwhile."
            self._show(notice=slow if analysis.slow else "The calculation was cancelled.", offer=True)

    def _show(
        self,
        finding: Finding | None = None,
        notice: str = "",
        offer: bool = False,
        problems: tuple[Problem, ...] = (),
    ) -> None:
        self.finding.show_finding(finding)
        self.notice.text.setText(notice)
        self.notice.setVisible(bool(notice))
        self.run.setVisible(offer)
        self.problems.show_problems(problems)
        self.busy.hide()
        if job := self._jobs.running.get(self._job):
            self._show_progress(job)

    def _show_progress(self, job: Job) -> None:
        if job.key == self._job:
            self.busy.show_step(self._analysis.title, job.step)

    def _switch_to(self, job: str) -> None:
        """A quick job that nobody is waiting for is dropped; a slow one goes on."""
        earlier, self._job = self._job, job
        if earlier != job and not earlier.startswith("slow"):
            self._jobs.cancel(earlier)

    def _compute(self, result: Result, options: Frozen) -> None:
        analysis, study, name, key = self._analysis, self._document.study, self._document.selected, self._job

        def work(progress: Progress) -> Finding:
            compiler.wait_for(study.models[name], progress)
            return analysis.run(study, name, options, progress)

        self._stopped.pop(key, None)
        self._started.add(key)
        self._jobs.start(
            key,
            work,
            lambda finding: self._document.keep_finding(result, analysis.key(options), finding, study.setup),
            title=analysis.title,
            failed=lambda problems: self._stop(key, problems),
            cancelled=lambda: self._stop(key, ()) if key == self._job else None,
        )
        self._show()

    def _stop(self, key: str, problems: tuple[Problem, ...]) -> None:
        self._stopped[key] = problems
        self.outdated.emit()

    def _ask(self) -> None:
        self.show_analysis(self._analysis, asked=True)

    def _forget(self) -> None:
        self._job, self._stopped = "", {}
        self.options.forget()
        while self._started:
            self._jobs.cancel(self._started.pop())
