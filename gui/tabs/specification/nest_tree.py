"""The nests as a tree. Dragging moves a member; with Ctrl held, it joins a second nest as well."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDropEvent, QMouseEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from core.spec import Model
from core.spec.terms import Vocabulary, nests
from gui import theme
from gui.tabs.specification.fields import Outline
from gui.views.widgets import tip

Place = tuple[str | None, str | None]  # a member and the nest that it is in; the root is (None, None)


class NestTree(Outline):
    dropped = Signal(object, object, bool)  # places, the nest that takes them, whether they also stay

    def __init__(self) -> None:
        super().__init__("Nests")
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setDefaultDropAction(Qt.DropAction.MoveAction)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.places: dict[QTreeWidgetItem, Place] = {}
        self._model = Model()
        self._grabbed: list[Place] = []  # what a drag would move

    def show_model(self, model: Model, words: Vocabulary) -> None:
        selected, scrolled = self.selected(), self.verticalScrollBar().value()
        self.blockSignals(True)
        self._model, self.places = model, {}
        self.clear()
        root = QTreeWidgetItem(self, ["All alternatives"])
        root.setFirstColumnSpanned(True)
        root.setIcon(0, theme.icon("mdi6.source-branch"))
        root.setFlags(root.flags() & ~Qt.ItemFlag.ItemIsDragEnabled)
        self.places[root] = (None, None)
        self._grow(root, None, words, set())
        self.expandAll()
        self.select(*selected)
        self.verticalScrollBar().setValue(scrolled)
        self.blockSignals(False)

    def selected(self) -> list[tuple[str, str | None]]:
        places = (place for item, place in self.places.items() if item.isSelected())
        return [(member, nest) for member, nest in places if member is not None]

    def select(self, *wanted: Place) -> None:
        """A member that has moved is followed."""
        self.clearSelection()
        for place in wanted:
            homes = [item for item, each in self.places.items() if each[0] == place[0]]
            for item in ([item for item in homes if self.places[item] == place] or homes)[:1]:
                self.setCurrentItem(item, 0, self.selectionModel().SelectionFlag.NoUpdate)
                item.setSelected(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Ctrl also extends the selection, but a drag from outside it is of that one member."""
        item = self.itemAt(event.position().toPoint())
        self._grabbed = [self.places[item]] if item and not item.isSelected() else [*self.selected()]
        super().mousePressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.select(*self._grabbed)
        # As a copy, lest Qt delete the dragged rows: the tree is redrawn from the model.
        super().startDrag(Qt.DropAction.CopyAction)

    def dropEvent(self, event: QDropEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        member, nest = self.places[item] if item else (None, None)
        also = bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier))
        event.accept()
        self.setState(QTreeWidget.State.NoState)
        self.dropped.emit(self.selected(), member if member in self._model.nests else nest, also)

    def _grow(self, parent: QTreeWidgetItem, nest: str | None, words: Vocabulary, opened: set[str]) -> None:
        model = self._model
        for member in nests.children(model, words, nest):
            share = "1" if nest is None else model.nests[nest].members[member]
            notes = [] if share == "1" else [f"share {share}"]
            if member in model.nests:
                inner = model.nests[member]
                notes.append(inner.lambda_ if inner.members else "empty: drag alternatives here")
            item = QTreeWidgetItem(parent, [member, " · ".join(notes)])
            item.setFirstColumnSpanned(not notes)
            item.setForeground(1, theme.colour("muted"))
            item.setToolTip(1, tip(item.text(1)))
            self.places[item] = (member, nest)
            is_nest = member in model.nests
            item.setIcon(0, theme.icon("mdi6.folder-outline", "accent") if is_nest else theme.icon("mdi6.circle-small"))
            if is_nest and member not in opened:  # a nest within two others is opened once
                opened.add(member)
                self._grow(item, member, words, opened)
