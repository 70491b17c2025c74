"""The model doctor's findings, kept up to date beneath whichever page is open."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, QTimer

from core.results import Problem
from core.results.words import count
from core.study.doctor import diagnose
from gui.document import Document
from gui.jobs import Jobs
from gui.views.problems import ProblemList
from gui.views.widgets import Page, icon_button, label, set_tone, show_if

_JOB = "specification: doctor"
_PAUSE_MS = 300  # so that a run of clicks is checked once
_TALLEST = 136


class DoctorPanel(Page):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(0)
        self._document, self._jobs = document, jobs
        self._examined: tuple[object, ...] = ()
        self._found: Sequence[Problem] = ()
        document.opened.connect(self._clear)
        self._own: Sequence[Problem] = ()
        self.badge = label("", "badge", tooltip="The model is checked against the data after every change.")
        self.fold = icon_button("mdi6.lightbulb-on-outline", "Show or hide the suggestions.", self._show)
        self.fold.setCheckable(True)
        self.fold.setChecked(True)
        self.list = ProblemList(low=True)
        self.list.repair_chosen.connect(document.repair)
        self.body.addWidget(self.list)
        self.body.addStretch(1)
        self.timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.timer.timeout.connect(self._examine)
        self._show()

    def check(self) -> None:
        """Repairs wait for the new findings, as the old ones may no longer fit."""
        study = self._document.study
        subject = (study.survey, study.setup, self._document.model)
        if subject != self._examined:
            self._jobs.cancel(_JOB)
            self._examined = subject
            if self.list.isAncestorOf(self.window().focusWidget() or self):
                self.setFocus()  # or it would jump to the top of the window
            self.list.setEnabled(False)
            self._say("Checking…", "")
            self.timer.start()

    def add_own(self, problems: Sequence[Problem]) -> None:
        """What the tab itself has to say, such as why an edit was not made."""
        self._own = problems
        self._show()

    def sizeHint(self) -> QSize:
        window = self.window()  # in a low one, the page needs the room more
        return QSize(0, min(self.list.heightForWidth(window.width() - 48), _TALLEST, window.height() // 3 - 90))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _examine(self) -> None:
        if name := self._document.selected:
            study = self._document.study
            self._jobs.start(
                _JOB,
                lambda progress: diagnose(study, name, progress),
                self._report,
                failed=self._report,
                cancelled=self._forget,
            )

    def _clear(self) -> None:
        self.timer.stop()
        self._examined = self._found = self._own = ()
        self._show()

    def _forget(self) -> None:
        self._examined = ()

    def _report(self, problems: Sequence[Problem]) -> None:
        self._found = problems
        self.list.setEnabled(True)
        errors = sum(problem.severity == "error" for problem in problems)
        if errors:
            self._say(f"{count(errors, 'problem')} to solve", "error")
        else:
            advice = f", with {count(len(problems), 'suggestion')}" if problems else ""
            self._say(f"Ready to estimate{advice}", "success")
        self._show()

    def _say(self, text: str, tone: str) -> None:
        self.badge.setText(text)
        set_tone(self.badge, tone)

    def _show(self) -> None:
        found = [each for each in self._found if each.severity == "error" or self.fold.isChecked()]
        self.list.show_problems([*self._own, *found])
        self.fold.setVisible(any(each.severity != "error" for each in self._found))
        show_if(self, bool(self.list.problems))
        QTimer.singleShot(0, self, self.updateGeometry)  # once the notices are laid out
