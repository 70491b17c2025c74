"""Keeps a copy of unsaved work, and finds the copies that a crash left behind."""

import json
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from core.results import Problem, Progress
from core.study.study import Study
from gui.document import Document
from gui.files.dialogs import PROJECT
from gui.jobs import Jobs

_JOB = "autosave"
_DELAY_MS = 5000
_CELLS_PER_MS = 1000  # a large table is written less often


@dataclass(frozen=True)
class Recovery:
    """Work that a window which no longer runs had not saved."""

    copy: Path
    name: str
    saved_in: Path | None
    time: datetime

    @property
    def project(self) -> Path | None:
        """Where Save may put it: not in the place of work that has been saved since."""
        with suppress(OSError):  # it has gone
            if self.saved_in and self.saved_in.stat().st_mtime <= self.time.timestamp():
                return self.saved_in
        return None

    @property
    def description(self) -> str:
        return f"{self.name}, {self.time.day} {self.time:%B at %H:%M}"


class Autosave(QObject):
    """Each window has a copy of its own, and holds a lock beside it for as long as it runs."""

    changed = Signal()  # the recoveries have
    failed = Signal(str)

    def __init__(self, parent: QObject, document: Document, jobs: Jobs) -> None:
        super().__init__(parent)
        self._document, self._jobs = document, jobs
        self._folder = Path(platformdirs.user_data_dir("Whichway", appauthor=False)) / "autosave"
        self._copy = self._folder / f"{uuid.uuid4().hex}{PROJECT}"
        self._lock = _lock(self._copy)
        self._written: Study | None = None
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self.write)
        document.opened.connect(self.clear)
        document.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._document.is_modified:
            self.clear()
        elif self._document.study is not self._written and not self.timer.isActive():
            self.timer.start(_DELAY_MS + self._document.study.survey.frame.size // _CELLS_PER_MS)

    def write(self) -> None:
        if _JOB in self._jobs.running:
            self.timer.start()
            return
        study, project, copy = self._document.study, self._document.path, self._copy

        def work(progress: Progress) -> None:
            from core.project import save_project

            save_project(study, copy, progress)
            if progress.cancelled:  # the work was saved or given up at the last moment
                copy.unlink(missing_ok=True)

        def failed(problems: tuple[Problem, ...]) -> None:
            self.failed.emit(f"Autosave failed, so save your work yourself. {problems[0].cause}")

        try:
            self._claim(project.name if project else study.survey.name, project)
        except OSError as error:
            failed((Problem(f"{error.strerror}."),))
            return
        self._written = study
        self._jobs.start(_JOB, work, lambda _: None, failed=failed, cancelled=self._forget_written, awaited=False)

    def _forget_written(self) -> None:
        self._written = None

    def _claim(self, name: str, project: Path | None) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        _about(self._copy).write_text(json.dumps([name, project and str(project)]), encoding="utf-8")

    def clear(self) -> None:
        """There is no unsaved work, or the user has given it up."""
        self.timer.stop()
        self._jobs.cancel(_JOB)
        self._written = None
        if self._lock.isLocked():
            _remove(self._copy)
            self._lock.unlock()

    def recoveries(self) -> list[Recovery]:
        """The latest first."""
        found = []
        for copy in self._folder.glob(f"*{PROJECT}"):
            lock = _lock(copy)
            if lock.tryLock(0):
                with suppress(OSError):  # another window has just taken it
                    found.append(_recovery(copy))
                lock.unlock()
        return sorted(found, key=lambda each: each.time, reverse=True)

    def adopt(self, recovery: Recovery) -> None:
        """The restored work is still unsaved, so its copy becomes this window's."""
        with suppress(OSError):
            self._claim(recovery.name, recovery.project)
            recovery.copy.replace(self._copy)
            _remove(recovery.copy)
        self.changed.emit()

    def discard(self, recovery: Recovery) -> None:
        _remove(recovery.copy)
        self.changed.emit()


def _lock(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process has gone, however old it is
    return lock


def _about(copy: Path) -> Path:
    return copy.with_suffix(".json")


def _recovery(copy: Path) -> Recovery:
    name, project = "a study", None
    with suppress(OSError, ValueError):  # the crash came while this was being written
        name, project = json.loads(_about(copy).read_text(encoding="utf-8"))
    return Recovery(copy, name, project and Path(project), datetime.fromtimestamp(copy.stat().st_mtime))


def _remove(copy: Path) -> None:
    for path in (copy, _about(copy)):
        with suppress(OSError):
            path.unlink()
