import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.data.survey import Survey
from core.study.study import Study
from gui.document import Document
from gui.files import FileActions, autosave
from gui.welcome import Welcome
from tests.gui.kit import press

CRASH = """
import os, sys, platformdirs
from pathlib import Path
from PySide6.QtCore import QCoreApplication
from core.data.files import read_survey
from core.study.study import Study
from core.data.survey import Survey
from core.study.study import Study
from gui.document import Document
from gui.files.autosave import Autosave
from gui.jobs import Jobs

platformdirs.user_data_dir = lambda *_, **__: sys.argv[1]
application, document, jobs = QCoreApplication(), Document(), Jobs()
autosave = Autosave(application, document, jobs)
document.open(Study(read_survey(Path(sys.argv[2]))), Path(sys.argv[3]))
document.edit_setup("label", document.study.setup.with_note("home", label="Before the crash"))
autosave.timer.start(0)
jobs.changed.connect(lambda: jobs.running or os._exit(9))
application.exec()
"""


@pytest.fixture(autouse=True)
def no_delay(monkeypatch):
    monkeypatch.setattr(autosave, "_DELAY_MS", 0)


@pytest.fixture
def copies(isolated):
    return lambda: list(isolated.glob("data/autosave/*.whichway"))


@pytest.fixture
def crashed(isolated, trips):
    """The project in which the work was last saved."""
    (project := trips.with_name("plan.whichway")).touch()
    command = [sys.executable, "-c", CRASH, isolated / "data", trips, project]
    assert subprocess.run(command, cwd=Path(__file__).parents[3], timeout=60).returncode == 9
    return project


@pytest.fixture
def welcome(files, host):
    welcome = Welcome(files)
    welcome.setParent(host)
    welcome.show()
    return welcome


def test_work_is_restored_after_a_crash(crashed, files, welcome, document, copies, settle):
    press(welcome, "Restore")
    settle()
    assert document.study.setup.label("home") == "Before the crash"
    assert (document.path, document.is_modified) == (crashed, True)
    assert files.autosave.recoveries() == []
    assert len(copies()) == 1  # in case of another crash


def test_restored_work_is_not_saved_over_later_work(crashed, welcome, document, settle):
    crashed.write_bytes(b"saved since")  # as by another window, while this one offers the work
    press(welcome, "Restore")
    settle()
    assert (document.path, document.is_modified) == (None, True)


def test_opening_the_project_offers_its_unsaved_work(crashed, files, user, document, settle):
    user.answers = ["Restore"]
    files.open_path(crashed)
    settle()
    assert document.study.setup.label("home") == "Before the crash"


def test_it_can_be_discarded(crashed, welcome, user, copies):
    user.answers = ["Discard"]
    press(welcome, "Discard")
    assert copies() == []


def test_another_window_leaves_a_running_one_alone(edited, host, jobs, copies, settle):
    settle()
    second = FileActions(host, Document(host), jobs)
    assert second.autosave.recoveries() == []
    assert second.confirm_close()
    assert len(copies()) == 1


def test_the_copy_goes_once_nothing_is_unsaved(files, edited, edit, user, copies, tmp_path, settle):
    settle()
    user.picks = [tmp_path / "a.whichway"]
    files.save_action.trigger()
    settle()
    assert copies() == []
    edit("Again")
    settle()
    assert len(copies()) == 1
    user.answers = ["Don't save"]
    assert files.confirm_close()
    assert copies() == []


def test_a_table_of_a_million_cells_waits_a_second_longer(files, document, edit):
    document.open(Study(Survey(pd.DataFrame({"home": np.zeros(1_000_000)}))))
    edit("Household")
    assert files.autosave.timer.isActive() and files.autosave.timer.interval() == 1000
