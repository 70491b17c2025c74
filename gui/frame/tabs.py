"""The window's tabs. Each is imported late, since it needs the numerical libraries."""

import pkgutil
from dataclasses import dataclass

from gui.tabs.tab import Tab


@dataclass(frozen=True)
class Entry:
    name: str  # what other tabs call it
    icon: str
    tip: str
    of_routes: str = ""  # its title in a route study, where another page takes its place

    @property
    def title(self) -> str:
        return self.of_routes or self.name.capitalize()

    @property
    def key(self) -> str:
        return f"routes.{self.title.lower()}" if self.of_routes else self.name

    def load(self) -> type[Tab]:
        return pkgutil.resolve_name(f"gui.tabs.{self.key}:{self.title}Tab")


_FORMULA, _CURVE = "mdi6.function-variant", "mdi6.chart-bell-curve-cumulative"
_REPORT = Entry("report", "mdi6.file-document-outline", "Put findings together, and export Word, PDF, HTML or Excel.")
TABS = (
    Entry("data", "mdi6.table", "Say what the columns of your survey mean."),
    Entry("specification", _FORMULA, "Choose what enters each alternative's utility."),
    Entry("estimation", _CURVE, "Fit the model and read its estimates."),
    Entry("explanation", "mdi6.lightbulb-on-outline", "See how shares respond to times, costs and the rest."),
    Entry("forecast", "mdi6.chart-timeline-variant", "See what a new fare, service or year would do."),
    _REPORT,
)
ROUTE_TABS = (
    Entry("data", "mdi6.road-variant", "Choose the tables of links and trips.", "Network"),
    Entry("specification", _FORMULA, "Tick what makes a link or a turn costly.", "Specification"),
    Entry("estimation", _CURVE, "Fit the model and read its estimates.", "Estimation"),
    Entry("explanation", "mdi6.map-marker-path", "See flows and routes, and close or slow a link.", "Routes"),
    _REPORT,
)
