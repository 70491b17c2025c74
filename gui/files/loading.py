"""Reads a table on a worker. Where the file is unclear, the import preview settles it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from core.results import InputError, Problem, Progress
from core.spec import Reading
from gui.files import dialogs
from gui.files.import_dialog import ImportDialog
from gui.jobs import Jobs

if TYPE_CHECKING:
    from core.data.files import Imported

JOB = "open"  # one file is opened at a time


class TableLoad:
    """`work` goes on with the table on the worker, and `done` gets what it returns."""

    def __init__(
        self,
        window: QWidget,
        jobs: Jobs,
        work: Callable[["Imported", Path, Reading, Progress], Any],
        done: Callable[[Any], None],
    ) -> None:
        self._window, self._jobs, self._work, self._done = window, jobs, work, done

    def start(self, path: Path, reading: Reading) -> None:
        def read(progress: Progress) -> object:
            from core.data.files import Unclear, import_table

            try:
                imported = import_table(path, reading, progress)
            except Unclear as error:
                return InputError(*error.problems)  # without the traceback, which holds the table
            return self._work(imported, path, reading, progress)

        def done(outcome: object) -> None:
            if isinstance(outcome, InputError):
                self.preview(path, reading, outcome.problems)
            else:
                self._done(outcome)

        failed = partial(dialogs.tell, self._window, f"{path.name} was not opened")
        self._jobs.start(JOB, read, done, title=f"Opening {path.name}", failed=failed)

    def preview(self, path: Path, reading: Reading, problems: tuple[Problem, ...] = ()) -> None:
        dialog = ImportDialog(self._window, self._jobs, path, reading, problems)
        dialog.accepted.connect(lambda: self.start(dialog.path, dialog.reading))
        dialog.open()
