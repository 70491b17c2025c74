"""The button that puts a finding into the report."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from core.analyses.analysis import Analysis
from core.report.items import added, item_of
from core.results import Finding, Table
from core.spec.base import Frozen
from core.study.report import Item
from gui import theme
from gui.document import Document
from gui.views.widgets import tip

_STATES = {
    "absent": ("Add to report", "mdi6.file-plus-outline", "Put this, with its tables and charts, in the Report tab."),
    "older": ("Update in report", "mdi6.refresh", "The report has another version. Put this one in its place."),
    "there": ("In the report", "mdi6.check", "Edit or remove it in the Report tab."),
}


def _sizes(item: Item) -> list[int]:
    return [len(part.rows) if isinstance(part, Table) else 0 for part in item.parts.values()]


class AddButton(QPushButton):
    """Hidden until a finding is offered."""

    def __init__(self) -> None:
        super().__init__(autoDefault=True)
        self._offer: tuple[Document, Callable[[], Item]] | None = None
        self._withheld, self._state = "", "absent"
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._add)
        self.hide()

    def offer(
        self, document: Document, analysis: Analysis, options: Frozen | None, models: tuple[str, ...], finding: Finding
    ) -> None:
        study = document.study  # as it is now, whatever it is by the click
        self._offer = document, cache(lambda: item_of(study, analysis, options, models, finding))
        self._state = "absent"
        if any(each.analysis == analysis.name for each in study.report.items):
            item = self._offer[1]()
            if (at := study.report.place_of(item)) is not None:
                kept = study.report.items[at]
                is_whole = _sizes(kept) == _sizes(item)  # a standard one lacks individuals' records, and repeats
                self._state = "older" if kept.stamp != item.stamp else "there" if is_whole else "absent"
        self._show()

    def retract(self) -> None:
        self._offer, self._state = None, "absent"
        self._show()

    def withhold(self, reason: str) -> None:
        self._withheld = reason
        self._show()

    def _show(self) -> None:
        text, icon, usual = _STATES[self._state]
        self.setText(text)
        self.setIcon(theme.icon(icon, "success" if self._state == "there" else "accent"))
        self.setToolTip(tip(self._withheld or usual))
        self.setEnabled(not self._withheld)
        self.setVisible(bool(self._offer or self._withheld))

    def _add(self) -> None:
        if self._offer and self._state != "there":
            document, item = self._offer
            self._state = "there"
            self._show()
            study = document.study
            document.edit(f"add {item().heading} to the report", replace(study, report=added(study.report, item())))
