import json
import subprocess
import sys
from pathlib import Path

import pytest

from core.project import open_project
from core.results import Progress
from core.study.fitting import estimate
from gui.files import dialogs
from resources.examples import FOLDER

ROOT = Path(__file__).parents[3]


def test_save_close_and_open(files, edited, document, user, tmp_path, settle):
    user.picks = [tmp_path / "trips.csv"]  # a slip that must not cost the data
    files.save_action.trigger()
    settle()
    path = tmp_path / "trips.csv.whichway"
    assert (document.path, document.is_modified) == (path, False)
    files.close_action.trigger()
    assert not document.is_open
    assert not files.save_action.isEnabled()
    files.open_path(files.recent.paths[0])
    settle()
    assert (document.path, document.study.setup.label("home"), user.read) == (path, "Household", [])


@pytest.mark.parametrize(("answer", "closes"), [("Cancel", False), ("Don't save", True)])
def test_closing_asks(files, edited, user, answer, closes):
    user.answers = [answer]
    assert files.confirm_close() is closes


def test_saving_on_close_finishes_first(files, edited, user, tmp_path):
    user.answers, user.picks = ["Save"], [tmp_path / "a.whichway"]
    assert files.confirm_close()
    assert open_project(tmp_path / "a.whichway").setup.label("home") == "Household"


def test_a_save_in_flight_is_not_lost_on_close(files, edited, jobs, user, tmp_path):
    user.picks = [tmp_path / "a.whichway"]
    files.save_action.trigger()
    assert files.confirm_close()
    jobs.cancel_all()
    assert (tmp_path / "a.whichway").exists()
    assert user.read == []


def test_an_edit_during_a_save_is_still_unsaved(files, edited, edit, document, user, tmp_path, settle):
    user.picks = [tmp_path / "a.whichway"]
    files.save_action.trigger()
    edit("Later")
    settle()
    assert document.is_modified


def test_a_failed_or_abandoned_save_keeps_the_window_open(files, edited, user, tmp_path, settle):
    user.answers, user.picks = ["Save", "Save"], ["", tmp_path / "gone" / "a.whichway"]
    assert not files.confirm_close()
    assert not files.confirm_close()
    settle()
    assert "The project was not saved" in user.read[-1]


def test_a_model_file_whose_data_has_gone_gives_the_same_result(files, document, user, tmp_path, settle):
    files.open_path(FOLDER / "travel-mode.toml")
    settle()
    assert files.recent.paths == []  # examples have their own list
    document.edit_setup("move", document.study.setup.with_data(file=str(tmp_path / "gone.csv"), keep="hinc > 10"))
    user.answers, user.picks = ["Save both"], [tmp_path / "m.toml"]
    files.save_model_action.trigger()
    settle()
    assert "m-data.parquet" in user.read[0]
    command = [sys.executable, "main.py", "estimate", tmp_path / "m.toml", "--json"]
    printed = json.loads(subprocess.check_output(command, cwd=ROOT))
    fit = estimate(document.study, document.selected, Progress()).model.fit
    assert printed["log_likelihood"] == fit.log_likelihood


def test_no_other_study_arrives_while_the_user_is_asked_about_this_one(
    files, edited, document, trips, settle, monkeypatch
):
    study = document.study
    monkeypatch.setattr(dialogs, "ask", lambda *_: "Don't save")
    files.open_path(trips)
    monkeypatch.setattr(dialogs, "ask", lambda *_: settle() or dialogs.CANCEL)
    assert not files.confirm_close()
    assert document.study is study


def test_work_is_first_offered_a_place_beside_a_file_that_was_dropped(edited, trips):
    assert dialogs.last_folder() == trips.parent
