"""The utilities' parameters, each beside the term that it belongs to."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QTreeWidgetItem

from core.spec.terms import Grid, wording
from core.spec.terms.parameters import utility_parameters
from gui.tabs.specification.fields import Outline


class CoefficientList(Outline):
    def __init__(self, *headings: str) -> None:
        super().__init__("Coefficients", ["Coefficient", "Term", *headings])
        self.items_by_name: dict[str, QTreeWidgetItem] = {}

    def show_grid(self, grid: Grid, describe: Callable[[str, QTreeWidgetItem], None]) -> None:
        """`describe` fills in the rest of a row."""
        terms = wording.titles_by_parameter(grid)
        self.blockSignals(True)
        self._list(utility_parameters(grid.model))
        for name, item in self.items_by_name.items():
            item.setText(1, terms.get(name, ""))
            describe(name, item)
        self.blockSignals(False)

    def _list(self, names: Sequence[str]) -> None:
        if list(self.items_by_name) != names:
            at = max(self.currentIndex().row(), 0)
            self.clear()
            self.items_by_name = {name: QTreeWidgetItem(self, [name]) for name in names}
            if names:
                self.setCurrentItem(self.items_by_name[names[min(at, len(names) - 1)]])
