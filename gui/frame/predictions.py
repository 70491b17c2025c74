"""Saves the selected model's choice probabilities, for the study's data or for another file."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.results import InputError, Problem, Progress
from core.results.words import count
from core.spec import Reading
from core.study.study import Study
from gui.document import Document
from gui.files import dialogs
from gui.files.loading import TableLoad
from gui.jobs import Jobs
from gui.views.widgets import action

if TYPE_CHECKING:
    from core.data.files import Imported
    from core.data.survey import Survey
    from core.study.predictions import Predictions


class PredictionActions(QObject):
    said = Signal(str)

    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, document, jobs
        self.own = action(self, "Export &predictions (CSV)…", self._save_own, "table-arrow-down")
        self.other = action(self, "Predict for another &file…", self._read_other)
        self.all = [self.own, self.other]
        document.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        current = self._document.is_open and self._document.study.is_current(self._document.selected)
        for each in self.all:
            each.setEnabled(current)

    def _save_own(self) -> None:
        self._save(self._document.study, self._document.selected, self._document.study.survey)

    def _read_other(self) -> None:
        study, name = self._document.study, self._document.selected

        def joined(table: "Imported", file: Path, reading: Reading, progress: Progress) -> "Survey":
            from core.data.files.joining import with_joins

            return with_joins(table.survey, study.setup.data.joins, progress, study.survey.columns)

        if path := dialogs.choose_file(self._window, "Choose the file to predict for"):
            TableLoad(self._window, self._jobs, joined, partial(self._save, study, name)).start(path, Reading())

    def _save(self, study: Study, name: str, survey: "Survey") -> None:
        def work(progress: Progress) -> "Predictions":
            from core.study.predictions import predictions

            return predictions(study.choice_model(name), survey, detailed=True)

        save_predictions(self._window, self._jobs, study, name, Path(survey.name).stem, work, self.said.emit)


def save_predictions(
    window: QWidget,
    jobs: Jobs,
    study: Study,
    name: str,
    stem: str,
    predict: Callable[[Progress], "Predictions"],
    say: Callable[[str], object],
) -> None:
    """Asks where, and then predicts and writes on a worker."""
    suggested = dialogs.last_folder() / re.sub(r"[^\w%+. -]", "_", f"{stem} predictions.csv")
    if not (path := dialogs.choose_target(window, "Save the predictions", suggested)):
        return

    def work(progress: Progress) -> tuple[int, tuple[Problem, ...]]:
        from core.analyses.common import unconverged
        from core.project.atomic import replacing
        from core.study.predictions import predictions_csv

        if path.resolve() in (Path(file).resolve() for file in (study.setup.data.file, *study.setup.tables)):
            raise InputError.of(f"{path.name} is the study's own data.", "Choose another name.")
        if reason := unconverged(study.results[name].model):
            raise InputError.of(reason)
        table, advice = predict(progress)
        with replacing(path, progress) as draft:
            draft.write_text(predictions_csv(table), encoding="utf-8-sig")
        return len(table), advice

    def done(outcome: tuple[int, tuple[Problem, ...]]) -> None:
        say(f"Saved the probabilities of {count(outcome[0], 'situation')} in {path.name}.")
        if outcome[1]:
            dialogs.tell(window, f"{path.name} is saved, but take care", outcome[1])

    failed = partial(dialogs.tell, window, "The predictions were not saved")
    jobs.start(f"predict {path}", work, done, title=f"Predicting with {name}", failed=failed)
