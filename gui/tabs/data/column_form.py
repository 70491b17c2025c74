"""What the user says about the selected columns."""

from collections.abc import Callable
from functools import reduce

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from core.data.guess.doubts import settled
from core.spec import EVERY_OTHER, Setup
from gui.tabs.data.column_edits import with_member, with_role
from gui.tabs.data.column_list import Entry
from gui.tabs.data.editor import Editor
from gui.tabs.data.menus import NONE, named, tick, typed_value, typed_values, values_text
from gui.views.inputs import Menu
from gui.views.widgets import label, row, tip

_ROLES = named(("trait", "category", "unused"))
_TIPS = {
    "Role": "An attribute describes an alternative, a trait the person or trip, and a category is a trait in codes.",
    "Mark": "Times and costs are checked for their sign, and give values of time.",
    "Label": "What tables and charts call it.",
    "Unit": "Such as min or EUR, for tables and charts.",
    "No answer": "Codes that are read as blanks, such as -99, separated by commas.",
}
_UNITS = {"time": "such as min", "cost": "such as EUR"}
_MOST_OWNERS = 50


class ColumnForm(QWidget):
    """A change applies to every selected column."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._entries: list[Entry] = []
        self.role, self.mark = Menu("Role", characters=8), Menu("Mark", characters=8)
        self.caption, self.unit, self.missing = QLineEdit(), QLineEdit(), QLineEdit()
        self.missing.setPlaceholderText("no codes")
        self.less = tick("Less is better", tooltip="People prefer less of it, so its coefficient should be negative.")
        self.coded = tick("Categories", tooltip="Its values are codes, so each gets its own coefficient.")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(8)
        fields = self.role, self.mark, self.caption, self.unit, self.missing
        for at, (name, field) in enumerate(zip(_TIPS, fields, strict=True)):
            grid.addWidget(label(name, tooltip=_TIPS[name]), at // 2, at % 2 * 2)
            field.setAccessibleName(name)
            field.setToolTip(tip(_TIPS[name]))
            grid.addWidget(field, at // 2, at % 2 * 2 + 1)
        grid.addLayout(row(self.less, self.coded, None, spacing=20), 3, 1, 1, 3)
        grid.setColumnStretch(1, 1)
        grid.setColumnStretch(3, 1)
        self.role.picked.connect(self._set_role)
        self.mark.picked.connect(self._set_mark)
        self.less.clicked.connect(self._set_less)
        self.coded.clicked.connect(self._set_coded)
        for line, save in (
            (self.caption, self._set_label),
            (self.unit, self._set_unit),
            (self.missing, self._set_missing),
        ):
            line.editingFinished.connect(lambda line=line, save=save: self._commit(line, save))

    def show_entries(self, entries: list[Entry]) -> None:
        self._entries = entries
        self.setEnabled(bool(entries))
        if not entries:
            return
        setup, first = self._editor.setup, entries[0]
        note, data = setup.note(first.name), setup.data
        owners = [name for name, each in setup.alternatives.items() if first.name in each.attributes.values()]
        roles: dict[object, str] = {"attribute": "attribute"}
        if not data.is_long and EVERY_OTHER not in setup.alternatives:
            roles = {(name,): f"attribute of {name}" for name in [*list(setup.alternatives)[:_MOST_OWNERS], *owners]}
        owned = (owners[0],) if first.role == "attribute" and len(owners) == 1 and "attribute" not in roles else None
        self.role.offer({**roles, **_ROLES}, owned or first.role)
        self.role.setEnabled(all(each.role in ("attribute", *_ROLES) for each in entries))
        self.mark.offer({"": NONE, "time": "a time", "cost": "a cost"}, setup.note(first.subject).kind or "")
        self.less.setChecked(first.subject in data.less_is_better)
        self.coded.setChecked(not {first.name, first.subject}.isdisjoint(data.categorical))
        self.coded.setEnabled(first.role == "attribute")
        self.caption.setEnabled(len(entries) == 1)
        self.missing.setEnabled(all(each.name in self._editor.study.survey.columns for each in entries))
        self.caption.setPlaceholderText(first.name)
        self.unit.setPlaceholderText(_UNITS.get(setup.note(first.subject).kind or "", ""))
        texts = (note.label, note.unit or setup.note(first.subject).unit, values_text(note.missing or ()))
        for line, text in zip((self.caption, self.unit, self.missing), texts, strict=True):
            if not line.isModified():
                line.setText(text)

    def _each(self, what: str, edit: Callable[[Setup, Entry], Setup]) -> None:
        entries = self._entries
        subject = entries[0].name if len(entries) == 1 else "the columns"
        self._editor.change(f"set the {what} of {subject}", lambda setup: reduce(edit, entries, setup))

    def _commit(self, line: QLineEdit, save: Callable[[str], None]) -> None:
        if line.isModified() and self._entries:
            line.setModified(False)
            save(line.text().strip())

    def _set_role(self, role: str | tuple[str]) -> None:
        owners = role if isinstance(role, tuple) else list(self._editor.setup.alternatives)
        name = "attribute" if isinstance(role, tuple) else role
        self._each("role", lambda setup, it: setup if it.role == role else with_role(setup, it.name, name, owners))

    def _set_mark(self, kind: str) -> None:
        def edit(setup: Setup, entry: Entry) -> Setup:
            setup = setup.with_note(entry.subject, kind=kind or None)
            return with_member(setup, "less_is_better", entry.subject, bool(kind))

        self._each("mark", edit)

    def _set_less(self, on: bool) -> None:
        self._each("mark", lambda setup, it: with_member(setup, "less_is_better", it.subject, on))

    def _set_coded(self, on: bool) -> None:
        def edit(setup: Setup, entry: Entry) -> Setup:
            return with_member(with_member(setup, "categorical", entry.name, False), "categorical", entry.subject, on)

        self._each("role", edit)

    def _set_label(self, text: str) -> None:
        self._each("label", lambda setup, it: setup.with_note(it.name, label=text))

    def _set_unit(self, text: str) -> None:
        """An attribute has one unit, in all its columns."""

        def edit(setup: Setup, entry: Entry) -> Setup:
            columns = [each.attributes.get(entry.subject) for each in setup.alternatives.values()]
            names = {entry.name, entry.subject, *(name for name in self._editor.columns if name in columns)}
            return reduce(lambda each, name: each.with_note(name, unit=text), sorted(names), setup)

        self._each("unit", edit)

    def _set_missing(self, text: str) -> None:
        codes = tuple(map(typed_value, typed_values(text)))
        self._each(
            "no-answer codes", lambda setup, it: settled(setup.with_note(it.name, missing=codes), "missing", it.name)
        )
