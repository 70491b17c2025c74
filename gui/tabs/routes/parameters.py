"""A route model's parameters, each with its optional start, bounds and fixed value."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QSizePolicy

from core.results import InputError
from core.spec import Model
from gui.document import Document
from gui.tabs.specification.fields import Entry, number
from gui.views.widgets import Card, clear, label

_SETTINGS = {
    "fixed": ("Fixed at", "A value that it keeps, in place of being estimated."),
    "start": ("Start", "Where the search begins. Whichway finds a start by itself."),
    "lower": ("At least", "The lowest value that it may take."),
    "upper": ("At most", "The highest value that it may take."),
}


class ParameterCard(Card):
    def __init__(self, document: Document) -> None:
        super().__init__("Parameters", "The numbers that are estimated. All these settings may stay empty.")
        self._document = document
        self._names: list[str] = []
        self.entries: dict[tuple[str, str], Entry] = {}
        self._grid, self.mistake = QGridLayout(), label("", "error", wrap=True)
        self._grid.setColumnStretch(0, 1)
        self.body.addLayout(self._grid)
        self.body.addWidget(self.mistake)

    def show_model(self, model: Model) -> None:
        if self._names != list(model.parameters):
            self._lay_out(list(model.parameters))
        for (name, setting), entry in self.entries.items():
            if not entry.isModified():
                entry.show_number(getattr(model.parameters[name], setting))
        self.mistake.hide()
        self.setVisible(bool(self._names))

    def _lay_out(self, names: list[str]) -> None:
        self._names, self.entries = names, {}
        clear(self._grid)
        for at, (title, meaning) in enumerate(_SETTINGS.values(), 1):
            self._grid.addWidget(label(title, "muted", tooltip=meaning), 0, at)
        for line, name in enumerate(names, 1):
            text = label(name, tooltip=name)
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._grid.addWidget(text, line, 0)
            for at, (setting, (title, _)) in enumerate(_SETTINGS.items(), 1):
                entry = self.entries[name, setting] = Entry(partial(self._set, name, setting))
                entry.setAccessibleName(f"{name}: {title}")
                entry.setFixedWidth(84)
                self._grid.addWidget(entry, line, at)

    def _set(self, name: str, setting: str, text: str) -> None:
        try:
            if name in self._document.model.parameters:
                changed = self._document.model.with_parameter(name, **{setting: number(text)})
                self._document.edit_model(f"change {name}", changed)
            self.mistake.hide()
        except InputError as error:
            self.mistake.setText(str(error))
            self.mistake.show()
