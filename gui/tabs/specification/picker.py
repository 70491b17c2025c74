"""The dialog that picks from the data's variables."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItem, QWidget

from core.formula import Node
from core.spec import Model
from core.spec.terms import Vocabulary
from core.spec.terms.traits import trait_values
from gui import theme
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.facts import Facts
from gui.tabs.specification.fields import Outline
from gui.views.form import Form
from gui.views.inputs import search_field
from gui.views.widgets import label, tip

CONSTANT = ""  # no column has this name
_NO_MATCH = "No variable matches. Derived columns are made in the Data tab."
_SECTIONS = {
    "Attributes": "What differs between the alternatives, such as time and cost.",
    "Traits": "What describes the person or the trip, such as income or purpose.",
    "Other columns": "Columns that have no role in the Data tab.",
}


class Picker(Form):
    """A searchable list. `chosen` is called with the names that the user settles on."""

    def __init__(
        self,
        parent: QWidget,
        words: Vocabulary,
        title: str,
        chosen: Callable[..., Any],
        *,
        hint: str = "",
        attributes: bool = True,
        constant: bool = False,
        without: Iterable[str] = (),
    ) -> None:
        super().__init__(parent, title, size=(520, 560))
        self.confirm.setEnabled(False)
        self._hint, self._usual_hint = label(hint, "muted", wrap=True), hint
        self.search, self.list = search_field("Search"), Outline("Variables")
        for part in (self._hint, self.search, self.list):
            self.body.addWidget(part)
        self.search.setFocus()
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self.list.setIndentation(12)
        self._items: dict[str, QTreeWidgetItem] = {}  # by name
        self._fill(words, attributes, constant, set(without))
        self.list.itemDoubleClicked.connect(self.confirm.click)
        self.list.itemSelectionChanged.connect(self._selected)
        self.accepted.connect(lambda: chosen(*self._answer()))

    def names(self) -> list[str]:
        return [name for name, item in self._items.items() if item.isSelected()]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move through the list while the user is typing."""
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.list, event)
            return True
        return False

    def _answer(self) -> list[Any]:
        return self.names()

    def _selected(self) -> None:
        self.confirm.setEnabled(bool(self.names()))

    def _fill(self, words: Vocabulary, attributes: bool, constant: bool, listed: set[str]) -> None:
        setup = words.setup
        if constant:
            self._add(self.list, CONSTANT, "Constant", "each alternative's own appeal")
        if not attributes:
            listed.update(setup.attribute_names)
        traits = (*setup.data.traits, *setup.data.categorical)
        groups = (setup.attribute_names, traits, (*setup.variables, *words.columns))
        for (title, meaning), group in zip(_SECTIONS.items(), groups, strict=True):
            if names := [name for name in dict.fromkeys(group) if name not in listed]:
                listed.update(names)
                heading = QTreeWidgetItem(self.list, [title])
                heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
                heading.setToolTip(0, tip(meaning))
                font = self.font()
                font.setBold(True)
                heading.setFont(0, font)
                for name in names:
                    note = setup.note(name)
                    kind = "categories" if name in setup.data.categorical else note.unit
                    notes = " · ".join(filter(None, [name if note.label else "", kind]))
                    self._add(heading, name, setup.label(name), notes)
        self.list.expandAll()

    def _add(self, parent: QTreeWidget | QTreeWidgetItem, name: str, text: str, note: str) -> None:
        self._items[name] = QTreeWidgetItem(parent, [text, note])
        self._items[name].setForeground(1, theme.colour("muted"))
        self._items[name].setFirstColumnSpanned(not note)

    def _filter(self, text: str) -> None:
        wanted, items = text.strip().casefold(), self._items.values()
        for item in items:
            item.setHidden(wanted not in f"{item.text(0)} {item.text(1)}".casefold())
        shown = {name: item for name, item in self._items.items() if not item.isHidden()}
        for heading in filter(None, {item.parent() for item in items}):
            heading.setHidden(all(item.parent() is not heading for item in shown.values()))
        self._hint.setText(self._usual_hint if shown else _NO_MATCH)
        self.list.clearSelection()
        if shown:
            self.list.setCurrentItem(shown[min(shown, key=lambda name: name.casefold() != wanted)])  # exact first


def pick_trait(
    parent: QWidget, bench: Bench, verb: str, used: Iterable[str], change: Callable[[list[Node]], Model]
) -> None:
    """Asks for a trait, and makes the edit with its value, or with a dummy for each of its categories."""

    def add(name: str, facts: Facts) -> None:
        bench.edit(f"{verb} {name}", lambda: change(trait_values(name, facts.categories() if facts.coded else ())))

    def look(name: str) -> None:
        bench.look_at_column(name, partial(add, name))

    hint = "Pick something that describes the person."
    Picker(parent, bench.words, "Add trait", look, hint=hint, attributes=False, without=used).open()
