"""The page that lists the columns, with the selected one's histogram."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from core.data.guess.rows import Rows
from core.data.profile import Profile, profile
from core.results import Problem
from core.results.words import count
from core.study.study import Study
from gui.tabs.data.column_form import ColumnForm
from gui.tabs.data.column_list import HEADINGS, ColumnList, Entry, entries
from gui.tabs.data.editor import Editor
from gui.tabs.data.review import Review
from gui.views.chart import ChartView
from gui.views.flow import Flow
from gui.views.inputs import search_field
from gui.views.sheet import Sheet
from gui.views.widgets import GAP, MARGIN, Card, Page, clear, column, label, row

_Select = QItemSelectionModel.SelectionFlag


class Columns(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self.list = editor, ColumnList()
        self._all: list[Entry] = []
        self._review: Review | None = None
        self.search = search_field("Search by name, role or label")
        self.search.textChanged.connect(self._list)
        self.view = Sheet("Columns", self.list)
        self.view.setShowGrid(False)
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(28)
        header = self.view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.view.selectionModel().selectionChanged.connect(self._select)
        self.form, self.chart, self._about = ColumnForm(editor), ChartView(150, editor.jobs), Card("Column")
        self._about.title.setWordWrap(True)
        self._about.header.setStretch(0, 1000)
        self._about.body.addWidget(self.form)
        self.note, self.figures = label(role="caption", wrap=True), Flow(spacing=22)
        self._values = values = Card()
        values.body.addWidget(self.chart)
        values.body.addLayout(self.figures)
        values.body.addWidget(self.note)
        details = Page(margin=0)
        details.body.addWidget(self._about)
        details.body.addWidget(values)
        details.body.addStretch(1)
        listing = column(spacing=8)
        listing.addWidget(self.search)
        listing.addWidget(self.view)
        layout = row(listing, details, spacing=GAP)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def forget(self) -> None:
        with QSignalBlocker(self.search):
            self.search.clear()
        self._review = None

    @property
    def selected(self) -> list[Entry]:
        runs = self.view.selectionModel().selection().toList()  # `selectedRows` would ask about every cell
        return [entry for run in runs for entry in self.list.entries[run.top() : run.bottom() + 1]]

    def show_study(self, study: Study) -> None:
        self._all = entries(study)
        self._share_width()
        self._list()

    def _share_width(self) -> None:
        """Short or empty columns take what they need, and leave the rest to names and other long texts."""
        header, modes = self.view.horizontalHeader(), QHeaderView.ResizeMode
        for section, texts in enumerate(zip(HEADINGS, *(each.texts for each in self._all), strict=True)):
            longest = max(texts, key=len)
            header.setSectionResizeMode(section, modes.Fixed if section and len(longest) <= 12 else modes.Stretch)
            header.resizeSection(section, self.fontMetrics().horizontalAdvance(longest) + 24)

    def show_review(self, review: Review) -> None:
        self._review = review
        self._describe()

    def ask_unit(self, attribute: str) -> None:
        self.search.clear()
        self.view.selectRow(next((at for at, each in enumerate(self.list.entries) if each.subject == attribute), 0))
        self.form.unit.setFocus()

    def _list(self) -> None:
        wanted, before = self.search.text().casefold().split(), {each.name for each in self.selected}
        shown = [each for each in self._all if all(word in " ".join(each.texts).casefold() for word in wanted)]
        self.list.show_entries(shown)
        if shown and not self.selected:
            self._select_rows([at for at, each in enumerate(shown) if each.name in before] or [0])
        self._show_form()

    def _select_rows(self, rows: list[int]) -> None:
        selection, index = QItemSelection(), self.list.index
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):  # Qt is slow with a range for each row
            selection.select(index(int(run[0]), 0), index(int(run[-1]), self.list.columnCount() - 1))
        self.view.selectionModel().setCurrentIndex(index(rows[0], 0), _Select.NoUpdate)
        self.view.selectionModel().select(selection, _Select.ClearAndSelect)

    def _show_form(self) -> None:
        selected = self.selected
        self.form.show_entries(selected)
        for part in (self.form, self._values):
            part.setVisible(bool(selected))
        title = selected[0].name if len(selected) == 1 else f"{count(len(selected), 'column')} selected"
        nothing = "Select a column" if self.list.entries else "No column matches the search"
        self._about.title.setText(title if selected else nothing)

    def _select(self) -> None:
        self._show_form()
        self._describe()

    def _describe(self) -> None:
        study, review, selected = self._editor.study, self._review, self.selected
        if selected and review and review.is_of(study):
            rows, name = Rows(study.survey, study.setup, study.models.values()), selected[-1].name
            self._editor.jobs.start(
                "data profile", lambda _: profile(rows, name, review.in_use), self._show, failed=self._refuse
            )

    def _refuse(self, problems: tuple[Problem, ...]) -> None:
        self._show(Profile((), problems[0].message, None))

    def _show(self, found: Profile) -> None:
        self.chart.show_chart(found.chart)
        self.chart.setVisible(found.chart is not None)
        self.note.setText(found.note)
        self.note.setVisible(bool(found.note))
        clear(self.figures)
        for name, text in found.figures:
            self.figures.addWidget(figure := QWidget())
            figure.setLayout(row(label(name, "muted"), label(text, "strong"), spacing=5))
