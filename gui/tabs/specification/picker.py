"""Dialogs that pick from the data's variables."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from core.formula import Name, Node
from core.formula.values import as_number
from core.spec import Model
from core.spec.terms import Vocabulary
from core.spec.terms.parameters import mentioned
from core.spec.terms.term import condition
from core.spec.terms.traits import trait_values
from core.spec.terms.wording import COMPARISONS, level_text
from gui import theme
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.facts import Facts
from gui.tabs.specification.fields import Outline
from gui.views.widgets import column, label, row, tip

CONSTANT = ""  # no column has this name
_NAME = Qt.ItemDataRole.UserRole
_SECTIONS = {
    "Attributes": "What differs between the alternatives, such as time and cost.",
    "Traits": "What describes the person or the trip, such as income or purpose.",
    "Other columns": "Columns that have no role in the Data tab.",
}


class Picker(QDialog):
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
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(520, 560)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.addAction(theme.icon("mdi6.magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self.list = Outline("Variables")
        self.list.setIndentation(12)
        self._items: list[QTreeWidgetItem] = []
        self._fill(words, attributes, constant, set(without))
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.ok = self.buttons.button(kinds.Ok)
        self._hint, self._words = label(hint, "muted", wrap=True), hint
        self.body = column(self, 16, 10)
        for part in (self._hint, self.search, self.list, self.buttons):
            self.body.addWidget(part)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.list.itemDoubleClicked.connect(self.ok.click)
        self.list.itemSelectionChanged.connect(self._selected)
        self.accepted.connect(lambda: chosen(*self._answer()))
        self.ok.setEnabled(False)

    def names(self) -> list[str]:
        return [item.data(0, _NAME) for item in self._items if item.isSelected()]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move through the list while the user is typing."""
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.list, event)
            return True
        return False

    def _answer(self) -> list[Any]:
        return self.names()

    def _selected(self) -> None:
        self.ok.setEnabled(bool(self.names()))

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
        item = QTreeWidgetItem(parent, [text, note])
        item.setData(0, _NAME, name)
        item.setForeground(1, theme.colour("muted"))
        self._items.append(item)

    def _filter(self, text: str) -> None:
        wanted = text.strip().casefold()
        for item in self._items:
            item.setHidden(wanted not in f"{item.text(0)} {item.text(1)}".casefold())
        shown = [item for item in self._items if not item.isHidden()]
        for heading in filter(None, {item.parent() for item in self._items}):
            heading.setHidden(all(item.parent() is not heading for item in shown))
        self._hint.setText(self._words if shown else "No variable matches. Derived columns are made in the Data tab.")
        self.list.clearSelection()
        if shown:
            exact = (item for item in shown if wanted == item.data(0, _NAME).casefold())
            self.list.setCurrentItem(next(exact, shown[0]))


class TermPicker(Picker):
    """`chosen` is called with the names, and whether their sum is to be one term."""

    def __init__(
        self,
        parent: QWidget,
        words: Vocabulary,
        chosen: Callable[[list[str], bool], Any],
        constant: bool,
        used: Iterable[str],
    ) -> None:
        hint = "Pick what should enter the utilities. Hold Ctrl to pick several, or Shift for a run."
        super().__init__(parent, words, "Add term", chosen, hint=hint, constant=constant)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.ok.setText("Add")
        self.as_sum = self.buttons.addButton("Add their sum", QDialogButtonBox.ButtonRole.AcceptRole)
        self.as_sum.setToolTip(tip("One term, with one coefficient, for the total of the picked variables."))
        self.as_sum.setEnabled(False)
        self.select_all = self.buttons.addButton("Select all", QDialogButtonBox.ButtonRole.ResetRole)
        self.select_all.setToolTip(tip("Pick all that the search shows, but for the choice, ids, weight and the like."))
        self.select_all.clicked.connect(self._select_all)
        self._passed_over = {*used, *_bookkeeping(words)}
        self.buttons.clicked.connect(self._note_button)
        self._summed = False

    def _select_all(self) -> None:
        wanted = QItemSelection()
        for item in self._items:
            if not item.isHidden() and item.data(0, _NAME) not in self._passed_over:
                index = self.list.indexFromItem(item)
                wanted.select(index, index.siblingAtColumn(1))
        self.list.selectionModel().select(wanted, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _note_button(self, clicked: QWidget) -> None:
        self._summed = clicked is self.as_sum

    def _answer(self) -> list[Any]:
        return [self.names(), self._summed]

    def _selected(self) -> None:
        super()._selected()
        picked = self.names()
        self.ok.setText(f"Add {len(picked):,}" if len(picked) > 1 else "Add")
        self.as_sum.setEnabled(len(picked) > 1 and CONSTANT not in picked)


def _bookkeeping(words: Vocabulary) -> set[str]:
    """The columns that the set-up already reads in some role."""
    data, texts = words.setup.data, list[str | None]()
    for each in words.setup.alternatives.values():
        texts += [each.available, *each.attributes.values()]
    texts += [data.choice, data.alternative, data.weight, *data.situation, *data.person, *data.cluster]
    read = {name for text in filter(None, texts) for name in (text, *mentioned(text))}
    return read - {*words.setup.attribute_names, *data.traits}


class InteractionPicker(Picker):
    """`chosen` is called with a column, or a condition on one."""

    def __init__(self, parent: QWidget, bench: Bench, chosen: Callable[[Node], Any]) -> None:
        hint = "Multiply the term by a variable, or let it count only when a condition holds."
        super().__init__(parent, bench.words, "Add interaction", chosen, hint=hint)
        self._bench = bench
        self.comparison = QComboBox()
        self.comparison.setAccessibleName("Kind of interaction")
        self.comparison.addItem("Multiply by its value", "")
        for symbol, words in COMPARISONS.items():
            self.comparison.addItem(f"Only when it {words}", symbol)
        self.value = QComboBox(editable=True)
        self.value.setAccessibleName("Value")
        self.value.setMinimumWidth(180)
        self.body.insertLayout(3, row(self.comparison, self.value))
        self.comparison.currentIndexChanged.connect(self._check)
        self.value.currentTextChanged.connect(self._check)
        self._open = True
        self.finished.connect(self._close)
        self._check()

    def _close(self) -> None:
        self._open = False

    def _selected(self) -> None:
        self._check()
        for name in self.names():
            self._bench.look_at_column(name, partial(self._offer, name))

    def _offer(self, name: str, facts: Facts) -> None:
        if self._open and self.names() == [name]:
            self.value.clear()
            self.value.addItems([level_text(level) for level in facts.in_order or facts.knots])
            if facts.coded and not self.comparison.currentData():
                self.comparison.setCurrentIndex(1)

    def _check(self) -> None:
        is_condition = bool(self.comparison.currentData())
        self.value.setEnabled(is_condition)
        self.ok.setEnabled(bool(self.names()) and (not is_condition or bool(self.value.currentText().strip())))

    def _answer(self) -> list[Any]:
        (name,), comparison, text = self.names(), self.comparison.currentData(), self.value.currentText().strip()
        value = as_number(text) if text[-1:].isdigit() else math.nan  # "yes" stays text
        return [condition(name, comparison, value if math.isfinite(value) else text) if comparison else Name(name)]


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
