"""Some or all of the columns of a result table, as tall as its wrapped rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QLocale, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QScrollArea, QStyledItemDelegate, QTableView

from core.report.widths import Need, needs_of
from core.results import Table
from gui.views.sheet import Index, Role, Sheet
from gui.views.widgets import tip

_DISPLAY, _TOOLTIP, _ALIGNMENT = Role.DisplayRole, Role.ToolTipRole, Role.TextAlignmentRole
_Align, _WRAP = Qt.AlignmentFlag, Qt.TextFlag.TextWordWrap
_TOP = QModelIndex()
_MOVES = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown

_MOST_ROWS_WHOLE, _ROWS_IN_VIEW = 60, 15  # a longer table scrolls by itself
_CELLS_MEASURED = 1500
_MOST_LINES = 12  # of a cell; its tooltip has the rest
_EM = 16  # pixels: a cell is given one em of padding, and the style sheet takes nearly this much
_ROW_PADDING = 11


class Cells(QAbstractTableModel):
    table = Table("", "", (), ())

    def show_table(self, table: Table) -> None:
        self.beginResetModel()
        self.table = table
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return self._side(index.column()) | _Align.AlignVCenter
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        value = self.table.rows[index.row()][index.column()]
        if role == _TOOLTIP:
            return tip(f"{value:.10g}" if isinstance(value, float) else str(value or ""))
        return self.table.columns[index.column()].text(value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _ALIGNMENT:
            return self._side(section) | _Align.AlignBottom | _WRAP
        column = self.table.columns[section]
        return column.label if role == _DISPLAY else tip(column.tip or column.label) if role == _TOOLTIP else None

    def _side(self, at: int) -> Qt.AlignmentFlag:
        return _Align.AlignLeft if self.table.columns[at].style == "text" else _Align.AlignRight


def _breakable(text: str) -> str:
    """Names such as b_time_car have no spaces."""
    return text.replace("_", "_\u200b")


class _Breaking(QStyledItemDelegate):
    def displayText(self, value: str, locale: QLocale | QLocale.Language) -> str:
        return super().displayText(_breakable(value), locale)


class Panel(Sheet):
    def __init__(self, cells: Cells) -> None:
        super().__init__("", cells)
        self._cells = cells
        self.setShowGrid(False)
        self.setWordWrap(True)
        self.setItemDelegate(_Breaking(self))
        self.setProperty("role", "result")
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.horizontalHeader().setMinimumSectionSize(_EM)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self._height([]))
        self.ensurePolished()  # for the width of its frame

    @property
    def _is_whole(self) -> bool:
        return len(self._cells.table.rows) <= _MOST_ROWS_WHOLE

    def twin(self) -> "Panel":
        """Another, which selects and scrolls with this one."""
        twin = Panel(self._cells)
        twin.setSelectionModel(self.selectionModel())
        twin.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        self.verticalScrollBar().valueChanged.connect(twin.verticalScrollBar().setValue)
        return twin

    def needs(self) -> list[Need]:
        table, advance = self._cells.table, self.fontMetrics().horizontalAdvance
        sample = replace(table, rows=table.rows[:: 1 + len(table.rows) * len(table.columns) // _CELLS_MEASURED])
        return needs_of(table, [list(map(_breakable, row)) for row in sample.texts()], lambda text: advance(text) / _EM)

    def room_in(self, width: int) -> float:
        """In ems, for its columns."""
        bar = 0 if self._is_whole else self.verticalScrollBar().sizeHint().width()
        return (width - 2 * self.frameWidth() - bar) / _EM

    def show_columns(self, ems: Mapping[int, float], width: int) -> None:
        """With these widths, in a grid that has `width` pixels."""
        table, widths = self._cells.table, {at: int(each * _EM + 1e-6) for at, each in ems.items()}
        self.setAccessibleName(table.title)
        for at in range(len(table.columns)):
            self.setColumnHidden(at, at not in widths)
        for at, each in widths.items():
            self.setColumnWidth(at, each)
        head = self._height([(table.columns[at].label, each) for at, each in widths.items()])
        self.horizontalHeader().setFixedHeight(head)
        heights = [
            self._height([(_breakable(text), each) for at, each in widths.items() if isinstance(text := row[at], str)])
            for row in table.rows[:_MOST_ROWS_WHOLE]
        ]
        tallest = max(heights, default=head)
        self.verticalHeader().setDefaultSectionSize(tallest)  # for rows too many to measure
        for row, height in enumerate(heights * self._is_whole):
            self.setRowHeight(row, height)
        body = sum(heights) if self._is_whole else _ROWS_IN_VIEW * self._height([])
        is_wide = sum(widths.values()) > self.room_in(width) * _EM
        on, off = Qt.ScrollBarPolicy.ScrollBarAlwaysOn, Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(off if self._is_whole else on)
        self.setHorizontalScrollBarPolicy(on if is_wide else off)
        bar = is_wide * self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(head + body + bar + 2 * self.frameWidth())

    def _height(self, cells: list[tuple[str, int]]) -> int:
        """Of a row of texts, each wrapped to its width."""
        metrics = self.fontMetrics()
        heights = (metrics.boundingRect(0, 0, width - _EM + 1, 0, _WRAP, text).height() for text, width in cells)
        return min(max([metrics.height(), *heights]), _MOST_LINES * metrics.lineSpacing()) + _ROW_PADDING

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):  # Qt's own would copy a withheld cell
            super().keyPressEvent(event)
        if event.key() in _MOVES:
            self._follow_row()

    def _follow_row(self) -> None:
        """It may be taller than the page that it is on."""
        page, row = self.parentWidget(), self.visualRect(self.currentIndex())
        while page and not isinstance(page, QScrollArea):
            page = page.parentWidget()
        if isinstance(page, QScrollArea) and (content := page.widget()):
            page.ensureVisible(0, self.viewport().mapTo(content, row.center()).y(), 0, row.height())
