"""Latent classes: a few kinds of people, each with coefficients of its own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem

from core.results.words import listing
from core.spec.terms import classes
from core.spec.terms.parameters import pruned
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.coefficient_list import CoefficientList
from gui.tabs.specification.fields import Chips, Fields, SidePanel, section
from gui.tabs.specification.page import SubPage
from gui.tabs.specification.picker import pick_trait
from gui.views.inputs import Choice
from gui.views.widgets import GAP, Card, label, row, tip

_MEMBERSHIP = "Traits, such as income, that make a person likelier to be in one class than in another."


class ClassesPage(SubPage):
    title, icon, serves = "Classes", "mdi6.account-group-outline", "logit"
    purpose = (
        "Latent classes, for a few distinct kinds of people, such as the hurried and the thrifty. The model finds them."
    )

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.list = CoefficientList("Reported as")
        self.list.itemChanged.connect(self._tick)
        card = Card("Coefficients that differ by class")
        self._hint = label("", "muted", wrap=True)
        card.body.addWidget(self._hint)
        card.body.addWidget(self.list)
        self.number = Choice(self._count)
        self.traits = Chips("Add trait", self._pick_trait, self._remove_trait)
        self._fields = Fields()
        self._fields.add("Number", self.number, "Start with two, and add more while the BIC falls.")
        self._fields.add("Membership", self.traits, _MEMBERSHIP)
        self._heading = section("Membership utilities", "The higher a class's score, the likelier a person is in it.")
        self._equations = label("", "muted", wrap=True)
        panel = SidePanel("Classes")
        panel.fill([self._fields, self._heading, self._equations])
        self.setLayout(row(card, panel, spacing=GAP))

    def load(self) -> None:
        model, setup = self.bench.model, self.bench.words.setup
        number = max(len(model.classes), 1)
        counts = range(2, max(classes.MOST_CLASSES, number) + 1)
        self.number.offer({1: "No classes", **{each: f"{each} classes" for each in counts}}, number)
        self.traits.show_items({name: setup.label(name) for name in classes.membership_traits(model)})
        self._fields.setRowVisible(self.traits, number > 1)
        self._heading.setVisible(number > 1)
        lines = (f"{name}:  {each.membership}" for name, each in model.classes.items())
        self._equations.setText("\n".join(lines).replace(" * ", " × "))
        ticks = "Untick a coefficient to make it the same in every class."
        self._hint.setText(ticks if number > 1 else "Choose a number of classes, on the right, to begin.")
        self.list.setEnabled(number > 1)
        self.list.show_grid(self.bench.grid, self._describe)

    def _describe(self, name: str, item: QTreeWidgetItem) -> None:
        model = self.bench.model
        by_class = model.parameters[name].by_class
        item.setCheckState(0, Qt.CheckState.Checked if by_class else Qt.CheckState.Unchecked)
        item.setText(2, listing([f"{name}_{each}" for each in model.classes]) if by_class else name)
        item.setToolTip(2, tip(item.text(2)))

    def _tick(self, item: QTreeWidgetItem) -> None:
        name, ticked = item.text(0), item.checkState(0) == Qt.CheckState.Checked
        what = f"let {name} differ by class" if ticked else f"make {name} the same in every class"
        self.bench.edit(what, lambda: pruned(self.bench.model.with_parameter(name, by_class=ticked)))

    def _count(self, number: int) -> None:
        bench = self.bench
        if number != max(len(bench.model.classes), 1):
            bench.edit("change the number of classes", lambda: classes.with_classes(bench.model, bench.words, number))

    def _pick_trait(self) -> None:
        bench = self.bench
        used = classes.membership_traits(bench.model)
        verb = "let membership depend on"
        pick_trait(self, bench, verb, used, lambda values: classes.with_trait(bench.model, bench.words, values))

    def _remove_trait(self, trait: str) -> None:
        self.bench.edit(f"remove {trait} from membership", lambda: classes.without_trait(self.bench.model, trait))
