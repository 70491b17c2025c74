"""Opening data, model files and projects, and changing the open study's table."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.results import Progress
from core.results.words import count
from core.spec import Join, Reading, Spec
from core.study.study import Study
from gui.document import Document
from gui.files import dialogs
from gui.files.autosave import Recovery
from gui.files.join_dialog import JoinDialog
from gui.files.loading import JOB, TableLoad
from gui.files.recent import place_in
from gui.files.saving import Saver
from gui.findings import is_same_work
from gui.jobs import Jobs
from gui.views.widgets import finish_typing

if TYPE_CHECKING:
    from core.data.files import Imported
    from core.data.survey import Survey


@dataclass(frozen=True)
class _Opened:
    study: Study
    source: Path
    notes: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        survey = self.study.survey
        size = f"{count(len(survey), 'row')} and {count(len(survey.columns), 'column')}"
        return " ".join([f"Read {size} from {survey.name}.", *self.notes])


class Opener(QObject):
    opened = Signal(object)  # the path
    restored = Signal(object)  # the recovery
    said = Signal(str)

    def __init__(self, window: QWidget, document: Document, jobs: Jobs, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs, self._saver = window, document, jobs, saver
        self._given_up: Study | None = None
        document.opened.connect(partial(jobs.cancel, JOB))

    def open(self, path: Path, with_preview: bool = False) -> None:
        if not self._saver.may_leave():
            return
        self._given_up = self._document.study if self._document.is_open else None
        if path.suffix.lower() == dialogs.PROJECT:
            self._open_saved(path)
        elif path.suffix.lower() == dialogs.MODEL:
            self._open_model_file(path)
        else:
            load = TableLoad(self._window, self._jobs, _new_study, self._show)
            (load.preview if with_preview else load.start)(path, Reading())

    def start_routes(self) -> None:
        """A route study with no tables yet: its first tab asks for them."""

        def work(progress: Progress) -> Study:
            from core.study.routes import empty_route_study

            return empty_route_study()

        def done(study: Study) -> None:
            if self._saver.may_leave():
                self._document.open(study)

        self._jobs.start(JOB, work, done, title="Starting a route study")

    def restore(self, recovery: Recovery) -> None:
        def done(study: Study) -> None:
            if self._saver.may_leave():
                self._document.open(study, recovery.project, unsaved=True, select=place_in(recovery.project).model)
                self.restored.emit(recovery)

        self._open_project(recovery.copy, done, recovery.name)

    def _show(self, opened: _Opened, project: Path | None = None) -> None:
        finish_typing()
        self._saver.wait()
        # The user may have gone on working while the file was read.
        untouched = not self._document.is_open or is_same_work(self._document.study, self._given_up)
        if untouched or self._saver.may_leave():
            if project and not untouched and project == self._document.path:  # that work may now be in the file
                self._given_up = self._document.study
                self._open_saved(project)
                return
            self._document.open(opened.study, project, select=place_in(project).model)
            self.opened.emit(opened.source)
            self.said.emit(f"Opened {project.name}." if project else opened.message)
        self._given_up = None

    def _open_saved(self, path: Path) -> None:
        self._open_project(path, lambda study: self._show(_Opened(study, path), path))

    def _open_project(self, path: Path, done: Callable[[Study], None], name: str = "") -> None:
        def work(progress: Progress) -> Study:
            from core.project import open_project

            return open_project(path, progress)

        failed = partial(dialogs.tell, self._window, f"{name or path.name} was not opened")
        self._jobs.start(JOB, work, done, title=f"Opening {name or path.name}", failed=failed)

    def _open_model_file(self, path: Path) -> None:
        def read(progress: Progress) -> Spec:
            from core.spec.file import read_spec

            return read_spec(path)

        def load(spec: Spec) -> None:
            data = spec.setup.data
            file = dialogs.locate(self._window, data.file)
            if file is None or (joins := dialogs.locate_joins(self._window, data.joins)) is None:
                return
            if (located := dialogs.locate_tables(self._window, spec.setup)) is None:
                return

            def work(table: "Imported", file: Path, reading: Reading, progress: Progress) -> _Opened:
                from core.spec.columns import expected_columns
                from core.study.opening import load_tables

                setup = located.with_data(file=str(file), read=reading, joins=joins)
                survey = _joined(table, joins, progress, expected_columns(spec))
                tables = load_tables(setup, progress, survey.columns)
                return _Opened(Study(survey, setup, {path.stem: spec.model}, tables=tables), path, table.notes)

            TableLoad(self._window, self._jobs, work, self._show).start(Path(file), data.read)

        failed = partial(dialogs.tell, self._window, f"{path.name} was not opened")
        self._jobs.start(JOB, read, load, failed=failed)

    def reimport(self) -> None:
        """Read the data again, another way or from another file. The set-up and the models stay."""
        self._jobs.cancel(JOB)  # no other study may arrive while this one's files are asked about
        before = self._document.study
        file = dialogs.locate(self._window, before.setup.data.file)
        if file is None or (joins := dialogs.locate_joins(self._window, before.setup.data.joins)) is None:
            return

        def work(table: "Imported", file: Path, reading: Reading, progress: Progress) -> _Opened:
            if not before.models and not joins and not set(before.survey.columns) & set(table.survey.columns):
                return _new_study(table, file, reading, progress)  # the first reading was of no use
            setup = before.setup.with_data(file=str(file), read=reading, joins=joins)
            return _Opened(Study(_joined(table, joins, progress, before.survey.columns), setup), file, table.notes)

        def done(opened: _Opened) -> None:
            now, new = self._document.study, opened.study
            data = new.setup.data
            setup = now.setup.with_data(file=data.file, read=data.read, joins=data.joins)
            study = replace(now, survey=new.survey, setup=new.setup if now.setup is before.setup else setup)
            self._document.edit("re-import the data", study)
            self.said.emit(opened.message)

        TableLoad(self._window, self._jobs, work, done).preview(Path(file), before.setup.data.read)

    def join(self, path: Path) -> None:
        def show(loaded: tuple["Survey", Join]) -> None:
            other, join = loaded
            dialog = JoinDialog(self._window, self._jobs, self._document.study.survey, other, join)
            dialog.accepted.connect(lambda: self._add(other, dialog.join))
            dialog.open()

        def work(table: "Imported", file: Path, reading: Reading, progress: Progress) -> tuple["Survey", Join]:
            from core.data.files.joining import likely_keys

            name = table.survey.name + f", sheet {reading.sheet}" * bool(reading.sheet)  # it may be the survey's file
            other = replace(table.survey, name=name)
            return other, Join(file=str(file), on=likely_keys(survey, other), read=reading)

        survey = self._document.study.survey
        TableLoad(self._window, self._jobs, work, show).start(path, Reading())

    def _add(self, other: "Survey", join: Join) -> None:
        before = self._document.study

        def work(progress: Progress) -> Study:
            from core.data.files.joining import joined
            from core.data.guess import with_new_columns

            survey = _hashed(joined(before.survey, other, join))
            setup = with_new_columns(survey, before.setup, survey.columns[len(before.survey.columns) :])
            return Study(survey, setup.with_data(joins=(*setup.data.joins, join)))

        def done(new: Study) -> None:
            now = self._document.study
            if now.setup is not before.setup or now.survey is not before.survey:  # edited meanwhile
                self._add(other, join)
                return
            self._document.edit(f"join {other.name}", replace(now, survey=new.survey, setup=new.setup))
            added = len(new.survey.columns) - len(before.survey.columns)
            self.said.emit(f"Added {count(added, 'column')} from {other.name}.")

        failed = partial(dialogs.tell, self._window, f"{other.name} was not joined")
        self._jobs.start(JOB, work, done, title=f"Joining {other.name}", failed=failed)


def _new_study(table: "Imported", file: Path, reading: Reading, progress: Progress) -> _Opened:
    from core.data.guess import guess_setup

    progress.report("Looking at the columns")
    setup = guess_setup(table.survey).with_data(file=str(file), read=reading)
    return _Opened(Study(table.survey, setup), file, table.notes)


def _joined(table: "Imported", joins: tuple[Join, ...], progress: Progress, names: Collection[str]) -> "Survey":
    from core.data.files.joining import with_joins

    return _hashed(with_joins(table.survey, joins, progress, names))


def _hashed(survey: "Survey") -> "Survey":
    """The window compares digests to see whether a result is out of date, and must not wait for one."""
    _ = survey.digest
    return survey
