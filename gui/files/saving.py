"""Saving the project and the model file, and asking about unsaved work."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject, Signal
from PySide6.QtWidgets import QWidget

from core.results import Problem, Progress
from core.results.words import listing
from core.study.study import Study
from gui.document import Document
from gui.files import dialogs, loading
from gui.jobs import Jobs
from gui.views.widgets import finish_typing

_PROJECT_JOB, _MODEL_JOB = "save project", "save model file"


class Saver(QObject):
    saved = Signal(object)  # the path

    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, document, jobs

    def save(self) -> None:
        if self._document.path:
            self._write(self._document.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        stem = Path(self._document.study.survey.name).stem or "Study"
        suggested = self._document.path or dialogs.last_folder() / f"{stem}{dialogs.PROJECT}"
        if path := dialogs.choose_target(self._window, "Save the project", suggested.with_suffix(dialogs.PROJECT)):
            self._write(path)

    def _write(self, path: Path) -> None:
        finish_typing()
        self.wait()
        study = self._document.study

        def work(progress: Progress) -> None:
            from core.project import save_project

            save_project(study, path, progress)

        def done(_: None) -> None:
            self._document.mark_saved(study, path)
            self.saved.emit(path)

        failed = partial(dialogs.tell, self._window, "The project was not saved")
        self._jobs.start(_PROJECT_JOB, work, done, title=f"Saving {path.name}", failed=failed)

    def wait(self) -> None:
        """Until no save is under way. The window keeps painting."""
        while self._jobs.running.keys() & {_PROJECT_JOB, _MODEL_JOB}:
            loop = QEventLoop()
            self._jobs.changed.connect(loop.quit)
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            self._jobs.changed.disconnect(loop.quit)

    def may_leave(self) -> bool:
        """Whether the study is safely saved, or the user is willing to lose it."""
        finish_typing()
        self.wait()
        if unfinished := self._document.unfinished:
            title = f"A formula of {listing(unfinished)} is unfinished"
            text = "It has a mistake, so it can't be saved. To keep it, cancel and correct it under Formulas."
            if dialogs.ask(self._window, title, text, "Go on without it") == dialogs.CANCEL:
                return False
        if not self._document.is_modified:
            return True
        name = self._document.path.name if self._document.path else self._document.study.survey.name
        text = "If you don't, the changes since it was last saved are lost."
        if not self._document.path:
            text = "If you don't, its set-up, models and results are lost. The data file is not touched."
        self._jobs.cancel(loading.JOB)  # or the answer might be taken for the study that it brings
        answer = dialogs.ask(self._window, f"Save your work on {name}?", text, "Save", "Don't save")
        if answer != "Save":
            return answer != dialogs.CANCEL
        self.save()
        self.wait()
        return not self._document.is_modified

    def save_model_file(self) -> None:
        finish_typing()
        study, name = self._document.study, self._document.selected
        stem = re.sub(r'[\\/:*?"<>|]', "-", name)
        path = dialogs.choose_target(
            self._window, "Save the model file", dialogs.last_folder() / f"{stem}{dialogs.MODEL}"
        )
        if not path:
            return

        def check(progress: Progress) -> tuple[str, Path]:
            from core.project.model_file import free_data_path, source_problem

            return source_problem(study, progress), free_data_path(path)

        def checked(outcome: tuple[str, Path]) -> None:
            problem, copy = outcome
            text = (
                f"{problem}\n\nA model file only names its data. So that it gives the same result, "
                f"Whichway can write this study's data beside it, as {copy.name}."
            )
            title = "The model file needs its data"
            if not problem or dialogs.ask(self._window, title, text, "Save both") != dialogs.CANCEL:
                self._write_model_file(study, name, path, copy if problem else None)

        self.wait()
        self._jobs.start(_MODEL_JOB, check, checked, title="Checking the data file", failed=self._model_failed)

    def _write_model_file(self, study: Study, name: str, path: Path, data_path: Path | None) -> None:
        def work(progress: Progress) -> None:
            from core.project.model_file import save_model_file

            save_model_file(study, name, path, data_path, progress)

        title = f"Saving {path.name}"
        self._jobs.start(_MODEL_JOB, work, lambda _: self.saved.emit(path), title=title, failed=self._model_failed)

    def _model_failed(self, problems: tuple[Problem, ...]) -> None:
        dialogs.tell(self._window, "The model file was not saved", problems)
