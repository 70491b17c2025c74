"""Mixed logit: coefficients that vary from person to person."""

from collections.abc import Callable
from functools import partial, reduce

from PySide6.QtWidgets import QCheckBox, QTreeWidgetItem

from core.formula import Node
from core.results.words import listing
from core.spec import CORRELATABLE, Distribution, Model
from core.spec.terms import tastes, wording
from core.spec.terms.parameters import is_error_component, mentioned
from core.spec.terms.traits import traits_in
from gui import theme
from gui.tabs.specification.alike import AlikeDialog
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.coefficient_list import CoefficientList
from gui.tabs.specification.draws import DrawFields
from gui.tabs.specification.fields import Chips, Fields, SidePanel, section
from gui.tabs.specification.page import SubPage
from gui.tabs.specification.picker import pick_trait
from gui.views.inputs import Choice
from gui.views.widgets import GAP, Card, button, icon_button, label, row, tip

_DISTRIBUTIONS: dict[Distribution | None, tuple[str, str]] = {
    None: ("The same for everyone", "One value holds for all people."),
    "normal": ("Normal", "A bell curve: both signs can occur."),
    "negative_lognormal": ("Lognormal, negative", "Always below zero, with a long tail: for time and cost."),
    "lognormal": ("Lognormal, positive", "Always above zero, with a long tail."),
    "truncated_normal": ("Truncated normal", "A bell curve cut off at zero, so everyone has the same sign."),
    "triangular": ("Triangular", "Peaks at the mean and has no tails, so nobody has an extreme value."),
    "uniform": ("Uniform", "Every value in a range is equally common."),
    "rayleigh": ("Rayleigh", "Starts at a lowest value and has a short tail above it."),
}


class TastesPage(SubPage):
    title, icon, serves = "Taste variation", "mdi6.chart-bell-curve", "logit"
    purpose = "Mixed logit, for people who differ in ways that the data doesn't record. Best with several choices each."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.list = CoefficientList("Across people", "Mean shifts with")
        self.list.setSelectionMode(CoefficientList.SelectionMode.ExtendedSelection)
        self.list.itemSelectionChanged.connect(self._show_selection)
        self.list.currentItemChanged.connect(self._show_selection)
        meaning = "A random term shared by some alternatives, which makes them closer substitutes."
        self.add_component = button("Add error component", self._pick_component, icon="mdi6.plus", tooltip=meaning)
        card = Card("Coefficients")
        card.body.addWidget(
            label("Select one, or several with Ctrl held, and pick a distribution on the right.", "muted")
        )
        card.header.addWidget(self.add_component)
        card.body.addWidget(self.list)
        self.distribution, self.side = Choice(self._distribute), Choice(self._cut)
        self._meaning = label("", "caption", wrap=True)
        self.shifts = Chips("Add trait", self._pick_shift, self._unshift)
        self.correlated = QCheckBox("With others ticked here")
        self.correlated.setFixedHeight(28)
        self.correlated.clicked.connect(self._correlate)
        self._fields = fields = Fields()
        fields.add("Distribution", self.distribution, "How the coefficient is spread across people.")
        fields.add("", self._meaning, "")
        fields.add("Keeps", self.side, "The side of zero on which everyone's coefficient lies.")
        fields.add(
            "Correlated", self.correlated, "Lets people who are high on one coefficient be high or low on another."
        )
        fields.add("Mean shifts", self.shifts, "Traits, such as income, that move the centre of the distribution.")
        self.draws = DrawFields(bench)
        self._drawn = label("", "caption", wrap=True)
        self._panel = SidePanel()
        self.remove = icon_button("mdi6.trash-can-outline", "Remove this error component.", self._remove)
        self._panel.header.addWidget(self.remove)
        self._panel.fill([fields, section("Simulation, for the whole model"), self.draws, self._drawn])
        self.setLayout(row(card, self._panel, spacing=GAP))

    def load(self) -> None:
        self.list.show_grid(self.bench.grid, self._describe)
        self.list.setColumnHidden(3, not any(each.shift for each in self.bench.model.parameters.values()))
        self._show_selection()
        self.draws.load()
        self.draws.setEnabled(bool(self.bench.model.random))
        by_person = "Tastes are drawn once for each person and hold over all their choices."
        by_row = "Tastes are drawn for each choice. If people made several, name the person in the Data tab."
        self._drawn.setText(by_person if self.bench.words.setup.data.person else by_row)

    def _describe(self, name: str, item: QTreeWidgetItem) -> None:
        grid = self.bench.grid
        model, settings = grid.model, grid.model.parameters[name]
        text = _DISTRIBUTIONS[settings.distribution][0] + ", correlated" * (name in model.options.correlated)
        if is_error_component(settings):
            users = [key for key in grid.columns if name in mentioned(model.utilities.get(key, "0"))]
            text = f"Shared by {listing([wording.column_title(grid, key) for key in users])}"
        item.setText(2, text)
        item.setToolTip(2, tip(text))
        item.setIcon(0, theme.icon(self.icon, "accent") if settings.distribution else theme.icon("mdi6.minus"))
        item.setText(3, listing([grid.words.setup.label(each) for each in traits_in(settings.shift, model)]))

    def _show_selection(self) -> None:
        model, name = self.bench.model, self.list.current()
        self._panel.title.setText(listing(self._chosen(), most=3) or "No coefficients yet")
        settings = model.parameters.get(name)
        kind, component = settings.distribution if settings else None, bool(settings and is_error_component(settings))
        self.remove.setVisible(component)
        self.distribution.offer(_DISTRIBUTIONS, kind)
        self.distribution.setEnabled(bool(settings) and not component)
        self._meaning.setText(_DISTRIBUTIONS[kind][1])
        self.side.offer({"negative": "Negative values", "positive": "Positive values"}, settings and settings.side)
        self.correlated.setChecked(name in model.options.correlated)
        shifts = traits_in(settings.shift, model) if settings else []
        self.shifts.show_items({trait: self.bench.words.setup.label(trait) for trait in shifts})
        self._fields.setRowVisible(self.side, kind == "truncated_normal")
        self._fields.setRowVisible(self.correlated, kind in CORRELATABLE)
        self._fields.setRowVisible(self.shifts, bool(kind) and not component and len(self._chosen()) == 1)

    def _chosen(self) -> list[str]:
        """The current coefficient, and those selected with it. An error component is edited by itself."""
        current, parameters = self.list.current(), self.bench.model.parameters
        names = [name for name, item in self.list.items_by_name.items() if item.isSelected() or name == current]
        plain = [name for name in names if name in parameters and not is_error_component(parameters[name])]
        return plain if current in plain else [current] * bool(current)

    def _edit(self, verb: str, change: Callable[[Model, str], Model]) -> None:
        names = self._chosen()
        self.bench.edit(f"{verb} {listing(names)}", lambda: reduce(change, names, self.bench.model))

    def _distribute(self, distribution: Distribution | None) -> None:
        self._edit("change the distribution of", partial(tastes.distributed, distribution=distribution))

    def _cut(self, side: str) -> None:
        self._edit("change the side of", partial(tastes.distributed, distribution="truncated_normal", side=side))

    def _correlate(self, ticked: bool) -> None:
        self._edit("change the correlation of", partial(tastes.correlated, is_correlated=ticked))

    def _pick_shift(self) -> None:
        bench, name = self.bench, self.list.current()

        def shifted(values: list[Node]) -> Model:
            model = bench.model  # it may have been edited while the trait was read
            return tastes.shifted(model, bench.words, name, values) if name in model.random else model

        pick_trait(self, bench, f"shift {name} with", traits_in(bench.model.random[name].shift, bench.model), shifted)

    def _unshift(self, trait: str) -> None:
        self._edit("remove a shift of", partial(tastes.unshifted, trait=trait))

    def _remove(self) -> None:
        self._edit("remove", lambda _, name: tastes.without_error_component(self.bench.grid, name))

    def _pick_component(self) -> None:
        def add(names: list[str]) -> None:
            self.bench.edit("add an error component", lambda: tastes.with_error_component(self.bench.grid, names))

        AlikeDialog(self, "Add error component", self.bench.words.alternatives, add).open()
