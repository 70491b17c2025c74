"""The lasso's settings, and which coefficients it may drop."""

import itertools
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from core.models.utility.sparse.candidates import Candidates, candidates, is_exempt
from core.results import InputError, Progress
from core.results.words import count, listing
from core.spec import Model
from core.spec.sparsity import KINDS, Kind
from core.study.study import Study
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.coefficient_list import CoefficientList
from gui.tabs.specification.fields import Entry, Fields, SidePanel, number
from gui.tabs.specification.new_terms import pick_terms
from gui.tabs.specification.page import Lookup, SubPage
from gui.views.inputs import Choice
from gui.views.widgets import GAP, Card, button, label, row, tip

_ABOUT: dict[Kind, str] = {
    "lasso": "Each coefficient is kept or dropped by itself. Of terms that are much alike, it tends to keep one.",
    "elastic_net": "A lasso with some ridge penalty mixed in, so that terms that are much alike are kept together.",
    "group": "The coefficients of one term, such as the levels of a category, are kept or dropped together.",
}
_RULES = {
    "cautious": ("Fewest terms that predict as well", "The strongest penalty within a standard error of the best."),
    "best": ("Best prediction", "The penalty that predicts held-out people best; it lets in more terms by chance."),
}
_MIXES, _FOLDS = (0.1, 0.25, 0.5, 0.75, 0.9), (3, 5, 10, 20)
_KEEP, _GROUP = 2, 3  # columns of the list


def _candidates(study: Study, name: str, progress: Progress) -> Candidates:
    return candidates(study.spec(name), study.choices())


class LassoPanel(SubPage):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._barred: dict[str, str] = {}
        self._constants: frozenset[str] = frozenset()
        self._candidates = Lookup(bench, _candidates, self._take)
        self.list = CoefficientList("Always kept", "Group")
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.list.keep_narrow(_KEEP)
        self.list.headerItem().setToolTip(_KEEP, tip("An exempt coefficient is never penalised or dropped."))
        self.list.headerItem().setToolTip(_GROUP, tip("Coefficients in one group are kept or dropped together."))
        self.list.itemChanged.connect(self._tick)
        self.list.itemSelectionChanged.connect(self._offer_buttons)
        self.keep = button("Always keep", lambda: self._exempt(self._selected(), True), tooltip="Exempt the selection.")
        self.free = button("May drop", lambda: self._exempt(self._selected(), False), tooltip="Penalise the selection.")
        self.join = button("Group", self._join, tooltip="Keep or drop the selected coefficients together.")
        self.split = button("Ungroup", lambda: self._group(None), tooltip="Put the selection back with its own terms.")
        more = "Offer the lasso more variables to choose from. Select all picks every one."
        self.add = button("Add candidates", lambda: pick_terms(self, bench), icon="mdi6.plus", tooltip=more)
        self._card = Card(" ")
        self._card.header.addWidget(self.add)
        self._card.body.addWidget(self.list)
        self._card.body.addLayout(row(self.keep, self.free, self.join, self.split, None))

        self.kind = Choice(lambda kind: self._set("kind", kind=kind))
        self.mix = Choice(lambda mix: self._set("share", mix=mix))
        self.penalty = Entry(self._set_penalty, "By cross-validation")
        self.rule = Choice(lambda rule: self._set("rule", rule=rule))
        self.folds = Choice(lambda folds: self._set("folds", folds=folds))
        self._about = label("", "muted", wrap=True)
        self._fields = fields = Fields()
        fields.add("Kind", self.kind, "What the penalty charges for.")
        fields.add("Lasso share", self.mix, "The rest of the penalty is ridge, which shrinks but never drops.")
        fields.add("Penalty", self.penalty, "The higher, the fewer terms stay; leave it blank to have it chosen.")
        fields.add("Aim for", self.rule, "How the penalty is picked from its results on held-out people.")
        fields.add("Folds", self.folds, "People are split into so many parts, and each part is held out in turn.")
        panel = SidePanel("Penalty")
        panel.fill([fields, self._about])
        self.setLayout(row(self._card, panel, spacing=GAP))

    def load(self) -> None:
        settings = self.bench.model.lasso
        self.kind.offer({kind: (title, _ABOUT[kind]) for kind, title in KINDS.items()}, settings.kind)
        self.mix.offer({each: f"{each:.0%}" for each in sorted({*_MIXES, settings.mix})}, settings.mix)
        self.penalty.show_number(settings.penalty)
        self.rule.offer(_RULES, settings.rule)
        self.folds.offer({each: str(each) for each in sorted({*_FOLDS, settings.folds})}, settings.folds)
        self._about.setText(_ABOUT[settings.kind])
        self._fields.setRowVisible(self.mix, settings.kind == "elastic_net")
        for field in (self.rule, self.folds):
            field.setEnabled(settings.penalty is None)
        for widget in (self.join, self.split):
            widget.setVisible(settings.kind == "group")
        self.list.setColumnHidden(_GROUP, settings.kind != "group")
        self._show_list()
        self._candidates.renew()

    def _take(self, found: Candidates) -> None:
        if (found.barred, found.constants) != (self._barred, self._constants):
            self._barred, self._constants = found.barred, found.constants
            self._show_list()

    def _show_list(self) -> None:
        grid, droppable = self.bench.grid, list[str]()

        def describe(name: str, item: QTreeWidgetItem) -> None:
            settings = grid.model.parameters[name]
            reason = "Fixed" if settings.fixed is not None else self._barred.get(name, "")
            kept = bool(reason) or is_exempt(settings, name in self._constants)
            state = Qt.CheckState.Checked if kept else Qt.CheckState.Unchecked
            item.setData(_KEEP, Qt.ItemDataRole.CheckStateRole, None if reason else state)
            item.setText(_KEEP, reason)
            item.setText(_GROUP, "" if kept else settings.group or item.text(1) or name)
            droppable.extend([name] * (not kept))

        self.list.show_grid(grid, describe)
        total = count(len(self.list.items_by_name), "coefficient")
        self._card.title.setText(f"The lasso may drop {len(droppable):,} of {total}")
        self._offer_buttons()

    def _selected(self) -> list[str]:
        return [item.text(0) for item in self.list.selectedItems()]

    def _offer_buttons(self) -> None:
        selected = len(self.list.selectedItems())
        for widget in (self.keep, self.free, self.split):
            widget.setEnabled(selected > 0)
        self.join.setEnabled(selected > 1)

    def _tick(self, item: QTreeWidgetItem) -> None:
        self._exempt([item.text(0)], item.checkState(_KEEP) == Qt.CheckState.Checked)

    def _exempt(self, names: list[str], exempt: bool) -> None:
        what = f"{'always keep' if exempt else 'let the lasso drop'} {listing(names, 3)}"
        changes = {name: {"exempt": None if exempt == (name in self._constants) else exempt} for name in names}
        self.bench.edit(what, lambda: _changed(self.bench.model, changes))

    def _join(self) -> None:
        taken = {each.group for each in self.bench.model.parameters.values()}
        self._group(next(name for at in itertools.count(1) if (name := f"Group {at}") not in taken))

    def _group(self, group: str | None) -> None:
        changes = {name: {"group": group} for name in self._selected()}
        what = f"{'group' if group else 'ungroup'} {listing(list(changes), 3)}"
        self.bench.edit(what, lambda: _changed(self.bench.model, changes))

    def _set(self, what: str, **changes: Any) -> None:
        model = self.bench.model
        self.bench.edit(f"change the lasso's {what}", lambda: model.but(lasso=model.lasso.but(**changes)))

    def _set_penalty(self, text: str) -> None:
        def change() -> Model:
            model, penalty = self.bench.model, number(text)
            if penalty is not None and penalty <= 0:
                raise InputError.of("The penalty must be above 0.", "For none at all, use maximum likelihood.")
            return model.but(lasso=model.lasso.but(penalty=penalty))

        self.bench.edit("change the lasso's penalty", change)


def _changed(model: Model, changes: dict[str, Any]) -> Model:
    return model.but(parameters=model.parameters | {k: model.parameters[k].but(**each) for k, each in changes.items()})
