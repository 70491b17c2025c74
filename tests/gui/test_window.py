import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMenu

from core.project import save_project
from gui import theme
from gui.frame.errors import ErrorReporter
from gui.frame.menus import saved_theme
from gui.frame.tabs import TABS
from gui.views.naming import NameDialog
from gui.views.widgets import Page
from resources import FOLDER


def test_the_welcome_page_needs_no_numerical_library():
    code = "import sys, gui.app; print({'pandas', 'scipy', 'numba', 'pyqtgraph'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=FOLDER.parent).strip() == "set()"


def test_a_dropped_file_opens_and_closing_it_goes_back_to_the_welcome_page(qtbot, window, document, settle):
    assert window.welcome.isVisible()
    assert not window.estimate_action.isEnabled()
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(FOLDER / "examples" / "travel-mode.toml")])
    window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, content, Qt.LeftButton, Qt.NoModifier))
    qtbot.waitUntil(lambda: document.is_open, timeout=30_000)
    settle()
    assert list(window.tabs) == ["data"]
    assert window.header.models.currentText() == "travel-mode"
    window.files.close_action.trigger()
    assert window.welcome.isVisible()
    assert not window.header.isVisible()


def test_every_tab_fits_a_small_screen(window, estimated, settle):
    for entry in TABS:
        assert window.show_tab(entry.name).isVisible()
        settle()
    assert window.minimumSizeHint().width() <= 1366
    assert window.minimumSizeHint().height() <= 700
    for width in (1366, 1330, 1280, 1170, window.minimumWidth()):
        window.resize(width, 700)
        settle()
        assert window.header.minimumSizeHint().width() <= width


def test_models_are_added_duplicated_renamed_and_deleted_with_undo(window, document, example, settle):
    window.models.new.trigger()
    settle()
    window.models.duplicate.trigger()
    assert list(document.study.models) == ["travel-mode", "Model 1", "Model 2"]
    assert window.isWindowModified()

    window.models.rename.trigger()
    dialog = window.findChild(NameDialog)
    dialog.field.setText(" Model 1 ")
    assert not dialog.confirm.isEnabled()
    dialog.field.setText("a&b <b>")
    dialog.confirm.click()
    assert window.header.models.currentText() == "a&b <b>"

    window.models.delete.trigger()
    assert window.history.undo.text() == "&Undo delete a&&b <b>"
    assert window.header.models.count() == 2
    window.history.undo.trigger()
    assert document.selected == "a&b <b>"
    assert window.history.redo.isEnabled()


def test_escape_cancels_the_job_that_the_status_bar_shows(qtbot, window, jobs):
    release = threading.Event()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    jobs.start("a", lambda progress: (progress.report("Row 5", 0.5), release.wait(5)), id, title="Reading")
    qtbot.waitUntil(lambda: window.status.task.text() == "Reading: Row 5")
    qtbot.keyClick(window, Qt.Key_Escape)
    release.set()
    assert not jobs.running
    assert not window.status.cancel.isVisible()


def test_no_two_actions_share_a_shortcut(window):
    actions = [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    keys = [keys.toString() for action in actions for keys in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 10


def test_the_chosen_theme_is_applied_and_remembered(window):
    actions = {action.text(): action for menu in window.findChildren(QMenu) for action in menu.actions()}
    actions["Dar&k"].trigger()
    assert (theme.colours(), saved_theme()) == (theme.DARK, "dark")


def test_an_unexpected_exception_gives_one_dialog_and_a_log_and_keeps_the_work(qtbot, window, document, example):
    reporter = ErrorReporter(window)
    with pytest.raises(ValueError) as raised:
        raise ValueError("<b>100%s</b>")
    for _ in range(3):
        reporter.report(raised.type, raised.value, raised.tb)
    qtbot.waitUntil(lambda: reporter.dialog is not None)
    assert window.findChildren(type(reporter.dialog)) == [reporter.dialog]
    assert "ValueError: <b>100%s</b>" in reporter.dialog.details.toPlainText()
    assert reporter.log.read_text("utf-8").count("Traceback") == 3
    assert document.study is example
    reporter.dialog.accept()


def test_a_project_opens_on_the_model_and_tab_where_it_was_left(window, document, example, settle, tmp_path):
    def reopened():
        window.files.close_action.trigger()
        window.files.open_path(path)
        settle()
        return document.selected, window.entries[window.header.tabs.currentIndex()].name

    save_project(example.with_model("Second", document.model), path := tmp_path / "a.whichway")
    assert reopened() == ("travel-mode", "data")
    window.show_tab("forecast")
    document.select("Second")
    assert reopened() == ("Second", "forecast")
    save_project(example, path)  # as a colleague might
    assert reopened() == ("travel-mode", "forecast")
    window.files.recent.clear()
    assert reopened() == ("travel-mode", "data")


def test_no_page_of_the_data_tab_is_cut_off_in_the_narrowest_window(window, example, settle):
    window.resize(window.minimumSize())
    tab = window.show_tab("data")
    for at in range(tab.bar.count()):
        tab.bar.setCurrentIndex(at)
        settle()
        pages = [page for page in tab.findChildren(Page) if page.isVisible()]
        assert tab.minimumSizeHint().width() <= window.minimumWidth()
        assert all(page.widget().width() <= page.viewport().width() for page in pages)
