"""How soon the window is up, how long its event loop stalls, and how soon Cancel takes effect.

    python tests/benchmarks/window.py [MODEL_FILE ...]

Each stall is given by the clock and by the GUI thread's own processor time. On a busy machine, the first is too
high; the second leaves out time spent waiting for a worker to release the interpreter.
"""

import itertools
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from measuring import REFERENCES

MODELS = [REFERENCES / "lpmc-mnl.toml", REFERENCES / "electricity-mixed.toml"]


def measure(launched: float, models: list[str]) -> None:
    """Drive the program as it really starts."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from gui import app
    from gui.window import Window

    def watch(label, action, until):
        loop, ticks = QEventLoop(), [(time.perf_counter(), time.thread_time())]

        def tick():
            ticks.append((time.perf_counter(), time.thread_time()))
            if len(ticks) > 5 and until():
                loop.quit()

        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start()
        QTimer.singleShot(0, action)
        loop.exec()
        timer.stop()
        wall, own = (max(b[n] - a[n] for a, b in itertools.pairwise(ticks)) * 1000 for n in (0, 1))
        print(f"{label:44} {ticks[-1][0] - ticks[0][0]:6.2f} s   longest stall {wall:4.0f} ms ({own:.0f} ms own)")

    def working():
        return any(thread.name.startswith("job: estimate") for thread in threading.enumerate())

    def drive(window):
        jobs, since = window.jobs, [0.0]

        def settled():
            since[0] = time.perf_counter() if jobs.running else since[0]
            return time.perf_counter() - since[0] > 0.3

        def step(label, action):
            since[0] = time.perf_counter()
            watch(label, action, settled)

        step("Loading the libraries", lambda: None)
        for path in map(Path, models):
            window.document.open(None)
            step(f"{path.stem}: open", lambda path=path: window.files.open_path(path))
            step(f"{path.stem}: estimate and show", window.estimate)
            assert window.document.study.is_current(path.stem)
            step(f"{path.stem}: explain", lambda: window.show_tab("explanation"))
            window.estimate()
            attempt = window.tabs["estimation"].fits.attempt
            while not attempt.values and jobs.running:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            start = time.perf_counter()
            jobs.cancel(attempt.key)
            while working():
                time.sleep(0.001)
            print(f"{path.stem + ': cancel, until the worker ends':44} {time.perf_counter() - start:6.2f} s")
        window.document.open(None)

    class Timed(Window):
        painted = False

        def paintEvent(self, event):
            if not self.painted:
                self.painted = True
                QTimer.singleShot(0, self.begin)

        def begin(self):
            print(f"{'From launch to the painted welcome page':44} {time.time() - launched:6.2f} s")
            try:
                drive(self)
            finally:
                QApplication.exit()

    app.Window = Timed
    app.run([])


if __name__ == "__main__":
    if launched := os.environ.get("WHICHWAY_LAUNCHED"):
        measure(float(launched), sys.argv[1:])
    else:
        with tempfile.TemporaryDirectory() as home:
            folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), home)
            environment = {**os.environ, **folders, "WHICHWAY_LAUNCHED": str(time.time())}
            subprocess.run([sys.executable, __file__, *(sys.argv[1:] or MODELS)], env=environment, check=True)
