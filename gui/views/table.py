"""A table on screen, with Copy and Save. It fits its width as it would a page of the report."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QResizeEvent

from core.report.widths import Need, fitted
from core.results import Progress, Table
from core.results.words import listing
from gui.jobs import Jobs
from gui.render import tables
from gui.views.panel import Cells, Panel
from gui.views.part import PartView
from gui.views.widgets import column, label

_MOST_PANELS = 3  # a wider table scrolls sideways
_CELLS_AT_ONCE = 5000  # more are copied on a worker


class TableView(PartView):
    def __init__(self, jobs: Jobs | None = None) -> None:
        copy_tip = "Copy the table, or the rows if you have selected several, to paste into Word or Excel."
        super().__init__({"csv": "CSV file with every digit"}, copy_tip, jobs)
        self._cells = Cells(self)
        self._needs: list[Need] = []
        self.grid = Panel(self._cells)
        self.panels = [self.grid]  # the others hold the columns that it has no room for
        self._stack = column(spacing=10)
        self._stack.addWidget(self.grid)
        self.note = label("", "caption", wrap=True)
        self.further = label("", "caption", wrap=True)
        self.body.addWidget(self.further)
        self.body.addLayout(self._stack)
        self.body.addWidget(self.note)
        self.body.addStretch()

    @property
    def table(self) -> Table:
        return self._cells.table

    def show_table(self, table: Table) -> None:
        self.title.setText(table.title)
        self.note.setText(table.note)
        self.note.setVisible(bool(table.note))
        self._cells.show_table(table)
        self._needs = self.grid.needs()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        room = self.grid.room_in(self.width())
        panels = fitted(self._needs, room) or [{}]
        if len(panels) > _MOST_PANELS or any(sum(self._needs[at].least for at in each) > room for each in panels):
            room = sum(need.least for need in self._needs)
            panels = fitted(self._needs, room)
        below = [self.table.columns[at].label for each in panels[1:] for at in each if at not in panels[0]]
        self.further.setText(f"The table goes on below, with {listing(below, 4)}.")
        self.further.setVisible(bool(below))
        while len(self.panels) < len(panels):
            self.panels.append(self.grid.twin())
            self._stack.addWidget(self.panels[-1])
        for number, panel in enumerate(self.panels):
            panel.setVisible(number < len(panels))
        for panel, shares in zip(self.panels, panels, strict=False):
            panel.show_columns({at: share * room for at, share in shares.items()}, self.width())

    def copy(self) -> None:
        selection = self.grid.selectionModel().selection()
        chosen = {at for each in selection.toList() for at in range(each.top(), each.bottom() + 1)}
        rows = tuple(self.table.rows[at] for at in sorted(chosen))
        table = replace(self.table, rows=rows) if len(rows) > 1 else self.table

        def copied(texts: tuple[str, str]) -> None:
            content = QMimeData()
            content.setHtml(texts[0])
            content.setText(texts[1])
            QGuiApplication.clipboard().setMimeData(content)
            self._confirm()

        is_long = len(table.rows) * len(table.columns) > _CELLS_AT_ONCE
        self._run("Copying the table", lambda _: (tables.to_html(table), tables.to_text(table)), copied, is_long)

    def content(self, suffix: str) -> Callable[[Progress], bytes]:
        table = self.table
        return lambda _: tables.to_csv(table)
