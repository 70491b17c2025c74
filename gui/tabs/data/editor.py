"""How the pages change the study, and how the first model keeps up with them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from core.results import InputError, Problem
from core.spec import Model, Setup
from core.spec.terms.removal import without_lost_attributes
from core.study.study import Study
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.data.review import Review, wants_first_model

_JOB = "data edit"
_QUICK_ROWS = 100_000


def followed(study: Study, setup: Setup) -> Study:
    """With this set-up, and with no model reading an attribute that it takes away."""
    columns = set(study.survey.columns)
    models = {name: without_lost_attributes(each, study.setup, setup, columns) for name, each in study.models.items()}
    return replace(study, setup=setup, models=models)


class Editor(QObject):
    refused = Signal(object)  # problems; the study is as it was

    def __init__(self, document: Document, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.document, self.jobs = document, jobs
        self._waiting: list[tuple[str, Callable[[Study], Setup]]] = []
        self._untouched: list[Model] = []  # first models, as the set-up gave them
        document.opened.connect(self._forget)

    @property
    def study(self) -> Study:
        return self.document.study

    @property
    def setup(self) -> Setup:
        return self.study.setup

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.study.survey.columns, *self.setup.variables]))

    def change(self, label: str, edit: Callable[[Setup], Setup]) -> None:
        """An edit that reads no column."""
        self.change_study(label, lambda study: followed(study, edit(study.setup)))

    def change_study(self, label: str, edit: Callable[[Study], Study]) -> None:
        before = self.study
        try:
            after = edit(before)
        except InputError as error:
            self.refused.emit(error.problems)
            return
        if after.setup != before.setup or list(after.setup.alternatives) != list(before.setup.alternatives):
            if self._is_untouched(before):  # a rename carried into it is not the user's touch
                self._untouched += after.models.values()
            self.document.edit(label, after)

    def reguess(self, label: str, edit: Callable[[Study], Setup]) -> None:
        """An edit that reads whole columns, and so runs on a worker. Several are made in the order that they came."""
        self._waiting.append((label, edit))
        self._make_next()

    def _make_next(self) -> None:
        if not self._waiting or _JOB in self.jobs.running:
            return
        (label, edit), before = self._waiting[0], self.study

        def done(setup: Setup) -> None:
            if self.setup is before.setup and self.study.survey is before.survey:  # or else it is made again
                del self._waiting[0]
                self.document.edit_setup(label, setup)
            elif self.document.redo_label:  # Undo was meant for this edit; making it would forfeit the Redo
                give_up()
            self._make_next()

        def give_up(problems: tuple[Problem, ...] = ()) -> None:
            self._waiting.clear()
            self.refused.emit(problems)

        title = self.title("Changing the set-up")
        self.jobs.start(_JOB, lambda _: edit(before), done, title=title, failed=give_up, cancelled=give_up)

    def title(self, text: str) -> str:
        """For a job that reads whole columns: none where it would be over before it could be read."""
        return text if len(self.study.survey) > _QUICK_ROWS else ""

    def follow(self, review: Review) -> None:
        """Give a ready study its first model, and renew that until the user changes or estimates it."""
        study = self.study
        if review.first is None or not wants_first_model(study):
            return
        renew = not study.models or self._is_untouched(study)
        self._untouched.append(review.first)
        name = next(iter(study.models), study.unused_name())
        if renew and study.models.get(name) != review.first:
            self.document.amend(study.with_model(name, review.first), name)

    def _is_untouched(self, study: Study) -> bool:
        return wants_first_model(study) and all(model in self._untouched for model in study.models.values())

    def _forget(self) -> None:
        self.jobs.cancel(_JOB)
        self._untouched.clear()
