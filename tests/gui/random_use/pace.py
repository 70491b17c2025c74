"""Jobs run on their real threads, but begin and end only when told to, so that a seed always gives the same actions."""

import threading
import time
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from gui.files.saving import Saver

_PATIENCE = 300  # seconds, which cover compiling the kernels
_PAUSE_MS = 1000  # a timer shorter than this waits for typing to stop, or for the next frame


class _Gates:
    def __init__(self):
        self.begin, self.worked, self.end = threading.Event(), threading.Event(), threading.Event()


class Pace:
    def __init__(self, window, monkeypatch):
        self.window, self.jobs, self._gates = window, window.jobs, WeakKeyDictionary()
        start, wait = self.jobs.start, Saver.wait

        def wait_for_saves(saver):
            while saves := [job for key, job in self.jobs.running.items() if key.startswith("save")]:
                self.finish(saves[0])
            wait(saver)

        monkeypatch.setattr(self.jobs, "start", lambda key, work, *a, **k: start(key, self._held(work), *a, **k))
        monkeypatch.setattr(Saver, "wait", wait_for_saves)

    def _of(self, progress):
        return self._gates.setdefault(progress, _Gates())

    def _held(self, work):
        def held(progress):
            gates = self._of(progress)
            _pass(gates.begin, progress)
            try:
                return work(progress)
            finally:
                gates.worked.set()
                _pass(gates.end, progress)

        return held

    def set_off(self, job):
        """It is computing when this returns, unless it is very quick. The window has heard nothing from it."""
        gates = self._of(job.progress)
        gates.begin.set()
        gates.worked.wait(0.005)

    def nearly_finish(self, job):
        """The window has had all its steps, but not its outcome."""
        gates = self._of(job.progress)
        gates.begin.set()
        self._wait(job, gates.worked.is_set)

    def finish(self, job):
        self.nearly_finish(job)
        self._of(job.progress).end.set()
        self._wait(job, lambda: False)

    def _wait(self, job, is_there):
        end, worked = time.monotonic() + _PATIENCE, self._of(job.progress).worked
        while self.jobs.running.get(job.key) is job and not is_there():
            if time.monotonic() > end:
                model = self.window.document.model.model_dump(exclude_defaults=True)
                raise TimeoutError(f"{job.key} hangs at {job.step.message}: {model}")
            time.sleep(0.0005) if worked.is_set() else worked.wait(0.003)
            QApplication.processEvents()
        self.rest()

    def rest(self):
        """Until the window has nothing more to do by itself."""
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            timers = (each for each in self.window.findChildren(QTimer) if each.isActive() and each.isSingleShot())
            if not (due := next((each for each in timers if _is_ours(each) and each.interval() < _PAUSE_MS), None)):
                return
            due.stop()
            due.timeout.emit()


def _is_ours(timer):
    return type(timer.parent()).__module__.startswith("gui.")


def _pass(gate, progress):
    while not gate.wait(0.1):
        progress.check()
