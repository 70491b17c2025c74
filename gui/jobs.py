"""The one runner of slow work. Work touches no Qt object; its outcome arrives on the GUI thread."""

import gc
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.results import Cancelled, InputError, Problem, Progress, Step

_STACK_BYTES = 8 << 20  # BLAS overflows smaller ones
_LARGE_IMPORT = 50  # modules


@dataclass(eq=False)
class Job:
    """It has exactly one outcome: done, failed or cancelled."""

    key: str
    title: str  # shown in the status bar; a job without one shows only if it lasts, and has no Cancel
    done: Callable[[Any], None]
    failed: Callable[[tuple[Problem, ...]], None] | None
    stepped: Callable[[Step], None] | None
    cancelled: Callable[[], None] | None
    progress: Progress
    awaited: bool  # or else the user did not ask for it, and it is never shown
    step: Step = field(default_factory=partial(Step, ""))  # the latest


class Jobs(QObject):
    changed = Signal()  # a job started or ended
    stepped = Signal(object, object)  # job, step
    refused = Signal(object, object)  # job, problems: bad input, and the job had no `failed`
    _arrived = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._alone: threading.Thread | None = None
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        threading.stack_size(_STACK_BYTES)
        sys.setswitchinterval(0.0005)  # painting takes the interpreter's lock many times a frame
        # In a worker, the cycle collector would destroy Qt objects on the wrong thread.
        gc.disable()
        self._collector = QTimer(self, interval=1000)
        self._modules = len(sys.modules)
        self._collector.timeout.connect(self._tidy)
        self._collector.start()

    def start(
        self,
        key: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        *,
        title: str = "",
        failed: Callable[[tuple[Problem, ...]], None] | None = None,
        stepped: Callable[[Step], None] | None = None,
        cancelled: Callable[[], None] | None = None,
        alone: bool = False,
        awaited: bool = True,
    ) -> None:
        """Run `work` on a thread, cancelling any job with the same key. Later ones wait if it is `alone`."""
        self.cancel(key)
        progress = Progress(lambda step: self._arrived.emit(job, step))
        job = self.running[key] = Job(key, title, done, failed, stepped, cancelled, progress, awaited)
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        thread = threading.Thread(target=self._run, args=(job, work, self._alone), name=f"job: {key}")
        self._threads.append(thread)
        thread.start()
        if alone:
            self._alone = thread
        self.changed.emit()

    def cancel(self, key: str) -> None:
        """The outcome is immediate; the thread stops at its next check, and is not heard from again."""
        if job := self.running.pop(key, None):
            job.progress.cancel()
            if job.cancelled:
                job.cancelled()
            self.changed.emit()

    def cancel_all(self) -> None:
        for key in list(self.running):
            self.cancel(key)

    def shut_down(self, seconds: float | None = None) -> bool:
        """Whether every thread ended, each within these seconds."""
        self.cancel_all()
        self._collector.stop()
        for thread in self._threads:
            thread.join(seconds)
            if thread.is_alive():
                return False
        return True

    def _tidy(self) -> None:
        if len(sys.modules) > self._modules + _LARGE_IMPORT:  # or each full collection would walk all of torch
            self._modules = len(sys.modules)
            gc.freeze()
        _collect()

    def _run(self, job: Job, work: Callable[[Progress], Any], after: threading.Thread | None) -> None:
        if after:
            after.join()
        try:
            job.progress.check()
            self._arrived.emit(job, _Done(work(job.progress)))
        except Cancelled:
            pass
        except Exception as error:
            self._arrived.emit(job, error)

    def _deliver(self, job: Job, news: "Step | _Done | Exception") -> None:
        if self.running.get(job.key) is not job:
            return
        if isinstance(news, Step):
            job.step = news
            self.stepped.emit(job, news)
            if job.stepped:
                job.stepped(news)
            return
        del self.running[job.key]
        try:
            self._finish(job, news)
        finally:
            self.changed.emit()

    def _finish(self, job: Job, outcome: "_Done | Exception") -> None:
        if isinstance(outcome, _Done):
            job.done(outcome.value)
            return
        if isinstance(outcome, InputError):
            problems = outcome.problems
        elif isinstance(outcome, MemoryError):
            problems = (Problem("The computer ran out of memory.", "Close other programs, or use fewer rows."),)
        else:
            if job.failed:
                job.failed((Problem("Whichway met an unexpected error.", "Your work is unchanged."),))
            raise outcome  # to the window's handler of unexpected errors
        if job.failed:
            job.failed(problems)
        else:
            self.refused.emit(job, problems)


@dataclass(frozen=True)
class _Done:
    value: object


def _collect() -> None:
    """What the interpreter would do by itself: collect the oldest generation that is due."""
    due = [age for age, (n, most) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True)) if n > most]
    if due:
        gc.collect(max(due))
