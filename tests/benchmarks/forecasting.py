"""Times the Forecast tab: from a slider's move to the new shares on screen, and each analysis.

python tests/benchmarks/forecasting.py MODEL.toml [MODEL.toml ...]
"""

import os
import statistics
import sys
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from core.analyses.forecast import FORECAST
from core.results import InputError, Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from gui import theme
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.forecast import ForecastTab


def settle(jobs):
    while jobs.running:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def measure(path):
    study, document, jobs = open_model_file(path), Document(), Jobs()
    tab = ForecastTab(document, jobs)
    tab.resize(1366, 680)
    tab.show()
    document.open(study.with_result(path.stem, estimate(study, path.stem, Progress())))
    settle(jobs)
    if tab.builder.empty.isVisible():
        tab.builder.start.click()
        settle(jobs)
    slider, times = tab.builder.cards[0].amount.slider, []
    slider.setSliderDown(True)
    for position in range(-50, 51, 5):
        began = time.perf_counter()
        slider.setValue(position)
        settle(jobs)
        times.append(1000 * (time.perf_counter() - began))
    slider.setSliderDown(False)
    settle(jobs)
    print(f"{path.stem}, {len(study.choices()):,} situations")
    print(f"  slider: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    for analysis in FORECAST[1:]:
        try:
            print(f"  {analysis.name}: {analysis.run(document.study, path.stem, None, Progress()).seconds:.2f} s")
        except InputError:
            print(f"  {analysis.name}: does not apply")
    jobs.shut_down()


if __name__ == "__main__":
    application = QApplication([])
    theme.apply("light")
    for argument in sys.argv[1:]:
        measure(Path(argument))
