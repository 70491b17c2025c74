"""The table itself. Only the cells on screen are ever read, so its length doesn't matter."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from core.data.survey import Survey
from core.formula import Array, Labels, identity
from gui import theme
from gui.tabs.data.review import Review
from gui.views.sheet import Index, Role, Sheet
from gui.views.widgets import tip

_MOST_MEASURED = 200  # columns
_CELLS_MEASURED = 600
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Cells(QAbstractTableModel):
    """Derived columns come first, where they are seen."""

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self._review: Review | None = None
        self._columns: dict[int, tuple[Array, Any]] = {}
        self._length = 0

    def show_review(self, review: Review) -> bool:
        """Whether the columns have changed."""
        survey, before = review.study.survey, self._review
        names = [*review.derived, *survey.columns]
        reshaped = before is None or names != self.names or survey is not before.study.survey
        if reshaped:
            self.beginResetModel()
        self._review, self.names, self._columns, self._length = review, names, {}, len(survey)
        if reshaped:
            self.endResetModel()
        return reshaped

    def rowCount(self, parent: Index | None = None) -> int:
        return self._length

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self._review is None or role not in (Role.DisplayRole, Role.ToolTipRole, Role.ForegroundRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"{section + 1:,}" if role == Role.DisplayRole else None
        name, setup, is_derived = self.names[section], self._review.study.setup, section < len(self._review.derived)
        if role == Role.DisplayRole:
            return f"ƒ {name}" if is_derived else name
        if role == Role.ToolTipRole:
            return tip(f"{name} = {setup.variables[name]}" if is_derived else setup.label(name))
        return theme.colour("accent") if is_derived else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        review, at = self._review, index.column()
        if review is None:
            return None
        if role == Role.DisplayRole:
            value = self._value(review, index)
            return value if isinstance(value, str) else f"{value:z.{15 if value.is_integer() else 7}g}"
        if role == Role.TextAlignmentRole:
            return _RIGHT if self._column(review, at)[1] is None else _LEFT
        if role == Role.BackgroundRole and not review.in_use[index.row()]:
            return theme.colour("window")
        if role == Role.ForegroundRole:
            if not review.in_use[index.row()]:
                return theme.colour("disabled")
            if at < len(review.derived):
                return theme.colour("accent")
            codes = review.study.setup.note(self.names[at]).missing
            if codes and identity(self._value(review, index)) in map(identity, codes):
                return theme.colour("advice")
        return None

    def _value(self, review: Review, index: Index) -> float | str:
        values, labels = self._column(review, index.column())
        value = values[index.row()]
        if labels is not None:
            return labels[value] if value >= 0 else ""
        return "" if math.isnan(value) else float(value)

    def _column(self, review: Review, at: int) -> tuple[Array, Any]:
        if at not in self._columns:
            name = self.names[at]
            if at >= len(review.derived):
                self._columns[at] = _uncopied(review.study.survey, name)
            else:
                values = review.derived[name]
                self._columns[at] = (values.codes, values.labels) if isinstance(values, Labels) else (values, None)
        return self._columns[at]


def _uncopied(survey: Survey, name: str) -> tuple[Array, Any]:
    column = survey.frame[name]
    return (column.array.codes, column.array.categories) if survey.is_text(name) else (column.to_numpy(), None)


class Preview(Sheet):
    def __init__(self) -> None:
        self.cells = Cells()
        super().__init__("The table", self.cells)
        # Selecting a column of a million cells would have Qt ask about each of them.
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.verticalHeader().setDefaultAlignment(_RIGHT)

    def sizeHint(self) -> QSize:
        """A few rows; it grows into whatever room there is."""
        return QSize(400, 130)

    def show_review(self, review: Review) -> None:
        if self.cells.show_review(review):
            self.scrollToTop()
            self.horizontalScrollBar().setValue(0)
            width = self.fontMetrics().horizontalAdvance
            self.verticalHeader().setFixedWidth(width(f"{len(review.in_use):,}") + 24)
            rows = min(self.cells.rowCount(), max(_CELLS_MEASURED // max(self.cells.columnCount(), 1), 1))
            for at in range(len(self.cells.names)):
                texts = (self.cells.index(row, at).data() for row in range(rows * (at < _MOST_MEASURED)))
                longest = max(texts, key=len, default="")
                heading = self.cells.headerData(at, Qt.Orientation.Horizontal)
                self.setColumnWidth(at, min(max(width(heading) + 26, width(longest) + 30, 64), 240))
        self.viewport().update()

    def go_to(self, number: int) -> None:
        index = self.cells.index(number - 1, max(self.columnAt(0), 0))
        self.setCurrentIndex(index)
        self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtTop)
