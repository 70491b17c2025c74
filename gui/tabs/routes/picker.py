"""Picks links or a node from a list that can be searched."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QListView, QWidget

from core.results.words import listing
from gui.views.form import Form
from gui.views.inputs import search_field
from gui.views.widgets import label


class Picker(Form):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        entries: dict[str, str],
        picked: Callable[[list[str]], None],
        several: list[str] | None = None,
    ) -> None:
        """`entries` is {name: what the list says of it}. To pick `several`, give those that are picked already."""
        super().__init__(parent, title, size=(460, 520))
        self._names, self._is_single, self._searching = list(entries), several is None, False
        self._rows = [self._names.index(name) for name in several or () if name in entries]  # seen or not
        self._shown = QSortFilterProxyModel(self, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        self._shown.setSourceModel(QStringListModel(list(entries.values()), self))
        self.search = search_field("Search")
        self.search.textChanged.connect(self._filter)
        self.list = QListView(uniformItemSizes=True, spacing=2)
        self.list.setAccessibleName(title)
        self.list.setModel(self._shown)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.selectionModel().selectionChanged.connect(self._selected)
        if self._is_single:
            self.list.doubleClicked.connect(self.accept)
        else:
            self.list.setSelectionMode(QListView.SelectionMode.MultiSelection)
        hint = "The busiest come first." + " Click each one to pick it, or to let it go." * (not self._is_single)
        self.tally = label("", wrap=True)
        for widget in (label(hint, "muted", wrap=True), self.search, self.list, self.tally):
            self.body.addWidget(widget)
        self.accepted.connect(lambda: picked([self._names[row] for row in self._rows]))
        self._filter("")
        self.search.setFocus()

    def _filter(self, text: str) -> None:
        """What is picked stays picked while a search hides it. Where only one can be, the first is."""
        self._searching = True
        self._shown.setFilterFixedString(text)
        first, source = self._shown.index(0, 0), self._shown.sourceModel()
        if self._is_single:
            self._rows = [self._shown.mapToSource(first).row()] * first.isValid()
            self.list.setCurrentIndex(first)
        for row in self._rows:
            index = self._shown.mapFromSource(source.index(row, 0))
            self.list.selectionModel().select(index, QItemSelectionModel.SelectionFlag.Select)
        self._searching = False
        self._count()

    def _selected(self, added: QItemSelection, removed: QItemSelection) -> None:
        if not self._searching:
            new, gone = ([self._shown.mapToSource(at).row() for at in each.indexes()] for each in (added, removed))
            self._rows = [row for row in self._rows if row not in gone] + new
            self._count()

    def _count(self) -> None:
        names = [self._names[row] for row in self._rows]
        self.tally.setText(f"Picked: {listing(names)}." if names else "Nothing is picked yet.")
        self.confirm.setEnabled(bool(names))
