import threading

from PySide6.QtCore import Qt

from tests.gui.kit import PATIENCE


def test_escape_cancels_the_job_that_the_status_bar_shows(qtbot, window, jobs):
    release = threading.Event()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    jobs.start("a", lambda progress: (progress.report("Row 5", 0.5), release.wait(PATIENCE)), id, title="Reading")
    qtbot.waitUntil(lambda: window.status.task.text() == "Reading: Row 5")
    qtbot.keyClick(window, Qt.Key_Escape)
    release.set()
    assert not jobs.running
    assert not window.status.cancel.isVisible()


def test_a_job_without_a_title_is_shown_once_it_lasts(qtbot, window, jobs, settle):
    settle()
    release, status = threading.Event(), window.status
    jobs.start("a", lambda _: release.wait(PATIENCE), id)
    assert not status.task.isVisible()
    qtbot.waitUntil(status.task.isVisible)
    assert status.task.text() == "Working…" and not status.cancel.isVisible()
    release.set()
    settle()
    assert not status.task.isVisible()


def test_the_sign_stays_while_a_newer_job_takes_over(qtbot, window, jobs, settle):
    settle()
    release = threading.Event()
    jobs.start("a", lambda _: release.wait(PATIENCE), id)
    qtbot.waitUntil(window.status.task.isVisible)
    jobs.start("a", lambda _: release.wait(PATIENCE), id)
    is_shown = window.status.task.isVisible()
    release.set()
    assert is_shown


def test_a_slow_autosave_is_not_shown(qtbot, window, document, example, settle, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("core.project.save_project", lambda *_: release.wait(PATIENCE))
    document.open(example.without("travel-mode"))
    settle()
    window.files.autosave.write()
    qtbot.wait(600)
    is_shown = window.status.task.isVisible()
    release.set()
    assert not is_shown
