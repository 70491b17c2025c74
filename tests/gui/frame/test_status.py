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
