"""Holds the pages, keeps them abreast of the study, and says whether the data is ready."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QStackedWidget, QWidget

from core.results import Problem
from core.results.words import count
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.data.alternatives import Alternatives
from gui.tabs.data.columns import Columns
from gui.tabs.data.editor import Editor
from gui.tabs.data.overview import Overview
from gui.tabs.data.review import Review, reviewed
from gui.tabs.data.table import Table
from gui.tabs.tab import Tab
from gui.views.page_bar import Aside, PageBar
from gui.views.problems import ProblemList
from gui.views.widgets import MARGIN, button, column, label, row, set_tone

_JOB = "data review"
_PAGES = {
    "Overview": "Open questions, problems, the table's structure and the choice shares.",
    "Alternatives": "Their names, codes, availability and attributes.",
    "Columns": "The role, label and unit of each column, and its histogram.",
    "Rows and derived columns": "The table, with row filters and columns worked out from others.",
}


class DataTab(Tab):
    join_requested = Signal()
    reimport_requested = Signal()

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.editor = editor = Editor(document, jobs, self)
        self.review: Review | None = None
        self._asked: object = None  # the study whose review is under way
        self.overview, self.alternatives = Overview(editor), Alternatives(editor)
        self.columns, self.table = Columns(editor), Table(editor)
        self._pages = (self.overview, self.alternatives, self.columns, self.table)
        self._seen: dict[QWidget, tuple[object, object]] = {}
        self.bar = PageBar("Parts of the data", ((title, "", about) for title, about in _PAGES.items()))
        self._stack = QStackedWidget()
        for page in self._pages:
            self._stack.addWidget(page)
        self.refusals = ProblemList()
        self.refusals.setContentsMargins(MARGIN, 8, MARGIN, 0)
        layout = column(self, spacing=0)
        layout.addLayout(self._header())
        layout.addWidget(self.refusals)
        layout.addWidget(self._stack, 1)
        layout.addLayout(self._footer())
        self.bar.currentChanged.connect(self._turn)
        self.overview.alternatives_wanted.connect(lambda: self.bar.setCurrentIndex(1))
        self.overview.unit_wanted.connect(self._ask_unit)
        editor.refused.connect(self._refuse)
        document.opened.connect(self._start_afresh)

    def _header(self) -> QHBoxLayout:
        self.file = Aside()
        self.join = button(
            "Join a table…",
            self.join_requested.emit,
            icon="mdi6.table-plus",
            role="flat",
            tooltip="Add the columns of a household, person or level-of-service table, matched by key.",
        )
        self.reimport = button(
            "How it is read…",
            self.reimport_requested.emit,
            icon="mdi6.file-cog-outline",
            role="flat",
            tooltip="Change the file's sheet, separator, decimal mark, encoding or header row.",
        )
        header = row(self.bar, self.file, self.join, self.reimport)
        header.setStretch(1, 1)
        header.setContentsMargins(MARGIN, 6, MARGIN, 0)
        return header

    def _footer(self) -> QHBoxLayout:
        self.state, self.summary = label(role="badge"), label(role="muted")
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.attend = button("Show me", lambda: self.bar.setCurrentIndex(0), role="flat")
        self.onward = button(
            "Continue to Specification",
            lambda: self.go_to.emit("specification"),
            icon="mdi6.arrow-right",
            role="primary",
        )
        footer = row(self.state, self.summary, self.attend, self.onward)
        footer.setAlignment(self.state, Qt.AlignmentFlag.AlignVCenter)
        footer.setStretch(1, 1)
        footer.setContentsMargins(MARGIN, 4, MARGIN, 10)
        return footer

    def refresh(self) -> None:
        study = self.document.study
        survey = study.survey
        self.file.setText(f"{survey.name}  ·  {count(len(survey), 'row')}, {count(len(survey.columns), 'column')}")
        self.refusals.show_problems(())
        if self.review and self.review.is_of(study):
            self.jobs.cancel(_JOB)
            self.editor.follow(self.review)
        elif self._asked != (survey, id(study.setup)) or _JOB not in self.jobs.running:
            self._asked = survey, id(study.setup)
            work, failed = partial(reviewed, study), self.refusals.show_problems
            self.jobs.start(_JOB, work, self._arrive, title=self.editor.title("Checking the data"), failed=failed)
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        """Whoever is sent here to settle something finds it in view."""
        super().showEvent(event)
        if not event.spontaneous() and self.review and not self.review.is_ready:
            self.bar.setCurrentIndex(0)

    def _arrive(self, review: Review) -> None:
        if self.document.is_open and review.is_of(self.document.study):
            self.review = review
            self.editor.follow(review)
            self.invalidate()

    def _show(self) -> None:
        """Only the page in view is kept up to date."""
        page, study, review = self._pages[self.bar.currentIndex()], self.document.study, self.review
        seen_study, seen_review = self._seen.get(page, (None, None))
        self._seen[page] = study, review
        if study is not seen_study:
            page.show_study(study)
        if review and review is not seen_review:
            page.show_review(review)
        self._say(review)

    def _refuse(self, problems: tuple[Problem, ...]) -> None:
        self.refusals.show_problems(problems)
        if self.document.is_open:
            self.overview.show_study(self.document.study)  # its menus show what was picked

    def _say(self, review: Review | None) -> None:
        state, tone, text = _standing(review)
        self.state.setText(state)
        set_tone(self.state, tone)
        self.summary.setText(text)
        self.attend.setVisible(bool(review and (review.questions or review.problems) and self.bar.currentIndex()))
        self.onward.setEnabled(review is not None and review.is_ready)

    def _turn(self, at: int) -> None:
        self._stack.setCurrentIndex(at)
        self.refusals.show_problems(())
        if self.document.is_open:
            self._show()

    def _ask_unit(self, attribute: str) -> None:
        self.bar.setCurrentIndex(self._pages.index(self.columns))
        self.columns.ask_unit(attribute)

    def _start_afresh(self) -> None:
        self.jobs.cancel(_JOB)
        self.review = None
        self._seen.clear()
        self.overview.forget()
        self.columns.forget()
        self.bar.setCurrentIndex(0)


def _standing(review: Review | None) -> tuple[str, str, str]:
    """The badge, its tone, and the sentence beside it."""
    if review is None:
        return "Checking…", "", ""
    if review.questions:
        return count(len(review.questions), "question"), "advice", "Only you can settle what the data leaves open."
    if review.errors:
        return count(len(review.errors), "problem"), "error", "No model can be estimated until this is put right."
    advice = f" {count(len(review.problems), 'piece', 'pieces')} of advice." * bool(review.problems)
    return "Ready", "success", review.summary + advice
