"""The page on which scenarios are built, with the shares beside them."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedLayout, QWidget

from core.analyses.forecast.glance import Catalogue, Glance, catalogue
from core.spec.forecast import Action, Change, Scenario
from core.study.predictions import scenario_predictions
from core.study.scenarios.future import TODAY
from gui.document import Document
from gui.frame.predictions import save_predictions
from gui.jobs import Jobs
from gui.tabs.data.editor import Editor
from gui.tabs.forecast.change_card import ChangeCard, introduced, new_name
from gui.tabs.forecast.live import LiveShares
from gui.tabs.forecast.people import FileCard, TotalsCard
from gui.views.inputs import Menu
from gui.views.keyboard import tab_stops
from gui.views.naming import NameDialog, free_name
from gui.views.widgets import GAP, MARGIN, EmptyState, Page, button, column, discard, icon_button, label, row, tip

_JOB = "forecast catalogue"
_EXPORT = "Save each situation's probabilities and logsum in this scenario, with its ids, as CSV."
_LAID_OUT_MS = 50  # by when a new card has its size


class Builder(QWidget):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self._document, self._jobs, self._editor = document, jobs, Editor(document, jobs, self)
        self._title, self._subject = "", tuple[object, ...]()
        self._catalogue: Catalogue | None = None
        self._shown = tuple[object, ...]()
        self.cards: list[ChangeCard] = []

        self.start = button("Build a scenario", self._new, icon="mdi6.plus", role="primary")
        text = "A scenario is a list of changes, such as a lower fare, a closed road or a new service."
        self.empty = EmptyState("mdi6.chart-timeline-variant", "What would happen if…?", text, self.start)
        self.live, self.totals = LiveShares(document, jobs), TotalsCard(document)
        self.live.arrived.connect(self._describe)
        self.file = FileCard(document, jobs)
        self.menu = Menu("Scenario", characters=18)
        self.menu.setMinimumWidth(120)
        self.menu.setMaximumWidth(300)
        self.menu.picked.connect(self._choose)
        self.new = button("New", self._new, icon="mdi6.plus", tooltip="Start another scenario.")
        self.duplicate = icon_button("mdi6.content-copy", "Duplicate this scenario", self._duplicate)
        self.rename = icon_button("mdi6.pencil-outline", "Rename this scenario", self._rename)
        self.delete = icon_button("mdi6.trash-can-outline", "Delete this scenario", self._delete)
        self.export = button("Export probabilities…", self._export, icon="mdi6.table-arrow-down", tooltip=_EXPORT)
        self.waiting = label("Its changes are kept. Estimate the model again to see them.", "muted", wrap=True)
        self.add = button("Add a change", icon="mdi6.plus")
        self.add.setMenu(self._changes_menu())
        self._lay_out()
        document.opened.connect(self._start_afresh)

    def _changes_menu(self) -> QMenu:
        menu = QMenu(self, toolTipsVisible=True)
        self.change_action = menu.addAction("Change an attribute", partial(self._add, "scale"))
        self.withdraw_action = menu.addAction("Withdraw an alternative", partial(self._add, "withdraw"))
        self.introduce_action = menu.addAction("Add an alternative", partial(self._add, "introduce"))
        menu.addSeparator()
        self.file_action = menu.addAction("Use another file, such as a forecast year…", self.file.choose)
        return menu

    def _lay_out(self) -> None:
        left, right, self._cards, self.editing = Page(0), Page(0), column(), QWidget()
        left.body.addWidget(self.file)
        left.body.addWidget(self.waiting)
        left.body.addLayout(self._cards)
        left.body.addLayout(row(self.add, None))
        left.body.addStretch(1)
        for widget in (self.live, self.totals):
            right.body.addWidget(widget)
        right.body.addStretch(1)
        self._changes, self._shares = left, right
        layout = column(self.editing, MARGIN)
        tools = self.menu, self.new, self.duplicate, self.rename, self.delete
        layout.addLayout(row(label("Scenario", "heading"), *tools, None, self.export))
        layout.addLayout(row(left, right, spacing=GAP), 1)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.editing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the shares give way to the changes."""
        line = self.fontMetrics().height()
        self._shares.setFixedWidth(min(max(self.width() - 33 * line, 19 * line), 23 * line))

    @property
    def _scenarios(self) -> dict[str, Scenario]:
        return self._document.study.setup.forecast.scenarios

    @property
    def scenario(self) -> Scenario:
        return self._scenarios[self._title]

    def refresh(self) -> None:
        study, name = self._document.study, self._document.selected
        current = study.is_current(name)
        subject = study.models[name], study.digest, study.setup.essence(), study.setup.wording()  # not each new fit
        if current and self._subject != subject:
            self._jobs.start(_JOB, lambda _: catalogue(study, name), self._listed, cancelled=self._forget)
            self._subject, self._catalogue = subject, None
        ready = current and self._catalogue is not None
        self._title = self._title if self._title in self._scenarios else next(iter(self._scenarios), "")
        shown, self._shown = self._shown, (study.setup, study.tables, self._title, self._catalogue)
        if shown != self._shown:  # or a fit that ends meanwhile would wipe what is being typed
            self._load()
        self.start.setEnabled(ready)
        self.editing.setEnabled(current)
        self._stack.setCurrentWidget(self.editing if self._scenarios else self.empty)
        self.waiting.setVisible(not current and not self.cards)
        self.live.setVisible(ready)
        if ready and self._scenarios:
            self.live.ask(self._title, self.scenario)

    def _listed(self, found: Catalogue) -> None:
        self._catalogue = found
        self.introduce_action.setEnabled(not found.no_introducing)
        self.introduce_action.setToolTip(tip(found.no_introducing))
        if self._document.is_open:  # even if hidden: nothing else would tell the page that it is ready
            self.refresh()

    def _forget(self) -> None:
        self._subject = ()

    def _start_afresh(self) -> None:
        self._jobs.cancel(_JOB)
        self._subject, self._catalogue = (), None

    def _load(self) -> None:
        """A card edits the change at its place, so none may be left over from another scenario."""
        changes = self.scenario.changes if self._scenarios and self._catalogue else ()
        while len(self.cards) > len(changes):
            self.cards[-1].blockSignals(True)  # a field in it may commit as it loses the focus
            discard(self.cards.pop())
        while len(self.cards) < len(changes):
            card, at = ChangeCard(self._editor), len(self.cards)
            card.edited.connect(partial(self._edit, at))
            card.moved.connect(partial(self._preview, at))
            card.followed.connect(self._append)
            card.remove.clicked.connect(partial(self._remove, at))
            self.cards.append(card)
            self._cards.addWidget(card)
        for at, card in enumerate(self.cards):
            assert self._catalogue
            card.load(changes, at, self._catalogue)
        if self._scenarios:
            self.menu.offer({title: title for title in self._scenarios}, self._title)
            self.file.load(self._title)
            self.totals.load()

    def _describe(self, found: Glance | None) -> None:
        effects = found.effects if found and len(found.effects) == len(self.cards) else [None] * len(self.cards)
        for card, effect in zip(self.cards, effects, strict=True):
            card.describe(effect)

    def _store(self, words: str, scenarios: dict[str, Scenario], title: str) -> None:
        setup, self._title = self._document.study.setup, title
        self._document.edit_setup(words, setup.but(forecast=setup.forecast.but(scenarios=scenarios)))

    def _replace(self, words: str, scenario: Scenario) -> None:
        self._store(words, self._scenarios | {self._title: scenario}, self._title)

    def _edit(self, at: int, change: Change) -> None:
        scenario, earlier = self.scenario.with_change(at, change), self.scenario.changes[at]
        if change.action == "introduce" and earlier.alternatives:  # later changes follow its name
            names = earlier.alternatives[0], change.alternatives[0]
            scenario = scenario.but(changes=[each.with_alternative_renamed(*names) for each in scenario.changes])
        self._replace(f"edit {self._title}", scenario)
        self.live.ask(self._title, self.scenario)  # a slider may have come back to where it was

    def _preview(self, at: int, change: Change) -> None:
        self.live.ask(self._title, self.scenario.with_change(at, change), moving=True)

    def _remove(self, at: int) -> None:
        self._replace("remove a change", self.scenario.without_change(at))

    def _add(self, action: Action) -> None:
        if not self._catalogue:
            return
        known, change = self._catalogue.alternatives, self._catalogue.suggested.but(value=1.0)
        if action == "withdraw":
            change = Change(action=action, alternatives=known[-1:])
        elif action == "introduce":
            like = (change.alternatives or known)[0]
            name = new_name(like, [*known, *introduced(self.scenario.changes)])
            change = Change(action=action, alternatives=(name,), like=like)
        self._append(change)

    def _append(self, change: Change) -> None:
        self._replace("add a change", self.scenario.with_change(len(self.scenario.changes), change))
        card = self.cards[-1]
        next(tab_stops(card.layout())).setFocus(Qt.FocusReason.TabFocusReason)  # which selects a name
        QTimer.singleShot(_LAID_OUT_MS, card, lambda: self._changes.ensureWidgetVisible(self.add))

    def _choose(self, title: str) -> None:
        self._title = title
        self.refresh()

    def _new(self) -> None:
        if self._catalogue:
            titles = (f"Scenario {number}" for number in range(1, len(self._scenarios) + 2))
            title = next(each for each in titles if each not in self._scenarios)
            first = () if self._scenarios else (self._catalogue.suggested,)
            self._store("add a scenario", self._scenarios | {title: Scenario(changes=first)}, title)

    def _duplicate(self) -> None:
        title = free_name(f"{self._title} copy", self._scenarios)
        self._store(f"duplicate {self._title}", self._scenarios | {title: self.scenario}, title)

    def _rename(self) -> None:
        title = self._title
        dialog = NameDialog(self, title, {*self._scenarios, TODAY} - {title}, "scenario")

        def rename() -> None:
            renamed = {dialog.name if key == title else key: each for key, each in self._scenarios.items()}
            self._store(f"rename {title}", renamed, dialog.name)

        dialog.accepted.connect(rename)
        dialog.open()

    def _delete(self) -> None:
        self._store(
            f"delete {self._title}", {key: each for key, each in self._scenarios.items() if key != self._title}, ""
        )

    def _export(self) -> None:
        study, name, title = self._document.study, self._document.selected, self._title
        work = partial(scenario_predictions, study, name, title, self.scenario)
        save_predictions(self, self._jobs, study, name, title, work, self.live.caption.setText)
