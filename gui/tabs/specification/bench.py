"""What the pages of the tab work on: the selected model as a grid, and the way to change it."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, Signal

from core.formula import FormulaError, Name, Node
from core.results import InputError, Problem
from core.spec import Model, Setup
from core.spec.terms import Grid, Vocabulary
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.specification.facts import Facts, facts_about


class Bench(QObject):
    refused = Signal(object)  # the problems of an edit that was not made

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self.document, self.jobs = document, jobs
        self.words = Vocabulary(Setup(), ())
        self.survey: object = None  # that the words are from
        self._grid = Grid.read(Model(), self.words)

    @property
    def is_ready(self) -> bool:
        """Whether there is a model, and the words are those of today's data."""
        document = self.document
        return bool(document.selected) and (self.survey, self.words.setup) == (
            document.study.survey,
            document.study.setup,
        )

    @property
    def model(self) -> Model:
        return self.document.model if self.document.selected else Model()

    @property
    def grid(self) -> Grid:
        if self._grid.model is not self.model or self._grid.words is not self.words:
            self._grid = Grid.read(self.model, self.words)
        return self._grid

    def edit(self, label: str, change: Callable[[], Model]) -> None:
        """One step to undo. An edit that can't be made is explained instead."""
        if not self.is_ready:  # a field that loses the focus as another study opens
            return
        try:
            model = change()
        except InputError as error:
            self.refused.emit(error.problems)
        except FormulaError as error:
            self.refused.emit((Problem(f"A formula from the model file has a mistake: {error}", "Correct it there."),))
        else:
            self.document.edit_model(label, model)

    def look_at(self, variables: Mapping[str, Mapping[str, Node]], then: Callable[..., object]) -> None:
        """Calls `then` with the facts about each variable, unless the study has changed meanwhile."""
        study, identity = self.document.study, self.document.identity

        def done(facts: list[Facts]) -> None:
            if self.is_ready and self.document.identity is identity and self.words.setup == study.setup:
                then(*facts)

        self.jobs.start(
            f"specification: look at {', '.join(variables)}",
            lambda progress: [facts_about(study, each, progress) for each in variables.values()],
            done,
            title=f"Reading {len(variables):,} variables" if len(variables) > 1 else "",
            failed=self.refused.emit,
        )

    def look_at_column(self, name: str, then: Callable[[Facts], object]) -> None:
        self.look_at({name: self.wherever(Name(name))}, then)

    def wherever(self, variable: Node) -> dict[str, Node]:
        """The variable, for each alternative that has it."""
        grid = self.grid
        able = (some for column, some in grid.columns.items() if grid.can_read(column, variable))
        return {name: variable for some in able for name in some}
