"""The window's tabs. Each is imported late, since it needs the numerical libraries."""

import pkgutil
from dataclasses import dataclass

from gui.tabs.tab import Tab


@dataclass(frozen=True)
class Entry:
    name: str
    icon: str
    tip: str

    @property
    def title(self) -> str:
        return self.name.capitalize()

    def load(self) -> type[Tab]:
        return pkgutil.resolve_name(f"gui.tabs.{self.name}:{self.title}Tab")


TABS = (
    Entry("data", "mdi6.table", "Say what the columns of your survey mean."),
    Entry("specification", "mdi6.function-variant", "Choose what enters each alternative's utility."),
    Entry("estimation", "mdi6.chart-bell-curve-cumulative", "Fit the model and read its estimates."),
    Entry("explanation", "mdi6.lightbulb-on-outline", "See how shares respond to times, costs and the rest."),
)
