"""The page with the table, and beside it the row filters and derived columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from core.data.checks import REASONS
from core.results.words import count, listing
from core.study.study import Study
from gui.tabs.data.column_edits import filters, with_filters, with_members, without_variable
from gui.tabs.data.dialogs import DerivedDialog, ask_condition
from gui.tabs.data.editor import Editor
from gui.tabs.data.joins import remove_join
from gui.tabs.data.preview import Preview
from gui.tabs.data.recipes import in_words
from gui.tabs.data.review import Review
from gui.views.widgets import GAP, MARGIN, Card, Page, button, clear, column, icon_button, label, row, tip


@dataclass(frozen=True)
class Rule:
    text: str
    remove: Callable[[], object]
    edit: Callable[[], object] | None = None


class Rules(Card):
    def __init__(self, title: str, tooltip: str, empty: str = "", add: Callable[[], object] | None = None) -> None:
        super().__init__(title, tooltip)
        self._empty, self._lines = empty, column(spacing=2)
        self.texts: list[str] = []
        if add:
            self.add = button("Add", add, icon="mdi6.plus", role="flat")
            self.header.addWidget(self.add)
        self.body.addLayout(self._lines)

    def show_rules(self, rules: list[Rule]) -> None:
        clear(self._lines)
        self.texts = [rule.text for rule in rules]
        for rule in rules:
            text = label(rule.text if len(rule.text) < 160 else f"{rule.text[:150]}…", wrap=True, tooltip=rule.text)
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            line = row(spacing=0)
            line.addWidget(text, 1)
            if rule.edit:
                line.addWidget(icon_button("mdi6.pencil-outline", f"Change {rule.text}", rule.edit))
            line.addWidget(icon_button("mdi6.close", f"Remove {rule.text}", rule.remove))
            self._lines.addLayout(line)
        if not rules:
            self._lines.addWidget(label(self._empty, "muted", wrap=True))
        self.setVisible(bool(rules or self._empty))


class Table(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self.preview = editor, Preview()
        self.filters = Rules(
            "Row filters",
            "A row is used only if it meets every filter.",
            "Every row is used. Add a filter to keep only some.",
            self._edit_filter,
        )
        self.left_out = Rules(
            "Left out", "Choices that you set aside when answering a question or repairing a problem."
        )
        self.derived = Rules(
            "Derived columns",
            "Columns worked out from others. The file is never changed.",
            "None yet. Work one out from menus, such as a fare that is zero for pass holders.",
            partial(DerivedDialog, self, editor),
        )
        self.joined = Rules("Joined tables", "Other tables whose columns were added to each row by key.")
        self.in_use = label(role="muted")
        self.row = QSpinBox(minimum=1)
        self.row.setAccessibleName("Go to row")
        self.row.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.row.setFixedWidth(90)
        self.row.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.row.setToolTip(tip("Messages number the rows as this table does."))
        self.row.editingFinished.connect(lambda: self.preview.go_to(self.row.value()))
        side, main = Page(margin=0), column(spacing=8)
        side.setFixedWidth(340)
        for card in (self.filters, self.left_out, self.derived, self.joined):
            side.body.addWidget(card)
        side.body.addStretch(1)
        main.addWidget(self.preview)
        main.addLayout(row(self.in_use, None, label("Go to row", "muted"), self.row))
        layout = row(side, main, spacing=GAP)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, 10)
        self.setLayout(layout)

    def show_study(self, study: Study) -> None:
        setup = study.setup
        self.row.setMaximum(max(len(study.survey), 1))
        self.filters.show_rules(
            [
                Rule(in_words(text), partial(self._set_filter, at, ""), partial(self._edit_filter, at))
                for at, text in enumerate(filters(setup))
            ]
        )
        gone = [("skip", kind, REASONS[kind]) for kind in setup.data.skip]
        gone += [("leave_out", text, in_words(text)) for text in setup.data.leave_out]  # type: ignore[misc]
        self.left_out.show_rules(
            [Rule(f"Where {words}", partial(self._take_back, key, name)) for key, name, words in gone]
        )
        self.derived.show_rules(
            [
                Rule(
                    f"{name} = {in_words(text)}",
                    partial(self._remove_column, name),
                    partial(DerivedDialog, self, self._editor, name),
                )
                for name, text in setup.variables.items()
            ]
        )
        joins = (f"{Path(join.file).name}, by {listing(list(join.on))}" for join in setup.data.joins)
        self.joined.show_rules(
            [Rule(text, partial(remove_join, self, self._editor, at)) for at, text in enumerate(joins)]
        )

    def show_review(self, review: Review) -> None:
        self.preview.show_review(review)
        used, rows = np.count_nonzero(review.in_use), count(len(review.in_use), "row")
        self.in_use.setText(
            f"All {rows} are used." if review.in_use.all() else f"{used:,} of {rows} are used; the others are dimmed."
        )

    def _edit_filter(self, at: int | None = None) -> None:
        conditions = filters(self._editor.setup)
        at = len(conditions) if at is None else at
        ask_condition(
            self, self._editor, "Keep the rows where", "".join(conditions[at : at + 1]), partial(self._set_filter, at)
        )

    def _set_filter(self, at: int, formula: str) -> None:
        conditions = filters(self._editor.setup)
        conditions[at : at + 1] = [formula] if formula else []
        self._editor.change("change the row filters", lambda setup: with_filters(setup, conditions))

    def _take_back(self, key: str, name: str) -> None:
        self._editor.change("take rows back in", lambda setup: with_members(setup, key, [name], False))

    def _remove_column(self, name: str) -> None:
        self._editor.change_study(f"remove {name}", lambda study: without_variable(study, name))
