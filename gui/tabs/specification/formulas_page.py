"""The same utilities, as text. What has a mistake is kept as a draft and never reaches the model."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from core.formula import FormulaError
from core.spec import Parameter
from core.spec.terms.parameters import declared, mentioned, parsed, pruned, starting_settings
from core.spec.terms.wording import column_title
from gui import theme
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.equations import Equations
from gui.tabs.specification.formula_edit import FormulaEdit
from gui.tabs.specification.page import SubPage
from gui.views.flow import Flow
from gui.views.widgets import GAP, Card, button, clear, column, label, row, set_tone

_HELP = "Enter applies the formula, and Shift+Enter starts a new line. Names complete as you type."
_MOST_MISTAKES = 3


@dataclass
class _Desk:
    """What the user has typed for one model, and not yet applied."""

    drafts: dict[str, str]
    declared: dict[str, Parameter]  # new ones, and those that a formula has just lost: it may be moving


class FormulasPage(SubPage):
    title, icon = "Formulas", "mdi6.function-variant"
    purpose = "The same utilities as text, for forms that the grid doesn't offer. You never have to use it."
    drafts_changed = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._desks: dict[object, _Desk] = {}  # by the identity of the model
        self._shown: tuple[object, str] = (None, "")  # the model and the column in the editor
        bench.document.opened.connect(self._desks.clear)
        self.alternatives = QListWidget()
        self.alternatives.setAccessibleName("Alternatives")
        self.alternatives.setFixedWidth(200)
        self.alternatives.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.alternatives.currentRowChanged.connect(self._show_formula)
        self.editor = FormulaEdit()
        self.editor.textChanged.connect(self._typed)
        self.editor.finished.connect(self._leave)
        self._help, self.mistakes = label(_HELP, "caption", wrap=True), label("", "error", wrap=True)
        self._offers = Flow()
        self.apply = button("Apply", self._apply, icon="mdi6.check")
        self.discard = button("Discard", self._discard, tooltip="Go back to the formula that the model has.")
        self._card = Card("Formula")
        self._card.header.addLayout(row(self.discard, self.apply))
        typing = column(spacing=6)
        typing.addWidget(self.editor, 1)
        typing.addWidget(self._help)
        typing.addWidget(self.mistakes)
        typing.addLayout(self._offers)
        self._card.body.addLayout(row(self.alternatives, typing, spacing=GAP))
        self.equations = Equations(bench)
        layout = column(self)
        layout.addWidget(self._card, 3)
        layout.addWidget(self.equations, 2)
        theme.events.changed.connect(self._check)

    @property
    def _desk(self) -> _Desk:
        identity = self.bench.document.identity
        return self._desks.setdefault(identity, _Desk(self.bench.document.drafts.setdefault(identity, {}), {}))

    def unapplied(self) -> list[str]:
        grid = self.bench.grid
        return [column_title(grid, key) for key in self._desk.drafts if key in grid.columns]

    def load(self) -> None:
        grid, at = self.bench.grid, max(self.alternatives.currentRow(), 0)
        for key in self._desk.drafts.keys() - grid.columns:  # of a utility that has gone: it could never be discarded
            del self._desk.drafts[key]
        titles = [column_title(grid, key) for key in grid.columns]
        if titles != [item.text() for item in self._items()]:
            self.alternatives.blockSignals(True)
            self.alternatives.clear()
            for title in titles:  # not addItems: PySide is never told when an item that Qt made is freed
                QListWidgetItem(title, self.alternatives)
            self.alternatives.setCurrentRow(min(at, len(titles) - 1))
            self.alternatives.blockSignals(False)
        self._show_formula()
        self.equations.load()

    def _items(self) -> list[QListWidgetItem]:
        return [self.alternatives.item(at) for at in range(self.alternatives.count())]

    def _show_formula(self) -> None:
        grid = self.bench.grid
        key, desk = list(grid.columns)[self.alternatives.currentRow()], self._desk
        text = desk.drafts.get(key, grid.model.utilities.get(key, "0"))
        shown, self._shown = self._shown, (self.bench.document.identity, key)
        if shown != self._shown or text != self.editor.toPlainText():
            self.editor.setPlainText(text)
        self._card.title.setText(f"Utility of {column_title(grid, key)}")
        self._check()

    def _typed(self) -> None:
        key, text, drafts = self._shown[1], self.editor.toPlainText(), self._desk.drafts
        drafts[key] = text
        if text == self.bench.model.utilities.get(key, "0"):
            del drafts[key]
        self._check()

    def _parameters(self) -> dict[str, Parameter]:
        return {**self._desk.declared, **self.bench.model.parameters}

    def _alternative(self) -> str:
        key = self._shown[1]
        return next(iter(self.bench.grid.columns.get(key, ())), key)

    def _mistakes(self) -> list[FormulaError]:
        text = self.editor.toPlainText()
        scope, parameters = self.bench.words.scope, self._parameters()
        return scope.mistakes(text, self._alternative(), parameters) if text.strip() else []

    def _check(self) -> None:
        grid, parameters, drafts = self.bench.grid, self._parameters(), self._desk.drafts
        text, mistakes, pending = self.editor.toPlainText(), self._mistakes(), self._shown[1] in drafts
        self.editor.offer([*parameters, *grid.words.scope.known(self._alternative())])
        self.editor.mark(parameters, mistakes)
        set_tone(self.editor, "error" if mistakes else "")
        messages = list(dict.fromkeys(map(str, mistakes)))[:_MOST_MISTAKES]
        self.mistakes.setText("\n".join(messages))
        self.mistakes.setVisible(bool(messages))
        self._help.setText(("Not applied yet. " if pending else "") + _HELP)
        self.apply.setEnabled(pending and not mistakes)
        self.discard.setEnabled(pending)
        clear(self._offers)
        new = mentioned(text) - parameters.keys() - grid.words.data_names if parsed(text) else ()
        for name in sorted(new, key=text.find)[:6]:
            offer = button(f"Declare {name} as a parameter", partial(self._declare, name), icon="mdi6.plus")
            self._offers.addWidget(offer)
        for key, item in zip(grid.columns, self._items(), strict=False):
            flagged = key in drafts or key in grid.unreadable
            item.setIcon(theme.icon("mdi6.pencil", "advice") if flagged else theme.icon("mdi6.function-variant"))

    def _declare(self, name: str) -> None:
        self._desk.declared[name] = starting_settings(self.editor.toPlainText(), name)
        self.editor.setFocus()
        self._check()
        self._apply()

    def _leave(self) -> None:
        if not self.discard.isDown():  # pressing it takes the focus from the editor
            self._apply()

    def _apply(self) -> None:
        (identity, key), desk, model = self._shown, self._desk, self.bench.model
        if (
            identity is self.bench.document.identity
            and self.bench.is_ready
            and key in desk.drafts
            and not self._mistakes()
        ):
            text = desk.drafts.pop(key).strip() or "0"
            changed = declared(model.but(utilities={**model.utilities, key: text}), self._parameters())
            changed = pruned(changed, model.parameters)
            desk.declared = {k: each for k, each in self._parameters().items() if k not in changed.parameters}
            self.bench.edit(f"edit the utility of {column_title(self.bench.grid, key)}", lambda: changed)
            self._show_formula()
        self.drafts_changed.emit()

    def _discard(self) -> None:
        self._desk.drafts.pop(self._shown[1], None)
        self._show_formula()
        self.drafts_changed.emit()
