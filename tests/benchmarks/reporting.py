"""reporting.py MODEL: how long a report of 30 charts takes in each format, and the window's longest pause."""

import gc
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from PySide6.QtWidgets import QApplication

from core.analyses import BY_NAME
from core.report.items import item_of
from core.report.standard import standard
from core.report.writing import write_report
from core.results import Progress
from core.study.opening import open_model_file
from gui.jobs import Jobs
from gui.render.press import press

CHARTS = 30
ADDED = ("shap", "ice", "pairs", "dependence", "shap_dependence", "ale", "fairness", "permutation", "marginal_effects")


def thirty(model_file):
    """The standard report, and then the heaviest explanations, with their tables."""
    study = open_model_file(model_file)
    start = time.perf_counter()
    study = standard(study, Progress())
    print(f"{'fit and standard report':24} {time.perf_counter() - start:6.2f} s")
    report, name = study.report, model_file.stem
    for analysis in cycle(map(BY_NAME.get, ADDED)):
        if (left := CHARTS - sum(len(item.finding.charts) for item in report.items)) <= 0:
            break
        finding = analysis.run(study, name, None, Progress())
        finding = replace(finding, parts=(*finding.charts[:left], *finding.tables.values()))
        report = report.inserted(len(report.items), item_of(study, analysis, None, (name,), finding))
    return replace(study, report=report)


def measure(application, jobs, study, path):
    printer, longest = press(), 0
    start, used = time.perf_counter(), time.process_time()
    jobs.start("report", lambda progress: write_report(study, path, printer, progress), lambda _: None, failed=sys.exit)
    while jobs.running:
        turn = time.thread_time()
        application.processEvents()
        longest = max(longest, time.thread_time() - turn)
        time.sleep(0.0005)
    seconds, used = time.perf_counter() - start, time.process_time() - used
    print(f"{path.name:24} {seconds:6.2f} s, CPU {used:5.2f} s, longest turn of the window {1000 * longest:4.0f} ms")


if __name__ == "__main__":
    application, study = QApplication(["reporting", "-platform", "offscreen"]), thirty(Path(sys.argv[1]))
    jobs = Jobs()
    gc.freeze()  # as the window does once its libraries are loaded
    with tempfile.TemporaryDirectory() as folder:
        for name in ("report.docx", "report.pdf", "report.html", "report.xlsx", "charts"):
            measure(application, jobs, study, Path(folder) / name)
    jobs.shut_down()
