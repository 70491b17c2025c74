"""Dialogs for a condition and for a derived column. Menus and formula are two views of one text."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from core.data.guess.words import unused
from core.data.table import TableReader
from core.formula import Labels, numeric
from core.results import Problem
from core.results.numbers import brief
from core.results.words import count
from core.spec import Setup
from core.spec.scope import Scope
from gui import theme
from gui.tabs.data import recipes
from gui.tabs.data.builder import Builder
from gui.tabs.data.column_edits import with_variable
from gui.tabs.data.editor import Editor
from gui.views.form import Form
from gui.views.inputs import tick
from gui.views.widgets import button, label, literal, row, set_tone, tip

_JOB = "data formula"


class FormulaDialog(Form):
    """`setup` holds the names that the formula may use."""

    def __init__(
        self, parent: QWidget, editor: Editor, title: str, lead: str, formula: str, is_test: bool, setup: Setup
    ) -> None:
        super().__init__(parent, title)
        self._editor, self._is_test, self._setup = editor, is_test, setup
        self.alternative: str | None = None  # whose attributes it may use too
        self.builder = Builder(editor, is_test)
        self.restart = button("Start again with the menus", self._restart, role="flat")
        self._beyond = QWidget()
        self._beyond.setLayout(row(label("The menus can't show this formula.", "muted"), self.restart, None))
        self.formula = QLineEdit(formula, placeholderText="The menus write it for you")
        self.formula.setFont(theme.mono_font())
        self.formula.setAccessibleName("Formula")
        self.formula.setToolTip(tip("The same thing as it is saved. You may edit it, but you never have to."))
        self.message = label(role="muted", wrap=True)
        self.message.setFixedSize(640, 2 * self.fontMetrics().lineSpacing() + 4)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.frame.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        for widget in (label(lead, "heading"), self.builder, self._beyond):
            self.body.addWidget(widget)
        self.body.addLayout(row(label("Formula", "muted"), self.formula))
        self.body.addWidget(self.message)
        for each in (self.builder.more, self.restart):
            each.setAutoDefault(False)
        self.finished.connect(lambda: editor.jobs.cancel(_JOB))
        self.builder.changed.connect(self._write)
        self.formula.textEdited.connect(self._read)

    def ask(self, then: Callable[[str], None]) -> None:
        self._read()
        self.accepted.connect(lambda: then(self.formula.text().strip()))
        self.open()
        (self.formula if self.builder.isHidden() else self.builder.lines[0].source).setFocus()

    def objection(self) -> str:
        scope = Scope(self._setup, self._editor.study.survey.columns)
        return " ".join(map(str, scope.mistakes(self.formula.text(), self.alternative)[:1]))

    def _restart(self) -> None:
        self.formula.clear()
        self._read()

    def _read(self) -> None:
        text = self.formula.text().strip()
        pieces = recipes.read(text) if text else []
        if self._is_test and not all(piece.is_test for piece in pieces or ()):
            pieces = None
        self.builder.setVisible(pieces is not None)
        self._beyond.setVisible(pieces is None)
        if pieces is not None:
            self.builder.show_pieces(pieces)
        self.check()

    def _write(self) -> None:
        pieces = self.builder.pieces
        self.formula.setText(recipes.written(pieces) if pieces else "")
        self.check()

    def check(self) -> None:
        text = self.formula.text().strip()
        objection = self.objection() if text else ""
        set_tone(self.formula, "error" if objection else "")
        self.confirm.setEnabled(bool(text) and not objection)
        self.message.setText(objection or ("" if text else "Fill in every menu."))
        self._editor.jobs.cancel(_JOB)
        if text and not objection:
            reader = TableReader(self._editor.study.survey, self._setup)
            outcome = partial(_outcome, reader, text, self._is_test, self.alternative)
            self._editor.jobs.start(_JOB, lambda _: outcome(), self.message.setText, failed=self._refuse)

    def _refuse(self, problems: tuple[Problem, ...]) -> None:
        self.message.setText(problems[0].message)
        self.confirm.setEnabled(False)


def _outcome(reader: TableReader, text: str, is_test: bool, alternative: str | None) -> str:
    found = reader.evaluate(reader.scope.resolve(text, "the formula", alternative))
    values = numeric(found)
    known = values[np.isfinite(values)]
    if not len(known):
        return "It gives text." if isinstance(found, Labels) else "It gives no number in any row."
    blank = f" It has no value in {count(len(values) - len(known), 'row')}." * (len(known) < len(values))
    if is_test:
        return f"It holds in {np.count_nonzero(known):,} of {count(len(values), 'row')}.{blank}"
    return f"It runs from {brief(known.min())} to {brief(known.max())}, and averages {brief(known.mean())}.{blank}"


def ask_condition(
    parent: QWidget,
    editor: Editor,
    lead: str,
    formula: str,
    then: Callable[[str], None],
    alternative: str | None = None,
) -> None:
    title = "Availability" if alternative else "Row filter"
    dialog = FormulaDialog(parent, editor, title, lead, formula, True, editor.setup)
    dialog.alternative = alternative
    dialog.ask(then)


class DerivedDialog(FormulaDialog):
    def __init__(self, parent: QWidget, editor: Editor, name: str = "") -> None:
        setup, names = editor.setup, list(editor.setup.variables)
        earlier = {each: setup.variables[each] for each in (names[: names.index(name)] if name else names)}
        lead = f"How {name} is worked out" if name else "Work out a new column"
        super().__init__(
            parent, editor, "Derived column", lead, setup.variables.get(name, ""), False, setup.but(variables=earlier)
        )
        self._editing = name
        self.name = QLineEdit(name or unused("new_column", editor.columns))
        self.name.setAccessibleName("Name")
        self.replace = tick("", tooltip="Every attribute and model then reads the new values. The file is not changed.")
        self.name.textChanged.connect(self.check)
        self.replace.toggled.connect(self.check)
        if not name:
            self.body.insertLayout(3, row(label("Name", "muted"), self.name, self.replace, None))
        self.ask(self._save)

    @property
    def _replaceable(self) -> str:
        """The file's column that the formula starts from."""
        first = self.builder.lines[0].source.value if self.builder.lines and not self.builder.isHidden() else None
        free = first in self._editor.study.survey.columns and first not in self._editor.setup.variables
        return str(first) if free else ""

    @property
    def _target(self) -> str:
        return self._editing or (self.replace.isChecked() and self._replaceable) or self.name.text().strip()

    def check(self) -> None:
        self.replace.setText(literal(f"Use it in place of {self._replaceable or 'the first column'}"))
        self.replace.setEnabled(bool(self._replaceable))
        self.name.setEnabled(not (self.replace.isChecked() and self._replaceable))
        super().check()

    def objection(self) -> str:
        if self.name.isEnabled() and not self._editing:
            if not self._target:
                return "Give it a name."
            parameters = [name for model in self._editor.study.models.values() for name in model.parameters]
            if self._target in (*self._editor.columns, *self._editor.setup.attribute_names, *parameters):
                return f"The name {self._target} is already in use. Choose another."
        return super().objection()

    def _save(self, formula: str) -> None:
        name, columns = self._target, self._editor.study.survey.columns
        self._editor.change(f"derive {name}", lambda setup: with_variable(setup, columns, name, formula))
