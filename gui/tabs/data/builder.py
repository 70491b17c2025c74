"""Builds a formula from menus, one piece to a line."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from core.data.guess.facts import Facts
from core.formula import spelled
from core.results.words import count
from gui.tabs.data.editor import Editor
from gui.tabs.data.menus import ValuesMenu, named, typed_value, typed_values, values_text
from gui.tabs.data.recipes import FORMS, JOINS, LISTING, ORDERING, TESTS, Piece, Value
from gui.views.inputs import Menu
from gui.views.widgets import button, clear, column, discard, icon_button, row

_A_NUMBER = 0  # in the menu of columns, whose other values are names
_MOST_LISTED = 100


class Line(QWidget):
    changed = Signal()

    def __init__(self, editor: Editor, piece: Piece, is_test: bool, remove: Callable[["Line"], None]) -> None:
        super().__init__()
        self._editor, self._is_text = editor, False
        is_number = not isinstance(piece.source, str)
        self.join = Menu("Joined by", "Lines are worked out from top to bottom.", 7)
        self.join.offer({key: JOINS[key] for key in ("and", "or")} if is_test else JOINS, piece.join or None)
        self.source = Menu("Column", characters=14)
        self.source.setPlaceholderText("Choose a column")
        sources: dict[object, str] = {**({} if is_test else {_A_NUMBER: "a number…"}), **named(editor.columns)}
        self.source.offer(sources, _A_NUMBER if is_number else piece.source or None)
        self.number = QLineEdit(spelled(piece.source) if is_number else "", placeholderText="number")
        self.form = Menu("Test", "A test gives 1 where it holds and 0 elsewhere.", 11)
        self.form.offer({**TESTS, "": "is not 0"} if is_test else FORMS, piece.form)
        self.values = ValuesMenu()
        self.values.setEditText(values_text(piece.values))
        self.remove = icon_button("mdi6.close", "Remove this line.", partial(remove, self))
        self.setLayout(row(self.join, self.source, self.number, self.form, self.values, self.remove, spacing=6))
        self.join.setFixedWidth(70 if is_test else 112)
        self.source.setFixedWidth(190)
        for widget in (self.join, self.values, self.remove):
            policy = widget.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            widget.setSizePolicy(policy)
        self.source.picked.connect(self._list_values)
        for signal in (self.join.picked, self.source.picked, self.form.picked, self.number.textChanged):
            signal.connect(self._update)
        self.values.editTextChanged.connect(self._update)
        self.join.setVisible(bool(piece.join))
        self._list_values()
        self._update()

    @property
    def piece(self) -> Piece | None:
        """None until the line is complete."""
        join, form, source = str(self.join.value or ""), str(self.form.value), self.source.value
        if source == _A_NUMBER:
            number = typed_value(self.number.text())
            return None if isinstance(number, str) else Piece(number, join=join)
        texts = typed_values(self.values.currentText()) if form in (*LISTING, *ORDERING) else []
        values = tuple(text if self._is_text and form in LISTING else typed_value(text) for text in texts)
        lacking = not values if form in LISTING else form in ORDERING and [*map(type, values)] != [float]
        return None if lacking or source is None else Piece(str(source), form, values, join)

    def _update(self) -> None:
        is_number = self.source.value == _A_NUMBER
        self.number.setVisible(is_number)
        self.form.setVisible(not is_number)
        self.values.setVisible(not is_number and self.form.value in (*LISTING, *ORDERING))
        self.changed.emit()

    def _list_values(self) -> None:
        name, study = self.source.value, self._editor.study
        if not isinstance(name, str):
            return
        self.values.options = None
        self._is_text = name in study.survey.columns and study.survey.is_text(name)

        def work(_: object) -> dict[Value, str]:
            facts = Facts(study.survey, study.setup)
            counts = facts[name].counts if len(facts[name].seen) <= _MOST_LISTED else {}
            labels = study.survey.value_labels.get(name, {})
            return {
                value: f"{spelled(value)} {labels.get(value, '')}".strip() + f"  ({count(rows, 'row')})"  # type: ignore[arg-type]
                for value, rows in counts.items()
            }

        self._editor.jobs.start(f"data values {id(self)}", work, partial(setattr, self.values, "options"))


class Builder(QWidget):
    changed = Signal()

    def __init__(self, editor: Editor, is_test: bool) -> None:
        super().__init__()
        self._editor, self._is_test = editor, is_test
        self.lines: list[Line] = []
        self._lines = column(spacing=6)
        self.more = button("Add a condition" if is_test else "Add a step", self._add, icon="mdi6.plus", role="flat")
        layout = column(self, spacing=6)
        layout.addLayout(self._lines)
        layout.addLayout(row(self.more, None))

    @property
    def pieces(self) -> list[Piece] | None:
        pieces = [piece for line in self.lines if (piece := line.piece)]
        return pieces if len(pieces) == len(self.lines) else None

    def show_pieces(self, pieces: list[Piece]) -> None:
        clear(self._lines)
        self.lines = []
        for piece in pieces or [Piece("", "==" if self._is_test else "")]:
            self._append(piece)

    def _append(self, piece: Piece) -> None:
        line = Line(self._editor, piece, self._is_test, self._remove)
        line.remove.setVisible(bool(self.lines))
        line.changed.connect(self.changed)
        self.lines.append(line)
        self._lines.addWidget(line)

    def _add(self) -> None:
        self._append(Piece("", "==", join="and") if self._is_test else Piece("", join="*"))
        self.lines[-1].source.setFocus()
        self.changed.emit()

    def _remove(self, line: Line) -> None:
        self.lines.remove(line)
        discard(line)
        self.changed.emit()
