"""What every grid of cells has in common."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class Sheet(QTableView):
    def __init__(self, name: str, model: QAbstractTableModel) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setAccessibleName(name)
        self.setModel(model)
        self.setTabKeyNavigation(False)  # Tab leaves the table; the arrow keys move in it
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setHighlightSections(False)
