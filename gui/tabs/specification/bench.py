"""What the pages of the tab work on: the selected model as a grid, and the way to change it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.formula import FormulaError, Name, Node
from core.results import InputError, Problem, Progress
from core.spec import Model, Setup
from core.spec.terms import Grid, Vocabulary
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.specification.facts import Facts, facts_about, wherever


class Bench(QObject):
    refused = Signal(object)  # the problems of an edit that was not made
    remarked = Signal(object)  # those of one that was

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self.document, self.jobs = document, jobs
        self.words = Vocabulary(Setup(), ())
        self.survey: object = None  # that the words are from
        self._grid = Grid.read(Model(), self.words)

    @property
    def is_ready(self) -> bool:
        """Whether there is a model, and the words are those of today's data."""
        study = self.document.study if self.document.selected else None
        return study is not None and (self.survey, self.words.setup) == (study.survey, study.setup)

    @property
    def model(self) -> Model:
        return self.document.model if self.document.selected else Model()

    @property
    def grid(self) -> Grid:
        if self._grid.model is not self.model or self._grid.words is not self.words:
            self._grid = Grid.read(self.model, self.words)
        return self._grid

    def adopt(self, label: str, grid: Grid) -> None:
        """An edit that a worker has made and read already."""
        self._grid = grid
        self.edit(label, lambda: grid.model)

    def edit(self, label: str, change: Callable[[], Model]) -> None:
        """One step to undo. An edit that can't be made is explained instead."""
        if not self.is_ready:  # the pages still show the set-up as it was
            return
        try:
            model = change()
        except InputError as error:
            self.refused.emit(error.problems)
        except FormulaError as error:
            self.refused.emit((Problem(f"A formula from the model file has a mistake: {error}", "Correct it there."),))
        else:
            self.document.edit_model(label, model)

    def read(self, key: str, work: Callable[[Progress], Any], then: Callable[[Any], object], title: str = "") -> None:
        """Calls `then` with what a worker found, unless another model or set-up is on the bench by then."""
        identity, words = self.document.identity, self.words

        def done(found: object) -> None:
            if self.is_ready and self.document.identity is identity and self.words is words:
                then(found)

        self.jobs.start(f"specification: {key}", work, done, title=title, failed=self.refused.emit)

    def look_at(self, variables: Mapping[str, Node], then: Callable[[Facts], object]) -> None:
        self.read("look at a term", partial(facts_about, self.document.study, variables), then)

    def look_at_column(self, name: str, then: Callable[[Facts], object]) -> None:
        self.read(f"look at {name}", partial(facts_about, self.document.study, wherever(self.grid, Name(name))), then)
