"""Puts the Report tab together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from core.analyses.reporting import REPORTING
from core.report.items import stale_problems
from core.results import Problem
from core.results.words import count
from core.study.report import Item, Report
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.report.editor import Editor
from gui.tabs.report.outline import Outline
from gui.tabs.report.preview import Preview
from gui.tabs.report.settings import Settings
from gui.tabs.report.work import FORMATS, JOB, Work
from gui.tabs.tab import Tab
from gui.views.busy import BusyCard
from gui.views.problems import ProblemList
from gui.views.widgets import GAP, MARGIN, EmptyState, Notice, button, column, finish_typing, row, show_if

_STANDARD = (
    "Assemble the usual report: data, equations, estimates, fit, elasticities, explanations, scenarios and a model "
    "card. Your own findings and words are kept."
)
_EMPTY = (
    "Press Standard report for the usual one, or Add to report on any finding in the other tabs. "
    "The standard report holds no individual's record."
)
_MOST_PROBLEMS = 3
_ROOMY, _TALL = 1150, 520  # pixels


class ReportTab(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self.work, self.settings = Work(self, document, jobs), Settings(document, jobs)
        self.outline, self.editor, self.preview = Outline(), Editor(), Preview()
        self._at = 0  # the selected item
        self._written = Path()
        make = partial(button, "Standard report", self.work.make_standard, icon="mdi6.auto-fix", tooltip=_STANDARD)
        self.standard, self.start = make(), make(role="primary")
        self.add = _with_menu(button("Add…", icon="mdi6.plus", tooltip="Add a note, or a finding about the study."))
        self.add.menu().addAction("Note or section", self._add_note)
        for analysis in REPORTING:
            self.add.menu().addAction(analysis.title, partial(self.work.add, analysis))
        self.export = _with_menu(button("Export…", icon="mdi6.export-variant", role="primary"))
        for suffix, name in FORMATS.items():
            self.export.menu().addAction(f"{name}…", partial(self.work.export, suffix))

        self.stale = Notice("", "advice", "mdi6.history")
        self.refresh_button = button("Bring up to date", self.work.update, icon="mdi6.refresh", role="primary")
        self.stale.side.addWidget(self.refresh_button)
        self.saved = Notice("", "success")
        self.saved.side.addWidget(button("Open", self._open, icon="mdi6.open-in-new", role="flat"))
        self.problems, self.busy = ProblemList(), BusyCard(partial(jobs.cancel, JOB))
        self.empty = EmptyState("mdi6.file-document-outline", "The report is empty", _EMPTY, self.start)
        self.outline.setFixedWidth(300)
        self.editor.setFixedWidth(280)
        self._panes = QWidget()
        self._panes.setLayout(row(self.outline, self.editor, self.preview, spacing=GAP))
        layout = column(self, MARGIN, 10)
        self._top = row(self.standard, self.add, None, self.export)
        self._bars = column(spacing=10)
        self._bars.addLayout(self._top)
        self._bars.addWidget(self.settings)
        layout.addLayout(self._bars)
        for notice in (self.stale, self.saved, self.problems, self.busy):
            layout.addWidget(notice)
        layout.addWidget(self.empty, 1)
        layout.addWidget(self._panes, 1)
        layout.addStretch()
        self.saved.hide()

        self.settings.edited.connect(self._edit)
        self.editor.edited.connect(lambda action, item: self._edit(action, self._report.with_item(self._at, item)))
        self.outline.moved.connect(self._move)
        self.outline.removed.connect(self._remove)
        self.outline.list.currentRowChanged.connect(self._select)
        self.preview.chosen.connect(partial(self._select, scroll=False))
        self.work.ended.connect(self._tell)
        jobs.changed.connect(self._show_progress)
        jobs.stepped.connect(self._show_progress)
        document.opened.connect(partial(self._tell, (), None))

    @property
    def _report(self) -> Report:
        return self.document.study.report

    def refresh(self) -> None:
        study, items = self.document.study, self._report.items
        self.settings.load()
        self._select(self._followed(), scroll=False)
        self.preview.show_report(study)
        stale = stale_problems(study)
        if stale:
            others = f" So {'is' if len(stale) == 2 else 'are'} {count(len(stale) - 1, 'other finding')}."
            self.stale.text.setText(stale[0].cause.replace(" of date.", " of date." + others * (len(stale) > 1)))
        show_if(self.stale, bool(stale))
        show_if(self.saved, False)
        show_if(self._panes, bool(items))
        self._show_progress()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the settings have a line of their own."""
        if (is_roomy := self.width() >= _ROOMY) == (self._top.indexOf(self.settings) >= 0):
            return
        (self._bars if is_roomy else self._top).removeWidget(self.settings)
        if is_roomy:
            self._top.insertWidget(2, self.settings, 1000)
        else:
            self._bars.addWidget(self.settings)

    def hideEvent(self, event: QHideEvent) -> None:
        self._behind = self._behind or not self.preview.is_complete
        self.preview.stop()

    def _followed(self) -> int:
        """The editor stays with its item when a new report or an undo gives that another place."""
        shown = self.editor.item
        same = (each is shown or (shown.analysis and each.source == shown.source) for each in self._report.items)
        places = [at for at, is_same in enumerate(same) if is_same]
        return places[0] if places and self._at not in places else self._at

    def _select(self, at: int, scroll: bool = True) -> None:
        self.outline.show_items(self.document.study, at)
        self._at = self.outline.list.currentRow()
        self.editor.show_item(self._report.items[self._at] if self._at >= 0 else Item())
        if scroll:
            self.preview.scroll_to(self._at)

    def _edit(self, action: str, report: Report) -> None:
        self.document.edit(action, replace(self.document.study, report=report))

    def _move(self, at: int, to: int) -> None:
        finish_typing()
        self._edit("reorder the report", self._report.moved(at, to))
        self._select(to)

    def _remove(self, at: int) -> None:
        finish_typing()
        self._edit("remove from the report", self._report.without(at))

    def _add_note(self) -> None:
        finish_typing()
        at = self._at + 1
        self._edit("add a note to the report", self._report.inserted(at, Item()))
        self._select(at)
        self.editor.note.setFocus()

    def _show_progress(self) -> None:
        job, has_model = self.jobs.running.get(JOB), bool(self.document.selected)
        starters = self.standard, self.start, self.add, self.refresh_button
        if job and self.window().focusWidget() in (*starters, self.export):
            self.setFocus()  # or Qt would hand it to the title, where Ctrl+Z undoes typing only
        for each in starters:
            each.setEnabled(has_model and not job)
        has_items = self.document.is_open and bool(self._report.items)
        self.export.setEnabled(has_items and not job)
        show_if(self.empty, not (has_items or job))
        if job:
            self.busy.show_step(job.title, job.step)
        else:
            show_if(self.busy, False)

    def _tell(self, problems: Sequence[Problem], written: Path | None) -> None:
        most = _MOST_PROBLEMS if self.height() >= _TALL else 1
        self.problems.show_problems(replace(each, repairs=()) for each in problems[:most])
        self._written = written or Path()
        self.saved.text.setText(f"Saved {self._written.name} in {self._written.parent}.")
        show_if(self.saved, bool(written))

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._written))


def _with_menu(opener: QPushButton) -> QPushButton:
    opener.setMenu(QMenu(opener))
    opener.setStyleSheet("QPushButton::menu-indicator { image: none; width: 0; }")
    return opener
