"""The model's family, how a learned one is trained, and the switches that rewrite every utility."""

from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from core.spec.families import FAMILIES, FamilyName
from core.spec.terms import switches, wording
from core.spec.terms.family import as_family
from core.spec.terms.parameters import parameters_in
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.draws import DrawFields
from gui.tabs.specification.equations import Equations
from gui.tabs.specification.facts import Facts
from gui.tabs.specification.family_list import FamilyList
from gui.tabs.specification.fields import SIDE_WIDTH, Fields
from gui.tabs.specification.page import SubPage
from gui.tabs.specification.parameter import ParameterEditor
from gui.tabs.specification.picker import Picker
from gui.tabs.specification.training import TrainingCard
from gui.views.inputs import Choice
from gui.views.widgets import GAP, Card, Page, column, label, row

_PROBIT = "A probit's probabilities are simulated. It has replaced any nests, taste variation and classes."
_MONEY = (
    "Each coefficient becomes a price, such as the value of time, with its own error and distribution. "
    "Constants stay as they are."
)
_SOURCES = (
    "For pooled data, such as stated and revealed choices, where one source is noisier than another. The "
    "commonest source has scale 1."
)


class FamilyPage(SubPage):
    title, icon, serves = "Family", "mdi6.tune-variant", "any"
    purpose = "What kind of model this is. Duplicate a model to try another family, then compare them under Estimation."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.families = FamilyList(self._pick)
        self.training = TrainingCard(bench)
        self.draws = DrawFields(bench)
        self._simulation = Card("Simulation", _PROBIT)
        self._simulation.body.addWidget(self.draws)
        self.priced = QCheckBox("Willingness-to-pay space")
        self.priced.clicked.connect(self._switch_money)
        self.money = Choice(self._price)
        self._money_box = QWidget()
        Fields(self._money_box).add("Cost term", self.money, "The term whose units the prices are in.")
        self.scaled = QCheckBox("A scale for each data source")
        self.scaled.clicked.connect(self._switch_scale)
        self.scales = ParameterEditor(bench)
        self._units = _card("Units", (self.priced, _MONEY, self._money_box), (self.scaled, _SOURCES, self.scales))
        self.equations = Equations(bench)
        self.equations.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.equations.setMinimumHeight(120)
        side = column()
        for card in (self._simulation, self._units, self.training):
            card.setFixedWidth(SIDE_WIDTH)
            side.addWidget(card)
        cards = row(self.families, side, spacing=GAP)
        page = Page(0)
        page.body.addLayout(cards)
        page.body.addWidget(self.equations, 1)
        column(self).addWidget(page)

    def load(self) -> None:
        grid = self.bench.grid
        family = grid.model.family
        self._show_family()
        self._simulation.setVisible(grid.model.options.family == "probit")
        self._units.setVisible(not family.learned)
        self.equations.setVisible(family.uses_utilities)
        self.training.setVisible(family.learned)
        self.training.load()
        self.draws.load()
        costs = {term.coefficients[0]: wording.title(grid, term) for term in switches.money_terms(grid)}
        self.priced.setChecked(bool(grid.money))
        self.priced.setEnabled(bool(grid.money or costs))
        self.priced.setToolTip("" if self.priced.isEnabled() else "It needs a cost term with one shared coefficient.")
        self.money.offer(costs, grid.money)
        self._money_box.setVisible(bool(grid.money))
        source = switches.source_column(grid)
        self.scaled.setChecked(bool(source))
        self.scales.show_parameters(parameters_in(grid.scale, grid.model))
        self.equations.load()

    def _pick(self, name: FamilyName) -> None:
        self.bench.edit(f"change to {FAMILIES[name].title}", lambda: as_family(self.bench.grid, name))
        self._show_family()  # a second click must not untick it

    def _show_family(self) -> None:
        self.families.show_family(self.bench.model.options.family, len(self.bench.words.alternatives))

    def _switch_money(self, on: bool) -> None:
        self._price(switches.money_terms(self.bench.grid)[0].coefficients[0] if on else "")
        self.priced.setChecked(bool(self.bench.grid.money))  # there may have been nothing to put a price on

    def _price(self, money: str) -> None:
        """With the name of a cost coefficient, or with "" to switch off."""
        self.bench.edit("change the units of utility", lambda: switches.priced(self.bench.grid, money))

    def _switch_scale(self, on: bool) -> None:
        bench = self.bench

        def scale(name: str, facts: Facts) -> None:
            bench.edit(f"scale by {name}", lambda: switches.scaled(bench.grid, name, facts.categories()))

        def look(name: str) -> None:
            bench.look_at_column(name, lambda facts: scale(name, facts))

        if on:
            self.scaled.setChecked(False)  # until a column has been picked
            hint = "Pick the column that says which source each choice comes from."
            Picker(self, bench.words, "Data source", look, hint=hint, attributes=False).open()
        else:
            bench.edit("remove the scales", lambda: switches.scaled(bench.grid))


def _card(title: str, *options: tuple[QCheckBox, str, QWidget]) -> Card:
    """Each option is a switch, its explanation, and the fields that belong under it."""
    card = Card(title)
    for switch, explanation, fields in options:
        card.body.addWidget(switch)
        under = column(spacing=8)
        under.setContentsMargins(23, 0, 0, 6)
        for part in (label(explanation, "muted", wrap=True), fields):
            under.addWidget(part)
        card.body.addLayout(under)
    card.body.addStretch(1)
    return card
