"""The status bar: passing messages, and the progress of the latest job with its Cancel."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QWidget

from gui.jobs import Job, Jobs
from gui.views.busy import Bar
from gui.views.widgets import button, label, row, tip

_MESSAGE_MS = 15_000
_UNNOTICED_MS = 400  # a job without a title is shown once it has taken longer


class Status(QStatusBar):
    busy = Signal(bool)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self.message, self.task = label("", "muted"), label("", "muted")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.message.setIndent(12)
        self._forget = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._forget.timeout.connect(lambda: self.say(""))
        self._bar = Bar()
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", self.cancel_job, role="flat", tooltip="Stop this calculation. (Esc)")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or the Space that starts a job could also stop it
        self._busy = QWidget()
        self._busy.setLayout(row(self.task, self._bar, self.cancel, spacing=10))
        self._busy.setContentsMargins(0, 0, 12, 0)
        self.addWidget(self.message, 1)
        self.addPermanentWidget(self._busy)
        self.setFixedHeight(self.fontMetrics().height() + 14)
        self._patience = QTimer(self, singleShot=True, interval=_UNNOTICED_MS)
        self._patience.timeout.connect(self._show_waiting)
        self._is_waiting = False
        jobs.changed.connect(self._refresh)
        jobs.stepped.connect(self._refresh)
        self._refresh()

    def say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setToolTip(tip(text))
        if text:
            self._forget.start()

    def cancel_job(self) -> None:
        if job := self._latest():
            self._jobs.cancel(job.key)
            self.say(f"{job.title}: cancelled.")

    def _latest(self) -> Job | None:
        return next((job for job in reversed(self._jobs.running.values()) if job.title), None)

    def _show_waiting(self) -> None:
        self._is_waiting = True
        self._refresh()

    def _stop_waiting(self) -> None:
        if self._is_idle():
            self._is_waiting = False
            self._patience.stop()

    def _is_idle(self) -> bool:
        return not any(job.awaited for job in self._jobs.running.values())

    def _refresh(self) -> None:
        is_idle = self._is_idle()
        if is_idle:
            QTimer.singleShot(0, self, self._stop_waiting)  # not at once: a newer job may be about to take over
        elif not self._is_waiting and not self._patience.isActive():
            self._patience.start()
        job = self._latest()
        self._busy.setVisible(job is not None or (self._is_waiting and not is_idle))
        self.cancel.setVisible(job is not None)  # a page needs what its own jobs find
        self.busy.emit(job is not None)
        text = ": ".join(filter(None, dict.fromkeys([job.title, job.step.message]))) if job else "Working…"
        self.task.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, 520))
        self._bar.show_fraction(job.step.fraction if job else None)
