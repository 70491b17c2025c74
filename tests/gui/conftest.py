import os
import threading
from functools import partial

import platformdirs
import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFileDialog

from gui import theme
from gui.document import Document
from gui.jobs import Jobs
from resources import FOLDER
from tests.gui.kit import PATIENCE, SHOOTING


@pytest.fixture(scope="session", autouse=True)
def wide_font(qapp):
    """What fits must not depend on the fonts that a machine has, so tests take the widest that desktops use."""
    if SHOOTING not in os.environ:
        qapp.setFont(QFont("DejaVu Sans", 10))


@pytest.fixture(autouse=True)
def isolated(qapp, tmp_path_factory, monkeypatch):
    """Settings, logs and autosaves go to a folder of the test's own, and no job outlives the test."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("data", "config", "cache", "state", "log", "documents"):
        folder = property(lambda self, kind=kind: _made(home / kind))
        monkeypatch.setattr(platformdirs.PlatformDirs, f"user_{kind}_dir", folder)
    qapp.setOrganizationName("Whichway")
    qapp.setApplicationName("Whichway")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home / "settings"))
    theme.apply("light")
    yield home
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("job: ")]


def _made(folder):
    folder.mkdir(exist_ok=True)
    return str(folder)


@pytest.fixture(autouse=True)
def clipboard(qapp):
    """Without a display, Qt crashes at exit if a copied table is still on it."""
    yield qapp.clipboard()
    qapp.clipboard().clear()


@pytest.fixture
def qtbot(qtbot):
    """Its own five seconds are too few for a busy machine."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=1000 * PATIENCE)
    return qtbot


@pytest.fixture
def picked(monkeypatch):
    """Sets what the dialogs for opening and saving a file will answer."""

    def picked(source=None, target=None):
        for dialog, path in (("getOpenFileName", source), ("getSaveFileName", target)):
            if path:
                monkeypatch.setattr(QFileDialog, dialog, lambda *_, path=path: (str(path), ""))

    return picked


@pytest.fixture
def document():
    return Document()


@pytest.fixture
def jobs():
    jobs = Jobs()
    yield jobs
    jobs.shut_down()


@pytest.fixture
def settle(qtbot, jobs):
    """Wait until no job runs, and none has followed from the last."""

    def settle():
        quiet = 0
        while quiet < 3:
            quiet = 0 if jobs.running else quiet + 1
            qtbot.waitUntil(lambda: not jobs.running, timeout=1000 * PATIENCE)
            qtbot.wait(5)

    return settle


@pytest.fixture
def window(qtbot, document, jobs):
    from gui.window import Window

    window = Window(document, jobs)
    window.resize(1366, 740)
    window.show()
    yield window
    jobs.cancel_all()
    document.open(None)  # so that closing asks nothing
    window.close()
    window.deleteLater()


@pytest.fixture
def example(window, document, settle):
    """The travel mode example, open in the window."""
    from core.study.opening import open_model_file

    document.open(open_model_file(FOLDER / "examples" / "travel-mode.toml"))
    settle()
    return document.study


@pytest.fixture
def estimated(window, example, settle):
    """The Estimation tab, after one click on Estimate."""
    window.header.estimate.click()
    settle()
    return window.tabs["estimation"]
