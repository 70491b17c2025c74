"""A page that runs one long job when it is asked to, and shows its progress or why it was refused."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from core.results import Problem, Progress
from gui.document import Document
from gui.jobs import Job, Jobs
from gui.tabs.tab import Tab
from gui.views.busy import BusyCard
from gui.views.problems import ProblemList
from gui.views.widgets import MARGIN, Page, column


class TaskPage(Tab):
    def __init__(self, document: Document, jobs: Jobs, job: str) -> None:
        super().__init__(document, jobs)
        self._job = job
        self._refusal: tuple[object, tuple[Problem, ...]] = (None, ())  # a job's subject, and its problems
        self.busy, self.problems, self.page = BusyCard(self._cancel), ProblemList(), Page()
        self.page.body.setContentsMargins(MARGIN, 8, MARGIN, MARGIN)
        column(self).addWidget(self.page)
        jobs.stepped.connect(self._show_progress)
        document.opened.connect(self._cancel)

    def fill(self, *parts: QWidget, empty: QWidget) -> None:
        for part in parts:
            self.page.body.addWidget(part)
        self.page.body.addWidget(empty, 100)
        self.page.body.addStretch(1)

    @property
    def is_running(self) -> bool:
        return self._job in self.jobs.running

    def start(self, title: str, subject: object, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        def failed(problems: tuple[Problem, ...]) -> None:
            self._refusal = subject, problems
            self.invalidate()

        self._cancel()
        self.jobs.start(self._job, work, done, title=title, failed=failed, cancelled=self.invalidate)
        self.page.verticalScrollBar().setValue(0)
        self.invalidate()

    def show_task(self, subject: object) -> None:
        """A refusal is shown only for the subject that was refused."""
        self.problems.show_problems(self._refusal[1] if self._refusal[0] is subject else ())
        self.busy.hide()
        if self.is_running:
            self._show_progress(self.jobs.running[self._job])

    def _show_progress(self, job: Job) -> None:
        if job.key == self._job:
            self.busy.show_step(job.title, job.step)

    def _cancel(self) -> None:
        self._refusal = None, ()
        self.jobs.cancel(self._job)
