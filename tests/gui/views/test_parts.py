import csv
import math

import pytest
import shiboken6
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QTextDocument, QTextTable, QWheelEvent
from PySide6.QtWidgets import QFileDialog, QLabel, QMenu, QPushButton

from core.results import Axis, Chart, Column, Finding, Line, Problem, Repair, Table
from core.study.report import Look
from gui import theme
from gui.files.dialogs import Message
from gui.views.chart import ChartView
from gui.views.finding import FindingView
from gui.views.look import saved_look
from gui.views.problems import ProblemList
from gui.views.table import TableView
from gui.views.widgets import Page

COLUMNS = (Column("name", "=name", "text"), Column("b", "Estimate", tip="Its <value>."))
TABLE = Table("t", "A & B", COLUMNS, (("=1+1", -1.23456789), ("<b>x</b>", math.nan), ("電車\tb", 2.0)), "A note")
CHART = Chart("Share / cost?", Axis("x"), Axis("y"), (Line(x=(0, 1), y=(0, 1)),))


def shown(qtbot, widget):
    qtbot.addWidget(widget)
    widget.resize(700, 500)
    widget.show()
    return widget


@pytest.fixture
def save(monkeypatch):
    """By the button. `meanwhile` happens while the dialog is open."""

    def save(view, path, meanwhile=lambda: None):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (meanwhile(), (str(path), ""))[1])
        view.save_buttons[path.suffix[1:]].click()

    return save


@pytest.fixture
def table(qtbot, jobs):
    view = shown(qtbot, TableView(jobs=jobs))
    view.show_table(TABLE)
    return view


@pytest.fixture
def chart(qtbot):
    view = shown(qtbot, ChartView())
    view.show_chart(CHART)
    return view


def test_a_copied_table_is_a_table_whose_text_stays_text(table, clipboard):
    table.copy_button.click()
    pasted = QTextDocument()
    pasted.setHtml(clipboard.mimeData().html())
    (grid,) = (frame for frame in pasted.rootFrame().childFrames() if isinstance(frame, QTextTable))
    cells = [[grid.cellAt(r, c).firstCursorPosition().block().text() for c in range(2)] for r in (1, 2)]
    assert cells == [["=1+1", "-1.235"], ["<b>x</b>", "–"]]
    rows = list(csv.reader(clipboard.text().splitlines(), delimiter="\t"))
    assert rows == [["'=name", "Estimate"], ["'=1+1", "-1.235"], ["<b>x</b>", "–"], ["電車\tb", "2.000"]]


def test_selected_rows_are_copied_alone(table, clipboard):
    index = table.grid.model().index
    table.grid.selectionModel().select(QItemSelection(index(0, 0), index(1, 1)), QItemSelectionModel.Select)
    table.copy_button.click()
    assert len(clipboard.text().splitlines()) == 3


def test_csv_keeps_every_digit_and_runs_no_formula(table, save, settle, tmp_path):
    save(table, tmp_path / "t.csv")
    settle()
    rows = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1:3] == [["'=1+1", "-1.23456789"], ["<b>x</b>", ""]]


def test_a_short_table_shows_all_its_rows_and_explains_its_headings(table):
    assert table.grid.rowViewportPosition(2) + table.grid.rowHeight(2) <= table.grid.viewport().height()
    assert "Its &lt;value&gt;." in table.grid.model().headerData(1, Qt.Horizontal, Qt.ToolTipRole)


def test_a_long_table_scrolls_and_is_saved_by_a_worker(table, save, jobs, settle, tmp_path):
    table.show_table(Table("t", "People", COLUMNS, tuple((f"p{n}", n / 7) for n in range(100_000))))
    assert table.grid.height() < 600
    save(table, tmp_path / "t.csv")
    assert jobs.running
    settle()
    assert len((tmp_path / "t.csv").read_bytes().splitlines()) == 100_001


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_a_chart_is_saved_from_its_button(chart, tmp_path, monkeypatch, suffix, start):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "v1.2"), ""))
    chart.save_buttons[suffix].click()
    assert (tmp_path / f"v1.2.{suffix}").read_bytes().startswith(start)


def test_a_chart_that_cannot_be_saved_says_why(chart, save, tmp_path):
    save(chart, tmp_path / "absent" / "c.svg")
    assert "another folder" in chart.findChild(Message).text.text()


def test_a_chart_follows_the_theme_but_is_copied_on_white(chart, clipboard):
    theme.apply("dark")
    assert chart.canvas.figure.sheet.colours is theme.DARK
    chart.copy_button.click()
    assert clipboard.image().pixelColor(1, 1).name() == "#ffffff"


def test_a_chart_leaves_the_wheel_to_the_page(chart, qapp):
    at = QPointF(200, 100)
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, -120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    qapp.sendEvent(chart.canvas, wheel)
    assert not wheel.isAccepted()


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


def test_problems_come_errors_first_in_plain_text_with_their_repairs(qtbot):
    view, repair = shown(qtbot, ProblemList()), Repair("Drop a&b", "skip")
    view.show_problems([Problem("Advice", severity="advice"), Problem("<b>x</b> is blank.", repairs=(repair,))])
    labels = view.findChildren(QLabel)
    assert [(each.text(), each.textFormat()) for each in labels] == [
        ("<b>x</b> is blank.", Qt.PlainText),
        ("Advice", Qt.PlainText),
    ]
    assert view.findChild(QPushButton).shortcut().isEmpty()
    with qtbot.waitSignal(view.repair_chosen) as chosen:
        view.findChild(QPushButton).click()
    assert chosen.args == [repair]
    view.show_problems([])
    assert view.isHidden()


def test_long_texts_and_headings_wrap_before_a_table_scrolls_sideways(table):
    columns = (COLUMNS[0], Column("term", "Term", "text"), Column("b", "A long heading " * 5))
    table.show_table(Table("t", "Wide", columns, (("b_word" * 20, "word " * 30, 1.0), ("a", "b", 2.0))))
    grid = table.grid
    assert grid.horizontalHeader().length() <= grid.viewport().width() and len(table.panels) == 1
    assert min(grid.rowHeight(0), grid.horizontalHeader().height()) > 1.5 * grid.rowHeight(1)
    assert grid.rowViewportPosition(1) + grid.rowHeight(1) <= grid.viewport().height()


def figures(number):
    labels = ("Share", "95% from", "95% to") * number
    columns = (COLUMNS[0], *(Column(f"c{at}", label) for at, label in enumerate(labels)))
    return Table("t", "Wide", columns, (("bus", *[-1234.5] * len(labels)),) * 3)


def columns_shown(view):
    every = range(len(view.table.columns))
    return [[at for at in every if not grid.isColumnHidden(at)] for grid in view.panels if grid.isVisible()]


def test_columns_that_do_not_fit_go_on_below_with_their_rows_names_and_whole_intervals(table):
    table.show_table(figures(3))
    assert columns_shown(table) == [[0, 1, 2, 3, 4, 5, 6], [0, 7, 8, 9]]
    assert all(grid.horizontalHeader().length() <= table.width() for grid in table.panels)
    assert table.further.isVisible() and table.further.text().endswith("with Share, 95% from and 95% to.")
    table.resize(1300, 500)
    assert columns_shown(table) == [list(range(10))] and table.further.isHidden()


def test_only_a_matrix_scrolls_sideways(table):
    table.show_table(figures(20))
    assert columns_shown(table) == [list(range(61))]
    assert table.grid.horizontalScrollBar().isVisible()


def test_a_save_goes_on_after_its_view_has_gone(save, jobs, settle, tmp_path):
    view = TableView(jobs=jobs)
    view.show_table(Table("t", "People", COLUMNS, tuple((f"p{n}", n / 7) for n in range(20_000))))
    save(view, tmp_path / "t.csv")
    shiboken6.delete(view)
    settle()
    assert len((tmp_path / "t.csv").read_bytes().splitlines()) == 20_001


def test_what_is_saved_is_what_was_shown_at_the_click(table, save, settle, tmp_path):
    save(table, tmp_path / "t.csv", meanwhile=lambda: table.show_table(figures(1)))
    settle()
    assert "-1.23456789" in (tmp_path / "t.csv").read_text("utf-8")


def test_the_size_and_style_of_single_charts_is_ticked_and_remembered(chart):
    menu = chart.findChild(QMenu)
    column, *_, grey = menu.actions()
    column.trigger()
    grey.trigger()
    menu.aboutToShow.emit()
    assert saved_look() == Look("column", grey=True)
    assert [each for each in menu.actions() if each.isChecked()] == [column, grey]


def test_the_page_follows_the_arrow_keys_down_a_tall_table(qtbot):
    page, view = Page(), TableView()
    view.show_table(Table("t", "Tall", COLUMNS, (("a", 1.0),) * 50))
    page.body.addWidget(view)
    shown(qtbot, page)
    for _ in range(40):
        qtbot.keyClick(view.grid, Qt.Key_Down)
    row = view.grid.visualRect(view.grid.currentIndex())
    assert view.grid.currentIndex().row() >= 39
    assert page.rect().contains(view.grid.viewport().mapTo(page, row.bottomLeft()))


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
