"""The Report tab's slow work: computing findings, bringing them up to date, and writing files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from core.analyses.analysis import Analysis
from core.report.blocks import title_of
from core.report.items import added, computed, stale_problems, updated, with_fits
from core.report.press import stem
from core.report.standard import chosen, standard
from core.results import Problem, Progress
from core.results.words import count
from core.study.study import Study
from gui import compiler
from gui.document import Document
from gui.files import dialogs
from gui.jobs import Jobs
from gui.render.press import press
from gui.views.widgets import finish_typing

JOB = "report"
FORMATS = {
    ".docx": "Word document",
    ".pdf": "PDF",
    ".html": "Web page (one HTML file)",
    ".xlsx": "Excel workbook",
    "": "All charts into a folder",
}
Change = Callable[[Study, Progress], tuple[Study, list[Problem]]]
Next = Callable[[], object]


class Work(QObject):
    ended = Signal(object, object)  # problems, and the path that was written if any

    def __init__(self, tab: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(tab)
        self._tab, self._document, self._jobs = tab, document, jobs
        document.opened.connect(partial(jobs.cancel, JOB))

    def make_standard(self) -> None:
        title = "Making the standard report"
        self._change("make the standard report", title, lambda s, p: (standard(s, p), []), self.make_standard)

    def update(self, then: Next = lambda: None) -> None:
        title = "Bringing the report up to date"
        self._change("bring the report up to date", title, updated, partial(self.update, then), then)

    def add(self, analysis: Analysis) -> None:
        identity = self._document.identity

        def change(names: tuple[str, ...], study: Study, progress: Progress) -> tuple[Study, list[Problem]]:
            study, refusals = with_fits(study, names or tuple(study.results), progress)
            if names and refusals:
                raise refusals[names[0]]
            return replace(study, report=added(study.report, computed(study, chosen(analysis, *names), progress))), []

        def start() -> None:
            if name := self._document.name_of(identity):
                names = () if analysis.of_all_models else (name,)
                self._change(f"add {analysis.title} to the report", analysis.title, partial(change, names), start)

        start()

    def _change(self, action: str, title: str, change: Change, again: Next, then: Next = lambda: None) -> None:
        """`again` starts it afresh."""
        finish_typing()
        before = self._document.study

        def work(progress: Progress) -> tuple[Study, list[Problem]]:
            for name in before.results or before.models:
                compiler.wait_for(before.models[name], progress)
            return change(before, progress)

        def done(outcome: tuple[Study, list[Problem]]) -> None:
            if self._tab.isVisible():  # elsewhere, what is being typed is no part of the report
                finish_typing()
            (after, problems), now = outcome, self._document.study
            for name in now.models.keys() & after.results.keys():
                if not now.is_current(name) and (fitted := now.with_result(name, after.results[name])).is_current(name):
                    now = fitted
            for key, kept in after.joint.items():
                if kept is not before.joint.get(key) and not now.joint_finding(key):
                    now = now.with_joint(key, kept)
            if now.report is not before.report:  # it was edited meanwhile, and no edit may be lost
                self._document.amend(now, self._document.selected)
                again()
                return
            self._document.edit(action, replace(now, report=after.report))
            self.ended.emit(problems, None)
            if not problems:
                then()

        self._start(title, work, done)

    def export(self, suffix: str) -> None:
        finish_typing()
        study = self._document.study
        if stale := stale_problems(study):
            title = f"{count(len(stale), 'finding')} in the report {'is' if len(stale) == 1 else 'are'} out of date"
            text = f"{stale[0].cause}\n\nA report is written only from today's data, models and scenarios."
            if dialogs.ask(self._tab, title, text, "Bring up to date") != dialogs.CANCEL:
                self.update(partial(self.export, suffix))
        elif path := self._target(study, suffix):
            printer = press()

            def work(progress: Progress) -> None:
                from core.report.writing import write_report

                write_report(study, path, printer, progress)

            self._start(f"Writing {path.name}", work, lambda _: self.ended.emit((), path))

    def _target(self, study: Study, suffix: str) -> Path | None:
        if suffix:
            start = dialogs.last_folder() / (stem(title_of(study)) + suffix)
            return dialogs.choose_target(self._tab, "Save the report", start)
        name = QFileDialog.getExistingDirectory(self._tab, "Choose a folder for the charts", str(dialogs.last_folder()))
        return Path(name) if name else None

    def _start(self, title: str, work: Callable[[Progress], object], done: Callable[..., None]) -> None:
        self.ended.emit((), None)
        self._jobs.start(JOB, work, done, title=title, failed=lambda problems: self.ended.emit(problems, None))
