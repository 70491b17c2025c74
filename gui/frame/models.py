"""Adding, duplicating, renaming and deleting the study's models."""

import re
from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.results import Progress
from core.spec import Model
from gui.document import Document
from gui.files import dialogs
from gui.jobs import Jobs
from gui.views.naming import NameDialog, free_name
from gui.views.widgets import action, finish_typing

_JOB = "new model"


class ModelActions(QObject):
    def __init__(self, window: QWidget, document: Document, jobs: Jobs, added: Callable[[], object]) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs, self._added = window, document, jobs, added
        self.new = action(self, "&New model", self._new, "plus", "Ctrl+N")
        self.duplicate = action(self, "&Duplicate model", self._duplicate, "content-duplicate", "Ctrl+D")
        self.rename = action(self, "&Rename model…", self._rename, "pencil-outline", "Ctrl+R")
        self.delete = action(self, "De&lete model", self._delete, "trash-can-outline")
        self.all = [self.new, self.duplicate, self.rename, self.delete]
        document.opened.connect(lambda: jobs.cancel(_JOB))
        document.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        document = self._document
        self.new.setEnabled(document.is_open)
        self.duplicate.setEnabled(bool(document.selected))
        self.rename.setEnabled(bool(document.selected))
        self.delete.setEnabled(document.is_open and len(document.study.models) > 1)

    def _new(self) -> None:
        study = self._document.study

        def work(progress: Progress) -> Model:
            from core.models.routes import terms
            from core.spec.terms import first_model
            from core.study.routes import route_data

            if study.setup.network:
                return terms.first_model(*route_data(study))
            data = study.choices()
            return first_model(study.setup, data.alternatives, study.survey.columns, data)

        self._jobs.start(
            _JOB,
            work,
            lambda model: self._add(self._document.study.unused_name(), model),
            title="Making a model",
            failed=lambda problems: dialogs.tell(self._window, "Finish setting up the data first", problems),
        )

    def _duplicate(self) -> None:
        """Model 1 is followed by Model 2, and a name that the user gave by its copy."""
        finish_typing()
        study, name = self._document.study, self._document.selected
        copy = free_name(re.sub(r" copy( \d+)?$", "", name) + " copy", study.models)
        self._add(study.unused_name() if re.fullmatch(r"Model \d+", name) else copy, self._document.model)

    def _add(self, name: str, model: Model) -> None:
        self._document.edit(f"add {name}", self._document.study.with_model(name, model), select=name)
        self._added()

    def _rename(self) -> None:
        document, name = self._document, self._document.selected
        dialog = NameDialog(self._window, name, set(document.study.models) - {name})

        def rename() -> None:
            if dialog.name != name:
                new_name = free_name(dialog.name, document.study.models)  # a job may have added a model meanwhile
                document.edit(f"rename {name}", document.study.renamed(name, new_name), select=new_name)

        dialog.accepted.connect(rename)
        dialog.open()

    def _delete(self) -> None:
        finish_typing()
        name = self._document.selected
        self._document.edit(f"delete {name}", self._document.study.without(name))
