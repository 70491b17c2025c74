"""The comparison of all the study's models. One that is out of date is not shown at all."""

import json

from core.analyses.comparison import COMPARISON
from core.results import Problem
from core.results.words import listing
from gui.document import Document
from gui.jobs import Job, Jobs
from gui.tabs.estimation.rivals import RivalButton
from gui.tabs.tab import NO_MODEL, Tab
from gui.views.busy import BusyCard
from gui.views.finding import FindingView
from gui.views.options import OptionsForm
from gui.views.problems import ProblemList
from gui.views.widgets import MARGIN, Card, EmptyState, Page, button, column, row, show_if

_JOB = "comparison"
_ONE_MODEL = "Add another family, above, to hold {} against. Or score it alone, on held-out choices."


class CompareView(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self._refusal: tuple[object, tuple[Problem, ...]] = (None, ())  # a study, and why it was refused
        self.form = OptionsForm()
        self.form.changed.connect(self.invalidate)
        options = Card()
        options.body.setContentsMargins(16, 8, 16, 8)
        self.rival = RivalButton(document, jobs)
        options.body.addLayout(line := row(self.form, self.rival))
        line.setStretch(0, 1)
        self.busy = BusyCard(lambda: jobs.cancel(_JOB))
        self.problems = ProblemList()
        self.problems.repair_chosen.connect(document.repair)
        self.finding = FindingView(jobs=jobs)
        self.run = button("Compare", self._start, icon="mdi6.scale-balance", role="primary")
        self.empty = EmptyState("mdi6.scale-balance", "", "", self.run)
        self.page = Page()
        self.page.body.setContentsMargins(MARGIN, 8, MARGIN, MARGIN)
        for widget in (options, self.busy, self.problems, self.finding):
            self.page.body.addWidget(widget)
        self.page.body.addWidget(self.empty, 100)
        self.page.body.addStretch(1)
        column(self).addWidget(self.page)
        jobs.stepped.connect(self._show_progress)
        document.opened.connect(self._reset)
        self._reset()

    def refresh(self) -> None:
        study, running = self.document.study, self.jobs.running.get(_JOB)
        key = COMPARISON.key(COMPARISON.parse(self.form.settings))
        finding = None if running else study.joint_finding(key)
        self.finding.show_finding(finding)
        self.finding.offer(self.document, COMPARISON, COMPARISON.parse(self.form.settings))
        self.form.setEnabled(not running)
        self.rival.setEnabled(bool(study.models) and not running)
        self.form.fields["held_out"].setEnabled(self.form.settings.get("folds", 1) == 1)
        self.problems.show_problems(self._refusal[1] if self._refusal[0] is study else ())
        self.busy.hide()
        if running:
            self._show_progress(running)
        show_if(self.empty, not (finding or running))
        self.run.setVisible(bool(study.models))
        text = (
            f"This fits {listing(list(study.models))} on the same part of the data, and scores the predictions "
            "on the rest. You can go on working meanwhile."
        )
        if not study.models:
            self.empty.say(*NO_MODEL)
        elif key in study.joint:
            self.empty.say("The comparison is out of date", f"The data or the models have changed since. {text}")
        elif len(study.models) == 1:
            self.empty.say("There is only one model", _ONE_MODEL.format(*study.models))
        else:
            self.empty.say(f"Compare {len(study.models)} models", text)

    def _start(self) -> None:
        study, options = self.document.study, COMPARISON.parse(self.form.settings)

        def failed(problems: tuple[Problem, ...]) -> None:
            self._refusal = study, problems
            self.invalidate()

        self._refusal = None, ()
        self.jobs.start(
            _JOB,
            lambda progress: COMPARISON.run(study, "", options, progress),
            lambda finding: self.document.keep_joint(COMPARISON.key(options), study.stamped(finding)),
            title="Comparing the models",
            failed=failed,
            cancelled=self.invalidate,
        )
        self.invalidate()

    def _show_progress(self, job: Job) -> None:
        if job.key == _JOB:
            self.busy.show_step(job.title, job.step)

    def _reset(self) -> None:
        """A project opens on the options of its latest comparison."""
        keys = [key.partition(" ") for key in self.document.study.joint] if self.document.is_open else []
        latest = next((text for name, _, text in reversed(keys) if name == COMPARISON.name), "")
        self.form.show_options(COMPARISON.options, {}, json.loads(latest or "{}"))
        self._refusal = None, ()
        self.jobs.cancel(_JOB)
