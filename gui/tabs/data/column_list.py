"""The list of columns with the part that each plays."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt

from core.data.guess.facts import columns_in
from core.data.guess.roles import attributes_by_column, duties
from core.study.study import Study
from gui import theme
from gui.tabs.data.column_edits import readers
from gui.views.sheet import Index, Role
from gui.views.widgets import tip

HEADINGS = ("Column", "Role", "Label", "Unit", "Mark")
_INKS = {"unused": "muted", "trait": "text", "category": "text", "attribute": "success"}


@dataclass(frozen=True)
class Entry:
    name: str
    role: str  # attribute, trait, category, unused, or its duty in the structure
    subject: str  # what carries its mark: its attribute, or else itself
    icon: str
    texts: tuple[str, ...]


def entries(study: Study) -> list[Entry]:
    survey, setup, data = study.survey, study.setup, study.setup.data
    known = set(survey.columns)
    serving, attributes = duties(known, setup), attributes_by_column(known, setup)
    modelled = {name for _, texts in readers(study) for text in texts for name in columns_in(text, known)}
    traits, coded = set(data.traits), set(data.categorical)
    found = []
    for name in dict.fromkeys([*survey.columns, *setup.variables]):
        subject, is_text = attributes.get(name, name), name in known and survey.is_text(name)
        personal = "category" if name in coded else "trait" if name in traits else "unused"
        role = serving.get(name) or ("attribute" if name in attributes else personal)
        words = "in a formula" if role == "unused" and name in modelled else role
        words += f": {subject}" * (role == "attribute" and subject != name)
        icon = "function-variant" if name in setup.variables else "format-text" if is_text else "numeric"
        note, marked = setup.note(name), setup.note(subject)
        found.append(
            Entry(name, role, subject, icon, (name, words, note.label, note.unit or marked.unit, marked.kind or ""))
        )
    return found


class ColumnList(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []

    def show_entries(self, shown: list[Entry]) -> None:
        """The selection survives where the same columns are listed."""
        if shown and [each.name for each in shown] == [each.name for each in self.entries]:
            self.entries = shown
            self.dataChanged.emit(self.index(0, 0), self.index(len(shown) - 1, len(HEADINGS) - 1))
        else:
            self.beginResetModel()
            self.entries = shown
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.entries)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return HEADINGS[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        text = entry.texts[index.column()]
        if role == Role.DisplayRole:
            return text
        if role == Role.ToolTipRole:
            return tip(text)
        if role == Role.DecorationRole and index.column() == 0:
            return theme.icon(f"mdi6.{entry.icon}")
        if role == Role.ForegroundRole and index.column() == 1:
            return theme.colour(_INKS.get(entry.role, "accent"))
        return None
