"""Flows, routes and scenarios. Links and nodes are picked from a list, or by a click on a map."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from core.analyses.analysis import Analysis
from core.analyses.routes import FLOWS, LIKELIEST, SCENARIO
from core.analyses.routes.change import USED_BY
from core.analyses.routes.maps import link_at, node_at
from core.analyses.routes.shared import as_list, listed
from core.results import Progress
from core.results.words import count
from core.study.routes import route_data
from core.study.study import Result, Study
from gui import theme
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.results import ResultsTab
from gui.tabs.routes.picker import Picker
from gui.views.widgets import label

_JOB = "pick from the network"
_PICKED = {"origin": "Where the route starts", "destination": "Where the route ends", "links": "The links to change"}
_NO_MAP = "For maps, add a table of nodes with their coordinates on the Network tab."
_END = "Now click where the route ends."
_HINTS = {
    FLOWS.name: "Click a link on the map to close or change it.",
    LIKELIEST.name: "Click the map where the route starts, and then where it ends.",
    SCENARIO.name: "Click a link on the map to add it to the scenario, or to take it out.",
}


class RoutesTab(ResultsTab):
    data_title = "Network"

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs, "mdi6.map-marker-path")
        self._has_start = False  # so that the next click on the map is where the route ends
        self._hint = label("", "muted", wrap=True)
        self.page.body.insertWidget(0, self._hint)
        self.view.finding.row_chosen.connect(self._clicked)
        self.questions.chosen.connect(self._hold_length)
        document.opened.connect(self._forget)

    def analyses(self, result: Result) -> Sequence[Analysis]:
        return FLOWS, LIKELIEST, SCENARIO

    def invitation(self) -> tuple[str, str]:
        text = "Estimate it to see the flow on each link, the likeliest routes, and what closing a link would do."
        return f"{self.document.selected} is not estimated yet", text

    def refresh(self) -> None:
        super().refresh()
        study = self.document.study
        has_map = bool(study.setup.network and study.setup.network.nodes)
        self._hint.setVisible(current := study.is_current(self.document.selected))
        if current:
            is_half_way = self._has_start and self.questions.current is LIKELIEST
            self._hint.setText((_END if is_half_way else _HINTS[self.questions.current.name]) if has_map else _NO_MAP)
        form = self.view.options.form
        for option, field in form.fields.items():
            if option in USED_BY and (cell := field.parentWidget()):
                cell.setVisible(form.value("action") in USED_BY[option])
            if option in _PICKED and isinstance(field, QLineEdit) and not field.actions():
                self._offer_list(option, field)

    def _offer_list(self, option: str, field: QLineEdit) -> None:
        field.setPlaceholderText("The busiest")
        action = field.addAction(theme.icon("mdi6.format-list-bulleted"), field.ActionPosition.TrailingPosition)
        action.setToolTip("Pick from a list. (Alt+Down)")
        action.setShortcut("Alt+Down")
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(partial(self.pick, option))

    def pick(self, option: str, _: bool = False) -> None:
        several = option == "links"

        def show(entries: dict[str, str]) -> None:
            def picked(names: list[str]) -> None:
                self._set(SCENARIO if several else LIKELIEST, option, as_list(names) if several else names[0])

            Picker(self, _PICKED[option], entries, picked, self._links() if several else None).open()

        self.jobs.start(_JOB, partial(_link_entries if several else _node_entries, self.document.study), show)

    def _clicked(self, row: int) -> None:
        study, analysis = self.document.study, self.questions.current
        name_at, picked = (node_at, self._end_at) if analysis is LIKELIEST else (link_at, self._toggle)
        if study.is_current(self.document.selected):
            self.jobs.start(_JOB, lambda progress: name_at(route_data(study)[0], row), picked)

    def _end_at(self, node: str) -> None:
        option, self._has_start = "destination" if self._has_start else "origin", not self._has_start
        self._set(LIKELIEST, option, node)

    def _toggle(self, link: str) -> None:
        links = self._links() if self.questions.current is SCENARIO else []
        self._set(SCENARIO, "links", as_list([each for each in links if each != link] + [link] * (link not in links)))

    def _forget(self) -> None:
        self._has_start = False
        self._hold_length()
        self.jobs.cancel(_JOB)

    def _hold_length(self, pixels: int = 0) -> None:
        if content := self.page.widget():
            content.setMinimumHeight(pixels)

    def _links(self) -> list[str]:
        return listed(self.view.options.form.settings.get("links", ""))

    def _set(self, analysis: Analysis, option: str, value: str) -> None:
        if result := self.document.study.results.get(self.document.selected):
            self.view.options.choose(analysis, {**self.view.options.settings(analysis, result), option: value})
            if analysis is self.questions.current:  # the page keeps its length meanwhile, and so stays at the map
                self._hold_length(self.page.verticalScrollBar().value() + self.page.viewport().height())
                self.invalidate()
            else:
                self.questions.choose(analysis.name)


def _link_entries(study: Study, progress: Progress) -> dict[str, str]:
    roads, trips = route_data(study)
    flows = trips.flows(len(roads.links))
    order = np.argsort(-flows, kind="stable")
    rows = zip(*roads.names(order), flows[order], strict=True)
    return {link: f"Link {link}, from node {start} to {end}: {count(flow, 'trip')}" for link, start, end, flow in rows}


def _node_entries(study: Study, progress: Progress) -> dict[str, str]:
    roads, trips = route_data(study)
    ends = np.append(roads.tail[trips.origin], trips.destination)
    uses = np.bincount(ends, np.tile(trips.weight, 2), len(roads.nodes))
    order = np.argsort(-uses, kind="stable")
    return {
        name: f"Node {name}: an end of {count(n, 'trip')}"
        for name, n in zip(roads.nodes.names[order], uses[order], strict=True)
    }
