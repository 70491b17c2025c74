"""Asks for variables, and adds a term for each."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QDialogButtonBox, QTreeWidget, QWidget

from core.formula import ONE, Name, Node, add
from core.results import Problem, Progress
from core.results.words import listing
from core.spec.terms import Grid, Shape, Term, Vocabulary, edits, wording
from core.spec.terms.parameters import mentioned
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.facts import Facts, facts_about, wherever
from gui.tabs.specification.picker import CONSTANT, Picker
from gui.views.widgets import finish_typing, tip

_IDLE = "it is the same for every alternative"
_ONE_UTILITY = Problem(
    "All the alternatives share one utility, so a trait by itself sways no choice.",
    "Select an attribute and press Add interaction, or give an alternative its own utility under Alternatives.",
    "advice",
)


def pick_terms(parent: QWidget, bench: Bench, then: Callable[[], object] = lambda: None) -> None:
    def chosen(names: list[str], summed: bool) -> None:
        variables: list[Node] = [ONE if name == CONSTANT else Name(name) for name in names]
        _add(bench, [add(*variables)] if summed else variables, then)

    grid = bench.grid
    has_constants = any(term.is_constant and not grid.is_error_component(term) for term in grid.terms)
    used = mentioned(*grid.model.utilities.values())
    TermPicker(parent, grid.words, chosen, not has_constants and len(grid.columns) > 1, used).open()


def _add(bench: Bench, variables: list[Node], then: Callable[[], object]) -> None:
    """On a worker, since it reads whole columns, and there may be thousands."""
    grid, study = bench.grid, bench.document.study
    titles = {each: wording.title(grid, Term(each)) for each in variables}

    def work(progress: Progress) -> tuple[Grid, dict[Node, str], bool]:
        facts = {each: facts_about(study, wherever(grid, each), progress) for each in variables}
        idle = {each for each, found in facts.items() if not found.varies and len(grid.columns) == 1}
        flaws = {each: found.flaw or _IDLE * (each in idle) for each, found in facts.items() if each != ONE}
        flaws = {each: flaw for each, flaw in flaws.items() if flaw and len(facts) > 1}
        rows = [_row(grid, each, found) for each, found in facts.items() if each not in flaws]
        return Grid.read(edits.added_all(grid, rows), grid.words) if rows else grid, flaws, bool(idle)

    def done(found: tuple[Grid, dict[Node, str], bool]) -> None:
        after, flaws, has_idle = found
        finish_typing()
        if bench.model is not grid.model:  # it was edited meanwhile
            _add(bench, variables, then)
            return
        bench.adopt(f"add {listing([titles[each] for each in variables if each not in flaws])}", after)
        then()
        cause = f"Not added: {listing([f'{titles[each]} ({flaw})' for each, flaw in flaws.items()])}."
        passed_over = Problem(cause, "If you need one, add it by itself.", "advice")
        if remarks := [passed_over] * bool(flaws) + [_ONE_UTILITY] * has_idle:
            bench.remarked.emit(remarks)

    bench.read(f"add {hash(tuple(variables))}", work, done, "Adding terms" if len(variables) > 1 else "")


def _row(grid: Grid, variable: Node, facts: Facts) -> tuple[Term, bool]:
    """An attribute gets a shared coefficient. A trait needs one per alternative to have any effect."""
    shape = Shape("categories", levels=facts.categories()) if facts.coded else Shape()
    return Term(variable, shape), not facts.varies and len(grid.columns) > 1


class TermPicker(Picker):
    """`chosen` is called with the names, and whether their sum is to be one term."""

    def __init__(
        self,
        parent: QWidget,
        words: Vocabulary,
        chosen: Callable[[list[str], bool], Any],
        constant: bool,
        used: Iterable[str],
    ) -> None:
        hint = "Pick what should enter the utilities. Hold Ctrl to pick several, or Shift for a run."
        super().__init__(parent, words, "Add term", chosen, hint=hint, constant=constant)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.confirm.setText("Add")
        self.as_sum = self.buttons.addButton("Add their sum", QDialogButtonBox.ButtonRole.AcceptRole)
        self.as_sum.setToolTip(tip("One term, with one coefficient, for the total of the picked variables."))
        self.as_sum.setEnabled(False)
        self.select_all = self.buttons.addButton("Select all", QDialogButtonBox.ButtonRole.ResetRole)
        self.select_all.setToolTip(tip("Pick all that the search shows, but for the choice, ids, weight and the like."))
        self.select_all.setAutoDefault(False)  # Enter then adds them
        self.select_all.clicked.connect(self._select_all)
        self._passed_over = {*used, *_bookkeeping(words)}
        self.buttons.clicked.connect(self._note_button)
        self._summed = False

    def _select_all(self) -> None:
        wanted = QItemSelection()
        for name, item in self._items.items():
            if not item.isHidden() and name not in self._passed_over:
                index = self.list.indexFromItem(item)
                wanted.select(index, index.siblingAtColumn(1))
        self.list.selectionModel().select(wanted, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _note_button(self, clicked: QWidget) -> None:
        self._summed = clicked is self.as_sum

    def _answer(self) -> list[Any]:
        return [self.names(), self._summed]

    def _selected(self) -> None:
        super()._selected()
        picked = self.names()
        self.confirm.setText(f"Add {len(picked):,}" if len(picked) > 1 else "Add")
        self.as_sum.setEnabled(len(picked) > 1 and CONSTANT not in picked)


def _bookkeeping(words: Vocabulary) -> set[str]:
    """The columns that the set-up already reads in some role."""
    data, texts = words.setup.data, list[str | None]()
    for each in words.setup.alternatives.values():
        texts += [each.available, *each.attributes.values()]
    texts += [data.choice, data.alternative, data.weight, *data.situation, *data.person, *data.cluster]
    read = {name for text in filter(None, texts) for name in (text, *mentioned(text))}
    return read - {*words.setup.attribute_names, *data.traits}
