"""One item's title, note and captions, and which of its tables and charts are in."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSizePolicy

from core.results import Chart, Dots, Rug, Strands, Table
from core.results.words import count
from core.study.report import Item
from gui.views.widgets import Card, Page, clear, column, label, tip


class _Note(QPlainTextEdit):
    finished = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()


class Editor(Card):
    edited = Signal(str, object)  # what was done, and the item as it is now

    def __init__(self) -> None:
        super().__init__("Wording")
        self.item = Item()
        self.heading, self.note = QLineEdit(), _Note()
        self.heading.setAccessibleName("Heading")
        self.heading.editingFinished.connect(self._retitle)
        self.note.setAccessibleName("Your note")
        self.note.setPlaceholderText("Your own words. They stand under the heading.")
        self.note.setTabChangesFocus(True)
        self.note.setMinimumHeight(70)
        self.note.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.note.finished.connect(lambda: self._change("edit a note", note=self.note.toPlainText().strip()))
        self.ticks: dict[str, QCheckBox] = {}
        self.captions: dict[str, QLineEdit] = {}
        page, self._parts = Page(0), column(spacing=4)
        self._about = label("Tables and charts", "muted", tooltip="Untick one to leave it out, or type its caption.")
        for widget in (label("Heading", "muted"), self.heading, label("Your note", "muted")):
            page.body.addWidget(widget)
        page.body.setSpacing(8)
        page.body.addWidget(self.note, 1)
        page.body.addWidget(self._about)
        page.body.addLayout(self._parts)
        page.body.addStretch(1)
        page.body.setContentsMargins(0, 0, 10, 0)  # so that the scroll bar stands clear of the fields
        self.body.setContentsMargins(16, 12, 6, 14)
        self.body.addWidget(page)

    def show_item(self, item: Item) -> None:
        """What is being typed stays, if the item has not changed there."""
        before, self.item = self.item, item
        if item.heading != before.heading or not self.heading.isModified():
            self.heading.setText(item.heading)
            self.heading.setCursorPosition(0)
        if (item.note != before.note or item.source != before.source) and item.note != self.note.toPlainText().strip():
            self.note.setPlainText(item.note)
        self.heading.setPlaceholderText(item.finding.title if item.finding else "With a heading, it opens a section")
        if item.finding is not before.finding:
            self._build(item)
        for key, field in self.captions.items():
            self.ticks[key].setChecked(key not in item.omitted)
            field.setEnabled(key not in item.omitted)
            if not field.isModified() or item.captions.get(key) != before.captions.get(key):
                field.setText(item.captions.get(key) or item.parts[key].title)
                field.setCursorPosition(0)

    def _build(self, item: Item) -> None:
        self.ticks, self.captions = {}, {}
        clear(self._parts)
        for key, part in item.parts.items():
            tick = self.ticks[key] = QCheckBox(_described(part))
            tick.setAccessibleName(f"Include {part.title}")
            tick.clicked.connect(partial(self._include, key))
            field = self.captions[key] = QLineEdit(placeholderText=part.title)
            field.setToolTip(tip(part.title))
            field.setAccessibleName(f"Caption of {part.title}")
            field.editingFinished.connect(partial(self._caption, key))
            self._parts.addWidget(tick)
            self._parts.addWidget(field)
            self._parts.addSpacing(4)
        self._about.setVisible(bool(self.ticks))

    def _include(self, key: str) -> None:
        omitted = tuple(each for each, tick in self.ticks.items() if not tick.isChecked())
        self._change(f"{'leave out' if key in omitted else 'include'} {self.item.parts[key].title}", omitted=omitted)

    def _retitle(self) -> None:
        self._change("edit a heading", title=_own_words(self.heading))

    def _caption(self, key: str) -> None:
        if key in self.captions:
            captions = self.item.captions | {key: _own_words(self.captions[key])}
            self._change("edit a caption", captions={each: text for each, text in captions.items() if text})

    def _change(self, action: str, **changes: object) -> None:
        if any(getattr(self.item, name) != value for name, value in changes.items()):
            self.edited.emit(action, replace(self.item, **changes))  # type: ignore[arg-type]


def _own_words(field: QLineEdit) -> str:
    """None if they are the finding's, which an update may change."""
    field.setModified(False)
    return "" if (text := field.text().strip()) == field.placeholderText() else text


def _described(part: Table | Chart) -> str:
    if isinstance(part, Table):
        return f"Table of {count(len(part.rows), 'row')}"
    return "Chart" + " of individual records" * any(isinstance(mark, Dots | Strands | Rug) for mark in part.marks)
