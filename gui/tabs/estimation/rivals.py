"""The button that adds a model of another family, to hold the selected one against."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from core.results import Progress
from core.spec import Model
from core.spec.families import FAMILIES, FamilyName, can_take, most_alternatives
from core.spec.terms import Grid, Vocabulary
from core.spec.terms.family import as_rival
from gui import theme
from gui.document import Document
from gui.jobs import Jobs
from gui.model_names import family_names
from gui.views.naming import free_name
from gui.views.widgets import tip

_JOB = "another family"


class RivalButton(QPushButton):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(theme.icon("mdi6.plus"), "Add another family  ")
        self._document, self._jobs = document, jobs
        self.setAutoDefault(True)
        self.setToolTip(tip("Add a copy of the selected model in another family. The selected one stays as it is."))
        self.families = QMenu(self, toolTipsVisible=True)
        self.families.aboutToShow.connect(self._fill)
        self.setMenu(self.families)
        document.opened.connect(partial(jobs.cancel, _JOB))

    def _fill(self) -> None:
        self.families.clear()
        study, own = self._document.study, self._document.model.options.family
        fitted = (study.choice_model(each).codes for each in study.results if study.is_current(each))
        alternatives = len(next(fitted, study.setup.alternatives))  # only a fit knows how many "*" stands for
        for name, family in FAMILIES.items():
            if not family.advanced and name != own:
                fits = can_take(name, alternatives)
                limit = "" if fits else f" · at most {most_alternatives(name)} alternatives"
                entry = self.families.addAction(family.title + limit, partial(self._add, name))
                entry.setToolTip(tip(family.good_for))
                entry.setEnabled(fits)

    def _add(self, family: FamilyName) -> None:
        document, study, model = self._document, self._document.study, self._document.model

        def work(progress: Progress) -> Model:
            words = Vocabulary(study.setup, study.choices().alternatives, study.survey.columns)
            return as_rival(Grid.read(model, words), family)

        def done(rival: Model) -> None:
            name = free_name(family_names(rival)[0], document.study.models)
            if document.study.setup == study.setup:
                document.edit(f"add {name}", document.study.with_model(name, rival))

        self._jobs.start(_JOB, work, done, title="Making a model")
