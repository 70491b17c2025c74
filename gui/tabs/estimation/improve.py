"""Improve this model: the advisor's proposals for the selected model, and the new model that applying them makes."""

from functools import partial

from PySide6.QtCore import Signal

from core.analyses.advisor.analysis import ADVICE
from core.analyses.advisor.offers import applied
from core.spec import Model
from core.study.study import Result
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.estimation.cards import AdviceCards
from gui.tabs.estimation.task_page import TaskPage
from gui.tabs.tab import NO_MODEL
from gui.views.analysis import AnalysisView
from gui.views.naming import free_name
from gui.views.widgets import EmptyState, button, discard, show_if

_ICON = "mdi6.auto-fix"
_ABOUT = (
    "The advisor holds this model against a learned one, and proposes the terms that it lacks: thresholds, curves, "
    "interactions, nests and more. They are chosen on some of the people, and judged on the rest."
)


class ImproveView(TaskPage):
    made = Signal()  # a new model, which is now the selected one

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs, "apply advice")
        self.view = AnalysisView(document, jobs)
        self.view.outdated.connect(self.invalidate)
        self.cards, plain = AdviceCards(jobs), self.view.finding
        self.cards.applied.connect(self._apply)
        self.view.layout().replaceWidget(plain, self.cards)  # type: ignore[union-attr]
        self.view.finding = self.cards
        discard(plain)
        self.run = button("Improve this model", self._ask, icon=_ICON, role="primary")
        self.estimate = button("Estimate", self.estimate_requested.emit, icon="mdi6.play", role="primary")
        self.empty = EmptyState(_ICON, "", "", self.run, self.estimate)
        self.fill(self.busy, self.problems, self.view, empty=self.empty)

    def refresh(self) -> None:
        study, name = self.document.study, self.document.selected
        result = study.results.get(name)
        reason = ADVICE.obstacle_to(result.model) if result else ""
        if name and self.document.model.options.family != "logit":  # estimating it would not help
            reason = "The advisor improves logits. Pick one in the Model list, at the top."
        self.view.setVisible(bool(result) and not reason)
        if result and not reason:
            self.view.show_analysis(ADVICE)
        self.show_task(self.cards.finding)
        is_current = bool(result) and study.is_current(name)
        is_waiting = is_current and not reason and self.view.run.isVisibleTo(self.view)
        is_empty = is_waiting or bool(reason) or not result or not (is_current or self.cards.finding)
        show_if(self.empty, is_empty)
        if is_empty:
            self.view.notice.hide()
        self.run.setVisible(is_waiting)
        self.estimate.setVisible(bool(name) and not is_current and not reason)
        if not name:
            self.empty.say(*NO_MODEL)
        elif reason:
            self.empty.say(f"There is no advice for {name}", reason)
        else:
            self.empty.say(f"What does {name} miss?" if is_current else f"Estimate {name} first", _ABOUT)

    def _ask(self) -> None:
        self.view.show_analysis(ADVICE, asked=True)
        self.invalidate()

    def _apply(self, model: Model, suffix: str) -> None:
        study, name, finding = self.document.study, self.document.selected, self.cards.finding

        def done(result: Result) -> None:
            now = self.document.study
            new = free_name(f"{name} {suffix}", now.models)
            is_awaited = self.isVisible()  # someone who has gone on to other work keeps their model
            self.document.edit(f"add {new}", now.with_model(new, model).with_result(new, result), new * is_awaited)
            if is_awaited:
                self.made.emit()

        self.start("Estimating the advised model", finding, partial(applied, study, name, model), done)
