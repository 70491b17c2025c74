"""Whom a forecast is for: what its totals stand for, and a scenario's own file."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout

from core.data.files import Imported
from core.data.files.joining import with_joins
from core.data.survey import Survey
from core.results import Progress
from core.results.words import count
from core.spec import Reading
from gui.document import Document
from gui.files import dialogs
from gui.files.loading import TableLoad
from gui.jobs import Jobs
from gui.tabs.forecast.amount import Number
from gui.views.inputs import Menu
from gui.views.widgets import Card, button, icon_button, label, row

_TOTALS = "Shares need no population. Totals, revenue and the sum of gains do."
_POPULATION = "The number of choices that the data stands for, such as trips in a day."


class TotalsCard(Card):
    def __init__(self, document: Document) -> None:
        super().__init__("Totals are for", _TOTALS)
        self._document = document
        self.kind, self.population = Menu("Totals are for", _TOTALS, 8), Number("Population", 1)
        self._choices = label("choices", "muted", tooltip=_POPULATION)
        self.body.addWidget(self.kind)
        self.body.addLayout(row(self.population, self._choices, None))
        self.kind.picked.connect(self._set_kind)
        self.population.valueChanged.connect(lambda value: self._set(population=value))

    def load(self) -> None:
        data, forecast = self._document.study.setup.data, self._document.study.setup.forecast
        counts = data.weight and data.weight_kind == "count"
        kinds = {"": f"the counts in {data.weight}" if counts else "the sample only"}
        kinds |= {"expansion": f"the expansion weights in {data.weight}"} if data.weight and not counts else {}
        kinds |= {"population": "a population of…"}
        kind = "population" if forecast.population else "expansion" * (forecast.expansion and "expansion" in kinds)
        self.kind.offer(kinds, kind)
        with QSignalBlocker(self.population):
            self.population.setValue(forecast.population or 100_000)
        for widget in (self.population, self._choices):
            widget.setVisible(kind == "population")

    def _set_kind(self, kind: str) -> None:
        self._set(population=self.population.value() if kind == "population" else None, expansion=kind == "expansion")

    def _set(self, **changes: object) -> None:
        setup = self._document.study.setup
        self._document.edit_setup("set the totals", setup.but(forecast=setup.forecast.but(**changes)))


class FileCard(Card):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__("Another file")
        self._document, self._jobs, self._title = document, jobs, ""
        self.remove = icon_button("mdi6.close", "Go back to the survey's own situations", self._drop)
        self.header.addWidget(button("Choose another…", self.choose, role="flat"))
        self.header.addWidget(self.remove)
        self.description, self.weight = label("", wrap=True), Menu("Weight", "The column that weights its rows.", 12)
        self.population = Number("Population of the file", 0)
        self.population.setSpecialValueText("Automatic")
        self.body.addWidget(self.description)
        population = label("Population", "muted", tooltip=f"{_POPULATION} By default, its weights' sum or today's.")
        self.body.addLayout(fields := QFormLayout())
        fields.addRow(label("Weight", "muted"), self.weight)
        fields.addRow(population, self.population)
        self.weight.picked.connect(lambda name: self._set("set the weight", weight=name or None))
        self.population.valueChanged.connect(lambda value: self._set("set the population", population=value or None))
        self.hide()

    def load(self, title: str) -> None:
        study, self._title = self._document.study, title
        scenario = study.setup.forecast.scenarios[title]
        self.setVisible(bool(scenario.file))
        if table := study.tables.get(scenario.file):
            self.description.setText(f"The {count(len(table), 'row')} of {table.name} take the place of the survey's.")
            numbers = {name: name for name in table.columns if not table.is_text(name)}
            self.weight.offer(
                {"": "as in the survey" if study.setup.data.weight else "none", **numbers}, scenario.weight or ""
            )
            with QSignalBlocker(self.population):
                self.population.setValue(scenario.population or 0)

    def choose(self) -> None:
        before, title = self._document.study, self._title

        def joined(table: Imported, path: Path, reading: Reading, progress: Progress) -> tuple[Survey, Path, Reading]:
            survey = with_joins(table.survey, before.setup.data.joins, progress, before.survey.columns)
            _ = survey.digest  # the window compares it, and must not wait
            return survey, path, reading

        def done(outcome: tuple[Survey, Path, Reading]) -> None:
            (survey, path, reading), document = outcome, self._document
            if document.is_open and (scenario := document.study.setup.forecast.scenarios.get(title)):
                study, scenario = document.study, scenario.but(file=str(path), read=reading, weight=None)
                setup = study.setup.but(forecast=study.setup.forecast.with_scenario(title, scenario))
                document.edit(
                    f"use {path.name}", replace(study, setup=setup, tables={**study.tables, str(path): survey})
                )

        if path := dialogs.choose_file(self, "Choose the file to forecast for"):
            TableLoad(self.window(), self._jobs, joined, done).start(path, Reading())

    def _drop(self) -> None:
        self._set("remove the file", file="", read=Reading(), weight=None, population=None)

    def _set(self, words: str, **changes: object) -> None:
        setup = self._document.study.setup
        scenario = setup.forecast.scenarios[self._title].but(**changes)
        self._document.edit_setup(words, setup.but(forecast=setup.forecast.with_scenario(self._title, scenario)))
