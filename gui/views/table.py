"""A table on screen, as tall as its rows, with Copy and Save."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QMimeData, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from core.results import Table
from gui.jobs import Jobs
from gui.render import tables
from gui.views.part import PartView
from gui.views.widgets import label, tip

Index = QModelIndex | QPersistentModelIndex

_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_TOP = QModelIndex()

_MOST_ROWS_WHOLE, _ROWS_IN_VIEW = 60, 15  # a longer table scrolls by itself
_CELLS_MEASURED = 1500
_CELLS_AT_ONCE = 5000  # more are written out on a worker
_WIDEST_COLUMN, _NARROWEST_TEXT = 420, 140
_PADDING = 28


class _Cells(QAbstractTableModel):
    table = Table("", "", (), ())

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return self.headerData(index.column(), Qt.Orientation.Horizontal, role)
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        value = self.table.rows[index.row()][index.column()]
        if role == _TOOLTIP:
            return tip(f"{value:.10g}" if isinstance(value, float) else str(value or ""))
        return self.table.columns[index.column()].text(value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = self.table.columns[section]
        if role == _ALIGNMENT:
            return _LEFT if column.style == "text" else _RIGHT
        return column.label if role == _DISPLAY else tip(column.tip) if role == _TOOLTIP else None


class _Grid(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.cells = _Cells(self)
        self._widths: list[int] = []
        self.setModel(self.cells)
        self.setProperty("role", "result")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)

    def show_table(self, table: Table) -> None:
        self.cells.beginResetModel()
        self.cells.table = table
        self.cells.endResetModel()
        sample = table.rows[:: 1 + len(table.rows) * len(table.columns) // _CELLS_MEASURED]
        measure = self.fontMetrics().horizontalAdvance
        self._widths = [
            min(max(map(measure, [each.label, *(each.text(row[n]) for row in sample)])), _WIDEST_COLUMN) + _PADDING
            for n, each in enumerate(table.columns)
        ]
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):  # Qt's own would copy a withheld cell
            super().keyPressEvent(event)

    def _fit(self) -> None:
        rows = len(self.cells.table.rows)
        whole = rows <= _MOST_ROWS_WHOLE
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if whole else Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        self.setVerticalScrollBarPolicy(policy)
        widths = self._narrowed(self.viewport().width())
        spare = self.viewport().width() - sum(widths)
        cut = [number for number, width in enumerate(widths) if width >= _WIDEST_COLUMN + _PADDING]
        growing = cut or range(len(widths))
        for number, width in enumerate(widths):
            self.setColumnWidth(number, width + max(spare, 0) // len(growing) * (number in growing))
        height = (rows if whole else _ROWS_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        height += self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        self.setFixedHeight(height + (self.horizontalScrollBar().sizeHint().height() if spare < 0 else 0))

    def _narrowed(self, room: int) -> list[int]:
        """Long texts are cut short, with the whole in a tooltip, before the table scrolls sideways."""
        texts = [each.style == "text" for each in self.cells.table.columns]
        for widest in range(_WIDEST_COLUMN + _PADDING, _NARROWEST_TEXT, -4):
            widths = [min(width, widest) if text else width for width, text in zip(self._widths, texts, strict=True)]
            if sum(widths) <= room:
                return widths
        return self._widths


class TableView(PartView):
    def __init__(self, parent: QWidget | None = None, jobs: Jobs | None = None) -> None:
        copy_tip = "Copy the table, or the rows if you have selected several, to paste into Word or Excel."
        super().__init__({"csv": "CSV file with every digit"}, copy_tip, parent, jobs)
        self.grid = _Grid()
        self.note = label("", "caption", wrap=True)
        self.body.addWidget(self.grid)
        self.body.addWidget(self.note)
        self.body.addStretch()

    @property
    def table(self) -> Table:
        return self.grid.cells.table

    def show_table(self, table: Table) -> None:
        self.title.setText(table.title)
        self.note.setText(table.note)
        self.note.setVisible(bool(table.note))
        self.grid.setAccessibleName(table.title)
        self.grid.show_table(table)

    def copy(self) -> None:
        selection = self.grid.selectionModel().selection()
        ranges = sorted((each.top(), each.bottom() + 1) for each in selection.toList())
        rows = tuple(row for start, end in ranges for row in self.table.rows[start:end])
        table = replace(self.table, rows=rows) if len(rows) > 1 else self.table

        def copied(texts: tuple[str, str]) -> None:
            content = QMimeData()
            content.setHtml(texts[0])
            content.setText(texts[1])
            QGuiApplication.clipboard().setMimeData(content)
            self._confirm()

        self._run("Copying the table", lambda _: (tables.to_html(table), tables.to_text(table)), copied, self._is_long)

    def save(self, path: Path) -> None:
        table = self.table
        self._run(f"Saving {path.name}", lambda _: tables.to_csv(table), partial(self._write, path), self._is_long)

    @property
    def _is_long(self) -> bool:
        return len(self.table.rows) * len(self.table.columns) > _CELLS_AT_ONCE
