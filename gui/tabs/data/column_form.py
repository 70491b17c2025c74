"""What the user says about the selected columns."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from core.data.guess.doubts import settled
from core.spec import EVERY_OTHER, Setup
from gui.tabs.data.column_edits import with_members, with_role
from gui.tabs.data.column_list import Entry
from gui.tabs.data.editor import Editor
from gui.tabs.data.menus import NONE, named, typed_value, typed_values, values_text
from gui.views.inputs import Menu, tick
from gui.views.widgets import label, row, tip

T = TypeVar("T")

_ROLES = named(("trait", "category", "unused"))
_TIPS = {
    "Role": "An attribute describes an alternative, a trait the person or trip, and a category is a trait in codes.",
    "Mark": "Times and costs are checked for their sign, and give values of time.",
    "Label": "What tables and charts call it.",
    "Unit": "Such as min or EUR, for tables and charts.",
    "No answer": "Codes that are read as blanks, such as -99, separated by commas.",
}
_UNITS = {"time": "such as min", "cost": "such as EUR"}
_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked, None: Qt.CheckState.PartiallyChecked}
_DIFFER = "they differ"
_MOST_OWNERS = 50


class ColumnForm(QWidget):
    """A change applies to every selected column."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._entries: list[Entry] = []
        self.role, self.mark = Menu("Role", characters=8), Menu("Mark", characters=8)
        self.caption, self.unit, self.missing = QLineEdit(), QLineEdit(), QLineEdit()
        for menu in (self.role, self.mark):
            menu.setPlaceholderText(_DIFFER)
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
        """A field shows what the columns have in common, or says that they differ."""
        are_same = [each.name for each in entries] == self._names
        self._entries, setup = entries, self._editor.setup
        if not entries:
            return
        kind = _shared(setup.note(each.subject).kind or "" for each in entries)
        roles: dict[object, str] = {"attribute": "attribute"}
        role: object = _shared(each.role for each in entries)
        if not setup.data.is_long and EVERY_OTHER not in setup.alternatives:
            owner = _shared(_owner(setup, each) for each in entries) if role == "attribute" else None
            names = [*list(setup.alternatives)[:_MOST_OWNERS], *filter(None, [owner])]
            roles, role = {(name,): f"attribute of {name}" for name in names}, (owner,) if owner else role
        self.role.offer({**roles, **_ROLES}, role)
        self.role.setEnabled(all(each.role in ("attribute", *_ROLES) for each in entries))
        self.mark.offer({"": NONE, "time": "a time", "cost": "a cost"}, kind)
        _show_tick(self.less, (each.subject in setup.data.less_is_better for each in entries))
        _show_tick(self.coded, (not {each.name, each.subject}.isdisjoint(setup.data.categorical) for each in entries))
        self.coded.setEnabled(all(each.role == "attribute" for each in entries))
        self.caption.setEnabled(len(entries) == 1)
        self.missing.setEnabled({each.name for each in entries} <= set(self._editor.study.survey.columns))
        notes = [(setup.note(each.name), setup.note(each.subject)) for each in entries]
        for line, text, hint in (
            (self.caption, _shared(own.label for own, _ in notes), entries[0].name * (len(entries) == 1)),
            (self.unit, _shared(own.unit or subject.unit for own, subject in notes), _UNITS.get(kind or "", "")),
            (self.missing, _shared(values_text(own.missing or ()) for own, _ in notes), "no codes"),
        ):
            line.setPlaceholderText(_DIFFER if text is None else hint)
            if not (are_same and line.isModified()):
                line.setText(text or "")

    @property
    def _names(self) -> list[str]:
        return [each.name for each in self._entries]

    @property
    def _subjects(self) -> list[str]:
        return [each.subject for each in self._entries]

    def _change(self, what: str, edit: Callable[[Setup], Setup]) -> None:
        subject = self._names[0] if len(self._entries) == 1 else "the columns"
        self._editor.change(f"set the {what} of {subject}", edit)

    def _commit(self, line: QLineEdit, save: Callable[[str], None]) -> None:
        if line.isModified() and self._entries:
            line.setModified(False)
            save(line.text().strip())

    def _set_role(self, role: str | tuple[str]) -> None:
        now = self._editor.setup
        name, owners = ("attribute", role) if isinstance(role, tuple) else (role, list(now.alternatives))
        lacking = [each.name for each in self._entries if role not in (each.role, (_owner(now, each),))]
        self._change("role", lambda setup: with_role(setup, lacking, name, owners))

    def _set_mark(self, kind: str) -> None:
        def edit(setup: Setup) -> Setup:
            setup = setup.with_note(*self._subjects, kind=kind or None)
            return with_members(setup, "less_is_better", self._subjects, bool(kind))

        self._change("mark", edit)

    def _set_less(self, on: bool) -> None:
        self._change("mark", lambda setup: with_members(setup, "less_is_better", self._subjects, on))

    def _set_coded(self, on: bool) -> None:
        def edit(setup: Setup) -> Setup:
            setup = with_members(setup, "categorical", self._names, False)
            return with_members(setup, "categorical", self._subjects, on)

        self._change("role", edit)

    def _set_label(self, text: str) -> None:
        self._change("label", lambda setup: setup.with_note(*self._names, label=text))

    def _set_unit(self, text: str) -> None:
        """An attribute has one unit, in all its columns."""
        subjects, alternatives = set(self._subjects), self._editor.setup.alternatives.values()
        sources = {source for each in alternatives for key, source in each.attributes.items() if key in subjects}
        names = sorted({*self._names, *subjects, *sources.intersection(self._editor.columns)})
        self._change("unit", lambda setup: setup.with_note(*names, unit=text))

    def _set_missing(self, text: str) -> None:
        codes, names = tuple(map(typed_value, typed_values(text))), self._names
        self._change(
            "no-answer codes", lambda setup: settled(setup.with_note(*names, missing=codes), "missing", *names)
        )


def _shared(values: Iterable[T]) -> T | None:
    """None if they differ."""
    first, *others = set(values)
    return None if others else first


def _owner(setup: Setup, entry: Entry) -> str:
    """The alternative that has this column as an attribute, if only one does."""
    owners = [name for name, each in setup.alternatives.items() if entry.name in each.attributes.values()]
    return owners[0] if len(owners) == 1 else ""


def _show_tick(box: QCheckBox, ticks: Iterable[bool]) -> None:
    box.setTristate(False)  # so that a click never gives the half tick
    box.setCheckState(_TICKS[_shared(ticks)])
