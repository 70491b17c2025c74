from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QPushButton

from core.results import Finding
from gui.views.finding import FindingView
from gui.views.widgets import Page
from tests.gui.kit import shown
from tests.gui.views.samples import CHART, TABLE


def test_a_withheld_finding_exports_nothing(qtbot, clipboard):
    view = shown(qtbot, FindingView())
    view.withhold("Out of date.")
    view.show_finding(Finding("Title", "One.\nTwo.", (TABLE, CHART)))
    qtbot.waitUntil(lambda: view.is_complete)
    table, chart = view.parts
    table.grid.setCurrentIndex(table.grid.model().index(0, 1))
    qtbot.keyClick(table.grid, Qt.Key_C, Qt.ControlModifier)
    assert clipboard.text() == ""
    assert not any(each.isEnabled() for each in (table.copy_button, *chart.save_buttons.values()))
    view.withhold("")
    assert chart.save_buttons["svg"].isEnabled()


def test_a_finding_is_never_painted_squashed(qtbot, jobs):
    page, view, shortfalls = Page(), FindingView(jobs), []
    page.body.addWidget(view)
    shown(qtbot, page)

    class Spy(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                shortfalls.extend(part.minimumSizeHint().height() - part.height() for part in view.parts)
            return False

    page.widget().installEventFilter(Spy(page))
    view.show_finding(Finding("Title", "Summary", (TABLE,) * 8, "Method"))
    qtbot.waitUntil(lambda: view.is_complete and bool(shortfalls))
    assert max(shortfalls) <= 0


def test_the_focus_stays_on_the_page_when_a_finding_goes(qtbot):
    page, view = Page(), FindingView()
    page.body.addWidget(QPushButton("Elsewhere"))
    page.body.addWidget(view)
    view.show_finding(Finding("Title", "Summary", (TABLE,)))
    shown(qtbot, page)
    qtbot.waitUntil(lambda: view.is_complete)
    view.parts[0].grid.setFocus()
    view.show_finding(None)
    assert page.focusWidget() is page.widget()
