"""Shows a running fit, a refusal, or the result."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from core.analyses import ESTIMATION
from core.analyses.analysis import Analysis
from core.analyses.learned.overview import once_under_way
from core.results import Axis, Chart, Line, floats
from core.results.words import count
from core.study.study import Result
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.estimation.compare import CompareView
from gui.tabs.estimation.fits import Attempt, Fits
from gui.tabs.estimation.improve import ImproveView
from gui.tabs.results import ResultsTab
from gui.views.busy import BusyCard
from gui.views.chart import Canvas
from gui.views.page_bar import PageBar
from gui.views.problems import ProblemList
from gui.views.widgets import MARGIN, Card, Page, button, label, row, tip

_FRAME_MS = 100
_LOG_LIKELIHOOD = "How well the model accounts for the choices made: the nearer to zero, the better."
_CROSS_ENTROPY = "How surprised the model is by the average choice: lower is better."
_ELBO = "The evidence lower bound: the higher it is, the nearer the fitted distribution is to the true posterior."
_VIEWS = (
    ("This model", "mdi6.chart-bell-curve-cumulative", "The results of the selected model."),
    ("Compare models", "mdi6.scale-balance", "All the project's models, scored on the same held-out people."),
    ("Improve this model", "mdi6.auto-fix", "The terms that the selected logit lacks, found with a learned model."),
)


class EstimationTab(ResultsTab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs, "mdi6.chart-bell-curve-cumulative")
        self.fits = Fits(self, document, jobs)
        self.fits.changed.connect(self.invalidate)
        self._frame = QTimer(self, singleShot=True, interval=_FRAME_MS)  # steps may come far faster
        self._frame.timeout.connect(self.invalidate)
        self.fits.stepped.connect(self._stepped)

        self.busy = BusyCard(self.fits.cancel)
        self._latest = label("", "strong", tooltip=_LOG_LIKELIHOOD)
        self.curve = Canvas(plot_height=300)
        self.busy.body.addSpacing(8)
        self.busy.body.addWidget(self._latest)
        self.busy.body.addWidget(self.curve)

        self.refusal = Card("Not estimated")
        self.refusal.title.setWordWrap(True)
        self.refusal.header.setStretch(0, 100)
        self._advice = label("", "muted", wrap=True)
        self.problems = ProblemList()
        self.problems.repair_chosen.connect(self.repair)
        self._earlier = button("Show the earlier result", self.fits.dismiss)
        ways = self.way_to("data"), self.way_to("specification")
        self.refusal.body.addWidget(self._advice)
        self.refusal.body.addWidget(self.problems)
        self.refusal.body.addLayout(row(*ways, self._earlier, None))

        self.attempt_page = Page()
        self.attempt_page.body.addWidget(self.busy)
        self.attempt_page.body.addWidget(self.refusal)
        self.attempt_page.body.addStretch(1)
        self.stack.addWidget(self.attempt_page)

        self.compare = CompareView(document, jobs)
        self.stack.addWidget(self.compare)
        self.improve = ImproveView(document, jobs)
        self.improve.estimate_requested.connect(self.estimate_requested)
        self.improve.made.connect(self._show_estimates)
        self.improve.cards.repair_chosen.connect(self.repair)
        self.stack.addWidget(self.improve)
        self.bar = PageBar("What to show", _VIEWS)
        self.bar.currentChanged.connect(self.invalidate)
        top = QWidget(self)
        top.setLayout(row(self.bar, None))
        top.setContentsMargins(MARGIN, 6, MARGIN, 0)
        self.stack.setMenuBar(top)

    def estimate(self) -> None:
        if self.document.selected:
            self.fits.start()
            self._show_estimates()

    def _show_estimates(self) -> None:
        self.bar.setCurrentIndex(0)
        self.questions.choose(ESTIMATION[0].name)

    def analyses(self, result: Result) -> Sequence[Analysis]:
        return [analysis for analysis in ESTIMATION if not analysis.obstacle_to(result.model)]

    def invitation(self) -> tuple[str, str]:
        family = self.document.model.family_name.lower()
        text = f"Estimating finds the coefficients of this {family} that best explain the choices made."
        if self.document.model.family.learned:
            text = "Estimating trains the model on the choices made, and checks it on some that it is not shown."
        return f"{self.document.selected} is not estimated yet", text

    def refresh(self) -> None:
        if self.bar.currentIndex():
            self.stack.setCurrentWidget((self.compare, self.improve)[self.bar.currentIndex() - 1])
            return
        attempt = self.fits.attempt
        if attempt is None:
            super().refresh()
            return
        self.refusal.setVisible(bool(attempt.problems))
        if attempt.problems:
            self._show_refusal(attempt)
        else:
            self._show_progress(attempt)
        self.stack.setCurrentWidget(self.attempt_page)

    def _stepped(self) -> None:
        if not self._frame.isActive():
            self._frame.start()

    def _show_refusal(self, attempt: Attempt) -> None:
        errors = sum(problem.severity == "error" for problem in attempt.problems)
        repairable = any(problem.repairs for problem in attempt.problems)
        self.busy.hide()
        self.refusal.title.setText(f"{self.document.selected} can't be estimated yet")
        self._advice.setText(
            f"{count(errors, 'problem')} to settle first."
            + " A repair is one click, estimates again, and can be undone." * repairable
        )
        self._earlier.setVisible(self.document.selected in self.document.study.results)
        self.problems.show_problems(attempt.problems)

    def _show_progress(self, attempt: Attempt) -> None:
        values = floats(attempt.values)
        self.busy.show_step(f"Estimating {self.document.selected}", attempt.step)
        model, measure, step, meaning = attempt.study.models[attempt.name], "Log-likelihood", "Step", _LOG_LIKELIHOOD
        if model.family.learned:
            measure = f"{'Held-out' if model.settings.early_stopping else 'Training'} cross-entropy"
            step, meaning = "Check during training", _CROSS_ENTROPY
        elif model.options.method == "variational":
            measure, meaning = "ELBO", _ELBO
        lowest = f", lowest so far {min(values):.3f}" if values and model.family.learned else ""
        self._latest.setText(f"{measure} {values[-1]:,.3f}{lowest}" if values else "")
        self._latest.setToolTip(tip(meaning))
        self.curve.setVisible(len(values) > 1)
        if len(values) > 1:
            line = Line(x=floats(range(len(values))), y=once_under_way(values) if model.family.learned else values)
            self.curve.show_chart(Chart(measure, Axis(step), Axis(measure), (line,)))
