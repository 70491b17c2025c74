"""Opens the manual at what the main window shows."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabBar

if TYPE_CHECKING:
    from gui.help.window import HelpWindow
    from gui.window import Window

TUTORIAL = "tutorial.md"
# By a tab's key, or by that and the title of one of its pages.
TOPICS = {
    "data": "data.md",
    "data: Alternatives": "data.md#alternatives-and-columns",
    "data: Columns": "data.md#alternatives-and-columns",
    "data: Rows and derived columns": "data.md#filters-and-derived-columns",
    "specification": "specification.md",
    "specification: Family": "choosing.md",
    "specification: Inputs": "learned-models.md#inputs",
    "specification: Formulas": "specification.md#formulas",
    "specification: Nests": "specification.md#nests",
    "specification: Taste variation": "specification.md#taste-variation",
    "specification: Classes": "specification.md#classes",
    "specification: Influence": "influence.md",
    "specification: Method": "choosing.md#how-to-estimate-it",
    "estimation": "results.md#the-estimation-tab",
    "estimation: Improve this model": "advisor.md",
    "estimation: Compare models": "comparison.md",
    "explanation": "results.md#the-explanation-tab",
    "forecast": "forecast.md",
    "report": "report.md",
    "routes.network": "routes.md#the-tables",
    "routes.specification": "routes.md",
    "routes.estimation": "routes.md#results",
    "routes.routes": "routes.md#results",
}


class Help:
    def __init__(self, window: "Window") -> None:
        self._window = window

    @cached_property
    def viewer(self) -> "HelpWindow":
        from gui.help.window import HelpWindow  # not at start-up

        viewer = HelpWindow()
        self._window.destroyed.connect(viewer.deleteLater)
        return viewer

    def show_tutorial(self) -> None:
        self.viewer.open(TUTORIAL)

    def show_topic(self) -> None:
        window = self._window
        if not window.document.is_open:
            return self.show_tutorial()
        key = window.entries[window.header.tabs.currentIndex()].key
        bar = window.tabs[key].findChild(QTabBar)
        page = bar.tabText(bar.currentIndex()) if bar else ""
        return self.viewer.open(TOPICS.get(f"{key}: {page}", TOPICS[key]))
