"""A form for an analysis's options, built from their declared types."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from core.spec.base import Frozen
from gui.views.flow import Flow
from gui.views.inputs import Menu, NumberBox, tick
from gui.views.option_lists import ListOption, Shares, Ticks
from gui.views.widgets import clear, label, row, tip

Menus = Mapping[str, Mapping[str, str]]  # by option: {value: label}, the default first
_LARGEST = 1e9


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.settings: dict[str, Any] = {}  # those that the user has set
        self.fields: dict[str, QWidget] = {}
        self.menus: Menus = {}
        self._flow = Flow(spacing=20)
        self.setLayout(self._flow)

    def show_options(self, options: type[Frozen], menus: Menus, settings: Mapping[str, Any]) -> None:
        clear(self._flow)
        self.fields, self.menus = {}, menus
        self.settings = {name: value for name, value in settings.items() if _offered(value, menus.get(name))}
        for name, schema in options.model_json_schema()["properties"].items():
            field = self.fields[name] = self._field(name, schema, menus.get(name))
            field.setAccessibleName(schema["title"])
            cell = QWidget(toolTip=tip(schema.get("description", "")))
            names = [] if isinstance(field, QCheckBox) else [label(schema["title"], "muted")]
            cell.setLayout(row(*names, field))
            self._flow.addWidget(cell)

    def link(self, menus: Menus) -> None:
        """New entries for the lists that follow from other options."""
        for name, menu in menus.items():
            if not _offered(self.settings.get(name, ()), menu):
                del self.settings[name]
            if isinstance(field := self.fields[name], ListOption):
                field.show_entries(menu, self.settings.get(name))

    def value(self, name: str) -> Any:
        """What the user has set, or else what a menu shows."""
        shown = next(iter(self.menus.get(name, ())), None) if isinstance(self.fields[name], Menu) else None
        return self.settings.get(name, shown)

    def _set(self, name: str, value: object) -> None:
        """None goes back to the default."""
        self.settings.pop(name, None)
        for other, field in self.fields.items():
            if name in self.menus and isinstance(field, Shares):  # they were shares of other groups
                self.settings.pop(other, None)
        if value is not None:
            self.settings[name] = value
        self.changed.emit()

    def _field(self, name: str, schema: dict[str, Any], menu: Mapping[str, str] | None) -> QWidget:
        schema = {**schema.get("anyOf", [{}])[0], **schema}  # the type of an optional value
        default: Any = schema.get("default")
        value = self.settings.get(name, default)
        if schema.get("type") in ("array", "object"):
            kind = Ticks if schema["type"] == "array" else Shares
            several = kind(schema["title"], schema.get("description", ""), menu or {}, value)
            several.edited.connect(lambda value: self._set(name, value))
            return several
        if menu is None and "enum" in schema:
            values = dict.fromkeys([default, *schema["enum"]])
            menu = {each: str(each or "automatic").replace("_", " ").capitalize() for each in values}
        if menu is not None:
            return self._menu(name, menu, value)
        if schema["type"] == "boolean":
            box = tick(schema["title"], bool(value))
            box.setMinimumHeight(28)
            box.toggled.connect(lambda checked: self._set(name, checked))
            return box
        if schema["type"] in ("integer", "number") and default is not None:
            return self._number(name, schema, value)
        line = QLineEdit("" if value is None else str(value), placeholderText="Automatic")
        line.editingFinished.connect(lambda: self._set(name, line.text().strip() or None))
        return line

    def _menu(self, name: str, menu: Mapping[str, str], value: object) -> QComboBox:
        box, values = Menu(), list(menu)
        box.setMinimumWidth(110)
        box.setMaximumWidth(340)
        box.addItems(list(menu.values()))
        box.setCurrentIndex(values.index(value) if value in values else 0)
        box.currentIndexChanged.connect(lambda at: self._set(name, values[at] if at else None))
        return box

    def _number(self, name: str, schema: dict[str, Any], value: float) -> QDoubleSpinBox:
        whole = schema["type"] == "integer"
        scale = 100 if schema.get("percent") else 1  # a fraction, shown in per cent
        box = NumberBox(schema["title"], decimals=0 if whole or scale > 1 else 3)
        box.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        least = 10 ** -box.decimals()
        box.setMinimum(scale * schema.get("minimum", schema.get("exclusiveMinimum", -_LARGEST) + least))
        box.setMaximum(scale * schema.get("maximum", schema.get("exclusiveMaximum", _LARGEST) - least))
        if schema["default"] == box.minimum() == 0:
            box.setSpecialValueText(schema.get("zero", "Automatic"))
        box.setValue(scale * value)
        box.valueChanged.connect(lambda number: self._set(name, round(number) if whole else number / scale))
        return box


def _offered(value: Any, menu: Mapping[str, str] | None) -> bool:
    return menu is None or set(value if isinstance(value, list | tuple | dict) else [value]) <= set(menu)
