"""Drop-down menus for columns and for their values."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget

from core.formula import identity, spelled
from core.formula.values import as_number
from gui.tabs.data.recipes import Value
from gui.views.inputs import Menu, tick
from gui.views.widgets import Card, Page, clear, icon_button, label, row

NONE = "none"


def named(columns: Iterable[str], none: str = "") -> dict[object, str]:
    return {name: name or none for name in [*[""] * bool(none), *columns]}


class CellMenu(Menu):
    """It stands in a cell for as long as its list is open."""

    folded = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name, characters=8)
        self.view().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:  # Esc does not go through `hidePopup`
            self.folded.emit()
        return False


class ColumnsMenu(QWidget):
    """One column, or several that identify something together."""

    picked = Signal(object)
    _MOST = 3

    def __init__(self, name: str, tooltip: str) -> None:
        super().__init__()
        self._name, self._tooltip = name, tooltip
        self.menus: list[Menu] = []
        self._columns: Sequence[str] = ()
        self._menus = row(spacing=4)
        self.more = icon_button(
            "mdi6.plus", f"Add a column that identifies the {name.lower()} with this one.", self._add
        )
        self.setLayout(row(self._menus, self.more, spacing=4))

    def offer(self, columns: Sequence[str], current: Sequence[str]) -> None:
        self._columns = columns
        shown = list(current) or [""]
        if len(shown) != len(self.menus):
            clear(self._menus)
            self.menus = [Menu(self._name, self._tooltip, 4) for _ in shown]
            for menu in self.menus:
                menu.picked.connect(self._announce)
                self._menus.addWidget(menu)
        for menu, name in zip(self.menus, shown, strict=True):
            menu.offer(named(columns, NONE), name)
        self.more.setEnabled(all(shown) and len(shown) < self._MOST)

    def _add(self) -> None:
        self.offer(self._columns, [*(str(menu.value) for menu in self.menus), ""])
        self.menus[-1].setFocus()

    def _announce(self) -> None:
        self.picked.emit(tuple(dict.fromkeys(menu.value for menu in self.menus if menu.value)))


def typed_value(text: str) -> Value:
    """The number that the text spells, or else the text."""
    return number if math.isfinite(number := as_number(text)) else text


def typed_values(text: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([text], skipinitialspace=True), []) if cell.strip()]


def values_text(values: Iterable[Value]) -> str:
    def cell(value: Value) -> str:
        csv.writer(out := io.StringIO(), lineterminator="").writerow([spelled(value)])
        return out.getvalue()

    return ", ".join(map(cell, values))


class _Popup(Card):
    """A QMenu would keep Tab and the arrow keys from the boxes in it."""

    def __init__(self, under: QWidget, content: QWidget) -> None:
        super().__init__()
        self.setParent(under, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.body.setContentsMargins(2, 2, 2, 2)
        self.body.addWidget(content)
        corner, size = under.mapToGlobal(under.rect().bottomLeft()), self.sizeHint()
        screen = under.screen().availableGeometry()
        self.move(min(corner.x(), screen.right() - size.width()), min(corner.y(), screen.bottom() - size.height()))
        self.show()
        self.focusNextChild()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.close()


class ValuesMenu(QComboBox):
    """Values to type, separated by commas, or to tick in a list."""

    def __init__(self) -> None:
        super().__init__(editable=True)
        self.setAccessibleName("Values")
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setMinimumWidth(150)
        self.options: dict[Value, str] | None = None  # while they are being read
        self.popup: QWidget | None = None

    def showPopup(self) -> None:
        page, ticked = Page(margin=6), {identity(text) for text in typed_values(self.currentText())}
        page.body.setSpacing(6)
        for value, text in (self.options or {}).items():
            box = tick(text, identity(value) in ticked)
            box.toggled.connect(partial(self._tick, value))
            page.body.addWidget(box)
        if not self.options:
            why = "Its values are not listed yet." if self.options is None else "Too many values to list."
            page.body.addWidget(label(f"{why} Type one.", "muted"))
        size = page.body.sizeHint()
        page.setFixedSize(min(max(size.width() + 16, self.width()), 480), min(size.height() + 2, 320))
        self.popup = _Popup(self, page)

    def _tick(self, value: Value, on: bool) -> None:
        others: list[Value] = [text for text in typed_values(self.currentText()) if identity(text) != identity(value)]
        self.setEditText(values_text([*others, *[value] * on]))
