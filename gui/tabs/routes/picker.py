"""Picks a link or a node from a list that can be searched."""

from collections.abc import Callable

from PySide6.QtCore import QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QListView, QWidget

from gui.views.widgets import MARGIN, column, label

_Button = QDialogButtonBox.StandardButton


class Picker(QDialog):
    def __init__(
        self, parent: QWidget, title: str, entries: dict[str, str], several: bool, picked: Callable[[list[str]], None]
    ) -> None:
        """`entries` is {name: what the list says of it}."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.resize(460, 520)
        names, shown = list(entries), QSortFilterProxyModel(self)
        shown.setSourceModel(QStringListModel(list(entries.values()), self))
        shown.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.textChanged.connect(shown.setFilterFixedString)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName(title)
        self.list.setModel(shown)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection if several else self.list.selectionMode())
        self.list.doubleClicked.connect(self.accept)
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        hint = label("The busiest come first." + " Hold Ctrl to pick several." * several, "muted")
        layout = column(self, MARGIN)
        for widget in (hint, self.search, self.list, buttons):
            layout.addWidget(widget)

        def accepted() -> None:
            if chosen := [names[shown.mapToSource(index).row()] for index in self.list.selectedIndexes()]:
                picked(chosen)

        self.accepted.connect(accepted)
