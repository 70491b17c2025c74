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
