"""One analysis of the selected model: its options, its progress and its finding."""

from operator import is_not

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.analyses.analysis import Analysis
from core.results import Finding, InputError, Problem, Progress
from core.results.pairing import side_by_side
from core.spec.base import Frozen
from core.study.study import EARLIER, Result
from gui import compiler
from gui.document import Document
from gui.jobs import Job, Jobs
from gui.views.busy import BusyCard
from gui.views.finding import FindingView
from gui.views.options_card import OptionsCard
from gui.views.problems import ProblemList
from gui.views.widgets import Notice, button, column, show_if

_STALE = "This result is out of date. Estimate the model again to copy or save it."
_ROUGH = "This is a first rough answer. It can be copied or saved once it has been refined."


class AnalysisView(QWidget):
    """It draws from the document, where findings are kept, and asks to be shown again when a job ends."""

    outdated = Signal()
    repair_chosen = Signal(object)

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self._document, self._jobs = document, jobs
        self._analysis: Analysis
        self._job = ""  # the key of the job whose outcome would be shown
        self.beside = ""  # the name of a second model to show, which is current
        self._first: dict[str, Finding] = {}  # the selected model's, once it is the second one's turn
        self._drawn: dict[str, Finding] = {}
        self._rough: dict[Job, Finding] = {}  # of the job that is awaited
        self._withheld = ""
        self._started: dict[str, object] = {}  # by job; the fit is held, since the key has its id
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
        self._analysis, self._first = analysis, {}
        study, name = self._document.study, self._document.selected
        result, current = study.results[name], study.is_current(name)
        self._withheld = "" if current else _STALE
        reason = analysis.obstacle_to(result.model)
        ready = current and not reason and self.options.prepare(analysis, study, name)
        show_if(
            self.options, current and not reason and self.options.shows(analysis) and bool(self.options.form.fields)
        )
        if current and not ready:
            self._switch_to("")
            self._show(notice=reason)
            return
        try:
            options = analysis.parse(self.options.settings(analysis, result))
        except InputError as error:
            self._switch_to("")
            self._show(problems=error.problems)
            return
        if self.beside and (finding := result.findings.get(analysis.key(options, study))):
            self._first, name, result = {name: finding}, self.beside, study.results[self.beside]
            if reason := analysis.obstacle_to(result.model):
                self._switch_to("")
                self._show(notice=f"{name} can't be shown beside it. {reason}")
                return
            # Its own menus may start with another attribute or alternative.
            shown = {option: self.options.form.value(option) for option in analysis.menus}
            options = analysis.parse(options.model_dump() | {key: value for key, value in shown.items() if value})
        key = analysis.key(options, study)
        kind = "slow" if analysis.slow else f"quick {hash(repr(study.setup.wording()))}"
        self._switch_to(f"{kind} {id(result.model)} {key}")
        if finding := result.findings.get(key):
            self._show(finding)
            if current:
                self.finding.offer(self._document, analysis, options, *self._first, name)
        elif not current:
            earlier = result.findings.get(EARLIER + key)
            self._show(earlier, notice="" if earlier else "Estimate the model again to see this.")
        elif self._job in self._jobs.running:
            self._show()
        elif asked or not (analysis.slow or self._job in self._stopped):
            self._compute(name, result, options)
        elif problems := self._stopped.get(self._job):
            self._show(
                notice=f"This could not be computed{f' for {name}' * bool(self.beside)}.", offer=True, problems=problems
            )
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
        self._draw(finding)
        self.notice.text.setText(notice)
        show_if(self.notice, bool(notice))
        self.run.setText("Try again" if problems else "Run")
        self.run.setVisible(offer)
        self.problems.show_problems(problems)
        show_if(self.busy, self._job in self._jobs.running)
        if job := self._jobs.running.get(self._job):
            self._show_progress(job)

    def _show_progress(self, job: Job) -> None:
        if job.key == self._job:
            if job.step.rough:
                self._rough = {job: job.step.rough}
                self._draw(None)
            self.busy.show_step(self._analysis.title + ": refining this rough answer" * (job in self._rough), job.step)

    def _draw(self, finding: Finding | None) -> None:
        """While there is none, a rough one stands in."""
        job = self._jobs.running.get(self._job)
        rough = self._rough.get(job) if job and not finding else None
        shown = {**self._first, self.beside if self._first else "": finding or rough}
        drawn = {name: each for name, each in shown.items() if each}
        if list(drawn) != list(self._drawn) or any(map(is_not, drawn.values(), self._drawn.values())):
            self._drawn = drawn
            self.finding.show_finding(side_by_side(drawn) if len(drawn) > 1 else next(iter(drawn.values()), None))
        if not finding:
            self.finding.add.retract()
        self.finding.withhold(_ROUGH if rough else self._withheld)

    def _switch_to(self, job: str) -> None:
        """A quick job that nobody is waiting for is dropped; a slow one goes on."""
        earlier, self._job = self._job, job
        if earlier != job and not earlier.startswith("slow"):
            self._jobs.cancel(earlier)

    def _compute(self, name: str, result: Result, options: Frozen) -> None:
        analysis, study, key = self._analysis, self._document.study, self._job

        def work(progress: Progress) -> Finding:
            compiler.wait_for(study.models[name], progress)
            return analysis.run(study, name, options, progress)

        self._stopped.pop(key, None)
        self._started[key] = result.model
        self._jobs.start(
            key,
            work,
            lambda finding: self._document.keep_finding(result, analysis.key(options, study), finding, study.setup),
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
            self._jobs.cancel(self._started.popitem()[0])
