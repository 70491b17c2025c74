"""The grid of terms × alternatives, with a tick wherever a term enters."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from core.formula import to_text
from core.spec.terms import Grid, Term, wording
from core.spec.terms.edits import can_enter
from core.spec.terms.sharing import base_name
from gui import theme
from gui.tabs.specification.grid_header import GridHeader
from gui.views.sheet import Index, Role, Sheet
from gui.views.widgets import tip

_CAPTION = Role.UserRole
_ROW_HEIGHT, _BOX = 44, 16
_TERM_WIDTHS = (150, 260)  # least and most
_NARROWEST, _CAPTIONED = 22, 56  # an alternative's column: for a tick, and for its coefficient's name too


class _Table(QAbstractTableModel):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid, self.keys = grid, list(grid.columns)

    def show_grid(self, grid: Grid) -> None:
        self.beginResetModel()
        self.grid, self.keys = grid, list(grid.columns)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.grid.terms)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.keys) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        title = wording.column_title(self.grid, self.keys[section - 1]) if section else "Term"
        if role == Role.TextAlignmentRole and not section:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        meaning = title if section else "A part of a utility: a coefficient times a variable."
        return {Role.DisplayRole: title, Role.ToolTipRole: tip(meaning)}.get(Role(role))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        term = self.grid.terms[index.row()]
        if index.column():
            return self._cell(term, self.keys[index.column() - 1], role)
        if role not in (Role.DisplayRole, _CAPTION, Role.ToolTipRole):
            return None
        title, details = wording.title(self.grid, term), wording.details(self.grid, term)
        return (
            title if role == Role.DisplayRole else details if role == _CAPTION else tip(f"{title}\n{details}".strip())
        )

    def _cell(self, term: Term, key: str, role: int) -> Any:
        cell = term.cells.get(key)
        if role == Role.CheckStateRole and (cell or can_enter(self.grid, term, key)):
            return Qt.CheckState.Checked if cell else Qt.CheckState.Unchecked
        if role == _CAPTION and cell and cell.coefficients:
            fixed = self.grid.model.parameters[cell.coefficients[0]].fixed
            name = f"{base_name(cell, term.shape)}_…" if len(cell.coefficients) > 1 else cell.coefficients[0]
            return name if fixed is None or self.grid.is_error_component(term) else f"{name} = {fixed:g}"
        if role != Role.ToolTipRole:
            return None
        return tip(f"{wording.column_title(self.grid, key)}\n{self._meaning(term, key)}")

    def _meaning(self, term: Term, key: str) -> str:
        if cell := term.cells.get(key):
            return to_text(cell.formula(term.shape))
        if key in self.grid.unreadable:
            return "This utility has a mistake. Correct it under Formulas."
        able = can_enter(self.grid, term, key)
        return "Tick to add the term to this utility." if able else "This alternative has no such attribute."


class _Painter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self.parent()
        assert isinstance(view, QTableView)
        rect, caption = option.rect, index.data(_CAPTION) or ""
        painter.save()
        if index.row() == view.currentIndex().row():
            painter.fillRect(rect, theme.colour("accent_soft"))
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), theme.colour("border"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        small = QFont(view.font())
        small.setPointSizeF(small.pointSizeF() * 0.85)
        inner = rect.adjusted(8, 3, -6, -3) if not index.column() else rect.adjusted(2, 3, -2, -3)
        top, bottom = inner.adjusted(0, 0, 0, -17), inner.adjusted(0, 20, 0, 0)
        if index.column():
            self._box(painter, box_of(rect), index, view.hasFocus() and index == view.currentIndex())
            _text(painter, bottom, caption * (rect.width() >= _CAPTIONED), small, "muted", centred=True)
        else:
            _text(painter, top if caption else inner, index.data(), view.font(), "text")
            _text(painter, bottom, caption, small, "muted")
        painter.restore()

    def _box(self, painter: QPainter, box: QRect, index: Index, focused: bool) -> None:
        state = index.data(Role.CheckStateRole)
        if focused:
            painter.setPen(theme.colour("accent"))
            painter.drawRoundedRect(box.toRectF().adjusted(-2.5, -2.5, 2.5, 2.5), 6, 6)
        if state is None:
            theme.icon("mdi6.minus", "disabled").paint(painter, box)
            return
        ticked = state == Qt.CheckState.Checked
        painter.setPen(theme.colour("accent_fill" if ticked else "disabled"))
        painter.setBrush(theme.colour("accent_fill" if ticked else "surface"))
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        if ticked:
            theme.icon("mdi6.check-bold", "on_accent").paint(painter, box.adjusted(2, 2, -2, -2))


def box_of(cell: QRect) -> QRect:
    drop = 7 if cell.width() >= _CAPTIONED else (cell.height() - _BOX) // 2
    return QRect(cell.center().x() - _BOX // 2, cell.top() + drop, _BOX, _BOX)


def _text(painter: QPainter, rect: QRect, text: str, font: QFont, colour: str, centred: bool = False) -> None:
    # The end of a coefficient's name is what tells it from its neighbours.
    side = Qt.TextElideMode.ElideLeft if centred else Qt.TextElideMode.ElideRight
    alignment = Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignVCenter
    painter.setFont(font)
    painter.setPen(theme.colour(colour))
    painter.drawText(rect, alignment, QFontMetrics(font).elidedText(text, side, rect.width()))


class GridView(Sheet):
    toggled = Signal(int, str)  # row, column's key
    row_chosen = Signal()
    remove_requested = Signal()

    def __init__(self, grid: Grid) -> None:
        table = _Table(grid)
        super().__init__("Terms by alternative", table)
        self._table = table
        self.setItemDelegate(_Painter(self))
        self.setShowGrid(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.header = GridHeader(self)
        self.setHorizontalHeader(self.header)

    def show_grid(self, grid: Grid, row: int) -> None:
        column, bars = max(self.currentIndex().column(), 0), (self.verticalScrollBar(), self.horizontalScrollBar())
        scrolled = [bar.value() for bar in bars]
        self.blockSignals(True)
        self._table.show_grid(grid)
        self._fit_columns()
        self.updateGeometries()
        for bar, value in zip(bars, scrolled, strict=True):
            bar.setValue(value)
        self.setCurrentIndex(self._table.index(min(row, len(grid.terms) - 1), min(column, len(grid.columns))))
        self.blockSignals(False)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.viewport().update()
        self.horizontalHeader().viewport().update()
        if current.row() != previous.row():
            self.row_chosen.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        on_box = box_of(self.visualRect(index)).adjusted(-10, -7, 10, 7).contains(point)
        if index.isValid():
            super().mousePressEvent(event)
        if index.isValid() and on_box and event.button() == Qt.MouseButton.LeftButton:
            self._toggle(self.currentIndex())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentIndex())
        elif event.key() == Qt.Key.Key_Delete and self.currentIndex().isValid():
            self.remove_requested.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        was_in_view = QRect(QPoint(), event.oldSize()).intersects(self.visualRect(self.currentIndex()))
        super().resizeEvent(event)
        self._fit_columns()
        if was_in_view:  # the doctor's notices take their room from the grid
            self.scrollTo(self.currentIndex())

    def _toggle(self, index: QModelIndex) -> None:
        if index.data(Role.CheckStateRole) is not None:
            self.toggled.emit(index.row(), self._table.keys[index.column() - 1])

    def _fit_columns(self) -> None:
        count, width = max(len(self._table.keys), 1), self.viewport().width()
        first = min(max(width - count * 110, _TERM_WIDTHS[0]), _TERM_WIDTHS[1])
        each = max((width - first) // count, _NARROWEST)
        spare = self.contentsRect().height() - self.horizontalScrollBar().sizeHint().height() - _ROW_HEIGHT
        self.header.set_sizes(max(first, width - each * count), each, tallest=spare)
