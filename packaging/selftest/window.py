"""The main job, through the window: a mixed logit and an ASU-DNN, SHAP and LIME of each, and a Word report."""

import sys
import time
from pathlib import Path
from typing import Any

import psutil
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from core.spec.model import Learning
from gui import compiler
from gui.app import show_window
from gui.window import Window
from resources import FOLDER
from selftest import require

_PATIENCE = 900  # seconds for one step, which may have to compile on a busy computer


def run(folder: Path) -> dict[str, Any]:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    QFileDialog.getSaveFileName = lambda *_: (str(folder / "main"), "")  # type: ignore[method-assign]
    window = show_window([str(FOLDER / "examples" / "travel-mode.toml")])
    user = _User(window)
    try:
        user.wait()
        require(window.windowHandle().isExposed(), "the window did not appear")
        fits = _main_job(user)
        window.grab().save(str(folder / "window.png"))
        user.visit_tabs()
        window.help.show_tutorial()
        user.wait()
        require(window.help.viewer.browser.toPlainText(), "the manual is empty")
        window.help.viewer.grab().save(str(folder / "manual.png"))
        window.help.viewer.close()
        window.files.save_action.trigger()
        user.wait()
        window.files.open_path(FOLDER / "examples" / "town.toml")
        user.wait()
        user.estimate()
        user.visit_tabs()
        window.document.open(None)
        require(compiler._everything and compiler._everything.wait(_PATIENCE) == 0, "the background compiler failed")
        require(not psutil.Process().children(), "a child process is still running")
        require(window.close(), "the window did not close")
    finally:
        window.jobs.shut_down()
    _check_report(folder / "main.docx")
    return {"platform": QApplication.platformName(), "log_likelihoods": fits}


def _main_job(user: "_User") -> dict[str, float]:
    document, fits = user.window.document, {}
    models = {
        "Mixed": document.model.with_parameter("b_wait", distribution="normal"),
        "ASU-DNN": document.model.with_options(family="asu_dnn").but(learning=Learning(trusted=("wait",))),
    }
    for name, model in models.items():
        document.edit("add a model", document.study.with_model(name, model), select=name)
        fits[name] = user.estimate()
        tab = user.show("explanation")
        for method in ("shap", "lime"):
            tab.questions.choose(method)
            user.wait()
            require(tab.view.finding.finding and tab.view.finding.finding.charts, f"no {method} chart of {name}")
            tab.view.finding.add.click()
    user.pick(user.show("report").export, "Word")
    return fits


def _check_report(path: Path) -> None:
    import docx

    word = docx.Document(str(path))
    headings = [each.text for each in word.paragraphs if each.style and each.style.name == "Heading 1"]
    require(len(headings) == 4 and len(word.inline_shapes) >= 4, f"the report lacks charts or sections: {headings}")


class _User:
    def __init__(self, window: Window) -> None:
        self.window = window
        self._errors: list[BaseException] = []
        sys.excepthook = self._note

    def _note(self, kind: type[BaseException], error: BaseException, trace: Any) -> None:
        sys.__excepthook__(kind, error, trace)
        self._errors.append(error)

    def wait(self) -> None:
        """Until no job runs, and none has followed from the last."""
        quiet, deadline = 0, time.monotonic() + _PATIENCE
        while quiet < 5:
            loop = QEventLoop()
            QTimer.singleShot(30, loop.quit)
            loop.exec()
            quiet = 0 if self.window.jobs.running else quiet + 1
            require(not self._errors, f"the window met {self._errors}")
            require(time.monotonic() < deadline, f"still waiting for {list(self.window.jobs.running)}")

    def show(self, name: str) -> Any:
        tab = self.window.show_tab(name)
        self.wait()
        return tab

    def visit_tabs(self) -> None:
        for entry in self.window.entries:
            self.show(entry.name)

    def pick(self, button: QPushButton, text: str) -> None:
        next(action for action in button.menu().actions() if action.text().startswith(text)).trigger()
        self.wait()

    def estimate(self) -> float:
        self.window.header.estimate.click()
        self.wait()
        study, name = self.window.document.study, self.window.document.selected
        require(study.is_current(name) and study.results[name].model.fit.converged, f"{name} was not estimated")
        return study.results[name].model.fit.log_likelihood
