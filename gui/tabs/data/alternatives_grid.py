"""The grid of alternatives: a column for each, and a row for its name, code, availability and each attribute.

Those that do not fit side by side go on below, in bands of the same rows.
"""

from math import ceil
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from core.data.profile import Share
from core.formula import spelled
from core.spec import EVERY_OTHER, Setup
from gui import theme
from gui.tabs.data.alternative_edits import code_of
from gui.tabs.data.recipes import in_words
from gui.views.sheet import Index, Role
from gui.views.widgets import tip

NAME, CODE, AVAILABLE, CHOSEN, FIRST_ATTRIBUTE = range(5)
ABSENT = "–"
_HEADINGS = (
    ("Alternative", "Its name in models, tables and charts."),
    ("Code", "The value that stands for it in the file."),
    ("Available", "Where it could be chosen. Elsewhere its cells are never read."),
    ("Chosen", "How often it is chosen, of the choices in which it is available."),
)


class Grid(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.setup = Setup()
        self.names: list[str] = []
        self.attributes: list[str] = []
        self._shares: dict[str, Share] = {}
        self._most_across = 1

    def show_setup(self, setup: Setup, attributes: list[str]) -> None:
        reshaped = (len(setup.alternatives), len(attributes)) != (len(self.names), len(self.attributes))
        if reshaped:
            self.beginResetModel()
        self.setup, self.names, self.attributes = setup, list(setup.alternatives), attributes
        if reshaped:
            self.endResetModel()
        self._redraw()

    def is_reshaped_by(self, most_across: int) -> bool:
        return self._bands(most_across) != self._bands(self._most_across)

    def fit(self, most_across: int) -> None:
        reshaped = self.is_reshaped_by(most_across)
        if reshaped:
            self.beginResetModel()
        self._most_across = most_across
        if reshaped:
            self.endResetModel()

    def show_shares(self, shares: tuple[Share, ...]) -> None:
        self._shares = {each.alternative: each for each in shares}
        self._redraw()

    def _redraw(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def _bands(self, most_across: int) -> int:
        return max(ceil(len(self.names) / most_across), 1)

    @property
    def _across(self) -> int:
        return ceil(len(self.names) / self._bands(self._most_across))

    @property
    def _depth(self) -> int:
        return FIRST_ATTRIBUTE + len(self.attributes)

    def rowCount(self, parent: Index | None = None) -> int:
        return self._depth * self._bands(self._most_across)

    def columnCount(self, parent: Index | None = None) -> int:
        return 1 + self._across

    def field(self, index: Index) -> int:
        """Its row within its band."""
        return index.row() % self._depth if index.isValid() else NAME

    def alternative(self, index: Index) -> str | None:
        at = index.row() // self._depth * self._across + index.column() - 1
        return self.names[at] if index.column() > 0 and at < len(self.names) else None

    def cell(self, alternative: str, field: int) -> QModelIndex:
        band, at = divmod(self.names.index(alternative), self._across)
        return self.index(band * self._depth + field, at + 1)

    @property
    def always(self) -> str:
        return "if it has a row" if self.setup.data.is_long else "always"

    def attribute(self, index: Index) -> str | None:
        at = self.field(index) - FIRST_ATTRIBUTE
        return self.attributes[at] if at >= 0 else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        name, at = self.alternative(index), self.field(index)
        if name is None and index.column():  # after the last alternative
            return Qt.ItemFlag.NoItemFlags
        fixed = at == CHOSEN or (name == EVERY_OTHER and at in (NAME, CODE))
        editable = self.attribute(index) is not None or (name is not None and not fixed)
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name, at = self.alternative(index), self.field(index)
        if name is None and index.column():
            return theme.colour("stripe") if role == Role.BackgroundRole and at == NAME else None
        if role in (Role.DisplayRole, Role.EditRole):
            return self._text(index)
        if role == Role.ToolTipRole:
            return tip(_HEADINGS[at][1] if name is None and at < FIRST_ATTRIBUTE else self._text(index))
        if role == Role.FontRole and (at == NAME or (name is None and at >= FIRST_ATTRIBUTE)):
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            return font
        if role == Role.ForegroundRole and at != NAME:
            plain = not self.flags(index) & Qt.ItemFlag.ItemIsEditable or self._text(index) in (self.always, ABSENT)
            return theme.colour("muted") if plain else None
        if role == Role.BackgroundRole and (at == NAME or name is None):
            return theme.colour("stripe")
        if role == Role.DecorationRole and at == NAME and name in self._shares:
            return QColor(theme.colours().of_series(self._shares[name].position))
        return None

    def _text(self, index: Index) -> str:
        name, attribute, at = self.alternative(index), self.attribute(index), self.field(index)
        if name is None:
            return attribute or _HEADINGS[at][0]
        each = self.setup.alternatives[name]
        if attribute:
            return each.attributes.get(attribute, ABSENT)
        if at == AVAILABLE:
            return in_words(each.available) if each.available else self.always
        if name == EVERY_OTHER:
            others = len(self._shares.keys() - set(self.names))
            texts = {NAME: "every other" if self.names[1:] else "all", CODE: f"{others:,} codes" * bool(others)}
            return texts.get(at, "")
        if at == CHOSEN:
            share = self._shares.get(name)
            return f"{share.chosen:,} of {share.available:,}" if share else ""
        return name if at == NAME else spelled(code_of(self.setup, name))
