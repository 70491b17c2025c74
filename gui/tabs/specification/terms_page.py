"""The grid, the selected term's settings, and the equations that they make."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu, QSplitter

from core.formula import Name, Node
from core.spec import EVERY_OTHER, Model
from core.spec.terms import Term, edits, wording
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.equations import Equations
from gui.tabs.specification.grid_view import GridView
from gui.tabs.specification.new_terms import pick_terms
from gui.tabs.specification.page import SubPage
from gui.tabs.specification.picker import Picker
from gui.tabs.specification.term_panel import TermPanel
from gui.views.widgets import GAP, Card, button, finish_typing, literal, row


class TermsPage(SubPage):
    title, icon = "Terms", "mdi6.view-grid-outline"
    purpose = "Tick the alternatives whose utility each term enters. Select a term to change its form."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._grid = bench.grid
        # A row whose last tick was taken off stays in view until the next edit: the model, the place, the row.
        self._emptied: tuple[Model, int, Term] | None = None
        self.view = GridView(self._grid)
        self.view.toggled.connect(self._toggle)
        self.view.row_chosen.connect(partial(self._show_panel, same_row=False))
        self.view.remove_requested.connect(self._remove)
        self.add = button("Add term", self._pick, icon="mdi6.plus", tooltip="Add a variable to the utilities (Ctrl+T).")
        self.add.setShortcut(QKeySequence("Ctrl+T"))
        self.utilities = QMenu(self)
        self.utilities.aboutToShow.connect(self._fill_utilities)
        sharing = button("Alternatives  ", tooltip="Give the alternatives one utility, or each its own.")
        sharing.setMenu(self.utilities)
        card = Card("Terms", "A term is a part of a utility: a coefficient times a variable.")
        card.header.addLayout(row(sharing, self.add))
        card.body.addWidget(self.view)
        self.equations = Equations(bench)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
        splitter.addWidget(card)
        splitter.addWidget(self.equations)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([380, 140])
        self.panel = TermPanel(bench, self._remove)
        self.setLayout(row(splitter, self.panel, spacing=GAP))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low window the grid takes all the room. The equations are under Formulas too."""
        self.equations.setVisible(self.height() >= 24 * self.fontMetrics().height())

    def load(self, row: int | None = None) -> None:
        grid = self.bench.grid
        if self._emptied and self._emptied[0] is grid.model:
            _, at, term = self._emptied
            grid = replace(grid, terms=(*grid.terms[:at], term, *grid.terms[at:]))
        self._grid = grid
        self.view.show_grid(grid, max(self.view.currentIndex().row(), 0) if row is None else row)
        self._show_panel(same_row=row is None)
        self.equations.load()

    def _selected(self) -> Term | None:
        at = self.view.currentIndex().row()
        return self._grid.terms[at] if at >= 0 else None

    def _show_panel(self, same_row: bool) -> None:
        self.panel.show_term(self._grid, self._selected(), same_row)

    def _toggle(self, at: int, key: str) -> None:
        grid, term = self._grid, self._grid.terms[at]
        what = f"{wording.title(grid, term)} for {wording.column_title(grid, key)}"

        def tick(variable: Node | None = None) -> None:
            self.bench.edit(f"tick {what}", lambda: edits.ticked(grid, term, key, variable))

        if key in term.cells:
            model = edits.unticked(grid, term, key)
            # Box-Cox powers, the parameters of a formula and an error component's settings go with their row.
            plain = term.shape.transform not in ("boxcox", "formula") and not grid.is_error_component(term)
            if len(term.cells) == 1 and plain:
                self._emptied = model, at, replace(term, cells={})
            self.bench.edit(f"untick {what}", lambda: model)
        elif term.variable is None:
            hint = f"Each alternative has its own column for this term. Pick the one for {key}."
            Picker(self, grid.words, "Pick a column", lambda name: tick(Name(name)), hint=hint).open()
        else:
            tick()

    def _remove(self) -> None:
        grid, self._emptied = self._grid, None
        if term := self._selected():
            self.bench.edit(f"remove {wording.title(grid, term)}", lambda: edits.removed(grid, term))
            if not term.cells:
                self.load()

    def _pick(self) -> None:
        old = {term.coefficients for term in self.bench.grid.terms}

        def select_new() -> None:
            if new := [at for at, term in enumerate(self.bench.grid.terms) if term.coefficients not in old]:
                self.load(new[-1])
                self.view.setFocus()

        pick_terms(self, self.bench, select_new)

    def _fill_utilities(self) -> None:
        finish_typing()  # the menu would do so too late for the grid that its entries change
        grid, menu = self.bench.grid, self.utilities
        own = [key for key in grid.columns if key != EVERY_OTHER]
        removable = [key for key in own if EVERY_OTHER in grid.model.utilities or not grid.columns[key]]
        common = grid.columns.get(EVERY_OTHER, ())
        offers = (
            ("Give its own utility to", common, partial(edits.with_own_utility, grid.model)),
            ("Remove the own utility of", removable, partial(edits.without_own_utility, grid.model)),
            ("Give all the utility of", own, partial(edits.with_one_utility, grid)),
        )
        menu.clear()
        for title, names, change in offers:
            submenu = menu.addMenu(title)
            submenu.setStyleSheet("QMenu { menu-scrollable: 1; }")
            submenu.setEnabled(bool(names))
            for name in names:
                submenu.addAction(
                    literal(name), partial(self.bench.edit, f"{title.lower()} {name}", partial(change, name))
                )
