"""Choosing the keys of a join, with a report of how they match."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from core.results import Problem, Progress
from core.results.words import count, listing
from core.spec import Join
from gui.jobs import Jobs
from gui.views.form import Form
from gui.views.inputs import Menu, tick
from gui.views.problems import ProblemList
from gui.views.widgets import Glyph, Notice, Page, button, clear, icon_button, label, row

if TYPE_CHECKING:
    from core.data.survey import Survey

_JOB = "join report"
_KEEP = "Keep rows that have no match, with blanks in the new columns"


class JoinDialog(Form):
    def __init__(self, parent: QWidget, jobs: Jobs, survey: "Survey", other: "Survey", join: Join) -> None:
        super().__init__(parent, "Join another table", "Join", (680, 540))
        self._jobs, self._survey, self._other, self.join = jobs, survey, other, join
        self.keys: list[tuple[Menu, Menu]] = []
        self._grid = QGridLayout()
        self.prefix = QLineEdit(placeholderText="None, or one such as hh_")
        self.prefix.setFixedWidth(220)
        self.keep = tick(_KEEP, tooltip="Otherwise every row must have a match. No row is ever dropped.")
        self.summary, self.problems = Notice(tone="success"), ProblemList()
        self.notes = label(role="muted", wrap=True)
        hint = "A key is a column that both tables have; a level-of-service table needs two."
        self.add_key = button("Add a key", self._add_key, icon="mdi6.plus", role="flat", tooltip=hint)
        self.add_key.setAutoDefault(False)
        prefix = label("Prefix for the new columns", tooltip="Put before each new column's name.")
        self.prefix.setAccessibleName(prefix.text())

        report = Page(0)
        for widget in (self.summary, self.problems, self.notes):
            report.body.addWidget(widget)
        report.body.addStretch(1)
        layout = self.body
        layout.addWidget(label(f"Join {other.name}", "title", wrap=True))
        text = "Each row gains the columns of the row with the same key, such as a household or a pair of zones."
        layout.addWidget(label(text, "muted", wrap=True))
        layout.addLayout(self._grid)
        layout.addLayout(row(self.add_key, None))
        layout.addLayout(row(prefix, self.prefix, None))
        layout.addWidget(self.keep)
        layout.addSpacing(4)
        layout.addWidget(report, 1)

        self.summary.hide()
        self.prefix.textChanged.connect(self._refresh)
        self.keep.toggled.connect(self._refresh)
        self.finished.connect(lambda: jobs.cancel(_JOB))
        self._show_keys(list(join.on.items()))

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return [(ours.currentText(), theirs.currentText()) for ours, theirs in self.keys]

    def _show_keys(self, pairs: list[tuple[str, str]]) -> None:
        clear(self._grid)
        for at, table in ((0, self._survey), (2, self._other)):
            self._grid.addWidget(label(f"Key in {table.name}", "caption", wrap=True), 0, at)
            self._grid.setColumnStretch(at, 1)
        self.keys = [(self._box(self._survey, ours), self._box(self._other, theirs)) for ours, theirs in pairs]
        for at, (ours, theirs) in enumerate(self.keys):
            rest = pairs[:at] + pairs[at + 1 :]
            remove = icon_button("mdi6.close", "Remove this key", partial(self._remove_key, at))
            remove.setEnabled(bool(rest))
            for place, widget in enumerate((ours, Glyph("mdi6.equal"), theirs, remove)):
                self._grid.addWidget(widget, at + 1, place)
        self.keys[-1][0].setFocus()
        self._refresh()

    def _box(self, table: "Survey", name: str) -> Menu:
        box = Menu(f"Key in {table.name}", characters=12)
        box.offer({each: each for each in table.columns}, name)
        box.currentIndexChanged.connect(self._refresh)
        return box

    def _add_key(self) -> None:
        ours, theirs = (
            next((name for name in table.columns if name not in used), table.columns[0])
            for table, used in zip((self._survey, self._other), zip(*self._pairs, strict=True), strict=True)
        )
        self._show_keys([*self._pairs, (theirs if theirs in self._survey.columns else ours, theirs)])

    def _remove_key(self, at: int) -> None:
        self._show_keys(self._pairs[:at] + self._pairs[at + 1 :])

    def _refresh(self) -> None:
        unmatched = "blank" if self.keep.isChecked() else "stop"
        self.join = self.join.but(on=dict(self._pairs), prefix=self.prefix.text().strip(), unmatched=unmatched)
        survey, other, join = self._survey, self._other, self.join

        def work(progress: Progress) -> tuple[tuple[Problem, ...], str, tuple[str, ...]]:
            from core.data.files.joining import match

            found = match(survey, other, join)
            summary = (
                f"{(found.rows >= 0).sum():,} of {count(len(survey), 'row')} have a match. "
                f"They gain {count(len(found.added), 'column')}: {listing(list(found.added))}."
            )
            nothing = () if found.added else (Problem(f"{other.name} has no column to add."),)
            return found.problems or nothing, summary, found.notes

        self.confirm.setEnabled(False)
        if len(join.on) < len(self.keys):
            self._jobs.cancel(_JOB)
            self._show((Problem("A column is the key twice.", "Choose another, or remove one."),))
        else:
            self._jobs.start(_JOB, work, lambda report: self._show(*report), failed=self._show)

    def _show(self, problems: tuple[Problem, ...], summary: str = "", notes: tuple[str, ...] = ()) -> None:
        self.problems.show_problems(problems)
        self.summary.text.setText(summary)
        self.summary.setVisible(not problems)
        self.notes.setText("\n".join(notes))
        self.confirm.setEnabled(not problems)
