"""Today's shares and the scenario's, which keep up with a slider."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.analyses.forecast.enumeration import percent, points
from core.analyses.forecast.futures import NO_ALTERNATIVE, basis
from core.analyses.forecast.glance import Glance, glance
from core.results import Problem, Progress
from core.spec.forecast import Scenario
from gui import compiler, theme
from gui.document import Document
from gui.jobs import Jobs
from gui.views.problems import ProblemList
from gui.views.widgets import Card, label

_JOB = "forecast shares"
_MOST_SHOWN = 8
_BAR, _SPACE = 10, 12
_TIP = "The weighted average of everyone's probability of choosing each alternative."


class ShareBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[str, int | None, float, float]] = []  # name, colour, today's share and the scenario's

    def show_glance(self, found: Glance) -> None:
        rows: list[tuple[str, int | None, float, float]] = [
            (name, j, found.today.get(name, 0), share) for j, (name, share) in enumerate(found.shares.items())
        ]
        named = {name for each in found.scenario.changes for name in each.alternatives}
        first = sorted(rows, key=lambda each: (each[0] not in named, -each[2]))[:_MOST_SHOWN]
        self.rows = [each for each in rows if each in first]
        self.rows += [(NO_ALTERNATIVE, None, 0.0, found.stranded)] * (found.stranded > 0)
        self.setAccessibleName(
            ", ".join(f"{name} {percent(today)} to {percent(share)}" for name, _, today, share in self.rows)
        )
        self.setFixedHeight(len(self.rows) * (self.fontMetrics().height() + 3 + _BAR + _SPACE) - _SPACE + 3)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, metrics, width = theme.colours(), self.fontMetrics(), self.width()
        line, track = metrics.height(), width - metrics.horizontalAdvance("  +0.005")
        # It grows in steps, so that a bar moves against a steady scale.
        full = next((end for end in (0.02, 0.1, 0.25, 0.5) if all(max(r[2:]) <= end for r in self.rows)), 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (name, colour, today, share) in enumerate(self.rows):
                top, figures = at * (line + 3 + _BAR + _SPACE), f"{percent(today)} → {percent(share)}"
                room = width - metrics.horizontalAdvance(figures) - 8
                painter.setPen(QColor(colours.text))
                painter.drawText(
                    QRectF(0, top, room, line), metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)
                )
                painter.drawText(QRectF(0, top, width, line), Qt.AlignmentFlag.AlignRight, figures)
                painter.setPen(QColor(colours.muted))
                beside_bar = QRectF(0, top + line + 3 + (_BAR - line) / 2, width, line)
                painter.drawText(beside_bar, Qt.AlignmentFlag.AlignRight, points(share - today))
                painter.setPen(Qt.PenStyle.NoPen)
                fill = colours.muted if colour is None else colours.of_series(colour)
                for length, brush in ((track, colours.hover), (track * share / full, fill)):
                    painter.setBrush(QColor(brush))
                    painter.drawRoundedRect(QRectF(0, top + line + 3, length, _BAR), 3, 3)
                painter.fillRect(QRectF((track - 2) * today / full, top + line, 2, _BAR + 6), QColor(colours.text))


class LiveShares(Card):
    arrived = Signal(object)  # a glance; None if the scenario can't be worked out

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__("Shares", _TIP)
        self._document, self._jobs = document, jobs
        self._asked: tuple[object, ...] = ()
        self._next: tuple[str, Scenario, bool] | None = None
        self.bars, self.caption, self.problems = ShareBars(), label("", "caption", wrap=True), ProblemList()
        for widget in (self.bars, self.caption, self.problems):
            self.body.addWidget(widget)
        document.opened.connect(self._forget)

    def ask(self, title: str, scenario: Scenario, moving: bool = False) -> None:
        """While a slider moves, one answer is finished before the latest position is taken up."""
        study, name = self._document.study, self._document.selected
        if not study.is_current(name):  # the position that waited may be taken up after another model is selected
            return
        asked = study.results[name].model, study.setup.wording(), basis(study), title, scenario, moving
        if asked == self._asked:
            self._next = None
            return
        if moving and _JOB in self._jobs.running:
            self._next = title, scenario, moving
            return
        self._asked, self._next = asked, None
        self.title.setText("Shares" if moving else "Shares: updating…")  # the bars are still those of the last answer

        def work(progress: Progress) -> Glance:
            compiler.wait_for(study.models[name], progress)
            return glance(study, name, title, scenario, moving, progress)

        self._jobs.start(
            _JOB, work, lambda found: self._show(found, found.advice), failed=lambda p: self._show(None, p)
        )

    def _show(self, found: Glance | None, problems: tuple[Problem, ...]) -> None:
        self.title.setText("Shares")
        if found:
            self.bars.show_glance(found)
            rough = " These are from a sample, until you let go." * found.is_rough
            few = f"These are {_MOST_SHOWN} of {len(found.shares):,} alternatives. " * (len(found.shares) > _MOST_SHOWN)
            self.caption.setText(f"{few}The mark is today's share, and the change is in percentage points.{rough}")
        self.bars.setVisible(bool(found))
        self.caption.setVisible(bool(found))
        self.problems.show_problems(problems)
        self.arrived.emit(found)
        if self._next:
            self.ask(*self._next)

    def _forget(self) -> None:
        self._asked, self._next = (), None
        self._jobs.cancel(_JOB)
        self._show(None, ())
