"""Where a route study's tables are chosen and checked."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from core.analyses.routes import maps
from core.models.routes.terms import first_model
from core.results import Chart, Problem, Progress
from core.results.words import count, listing
from core.spec import Model
from core.spec.network import Role
from core.study.routes import route_data
from core.study.study import Study
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.routes.table_card import TableCard, network_of
from gui.tabs.tab import Tab
from gui.views.chart import ChartView
from gui.views.problems import ProblemList
from gui.views.widgets import GAP, Card, Notice, Page, button, column, row, show_if

_JOB = "review the network"
_FOUR_ABREAST = 1340  # pixels
_ROLES: tuple[Role, ...] = ("links", "paths", "turns", "nodes")
_INVITATION = "A route study needs two tables: the links of the network, and the trips that were seen on it."


@dataclass(frozen=True)
class _Review:
    summary: str
    advice: tuple[Problem, ...]
    model: Model
    map: Chart | None


def _review(study: Study, progress: Progress) -> _Review:
    roads, trips = route_data(study)
    summary = (
        f"{count(trips.weight.sum(), 'trip')} to {count(len(np.unique(trips.destination)), 'destination')} can be "
        f"followed on {count(len(roads.links), 'link')} with {count(len(roads.before), 'turn')}."
    )
    chart = None
    if roads.places is not None:
        flows = trips.flows(len(roads.links))
        layer = maps.band(roads, flows, flows.max(), f"Observed trips: the widest is {flows.max():,.0f}", 0)
        chart = maps.road_map("The network", roads, layer, picks=None)
    return _Review(summary, (*roads.problems, *trips.problems), first_model(roads, trips), chart)


class NetworkTab(Tab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self._reviewed: object = None
        self._proposed: Model | None = None
        self.invitation, self.checking = Notice(_INVITATION), Notice("Checking the trips against the network…")
        self.ready = Notice("", "success")
        self.next = self.way_to("specification", role="primary")
        self.ready.side.addWidget(self.next)
        self.left_out = Notice("", "advice", "mdi6.filter-outline")
        self.bring_back = button("Bring them back", self._bring_back)
        self.left_out.side.addWidget(self.bring_back)
        self.problems = ProblemList(low=True)
        self.problems.repair_chosen.connect(document.repair)
        self.cards = {role: TableCard(document, jobs, role) for role in _ROLES}
        self.map, self._map_card = ChartView(jobs=self.jobs), Card()
        self._map_card.body.addWidget(self.map)
        page = Page()
        for widget in (self.invitation, self.checking, self.ready, self.left_out, self.problems):
            page.body.addWidget(widget)
        self._pairs = row(spacing=GAP)
        for roles in (_ROLES[:2], _ROLES[2:]):
            self._pairs.addLayout(pair := row(spacing=GAP))
            for role in roles:
                pair.addWidget(self.cards[role], 1)
        page.body.addLayout(self._pairs)
        page.body.addWidget(self._map_card)
        page.body.addStretch(1)
        column(self).addWidget(page)
        document.opened.connect(self._forget)
        self._forget()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the optional tables go under the others."""
        ways = QBoxLayout.Direction
        self._pairs.setDirection(ways.LeftToRight if self.width() >= _FOUR_ABREAST else ways.TopToBottom)

    def refresh(self) -> None:
        study, network = self.document.study, network_of(self.document.study)
        for card in self.cards.values():
            card.refresh()
        self.left_out.text.setText(f"{count(len(network.leave_out), 'trip')} left out: {listing(network.leave_out)}.")
        show_if(self.left_out, bool(network.leave_out))
        complete = bool(network.links and study.setup.data.file)
        self.invitation.setVisible(not complete)
        if not complete:
            self._forget()
        elif self._reviewed != (subject := (study.digest, network, bool(study.models))):
            self._reviewed = subject
            self.checking.show()
            self.ready.hide()
            self.problems.show_problems(())  # their repairs name trips of the earlier tables
            self.jobs.start(_JOB, lambda progress: _review(study, progress), self._passed, failed=self._show)

    def _passed(self, review: _Review) -> None:
        self._show(review.advice, review)
        study = self.document.study
        if self._reviewed != (study.digest, study.setup.network, bool(study.models)):
            self._reviewed = None  # it changed while this was hidden
            return
        # Until it is edited or estimated, the first model follows the tables: turns and nodes bring angles.
        untouched = list(study.models.values()) in ([], [self._proposed]) and not study.results
        self._proposed, self._reviewed = review.model, (study.digest, study.setup.network, True)
        if untouched and review.model not in study.models.values():
            name = self.document.selected or study.unused_name()
            self.document.amend(study.with_model(name, review.model), name)

    def _show(self, problems: tuple[Problem, ...], review: _Review | None = None) -> None:
        self.checking.hide()
        self.problems.show_problems(problems)
        self.ready.text.setText(review.summary if review else "")
        show_if(self.ready, review is not None)
        self._map_card.setVisible(bool(review and review.map))
        if review and review.map:
            self.map.show_chart(review.map)

    def _forget(self) -> None:
        self._reviewed = self._proposed = None
        self.jobs.cancel(_JOB)
        self._show(())

    def _bring_back(self) -> None:
        study = self.document.study
        self.document.edit_setup("bring back the trips", study.setup.but(network=network_of(study).but(leave_out=())))
