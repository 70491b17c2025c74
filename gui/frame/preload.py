"""Imports the slow libraries while the user looks at the welcome page."""

import gc
import importlib
from collections.abc import Callable

from PySide6.QtCore import QTimer

from core.results import Progress
from gui import compiler
from gui.frame.tabs import TABS
from gui.jobs import Jobs

_MODULES = (
    "numpy",
    "pandas",
    "core.data.files",
    "core.data.guess",
    "core.project",
    "core.spec.terms",
    "core.study.fitting",
    "core.analyses",
    "gui.help.pages",
)


def preload(jobs: Jobs, then: Callable[[], object]) -> None:
    # Two threads that import one package can deadlock, so other jobs wait for this one.
    jobs.start("preload", _import, lambda _: _finish(then), title="Loading the numerical libraries", alone=True)


def _import(progress: Progress) -> None:
    for number, module in enumerate(_MODULES):
        progress.report("", number / len(_MODULES))
        importlib.import_module(module)
    compiler.start()


def _finish(then: Callable[[], object]) -> None:
    for tab in TABS:  # pyqtgraph makes Qt objects as it loads, so not on a worker
        tab.load()
    QTimer.singleShot(0, then)
    gc.freeze()  # or each full collection would walk all those modules
