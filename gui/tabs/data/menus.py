"""Drop-down menus for columns and for their values."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QMenu, QWidget, QWidgetAction

from core.formula import identity, spelled
from gui.tabs.data.recipes import Value
from gui.views.inputs import Menu
from gui.views.widgets import Page, clear, icon_button, label, literal, row, tip

NONE = "none"


def tick(text: str, checked: bool = False, tooltip: str = "") -> QCheckBox:
    box = QCheckBox(literal(text))
    box.setChecked(checked)
    box.setToolTip(tip(tooltip))
    return box


def named(columns: Iterable[str], none: str = "") -> dict[object, str]:
    return {name: name or none for name in [*[""] * bool(none), *columns]}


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
    try:
        return number if math.isfinite(number := float(text)) else text
    except ValueError:
        return text


def typed_values(text: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([text], skipinitialspace=True), []) if cell.strip()]


def values_text(values: Iterable[Value]) -> str:
    def cell(value: Value) -> str:
        csv.writer(out := io.StringIO(), lineterminator="").writerow([spelled(value)])
        return out.getvalue()

    return ", ".join(map(cell, values))


class ValuesMenu(QComboBox):
    """Values to type, separated by commas, or to tick in a list."""

    def __init__(self) -> None:
        super().__init__(editable=True)
        self.setAccessibleName("Values")
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setMinimumWidth(150)
        self.options: dict[Value, str] = {}
        self.popup: QMenu | None = None

    def showPopup(self) -> None:
        page, ticked = Page(margin=6), {identity(text) for text in typed_values(self.currentText())}
        page.body.setSpacing(6)
        for value, text in self.options.items():
            box = tick(text, identity(value) in ticked)
            box.toggled.connect(partial(self._tick, value))
            page.body.addWidget(box)
        if not self.options:
            page.body.addWidget(label("Too many values to list. Type one.", "muted"))
        size = page.body.sizeHint()
        page.setFixedSize(min(max(size.width() + 16, self.width()), 480), min(size.height() + 2, 320))
        self.popup = QMenu(self)
        self.popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action = QWidgetAction(self.popup)
        action.setDefaultWidget(page)
        self.popup.addAction(action)
        self.popup.popup(self.mapToGlobal(self.rect().bottomLeft()))
        page.setFocus()

    def _tick(self, value: Value, on: bool) -> None:
        others: list[Value] = [text for text in typed_values(self.currentText()) if identity(text) != identity(value)]
        self.setEditText(values_text([*others, *[value] * on]))
