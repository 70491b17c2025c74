import subprocess
import sys

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from core.project import save_project
from gui.frame.tabs import TABS
from gui.views.widgets import Page
from resources import FOLDER
from tests.gui.kit import visible


def test_the_welcome_page_needs_no_numerical_library():
    code = "import sys, gui.app; print({'numpy', 'pandas', 'scipy', 'numba', 'pyqtgraph'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=FOLDER.parent).strip() == "set()"


def test_a_dropped_file_opens_and_closing_it_goes_back_to_the_welcome_page(qtbot, window, document, settle):
    assert window.welcome.isVisible()
    assert not window.estimate_action.isEnabled()
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(FOLDER / "examples" / "travel-mode.toml")])
    window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, content, Qt.LeftButton, Qt.NoModifier))
    qtbot.waitUntil(lambda: document.is_open)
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
    for width in range(window.minimumWidth(), 1367, 29):
        window.resize(width, 700)
        settle()
        assert window.header.minimumSizeHint().width() <= width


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
    tab, pages = window.show_tab("data"), []
    for at in range(tab.bar.count()):
        tab.bar.setCurrentIndex(at)
        settle()
        pages += [(page.widget().width(), page.viewport().width()) for page in visible(tab, Page)]
        assert tab.minimumSizeHint().width() <= window.minimumWidth()
    assert pages and all(needed <= room for needed, room in pages)
